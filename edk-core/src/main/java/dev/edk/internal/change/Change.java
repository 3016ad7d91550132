package dev.edk.internal.change;

import dev.edk.internal.sql.Layout;
import dev.edk.internal.tree.Operation.Project;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The rows that {@code left} a relation and those that {@code came}, with its columns. A half that is absent has no rows. A row may be in
 * both halves. If it is {@code closed} under some keys, the halves are all rows with those keys, as they were and as they are.
 */
public record Change(Optional<Relation> left, Optional<Relation> came, Optional<Keys> closed) {
    public static final Change NONE = new Change(Optional.empty(), Optional.empty());

    /** Below zero in a row that left, and above zero in one that came. */
    static final String SIGN = Layout.CHANGE.name();

    public Change(Optional<Relation> left, Optional<Relation> came) {
        this(left, came, Optional.empty());
    }

    /** Of rows that have {@link Layout#CHANGE}. */
    public static Change ofSigned(Relation rows) {
        List<String> columns =
                rows.columns().stream().filter(column -> !column.equals(SIGN)).toList();
        Function<String, Optional<Relation>> half =
                test -> Optional.of(Bags.only(Bags.where(rows, Scalar.hole(SIGN) + test), columns));
        return new Change(half.apply(" < 0"), half.apply(" > 0"));
    }

    public boolean none() {
        return left.isEmpty() && came.isEmpty();
    }

    List<Relation> halves() {
        return Stream.concat(left.stream(), came.stream()).toList();
    }

    /** Both halves as one relation, with {@link #SIGN} as -1 or 1. */
    Relation signed() {
        BiFunction<Relation, String, Relation> mark =
                (rows, sign) -> rows.then(new Project(Map.of(Layout.CHANGE, Scalar.of(sign))));
        return Bags.union(Stream.concat(
                        left.map(rows -> mark.apply(rows, "(-1)")).stream(),
                        came.map(rows -> mark.apply(rows, "1")).stream())
                .toList());
    }

    Change map(UnaryOperator<Relation> step) {
        return new Change(left.map(step), came.map(step));
    }

    /** With rows that were there and still are. */
    Change plus(Relation same) {
        UnaryOperator<Optional<Relation>> add = half ->
                Optional.of(half.map(rows -> Bags.union(List.of(rows, same))).orElse(same));
        return new Change(add.apply(left), add.apply(came));
    }

    Change closedUnder(Optional<Keys> keys) {
        return new Change(left, came, keys);
    }

    /** Whether it holds whole groups of rows that agree in these columns. */
    boolean closedWithin(Collection<String> columns) {
        return closed.filter(keys -> columns.containsAll(keys.columns())).isPresent();
    }

    /** The change of a node that computes each of its rows from one row of its input, or from one of the groups that this holds. */
    Change through(Relation node) {
        return map(rows -> node.over(List.of(rows))).closedUnder(closed.flatMap(keys -> keys.passedOnBy(node)));
    }
}
