package dev.edk.format;

import dev.edk.graph.ReadOptions;
import dev.edk.type.BadValue;
import dev.edk.type.ScalarText;
import dev.edk.type.Type;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The values that mean null in a source. A marker that is a number stands for that number in any spelling. */
final class NullMarkers {
    private static final Set<String> WORDS = Set.of(
            "na", "n/a", "n.a.", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "null", "none", "nil", "-", "--",
            "\u2013", "\u2014", "?", ".", "..", "\\n");

    private final List<String> texts;
    private final Supplier<Character> mark;
    private final Map<Type, List<Object>> numbers = new HashMap<>();

    /** The file's decimal mark is asked for only once values are read. */
    NullMarkers(ReadOptions options, Supplier<Character> mark) {
        this.mark = mark;
        texts = options.nullMarkers().stream().map(Spellings::strip).toList();
    }

    /** Whether a text is one of the usual words for a missing value. */
    static boolean usual(String text) {
        return WORDS.contains(Spellings.strip(text).toLowerCase(Locale.ROOT));
    }

    /** How to have a text read as null. */
    static String advice(Type type, String text) {
        return "If it means null, add .nullMarkers(" + Literals.of(Spellings.strip(text)) + ") to the source"
                + (type.nullable() ? "." : ", and declare the column " + nullable(type) + ".");
    }

    /** How a record says that a column may be null. */
    static String nullable(Type type) {
        return switch (type.kind()) {
            case INTEGER -> "a Long rather than a long";
            case FLOAT -> "a Double rather than a double";
            case BOOLEAN -> "a Boolean rather than a boolean";
            default -> "@Nullable";
        };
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
                            (text.isBlank() ? "is empty" : "means null") + ", but the column is not declared @Nullable")
                    .withHelp("Declare it " + nullable(type) + ", or fill in the value.");
        }
        return null;
    }
}
