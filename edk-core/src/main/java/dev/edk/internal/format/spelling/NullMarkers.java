package dev.edk.internal.format.spelling;

import dev.edk.internal.format.text.Literals;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.ScalarText;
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
public final class NullMarkers {
    private static final Set<String> WORDS = Set.of(
            "na", "n/a", "n.a.", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "null", "none", "nil", "-", "--",
            "\u2013", "\u2014", "?", ".", "..", "\\n");

    private final List<String> texts;
    private final Supplier<Character> mark;
    private final Map<Type, List<Object>> numbers = new HashMap<>();

    /** The file's decimal mark is asked for only once values are read. */
    public NullMarkers(ReadOptions options, Supplier<Character> mark) {
        this.mark = mark;
        texts = options.nullMarkers().stream().map(Spellings::strip).toList();
    }

    /** Whether a text is one of the usual words for a missing value. */
    public static boolean usual(String text) {
        return WORDS.contains(Spellings.strip(text).toLowerCase(Locale.ROOT));
    }

    /** How to have a text read as null. */
    public static String advice(Type type, String text) {
        return "If it means null, add .nullMarkers(" + Literals.of(Spellings.strip(text)) + ") to the source"
                + (type.nullable() ? "." : ", and declare the column " + nullable(type) + ".");
    }

    /** How a record says that a column may be null. */
    public static String nullable(Type type) {
        return switch (type.kind()) {
            case INTEGER -> "a Long rather than a long";
            case FLOAT -> "a Double rather than a double";
            case BOOLEAN -> "a Boolean rather than a boolean";
            default -> "@Nullable";
        };
    }

    public List<String> texts() {
        return texts;
    }

    public boolean marks(String text) {
        return !texts.isEmpty() && texts.contains(Spellings.strip(text));
    }

    /** The markers that are values of a type of number. One such as 00000000 is an empty date or code, and not zero. */
    public List<Object> numbers(Type type) {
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
    public Object filter(Type type, String text, @Nullable Object value) {
        return value != null && numbers(type).contains(value) ? absent(type, text) : value;
    }

    /** Null, where the type allows it. */
    public static @Nullable Object absent(Type type, String text) {
        if (!type.nullable()) {
            throw new BadValue(
                            text.strip(),
                            (text.isBlank() ? "is empty" : "means null") + ", but the column is not declared @Nullable")
                    .withHelp("Declare it " + nullable(type) + ", or fill in the value.");
        }
        return null;
    }
}
