package dev.edk.format;

import dev.edk.graph.ReadOptions;
import dev.edk.type.BadValue;
import dev.edk.type.ScalarText;
import dev.edk.type.Type;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The values that mean null in a source. A marker that is a number stands for that number in any spelling. */
final class NullMarkers {
    private final List<String> texts;
    private final Supplier<Character> mark;
    private final Map<Type, List<Object>> numbers = new HashMap<>();

    /** The file's decimal mark is asked for only once values are read. */
    NullMarkers(ReadOptions options, Supplier<Character> mark) {
        this.mark = mark;
        texts = options.nullMarkers().stream().map(Spellings::strip).toList();
    }

    List<String> texts() {
        return texts;
    }

    boolean marks(String text) {
        return !texts.isEmpty() && texts.contains(Spellings.strip(text));
    }

    /** The markers that are values of a type of number. One such as 00000000 is an empty date or code, and not zero. */
    List<Object> numbers(Type type) {
        return texts.isEmpty() || !type.kind().number()
                ? List.of()
                : numbers.computeIfAbsent(
                        type,
                        each -> texts.stream()
                                .filter(text -> !text.matches("0[0-9].*"))
                                .map(text ->
                                        Objects.requireNonNullElse(NumberSpelling.standard(text, mark.get()), text))
                                .<Object>mapMulti((text, found) -> {
                                    try {
                                        found.accept(ScalarText.parse(type, text, ZoneOffset.UTC));
                                    } catch (BadValue notOfThisType) {
                                        /* It is matched as text. */
                                    }
                                })
                                .toList());
    }

    /** A value that was read from a text, or null if it is a marker. */
    @Nullable
    Object filter(Type type, String text, @Nullable Object value) {
        return value != null && numbers(type).contains(value) ? absent(type, text) : value;
    }

    /** Null, where the type allows it. */
    static @Nullable Object absent(Type type, String text) {
        if (!type.nullable()) {
            throw new BadValue(
                    text.strip(),
                    (text.isBlank() ? "is empty" : "means null") + ", but the column is not declared @Nullable");
        }
        return null;
    }
}
