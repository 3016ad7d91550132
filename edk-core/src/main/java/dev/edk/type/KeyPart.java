package dev.edk.type;

import dev.edk.internal.value.Lists;
import java.util.List;
import java.util.Optional;

/**
 * A value within a stream's key. Each of {@code paths} lists the fields that lead from the key to it, and the first that is not null counts:
 * there are several where either side of an outer join may have the value. Flat output has the parts that are {@code shown}.
 * In the key of a union, a path may go through {@link #INPUT} and a label: that is the key of one input, and null in the rows of the others.
 */
public record KeyPart(String name, Type type, List<List<String>> paths, boolean shown) {
    public static final String INPUT = "input ";

    public Field field() {
        return new Field(name, type);
    }

    /** What {@link StreamType#keyCopies} has for a column that holds this part. For several paths it leads nowhere, and only names them. */
    public List<String> place() {
        List<String> first = paths.get(0);
        if (paths.size() == 1) {
            return first;
        }
        int shared = 0;
        while (shared < first.size() && allStartWith(first.subList(0, shared + 1))) {
            shared++;
        }
        int start = shared;
        List<List<String>> ends =
                paths.stream().map(path -> path.subList(start, path.size())).toList();
        return Lists.append(first.subList(0, shared), "either " + ends);
    }

    private boolean allStartWith(List<String> fields) {
        return paths.stream()
                .allMatch(path -> path.size() >= fields.size()
                        && path.subList(0, fields.size()).equals(fields));
    }

    /** This part, once its key has become a field of another. */
    public KeyPart within(String field) {
        List<List<String>> longer =
                paths.stream().map(path -> Lists.concat(List.of(field), path)).toList();
        return new KeyPart(name, type, longer, shown);
    }

    /** The paths as fields of the key, whatever the input. */
    public List<List<String>> fields() {
        return paths.stream()
                .map(path -> path.stream()
                        .map(step -> step.startsWith(INPUT) ? "key" : step)
                        .toList())
                .toList();
    }

    public KeyPart with(String otherName, Type otherType) {
        return new KeyPart(otherName, otherType, paths, shown);
    }

    public KeyPart shownIf(boolean wanted) {
        return new KeyPart(name, type, paths, wanted);
    }

    /** The label of the input that a step of a path chooses, if it is no field of the struct that it starts from. */
    public static Optional<String> input(Type struct, String step) {
        return struct.names().contains(step) ? Optional.empty() : Optional.of(step.substring(INPUT.length()));
    }

    /** What the first field of a union's key holds in the rows of an input: its number, or in a concatenation its label. */
    public static Object mark(Type key, String label) {
        return key.fields().get(0).type().kind() == Kind.STRING
                ? label
                : (Object) Long.valueOf(label.replaceFirst("^\\D+", ""));
    }
}
