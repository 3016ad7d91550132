package dev.edk.internal.graph.step;

import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Scope;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows through a checked step which columns hold a part of the key, as {@link StreamType#keyCopies} has them. */
final class KeyCopies implements Step.Visitor<Map<String, List<String>>> {
    /** The aggregations that give the value itself when all rows have the same. */
    private static final Set<Aggregation> PICKING = Set.of(
            Aggregation.UNIQUE,
            Aggregation.MINIMUM,
            Aggregation.MAXIMUM,
            Aggregation.FIRST,
            Aggregation.LAST,
            Aggregation.MODE);

    private final StreamType input;
    private final Function<String, StreamType> streams;
    /** What is known to equal a part of the output's key, by {@link #identity}. */
    private final Map<Object, List<String>> known = new HashMap<>();

    KeyCopies(StreamType input, Function<String, StreamType> streams) {
        this.input = input;
        this.streams = streams;
    }

    /** A variable may be read under several types. */
    private static Object identity(Node node) {
        return node instanceof Node.Variable variable ? variable.name() : node;
    }

    private static List<String> joined(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    /** Notes that the key of some rows becomes a part of the output's. */
    private void keep(StreamType rows, String columns, String key, List<String> part) {
        known.put(key, part);
        rows.keyCopies().forEach((column, path) -> known.put(columns + column, joined(part, path)));
    }

    /** Notes that an expression becomes a part of the output's key. */
    private void keyBy(Node key, List<String> part) {
        known.putIfAbsent(identity(key), part);
        if (key instanceof Node.Struct struct) {
            struct.names().forEach(name -> keyBy(Nodes.get(struct, name), joined(part, List.of(name))));
        }
    }

    private Optional<List<String>> path(Node node) {
        List<String> found = known.get(identity(node));
        if (found != null) {
            return Optional.of(found);
        }
        if (node instanceof Node.Get get) {
            return path(get.struct()).map(path -> joined(path, List.of(get.field())));
        }
        if (node instanceof Node.Call call && call.function() == LogicFunction.OR_FAIL) {
            return path(call.operands().get(0));
        }
        if (node instanceof Node.Aggregate aggregate
                && PICKING.contains(aggregate.function())
                && aggregate.where().isEmpty()) {
            return path(aggregate.operands().get(0));
        }
        return Optional.empty();
    }

    private Map<String, List<String>> columns(Node row) {
        Map<String, List<String>> copies = new HashMap<>();
        List<String> names = row.type().names();
        List<Node> values = row instanceof Node.Struct struct ? struct.values() : Nodes.spread(row);
        IntStream.range(0, names.size())
                .forEach(i -> path(values.get(i)).ifPresent(path -> copies.put(names.get(i), path)));
        return copies;
    }

    @Override
    public Map<String, List<String>> select(Step.Select step) {
        keep(input, Scope.ROW, Scope.KEY, List.of());
        return input.keyed() ? columns(step.value()) : Map.of();
    }

    @Override
    public Map<String, List<String>> aggregate(Step.Aggregate step) {
        if (step.key().isEmpty()) {
            return Map.of();
        }
        known.put(Scope.GROUP, List.of());
        keyBy(step.key().get(), List.of());
        return columns(step.value());
    }

    @Override
    public Map<String, List<String>> crosstab(Step.Crosstab step) {
        return Map.of();
    }

    @Override
    public Map<String, List<String>> join(Step.Join step) {
        JoinKind kind = step.kind();
        if (step.value().isEmpty()) {
            return input.keyCopies();
        }
        if (kind != JoinKind.RIGHT) {
            keep(input, Scope.ROW, Scope.KEY, kind.pairsKeys() ? List.of("left") : List.of());
        }
        if (kind == JoinKind.RIGHT || kind.pairsKeys()) {
            keep(
                    streams.apply(step.stream()),
                    Scope.RIGHT,
                    Scope.RIGHT_KEY,
                    kind.pairsKeys() ? List.of("right") : List.of());
        }
        if (!kind.keepsUnmatchedLeft() && !kind.keepsUnmatchedRight()) {
            step.on().forEach(match -> path(match.left()).ifPresent(path -> keyBy(match.right(), path)));
        }
        return columns(step.value().get());
    }

    @Override
    public Map<String, List<String>> concatenate(Step.Concatenate step) {
        List<StreamType> others = step.streams().values().stream().map(streams).toList();
        Map<String, List<String>> copies = new HashMap<>(Map.of(step.column(), List.of("source")));
        // Keys of different types become the cases of a variant.
        boolean shared = others.stream()
                .allMatch(other -> other.key()
                        .orElseThrow()
                        .tryUnion(input.key().orElseThrow())
                        .isPresent());
        input.keyCopies().forEach((column, path) -> {
            if (shared
                    && others.stream()
                            .allMatch(other -> path.equals(other.keyCopies().get(column)))) {
                copies.put(column, joined(List.of("key"), path));
            }
        });
        return copies;
    }

    @Override
    public Map<String, List<String>> disaggregate(Step.Disaggregate step) {
        List<String> item = input.keyed() ? List.of("item") : List.of();
        if (input.keyed()) {
            keep(input, Scope.ROW, Scope.KEY, List.of("parent"));
        }
        known.put(Scope.ITEM_KEY, item);
        if (step.items().type().kind() == Kind.SET) {
            known.put(Scope.ITEM, item);
        }
        return columns(step.value());
    }

    @Override
    public Map<String, List<String>> keyBy(Step.KeyBy step) {
        keyBy(step.key(), List.of());
        Map<String, List<String>> copies = new HashMap<>();
        for (Field column : input.columns()) {
            path(Nodes.variable(Scope.ROW + column.name(), column.type()))
                    .or(() -> Optional.ofNullable(input.keyCopies().get(column.name()))
                            .flatMap(old -> path(oldKey(old))))
                    .ifPresent(path -> copies.put(column.name(), path));
        }
        return copies;
    }

    private Node oldKey(List<String> path) {
        Node part = Nodes.variable(Scope.KEY, input.key().orElseThrow());
        for (String field : path) {
            part = Nodes.get(part, field);
        }
        return part;
    }

    @Override
    public Map<String, List<String>> filter(Step.Filter step) {
        return input.keyCopies();
    }

    @Override
    public Map<String, List<String>> union(Step.Union step) {
        return Map.of();
    }

    @Override
    public Map<String, List<String>> rollup(Step.Rollup step) {
        known.put(Scope.GROUP, List.of());
        return columns(step.value());
    }

    @Override
    public Map<String, List<String>> fillGaps(Step.FillGaps step) {
        return step.copies().entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, each -> List.of(each.getValue())));
    }

    @Override
    public Map<String, List<String>> versions(Step.Versions step) {
        Map<String, List<String>> copies = new HashMap<>(keyBy(ImmutableStep.KeyBy.of(step.at(), step.key())));
        copies.put(Step.Versions.FROM, List.of(Step.Versions.FROM));
        return copies;
    }

    @Override
    public Map<String, List<String>> orderBy(Step.OrderBy step) {
        return input.keyCopies();
    }

    @Override
    public Map<String, List<String>> topBy(Step.TopBy step) {
        return input.keyCopies();
    }

    @Override
    public Map<String, List<String>> latestBy(Step.LatestBy step) {
        return input.keyCopies();
    }

    @Override
    public Map<String, List<String>> check(Step.Check step) {
        return input.keyCopies();
    }

    @Override
    public Map<String, List<String>> lateness(Step.Lateness step) {
        return input.keyCopies();
    }
}
