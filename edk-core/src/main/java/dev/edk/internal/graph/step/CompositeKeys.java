package dev.edk.internal.graph.step;

import static java.util.Objects.requireNonNull;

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
     * Of the labelled inputs of a union or, if {@code shown}, of a concatenation. Parts of one name become one. Empty where {@code source} and
     * {@code key} are values as they stand.
     */
    static Optional<KeyParts> stacked(Map<String, StreamType> inputs, Type key, boolean shown) {
        if (shown && inputs.values().stream().allMatch(CompositeKeys::plain)) {
            return Optional.empty();
        }
        Map<String, List<KeyPart>> origins = new LinkedHashMap<>();
        List<KeyPart> taken = new ArrayList<>();
        inputs.forEach((label, rows) -> rows.keyParts().values().stream()
                .filter(part -> taken.stream().noneMatch(earlier -> alike(earlier, part)))
                .forEachOrdered(part -> {
                    taken.add(part);
                    origins.computeIfAbsent(label, any -> new ArrayList<>()).add(stacked(part, inputs, key, shown));
                }));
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

    private static boolean alike(KeyPart one, KeyPart other) {
        return one.name().equals(other.name())
                && one.type().tryUnion(other.type()).isPresent();
    }

    /** One part, from all the inputs that have it. */
    private static KeyPart stacked(KeyPart first, Map<String, StreamType> inputs, Type key, boolean shown) {
        Map<String, KeyPart> own = new LinkedHashMap<>();
        inputs.forEach((label, rows) -> rows.keyParts().values().stream()
                .filter(part -> alike(part, first))
                .forEach(part -> own.put(label, part)));
        Type type = own.values().stream()
                .map(KeyPart::type)
                .reduce(first.type(), Type::union)
                .orNullIf(own.size() < inputs.size());
        if (own.size() == inputs.size()
                && own.values().stream().allMatch(part -> part.paths().equals(first.paths()))
                && inputs.values().stream()
                        .allMatch(rows -> rows.key().orElseThrow().tryUnion(key).isPresent())) {
            return first.within("key").with(first.name(), type).shownIf(shown && first.shown());
        }
        return new KeyPart(
                first.name(),
                type,
                own.entrySet().stream()
                        .flatMap(each -> each.getValue().within(KeyPart.INPUT + each.getKey()).paths().stream())
                        .toList(),
                // What a column of its input holds is in that column of the result too.
                shown
                        && own.entrySet().stream()
                                .anyMatch(each -> requireNonNull(inputs.get(each.getKey()))
                                        .shownKeyColumns(Map.of())
                                        .containsValue(each.getValue())));
    }
}
