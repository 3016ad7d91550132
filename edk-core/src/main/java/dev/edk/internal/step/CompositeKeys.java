package dev.edk.internal.step;

import dev.edk.type.KeyPart;
import dev.edk.type.StreamType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Describes the parts of a key that a step builds from other keys, so that a row position is never mistaken for a
 * value.
 */
public final class CompositeKeys {
    private CompositeKeys() {}

    /** The parts of one side of a join, within the key of the pairs. */
    public static List<KeyPart> side(StreamType rows, String field) {
        return rows.keyParts().values().stream().map(part -> part.within(field)).toList();
    }

    /** Parts of one name are told apart by where they come from, as in "left.id". */
    public static List<KeyPart> named(Map<String, List<KeyPart>> origins) {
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

    public static boolean plain(StreamType rows) {
        return rows.composite().isEmpty() && !rows.keyParts().positional();
    }
}
