package dev.edk.type;

import java.util.List;
import java.util.stream.Stream;

/**
 * A value within a stream's key. Each of {@code paths} lists the fields that lead from the key to it, and the first that is not null counts:
 * there are several where either side of an outer join may have the value. Flat output has the parts that are {@code shown}.
 */
public record KeyPart(String name, Type type, List<List<String>> paths, boolean shown) {
    public Field field() {
        return new Field(name, type);
    }

    /** What {@link StreamType#keyCopies} has for a column that holds this part. For several paths it leads nowhere, and only names them. */
    public List<String> place() {
        List<String> first = paths.get(0);
        int shared = 0;
        while (shared < first.size() && allStartWith(first.subList(0, shared + 1))) {
            shared++;
        }
        int start = shared;
        return paths.size() == 1
                ? first
                : Stream.concat(
                                first.stream().limit(shared),
                                Stream.of("either "
                                        + paths.stream()
                                                .map(path -> path.subList(start, path.size()))
                                                .toList()))
                        .toList();
    }

    private boolean allStartWith(List<String> fields) {
        return paths.stream()
                .allMatch(path -> path.size() >= fields.size()
                        && path.subList(0, fields.size()).equals(fields));
    }

    /** This part, once its key has become a field of another. */
    public KeyPart within(String field) {
        return new KeyPart(
                name,
                type,
                paths.stream()
                        .map(path ->
                                Stream.concat(Stream.of(field), path.stream()).toList())
                        .toList(),
                shown);
    }

    public KeyPart with(String otherName, Type otherType) {
        return new KeyPart(otherName, otherType, paths, shown);
    }

    public KeyPart shownIf(boolean wanted) {
        return new KeyPart(name, type, paths, wanted);
    }
}
