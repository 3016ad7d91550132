package dev.edk.dsl;

import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.EarlierRows;
import dev.edk.internal.graph.step.NewKey;
import dev.edk.internal.graph.step.RowMapping;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.value.Lists;
import dev.edk.type.StreamType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which streams a row has come from, and where their columns can still be read. Each value has a token, an object that stays the same
 * as steps move the value about. A place is the name of a variable, followed by those of any fields within it.
 *
 * @param places the token of the value that each place holds now
 * @param origins the tokens of the row of each stream that this row has come from
 */
record Ancestry(Map<List<String>, Object> places, Map<StreamDraft, Origin> origins) {
    /**
     * The row of an earlier stream.
     *
     * @param tokens the token of each of that stream's own variables
     * @param depth how many right sides of joins it lies within. As in SQL, a nearer row hides a deeper one of the same stream
     * @param ambiguous whether two rows of the stream are equally near
     */
    record Origin(Map<String, Object> tokens, int depth, boolean ambiguous) {
        /** The name, among the tokens, of the marker that says whether the nearest outer join found this row. */
        static final String PRESENT = "present";

        Origin markedBy(Object marker) {
            Map<String, Object> more = new HashMap<>(tokens);
            more.putIfAbsent(PRESENT, marker);
            return new Origin(more, depth, ambiguous);
        }

        Origin nearer(Origin other) {
            if (depth == other.depth) {
                return new Origin(tokens, depth, true);
            }
            return depth < other.depth ? this : other;
        }
    }

    /** Of a stream that comes from nothing else. */
    static Ancestry of(StreamType type) {
        Map<List<String>, Object> places = new LinkedHashMap<>();
        type.columns().forEach(column -> places.put(List.of(Scope.ROW + column.name()), new Object()));
        type.key().ifPresent(key -> places.put(List.of(Scope.KEY), new Object()));
        return new Ancestry(places, Map.of());
    }

    /** Notes that the rows as they stand are those of a stream. */
    Ancestry withOrigin(StreamDraft stream) {
        Map<String, Object> tokens = new HashMap<>();
        places.forEach((place, token) -> {
            if (place.size() == 1 && !EarlierRows.isEarlier(place.get(0))) {
                tokens.put(place.get(0), token);
            }
        });
        Map<StreamDraft, Origin> more = new HashMap<>(origins);
        more.put(stream, new Origin(tokens, 0, false));
        return new Ancestry(places, more);
    }

    /** What is left once the rows are stored: their columns and their key. */
    Ancestry stored() {
        Map<List<String>, Object> kept = new LinkedHashMap<>(places);
        kept.keySet().removeIf(place -> EarlierRows.isEarlier(place.get(0)));
        return new Ancestry(kept, origins);
    }

    /** The nearest place that holds a value. */
    Optional<List<String>> placeOf(@Nullable Object token) {
        return places.entrySet().stream()
                .filter(each -> each.getValue().equals(token))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** The token of an expression that only reads a place. */
    Optional<Object> tokenOf(Node node) {
        return path(node).map(places::get);
    }

    private static Optional<List<String>> path(Node node) {
        return node instanceof Node.Get get
                ? path(get.struct()).map(whole -> Lists.append(whole, get.field()))
                : node instanceof Node.Variable variable ? Optional.of(List.of(variable.name())) : Optional.empty();
    }

    /** The same fields within another variable. */
    private static List<String> under(String variable, List<String> place) {
        return Lists.concat(List.of(variable), place.subList(1, place.size()));
    }

    private Map<List<String>, Object> renamed(UnaryOperator<String> variable) {
        Map<List<String>, Object> moved = new LinkedHashMap<>();
        places.forEach((place, token) -> moved.put(under(variable.apply(place.get(0)), place), token));
        return moved;
    }

    /** Gives every value a new token, so that a join's right row differs from its left one even if both are of the same stream. */
    private Ancestry asRightSide() {
        Object side = new Object();
        Map<List<String>, Object> own = new LinkedHashMap<>(places);
        own.replaceAll((place, token) -> List.of(side, token));
        Map<StreamDraft, Origin> streams = new HashMap<>(origins);
        streams.replaceAll((stream, row) -> new Origin(
                row.tokens().entrySet().stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, each -> List.of(side, each.getValue()))),
                row.depth(),
                row.ambiguous()));
        return new Ancestry(own, streams);
    }

    /** After a step at a stage. {@code joined} is the stream on a join's right. */
    Ancestry then(Step step, int stage, StreamType output, Optional<StreamDraft> joined) {
        RowMapping mapping = step.mapping();
        RowMapping.Effect effect = mapping.effect();
        if (effect == RowMapping.Effect.SAME) {
            return this;
        }
        Ancestry right =
                joined.map(draft -> draft.ancestryForReaders().asRightSide()).orElse(new Ancestry(Map.of(), Map.of()));
        Map<List<String>, Object> scope = new LinkedHashMap<>(places);
        scope.putAll(right.renamed(variable -> EarlierRows.withinJoin(stage, variable)));
        Ancestry within = new Ancestry(scope, origins);

        Map<List<String>, Object> key = new LinkedHashMap<>();
        Optional<Node> newKey = mapping.keyExpression();
        newKey.ifPresent(node -> within.noteParts(node, List.of(Scope.KEY), key));
        if (mapping.key() instanceof NewKey.Passed passed) {
            (passed.equals(NewKey.SAME) ? this : right).places().forEach((place, token) -> {
                if (place.get(0).equals(Scope.KEY)) {
                    key.put(place, token);
                }
            });
        }
        key.forEach((place, token) -> scope.put(under(Scope.GROUP, place), token));

        Map<List<String>, Object> next = new LinkedHashMap<>(of(output).places());
        Optional<List<Node>> values = mapping.row().map(Nodes::spread);
        for (int i = 0; i < output.columns().size(); i++) {
            List<String> column = List.of(Scope.ROW + output.columns().get(i).name());
            Optional<Object> kept = values.isPresent()
                    ? within.tokenOf(values.get().get(i))
                    : Optional.ofNullable(places.get(column)).filter(token -> newKey.isPresent());
            kept.ifPresent(token -> next.put(column, token));
        }
        next.putAll(key);
        if (effect == RowMapping.Effect.DERIVES) {
            next.putAll(renamed(variable -> EarlierRows.left(stage, variable)));
            next.putAll(right.renamed(variable -> EarlierRows.right(stage, variable)));
        }
        Map<StreamDraft, Origin> streams = new HashMap<>(origins);
        Map<StreamDraft, Origin> others = new HashMap<>(right.origins());
        for (String side : mapping.optionalSides()) {
            Object marker = new Object();
            next.put(List.of(EarlierRows.marker(stage, side)), marker);
            (side.equals(Scope.HAS_LEFT) ? streams : others).replaceAll((stream, row) -> row.markedBy(marker));
        }
        others.forEach((stream, row) -> {
            int depth = stream.equals(joined.orElseThrow()) ? 0 : row.depth() + 1;
            streams.merge(stream, new Origin(row.tokens(), depth, row.ambiguous()), Origin::nearer);
        });
        return new Ancestry(next, streams);
    }

    private void noteParts(Node draft, List<String> place, Map<List<String>, Object> into) {
        into.put(place, tokenOf(draft).orElseGet(Object::new));
        if (draft instanceof Node.Struct struct) {
            struct.names().forEach(name -> noteParts(Nodes.get(struct, name), Lists.append(place, name), into));
        }
    }
}
