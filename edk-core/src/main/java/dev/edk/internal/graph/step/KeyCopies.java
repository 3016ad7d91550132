package dev.edk.internal.graph.step;

import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds from a checked step's mapping which columns hold a part of its key, as {@link StreamType#keyCopies} has them. */
public final class KeyCopies {
    /** The aggregations that give the value itself when all rows have the same. */
    private static final Set<Aggregation> PICKING = Set.of(
            Aggregation.UNIQUE,
            Aggregation.MINIMUM,
            Aggregation.MAXIMUM,
            Aggregation.FIRST,
            Aggregation.LAST,
            Aggregation.MODE);

    private final RowMapping mapping;
    private final StepInput input;

    /** The input's columns that hold a part of its own key. */
    private final Map<String, List<String>> copiesBefore;

    /** What is known to equal a part of the output's key, by {@link #identity}. */
    private final Map<Object, List<String>> known = new HashMap<>();

    /** For the places of two parts that an outer join has matched, the place of whichever is there. */
    private final Map<Set<List<String>>, List<String>> either = new HashMap<>();

    public KeyCopies(RowMapping mapping, StepInput input) {
        this.mapping = mapping;
        this.input = input;
        copiesBefore = new HashMap<>(input.type().keyCopies());
        known.put(Scope.GROUP, List.of());
        NewKey key = mapping.keyOver(input.type());
        if (key instanceof NewKey.Passed passed) {
            pass(passed.variable(), List.of());
        } else if (key instanceof NewKey.Computed computed) {
            note(computed.value(), List.of());
        } else if (key instanceof NewKey.Paired pair) {
            pass(pair.first(), List.of(pair.firstField()));
            pass(pair.second(), List.of(pair.secondField()));
        } else if (key instanceof NewKey.Stacked stacked) {
            for (String stream : stacked.streams()) {
                StreamType other = input.collection(stream);
                // Keys of different types become the cases of a variant, which no column repeats.
                boolean alike = other.key()
                        .orElseThrow()
                        .tryUnion(input.type().key().orElseThrow())
                        .isPresent();
                copiesBefore
                        .entrySet()
                        .removeIf(copy -> !alike
                                || !copy.getValue().equals(other.keyCopies().get(copy.getKey())));
            }
            pass(Scope.KEY, List.of("key"));
        }
    }

    /** A variable may be read under several types. */
    private static Object identity(Node node) {
        return node instanceof Node.Variable variable ? variable.name() : node;
    }

    /** Notes that a variable becomes a part of the output's key, and with it whatever repeats that variable. */
    private void pass(String variable, List<String> part) {
        known.put(variable, part);
        if (variable.equals(Scope.KEY)) {
            copiesBefore.forEach((column, path) -> known.put(Scope.ROW + column, Lists.concat(part, path)));
        } else if (variable.equals(Scope.RIGHT_KEY)) {
            input.collection(mapping.joined().orElseThrow().stream())
                    .keyCopies()
                    .forEach((column, path) -> known.put(Scope.RIGHT + column, Lists.concat(part, path)));
        } else if (mapping.items().orElseThrow().type().kind() == Kind.SET) {
            known.put(Scope.ITEM, part);
        }
    }

    /** Notes that an expression becomes a part of the output's key. */
    public void note(Node key, List<String> part) {
        known.putIfAbsent(identity(key), part);
        if (key instanceof Node.Struct struct) {
            struct.names().forEach(name -> note(Nodes.get(struct, name), Lists.append(part, name)));
        }
    }

    /** Notes that whichever of two parts is not null is also in a third place. */
    public void noteEither(List<String> one, List<String> other, List<String> merged) {
        either.put(Set.of(one, other), merged);
    }

    /** The part of the output's key that an expression is certain to equal. */
    public Optional<List<String>> path(Node node) {
        List<String> found = known.get(identity(node));
        if (found != null) {
            return Optional.of(found);
        }
        if (node instanceof Node.Get get) {
            return path(get.struct()).map(path -> Lists.append(path, get.field()));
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

    public Map<String, List<String>> columns() {
        Map<String, List<String>> copies = new HashMap<>();
        if (mapping.row().isPresent()) {
            Node row = mapping.row().get();
            row.type().names().forEach(name -> path(Nodes.get(row, name)).ifPresent(path -> copies.put(name, path)));
        } else {
            for (Field column : input.type().columns()) {
                path(Nodes.variable(Scope.ROW + column.name(), column.type()))
                        .or(() -> Optional.ofNullable(copiesBefore.get(column.name()))
                                .flatMap(this::oldKey)
                                .flatMap(this::path))
                        .ifPresent(path -> copies.put(column.name(), path));
            }
        }
        mapping.added().stream()
                .filter(column -> column.rule().isEmpty())
                .forEach(column -> copies.put(column.name(), List.of(column.keyField())));
        return copies;
    }

    /** Empty for a value that either side of an outer join may hold. */
    private Optional<Node> oldKey(List<String> path) {
        Optional<Node> part =
                Optional.of(Nodes.variable(Scope.KEY, input.type().key().orElseThrow()));
        for (String field : path) {
            part = part.filter(struct -> struct.type().names().contains(field)).map(struct -> Nodes.get(struct, field));
        }
        return part;
    }
}
