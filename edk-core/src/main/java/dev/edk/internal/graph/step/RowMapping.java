package dev.edk.internal.graph.step;

import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.SortKey;
import dev.edk.internal.value.Lists;
import dev.edk.type.StreamType;
import java.util.List;
import java.util.Optional;

/**
 * Where the key and each column of a step's rows come from. It serves {@code of}, the known keys, lineage, descriptions and failing rows.
 *
 * @param row the expression of the new row; without one, columns pass on under their names
 * @param added the columns that the step adds to those
 * @param items the collection whose elements the step offers as {@link Scope#ITEM}
 * @param order the order that it gives its readers
 */
public record RowMapping(
        Effect effect,
        NewKey key,
        Optional<Node> row,
        List<Added> added,
        Optional<Joined> joined,
        Optional<Node> items,
        Optional<List<SortKey>> order) {
    /** Of a step that passes some of its rows on as they are. */
    public static final RowMapping SAME = of(Effect.SAME, NewKey.SAME);

    /** What a step does to the rows before it. */
    public enum Effect {
        /** It passes some of them on. */
        SAME,
        /** It makes each new row from one of them. */
        DERIVES,
        /** Its rows are of groups, or of several streams. */
        REPLACES
    }

    /** A column that repeats a field of the new key, or follows from it by a rule. */
    public record Added(String name, String description, String keyField, Optional<Rule> rule) {}

    /** A formula in words, and a remark on it. */
    public record Rule(String formula, String remark) {}

    /** A join's other stream. {@code optionalSides} lists those of {@link Scope#HAS_LEFT} and {@link Scope#HAS_RIGHT} that can be false. */
    public record Joined(String stream, List<String> optionalSides) {}

    private static RowMapping of(Effect effect, NewKey key) {
        return new RowMapping(
                effect, key, Optional.empty(), List.of(), Optional.empty(), Optional.empty(), Optional.empty());
    }

    public static RowMapping deriving(NewKey key) {
        return of(Effect.DERIVES, key);
    }

    public static RowMapping replacing(NewKey key) {
        return of(Effect.REPLACES, key);
    }

    public RowMapping withRow(Node value) {
        return new RowMapping(effect, key, Optional.of(value), added, joined, items, order);
    }

    public RowMapping adding(Added column) {
        return new RowMapping(effect, key, row, Lists.append(added, column), joined, items, order);
    }

    public RowMapping withJoined(Joined other) {
        return new RowMapping(effect, key, row, added, Optional.of(other), items, order);
    }

    public RowMapping withItems(Node collection) {
        return new RowMapping(effect, key, row, added, joined, Optional.of(collection), order);
    }

    public RowMapping withOrder(List<SortKey> terms) {
        return new RowMapping(effect, key, row, added, joined, items, Optional.of(terms));
    }

    /** Its key, for an input of this type. */
    public NewKey keyOver(StreamType input) {
        return key instanceof NewKey.Paired pair && !input.keyed() ? new NewKey.Passed(pair.second()) : key;
    }

    public List<String> optionalSides() {
        return joined.map(Joined::optionalSides).orElse(List.of());
    }

    /** The stage of its rows, given that of its input. See {@link EarlierRows}. */
    public int stageAfter(int stage) {
        return effect == Effect.SAME ? stage : stage + 1;
    }

    /** A value of the row with the author's own expressions in place of what it reads from its group's key. */
    public Node withoutGroup(Node value) {
        if (!(key instanceof NewKey.Totalled totals)) {
            return Nodes.rewrite(value, node -> keyExpression().filter(any -> Nodes.isVariable(node, Scope.GROUP)));
        }
        return Nodes.rewrite(
                value,
                node -> node instanceof Node.Get get
                                && Nodes.isVariable(get.struct(), Scope.GROUP)
                                && !totals.marks().containsKey(get.field())
                        ? Optional.of(Nodes.get(totals.parts(), get.field()))
                        : Optional.empty());
    }

    /** The author's expression for the new key, if there is one. */
    public Optional<Node> keyExpression() {
        return key instanceof NewKey.Computed computed
                ? Optional.of(computed.value())
                : key instanceof NewKey.Totalled totalled ? Optional.of(totalled.parts()) : Optional.empty();
    }
}
