package dev.edk.internal.tree;

import dev.edk.internal.sql.Folding;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a {@link Relation} does with its inputs. Columns have names that are unique in a program, and an operation passes on all those of
 * its input unless it says otherwise.
 */
public sealed interface Operation {
    /** The values that it computes or tests on its inputs' rows. */
    List<Scalar> reads();

    /** The columns that it gives, from those of its inputs. */
    Stream<String> columns(List<Relation> inputs);

    <R> R accept(Visitor<R> visitor);

    /** One method for each kind of operation. */
    interface Visitor<R> {
        R scan(Scan scan);

        R project(Project project);

        R filter(Filter filter);

        R guard(Guard guard);

        R join(Join join);

        R aggregate(Aggregate aggregate);

        R window(Window window);

        R unnest(Unnest unnest);

        R limit(Limit limit);

        R union(Union union);

        R fold(Fold fold);

        R store(Store store);

        R byBatch(ByBatch mark);

        R keep(Keep keep);

        R output(Output output);
    }

    private static Stream<String> adding(List<Relation> inputs, Collection<String> added) {
        return Stream.concat(inputs.get(0).columns().stream(), added.stream());
    }

    private static List<Scalar> named(Stream<String> columns) {
        return columns.map(Scalar::column).toList();
    }

    /**
     * A stored stream, or without a name one row of nothing. {@code stored} gives each column's name in the files, and {@code unique} the sets of columns that no two rows share.
     * {@code batched} says that it has a column of each row's batch, and may be given only some batches.
     */
    record Scan(String stream, Map<String, String> stored, List<Set<String>> unique, boolean batched)
            implements Operation {
        @Override
        public List<Scalar> reads() {
            return List.of();
        }

        @Override
        public Stream<String> columns(List<Relation> inputs) {
            return stored.keySet().stream();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.scan(this);
        }
    }

    /** Adds columns, each from the input's row alone. */
    record Project(Map<String, Scalar> values) implements Operation {
        @Override
        public List<Scalar> reads() {
            return List.copyOf(values.values());
        }

        @Override
        public Stream<String> columns(List<Relation> inputs) {
            return adding(inputs, values.keySet());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.project(this);
        }
    }

    /** Keeps the rows where the condition is true. */
    record Filter(Scalar condition) implements Operation {
        @Override
        public List<Scalar> reads() {
            return List.of(condition);
        }

        @Override
        public Stream<String> columns(List<Relation> inputs) {
            return adding(inputs, List.of());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.filter(this);
        }
    }

    /**
     * Passes every row on, and stands for a check that no row may violate. {@code assertion} is true or fails, and so runs the check in
     * passing. Once the check has passed by other means, {@code known} is true of every row, which can help an engine.
     */
    record Guard(int check, Scalar assertion, Optional<Scalar> known) implements Operation {
        /** The number of a check that an earlier run has passed. */
        public static final int PASSED = -1;

        @Override
        public List<Scalar> reads() {
            return List.of(assertion);
        }

        @Override
        public Stream<String> columns(List<Relation> inputs) {
            return adding(inputs, List.of());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.guard(this);
        }
    }

    /** Which rows a join keeps. SEMI and ANTI give only the left's columns, and CROSS meets a right side of exactly one row. */
    enum JoinType {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI,
        CROSS
    }

    /** Two columns that must be equal. */
    record Match(String left, String right, boolean nullsMatch) {}

    /** Rows match on all of {@code on} and the condition. Where both sides have a column, the left's is passed on. {@code checked} says that a check refuses a left row's second match. */
    record Join(JoinType type, List<Match> on, Optional<Scalar> condition, boolean checked) implements Operation {
        public Join(JoinType type, List<Match> on, boolean checked) {
            this(type, on, Optional.empty(), checked);
        }

        @Override
        public List<Scalar> reads() {
            return Stream.concat(
                            named(on.stream().flatMap(match -> Stream.of(match.left(), match.right()))).stream(),
                            condition.stream())
                    .toList();
        }

        @Override
        public Stream<String> columns(List<Relation> inputs) {
            return adding(
                    inputs,
                    type == JoinType.SEMI || type == JoinType.ANTI
                            ? List.of()
                            : inputs.get(1).columns());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.join(this);
        }

        /** Whether no left row comes out twice. */
        public boolean matchesOnce(Relation right) {
            return checked
                    || type == JoinType.SEMI
                    || type == JoinType.ANTI
                    || type == JoinType.CROSS
                    || right.isUniqueBy(on.stream().map(Match::right).toList());
        }

