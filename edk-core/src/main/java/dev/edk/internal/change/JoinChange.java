package dev.edk.internal.change;

import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.Join;
import dev.edk.internal.tree.Operation.Match;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The change of a join: its left rows that changed, and those whose matches did, each with its matches as they were and as they are. */
record JoinChange(Changes changes, Relation node) {
    Change derive() {
        Join join = (Join) node.operation();
        Slices slices = changes.slices;
        List<Match> on = join.equalities();
        List<String> leftKeys = on.stream().map(Match::left).toList();
        List<String> rightKeys = on.stream().map(Match::right).toList();
        Relation left = node.input();
        Relation right = node.inputs().get(1);
        if (join.keepsUnmatchedRight()) {
            return bothWays(left, leftKeys, right, rightKeys);
        }
        Optional<Relation> moved = slices.touched(right, rightKeys);
        if (moved.isPresent() && on.isEmpty()) {
            throw new Changes.Unknown();
        }
        if (moved.isEmpty() && slices.isSmall(right, on)) {
            Optional<Relation> all = Optional.of(changes.states.now(right));
            return joined(changes.known(left), new Change(all, all));
        }
        Relation base = Slices.belowProjections(left, leftKeys);
        Change lefts =
                moved.map(keys -> slices.widened(base, new Keys(keys, on))).orElseGet(() -> slices.rereadable(base));
        Optional<Relation> wanted = slices.keysOf(lefts, leftKeys);
        return wanted.map(keys -> joined(
                        Slices.lifted(lefts, base, left),
                        slices.widened(
                                right,
                                new Keys(keys, on.stream().map(Match::flipped).toList()))))
                .orElse(Change.NONE);
    }

    /** Where either side keeps its unmatched rows, every key that was touched is recomputed on both, null among them. */
    private Change bothWays(Relation left, List<String> leftKeys, Relation right, List<String> rightKeys) {
        Slices slices = changes.slices;
        Map<Field, List<String>> parts = new LinkedHashMap<>();
        List<Relation> sides = new ArrayList<>();
        List<Field> shared = IntStream.range(0, leftKeys.size())
                .mapToObj(i ->
                        new Field("key " + i, left.field(leftKeys.get(i)).type().orNull()))
                .toList();
        BiConsumer<Relation, List<String>> add =
                (side, keys) -> slices.touched(side, keys).ifPresent(rows -> {
                    sides.add(rows);
                    IntStream.range(0, keys.size())
                            .forEach(i -> parts.computeIfAbsent(shared.get(i), any -> new ArrayList<>())
                                    .add(keys.get(i)));
                });
        add.accept(left, leftKeys);
        add.accept(right, rightKeys);
        if (sides.isEmpty()) {
            return Change.NONE;
        }
        Relation all = Relation.of(new Operation.Union(parts), sides, node.origin());
        Function<List<String>, Keys> of =
                keys -> new Keys(all, Lists.zip(keys, shared, (key, column) -> new Match(key, column.name(), true)));
        return joined(slices.widened(left, of.apply(leftKeys)), slices.widened(right, of.apply(rightKeys)))
                .closedUnder(Optional.empty());
    }

    private Change joined(Change lefts, Change rights) {
        boolean keepsRight = ((Join) node.operation()).keepsUnmatchedRight();
        Function<Function<Change, Optional<Relation>>, Optional<Relation>> join = half -> half.apply(lefts)
                                .isEmpty()
                        && !(keepsRight && half.apply(rights).isPresent())
                ? Optional.empty()
                : Optional.of(node.over(List.of(
                        half.apply(lefts).orElseGet(() -> none(node.input())),
                        half.apply(rights).orElseGet(() -> none(node.inputs().get(1))))));
        return new Change(
                join.apply(Change::left),
                join.apply(Change::came),
                lefts.closed().flatMap(keys -> keys.passedOnBy(node)));
    }

    private Relation none(Relation side) {
        return Bags.where(changes.slices.shapeOf(side), "false");
    }
}
