package dev.edk.internal.step.join;

import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.KeyCopies;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.step.CompositeKeys;
import dev.edk.internal.value.Lists;
import dev.edk.type.KeyPart;
import dev.edk.type.KeyParts;
import dev.edk.type.StreamType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the key of a join's rows is made of, and which columns repeat a part of it. */
final class JoinedKeys {
    private final JoinStep step;
    private final JoinKind kind;
    private final StreamType left;
    private final StreamType right;
    private final KeyCopies known;

    /** Each part is in one pair at most. */
    private final List<Matched> matched = new ArrayList<>();

    /** A part of each side's key, which the join has matched with the other. */
    private record Matched(KeyPart left, KeyPart right) {
        /** The one part that stands for both. */
        KeyPart merged(JoinKind kind) {
            return kind == JoinKind.OUTER
                    ? new KeyPart(
                            left.name(),
                            left.type().union(right.type()),
                            Lists.concat(left.paths(), right.paths()),
                            left.shown() || right.shown())
                    : left.shownIf(left.shown() || right.shown());
        }
    }

    JoinedKeys(JoinStep step, StepInput input) {
        this.step = step;
        kind = step.kind();
        left = input.type();
        right = input.collection(step.stream());
        known = new KeyCopies(step.mapping(), input);
        Set<Set<List<String>>> equal = Stream.concat(
                        step.on().stream().map(match -> List.of(match.left(), match.right())),
                        step.condition().stream()
                                .flatMap(Nodes::conjuncts)
                                .filter(part ->
                                        part instanceof Node.Call call && call.function() == LogicFunction.EQUAL_TO)
                                .map(Node::children))
                .map(sides -> sides.stream()
                        .flatMap(side -> known.path(side).stream())
                        .collect(Collectors.toSet()))
                .collect(Collectors.toSet());
        List<KeyPart> free = new ArrayList<>(kind.pairsKeys() ? CompositeKeys.side(right, "right") : List.of());
        for (KeyPart ours : CompositeKeys.side(left, "left")) {
            free.stream()
                    .filter(theirs -> equal.contains(Set.of(ours.place(), theirs.place())))
                    .findFirst()
                    .ifPresent(theirs -> {
                        matched.add(new Matched(ours, theirs));
                        free.remove(theirs);
                    });
        }
    }

    /** For a join whose rows are keyed {left, right}. */
    KeyParts parts() {
        Map<String, List<KeyPart>> sides = new LinkedHashMap<>();
        sides.put(
                "left",
                CompositeKeys.side(left, "left").stream()
                        .map(part -> matched.stream()
                                .filter(pair -> pair.left().equals(part))
                                .findFirst()
                                .map(pair -> pair.merged(kind))
                                .orElse(part.with(part.name(), part.type().orNullIf(kind.keepsUnmatchedRight()))))
                        .toList());
        sides.put(
                "right",
                CompositeKeys.side(right, "right").stream()
                        .filter(part ->
                                matched.stream().noneMatch(pair -> pair.right().equals(part)))
                        .map(part -> part.with(part.name(), part.type().orNullIf(kind.keepsUnmatchedLeft())))
                        .toList());
        return new KeyParts(
                CompositeKeys.named(sides),
                left.keyParts().positional() || right.keyParts().positional());
    }

    Map<String, List<String>> copies() {
        if (kind == JoinKind.OUTER) {
            matched.forEach(pair -> known.noteEither(
                    pair.left().place(), pair.right().place(), pair.merged(kind).place()));
        }
        if (kind.keepsUnmatchedLeft() || kind.keepsUnmatchedRight()) {
            return known.columns();
        }
        // Every row has both sides, so what the join has matched is equal.
        step.on().forEach(match -> known.path(match.left()).ifPresent(path -> known.note(match.right(), path)));
        Map<String, List<String>> copies = known.columns();
        matched.forEach(pair -> copies.replaceAll((column, path) ->
                path.equals(pair.right().place()) ? pair.left().place() : path));
        return copies;
    }
}