        /** Whether each left row comes out exactly once. */
        public boolean keepsLeftRows(Relation right) {
            return (type == JoinType.LEFT || type == JoinType.CROSS) && matchesOnce(right);
        }
    }

    /** One row for each group, with only its keys and measures. Without keys there is one row, even of no rows. */
    record Aggregate(List<String> keys, Map<String, Measure> measures) implements Operation {
        @Override
        public List<Scalar> reads() {
            return Stream.concat(
                            named(keys.stream()).stream(),
                            measures.values().stream().map(Measure::whole))
                    .toList();
        }

        @Override
        public Stream<String> columns(List<Relation> inputs) {
            return Stream.concat(keys.stream(), measures.keySet().stream());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.aggregate(this);
        }
    }

    /** Adds columns that depend on other rows. {@code ranges} first spreads the rows over an engine's machines, in the order of a column. */
    record Window(Map<String, Scalar> values, Optional<String> ranges) implements Operation {
        @Override
        public List<Scalar> reads() {
            return Stream.concat(values.values().stream(), named(ranges.stream()).stream())
                    .toList();
        }

        @Override
        public Stream<String> columns(List<Relation> inputs) {
            return adding(inputs, values.keySet());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.window(this);
        }
    }

    /** A row for each element of a list, with the element and its index from 0. */
    record Unnest(String list, String element, String index) implements Operation {
        @Override
        public List<Scalar> reads() {
            return List.of(Scalar.column(list));
        }

        @Override
        public Stream<String> columns(List<Relation> inputs) {
            return adding(inputs, List.of(element, index));
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.unnest(this);
        }
    }

    /** The first rows in an order, which is the text of an ORDER BY. */
    record Limit(Scalar order, long count) implements Operation {
        @Override
        public List<Scalar> reads() {
            return List.of(order);
        }

        @Override
        public Stream<String> columns(List<Relation> inputs) {
            return adding(inputs, List.of());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.limit(this);
        }
    }

    /** The rows of all inputs, with only new columns: each is made of one column of each input. */
    record Union(Map<String, List<String>> parts) implements Operation {
        @Override
        public List<Scalar> reads() {
            return named(parts.values().stream().flatMap(List::stream));
        }

        @Override
        public Stream<String> columns(List<Relation> inputs) {
            return parts.keySet().stream();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.union(this);
        }
    }

    /** Folds each group's values in Java, in an order. It gives only the group's name and the result, both text. */
    record Fold(Scalar group, Scalar order, Scalar value, Folding folding, String name, String result)
            implements Operation {
        @Override
        public List<Scalar> reads() {
            return List.of(group, order, value);
        }

        @Override
        public Stream<String> columns(List<Relation> inputs) {
            return Stream.of(name, result);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.fold(this);
        }
    }

    /** Computes its input once, into scratch files. */
    record Store() implements Operation {
        public static final Store SCRATCH = new Store();

        @Override
        public List<Scalar> reads() {
            return List.of();
        }

        @Override
        public Stream<String> columns(List<Relation> inputs) {
            return adding(inputs, List.of());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.store(this);
        }
    }

    /** Passes every row on, and states that those of a batch can be brought up to date without the other batches. */
    record ByBatch(String batch) implements Operation {
        @Override
        public List<Scalar> reads() {
            return List.of();
        }

        @Override
        public Stream<String> columns(List<Relation> inputs) {
            return adding(inputs, List.of());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.byBatch(this);
        }
    }

    /** Keeps its input for later runs, which replace the rows of changed batches, or with {@code keyHash} those of affected keys. */
    record Keep(Optional<String> batch, Optional<String> keyHash) implements Operation {
        @Override
        public List<Scalar> reads() {
            return named(Stream.concat(batch.stream(), keyHash.stream()));
        }

        @Override
        public Stream<String> columns(List<Relation> inputs) {
            return adding(inputs, List.of());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.keep(this);
        }
    }

    /** The root of a query: only these values, under names that need not be unique in the program, and in an order if one is given. */
    record Output(Map<String, Scalar> values, Optional<Scalar> order) implements Operation {
        @Override
        public List<Scalar> reads() {
            return Stream.concat(values.values().stream(), order.stream()).toList();
        }

        @Override
        public Stream<String> columns(List<Relation> inputs) {
            return values.keySet().stream();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.output(this);
        }
    }
}
