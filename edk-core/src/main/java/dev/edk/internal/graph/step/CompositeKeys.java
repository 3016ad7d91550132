package dev.edk.internal.graph.step;

import dev.edk.type.KeyPart;
import dev.edk.type.KeyParts;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Says which values a key holds that a step puts together from other keys, so that no position passes for a value. */
final class CompositeKeys {
    private CompositeKeys() {}

    /** A part of each side's key, which the join has matched with the other. */
    record Matched(KeyPart left, KeyPart right) {
        /** The one part that stands for both. */
        KeyPart merged(JoinKind kind) {
            return kind == JoinKind.OUTER
                    ? new KeyPart(
                            left.name(),
                            left.type().union(right.type()),
                            Stream.concat(left.paths().stream(), right.paths().stream())
                                    .toList(),
                            left.shown() || right.shown())
                    : left.shownIf(left.shown() || right.shown());
        }
    }

    /** The parts of one side of a join, within the key of the pairs. */
    static List<KeyPart> side(StreamType rows, String field) {
        return rows.keyParts().values().stream().map(part -> part.within(field)).toList();
    }

    static KeyParts paired(JoinKind kind, StreamType left, StreamType right, List<Matched> matched) {
        Map<String, List<KeyPart>> sides = new LinkedHashMap<>();
        sides.put(
                "left",
                side(left, "left").stream()
                        .map(part -> matched.stream()
                                .filter(pair -> pair.left().equals(part))
                                .findFirst()
                                .map(pair -> pair.merged(kind))
                                .orElse(part.with(part.name(), part.type().orNullIf(kind.keepsUnmatchedRight()))))
                        .toList());
        sides.put(
                "right",
                side(right, "right").stream()
                        .filter(part ->
                                matched.stream().noneMatch(pair -> pair.right().equals(part)))
                        .map(part -> part.with(part.name(), part.type().orNullIf(kind.keepsUnmatchedLeft())))
                        .toList());
        return new KeyParts(
                named(sides), left.keyParts().positional() || right.keyParts().positional());
    }

    /** Parts of one name are told apart by where they come from, as in "left.id". */
    private static List<KeyPart> named(Map<String, List<KeyPart>> origins) {
        List<String> names = origins.values().stream()
                .flatMap(List::stream)
                .map(KeyPart::name)
                .toList();
        List<KeyPart> parts = new ArrayList<>();
        origins.forEach((origin, own) -> own.forEach(part -> parts.add(
                names.indexOf(part.name()) == names.lastIndexOf(part.name())
                        ? part
                        : part.with(origin + "." + part.name(), part.type()))));
        return parts;
    }

    private static boolean plain(StreamType rows) {
        return rows.composite().isEmpty() && !rows.keyParts().positional();
    }

    /** Empty where the parent and the item are values as they stand. Below a position, an index is a position too. */
    static Optional<KeyParts> disaggregated(StreamType input, Type items) {
        if (input.keyed() && plain(input)) {
            return Optional.empty();
        }
        boolean indexed = items.kind() == Kind.ARRAY
                && (!input.keyed() || input.keyParts().positional());
        KeyPart item = new KeyPart(
                "item",
                StepTypes.itemKey(items),
                List.of(List.of()),
                !input.keyColumns().isEmpty());
        Map<String, List<KeyPart>> origins = new LinkedHashMap<>();
        origins.put("parent", side(input, "parent"));
        origins.put("own", indexed ? List.of() : List.of(input.keyed() ? item.within("item") : item));
        return Optional.of(
                new KeyParts(named(origins), indexed || input.keyParts().positional()));
    }

    /**
     * Of the labelled inputs of a union or, if {@code shown}, of a concatenation. A part shows only if every input has it. Empty where
     * {@code source} and {@code key} are values as they stand.
     */
    static Optional<KeyParts> stacked(Map<String, StreamType> inputs, Type key, boolean shown) {
        if (shown && inputs.values().stream().allMatch(CompositeKeys::plain)) {
            return Optional.empty();
        }
        Map<String, List<KeyPart>> origins = new LinkedHashMap<>();
        List<List<String>> taken = new ArrayList<>();
        inputs.forEach((label, rows) -> {
            boolean shared = rows.key().orElseThrow().tryUnion(key).isPresent();
            List<KeyPart> own = new ArrayList<>();
            for (KeyPart part : rows.keyParts().values()) {
                List<KeyPart> alike = inputs.values().stream()
                        .flatMap(other -> other.keyColumns().stream())
                        .filter(other -> other.paths().equals(part.paths()))
                        .toList();
                KeyPart moved = (shared ? part : part.within(label)).within("key");
                if (!taken.contains(moved.place())) {
                    taken.add(moved.place());
                    own.add(
                            shared && alike.size() == inputs.size()
                                    ? moved.with(
                                                    part.name(),
                                                    alike.stream()
                                                            .map(KeyPart::type)
                                                            .reduce(part.type(), Type::union))
                                            .shownIf(shown)
                                    : moved.with(part.name(), part.type().orNull())
                                            .shownIf(false));
                }
            }
            origins.put(label, own);
        });
        List<KeyPart> parts = new ArrayList<>(named(origins));
        if (shown) {
            parts.add(
                    0,
                    new KeyPart(
                            "source",
                            Type.STRING,
                            List.of(List.of("source")),
                            parts.stream().anyMatch(KeyPart::shown)));
        }
        return Optional.of(new KeyParts(
                parts,
                !shown
                        || inputs.values().stream()
                                .anyMatch(rows -> rows.keyParts().positional())));
    }
}
