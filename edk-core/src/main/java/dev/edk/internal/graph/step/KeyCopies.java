package dev.edk.internal.graph.step;

import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Scope;
import dev.edk.type.Field;
import dev.edk.type.KeyPart;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import java.util.ArrayList;
import java.util.Collection;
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

    /** For the places of two parts that an outer join has matched, the place of whichever is there. */
    private final Map<Set<List<String>>, List<String>> either = new HashMap<>();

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
        if (node instanceof Node.Call call && call.function() == LogicFunction.OR_ELSE) {
            return Optional.ofNullable(either.get(call.operands().stream()
                    .flatMap(operand -> path(operand).stream())
                    .collect(Collectors.toSet())));
        }
        if (node instanceof Node.Aggregate aggregate
                && PICKING.contains(aggregate.function())
                && aggregate.where().isEmpty()
                && aggregate.weight().isEmpty()
                // A row with a null in any operand is skipped, and a group may have no other.
                && aggregate.operands().stream()
                        .skip(1)
                        .noneMatch(operand -> operand.type().nullable())) {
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
        List<CompositeKeys.Matched> matched = matched(step);
        if (kind == JoinKind.OUTER) {
            matched.forEach(pair -> either.put(
                    Set.of(pair.left().place(), pair.right().place()),
                    pair.merged(kind).place()));
        }
        boolean inner = !kind.keepsUnmatchedLeft() && !kind.keepsUnmatchedRight();
        if (inner) {
            step.on().forEach(match -> path(match.left()).ifPresent(path -> keyBy(match.right(), path)));
        }
        Map<String, List<String>> copies = columns(step.value().get());
        if (inner) {
            matched.forEach(pair -> copies.replaceAll((column, path) ->
                    path.equals(pair.right().place()) ? pair.left().place() : path));
        }
        return copies;
    }

    /** Notes the keys of a join's sides, and gives the parts of them that it matches with each other. Each part is in one pair at most. */
    List<CompositeKeys.Matched> matched(Step.Join step) {
        JoinKind kind = step.kind();
        StreamType right = streams.apply(step.stream());
        if (kind != JoinKind.RIGHT) {
            keep(input, Scope.ROW, Scope.KEY, kind.pairsKeys() ? List.of("left") : List.of());
        }
        if (kind == JoinKind.RIGHT || kind.pairsKeys()) {
            keep(right, Scope.RIGHT, Scope.RIGHT_KEY, kind.pairsKeys() ? List.of("right") : List.of());
        }
        Set<Set<List<String>>> equal = Stream.concat(
                        step.on().stream().map(match -> List.of(match.left(), match.right())),
                        step.condition().stream()
                                .flatMap(Nodes::conjuncts)
                                .filter(part ->
                                        part instanceof Node.Call call && call.function() == LogicFunction.EQUAL_TO)
                                .map(Node::children))
                .map(sides ->
                        sides.stream().flatMap(side -> path(side).stream()).collect(Collectors.toSet()))
                .collect(Collectors.toSet());
        List<CompositeKeys.Matched> matched = new ArrayList<>();
        List<KeyPart> free = new ArrayList<>(kind.pairsKeys() ? CompositeKeys.side(right, "right") : List.of());
        for (KeyPart ours : CompositeKeys.side(input, "left")) {
            free.stream()
                    .filter(theirs -> equal.contains(Set.of(ours.place(), theirs.place())))
                    .findFirst()
                    .ifPresent(theirs -> {
                        matched.add(new CompositeKeys.Matched(ours, theirs));
                        free.remove(theirs);
                    });
        }
        return matched;
    }

    @Override
    public Map<String, List<String>> concatenate(Step.Concatenate step) {
        Map<String, List<String>> copies = stacked(step.streams().values());
        copies.put(step.column(), List.of("source"));
        return copies;
    }

    private Map<String, List<String>> stacked(Collection<String> added) {
        List<StreamType> others = added.stream().map(streams).toList();
        Map<String, List<String>> copies = new HashMap<>();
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
                            .flatMap(this::oldKey)
                            .flatMap(this::path))
                    .ifPresent(path -> copies.put(column.name(), path));
        }
        return copies;
    }

    /** Empty for a value that either side of an outer join may hold. */
    private Optional<Node> oldKey(List<String> path) {
        Optional<Node> part = Optional.of(Nodes.variable(Scope.KEY, input.key().orElseThrow()));
        for (String field : path) {
            part = part.filter(struct -> struct.type().names().contains(field)).map(struct -> Nodes.get(struct, field));
        }
        return part;
    }

    @Override
    public Map<String, List<String>> filter(Step.Filter step) {
        return input.keyCopies();
    }

    @Override
    public Map<String, List<String>> union(Step.Union step) {
        return stacked(step.streams());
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
