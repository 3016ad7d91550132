package dev.edk.codegen.inference;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.edk.internal.format.spelling.Amount;
import dev.edk.internal.format.spelling.DateSpelling;
import dev.edk.internal.format.spelling.NumberSpelling;
import dev.edk.internal.format.spelling.Spellings;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.JsonValueReader;
import dev.edk.internal.value.ScalarText;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What all the values of one column, field or element allow its type to be. */
public final class JsonInference {
    /** The order of preference. */
    private static final List<Type> SCALARS =
            List.of(Type.BOOLEAN, Type.INTEGER, Type.FLOAT, Type.DATE, Type.DATE_TIME, Type.STRING);
    /** What reads as a number, but is more likely a code: 007, +49 30, 12E3, (5), 5- and TOP 10. */
    private static final Pattern CODE =
            Pattern.compile("-?0[0-9].*|\\+[0-9 ]+|[0-9]+[eE][0-9]+|\\([0-9]+\\)|[0-9]+-|[A-Z]{3}[- ]*[0-9]+");

    /** The shortest spelling of any Float has no more digits. */
    private static final int MOST_FLOAT_DIGITS = 17;

    private static final JsonValueReader.Scalars STANDARD =
            (type, text) -> ScalarText.parse(type, text, ZoneOffset.UTC);
    private static final int FLOAT_DIGITS = 15;
    private static final int MONEY_PLACES = 2;
    /** An object with more names than this is a dict. */
    private static final int MOST_FIELDS = 500;

    private final List<Type> possible = new ArrayList<>(SCALARS);
    private final Map<String, JsonInference> fields = new LinkedHashMap<>();
    private final Set<Integer> scales = new TreeSet<>();
    private final EnumSet<Kind> shapes = EnumSet.noneOf(Kind.class);
    private @Nullable JsonInference inner;
    private boolean dict;
    private boolean nulls;
    private long seen;
    private long objects;
    private int wholeDigits;
    private boolean quoted;
    private boolean digits;
    private boolean currency;
    private boolean finerThanFloat;
    private boolean sawOtherThanNo;

    public void absent() {
        nulls = true;
    }

    public boolean isEmpty() {
        return seen == 0;
    }

    /** A cell's text, which may be of any type that the reader can read it as. */
    public void text(String text, JsonValueReader.Scalars reader, char mark) {
        quoted = true;
        boolean code = CODE.matcher(text.strip()).matches();
        scalar(text, type -> !code || !type.kind().number(), reader, mark);
    }

    /** A number that only a Float holds. */
    public void inexact() {
        scalar("1e0", type -> type.kind() == Kind.FLOAT || type.kind() == Kind.STRING, STANDARD, '.');
    }

    private void scalar(String cell, Predicate<Type> allowed, JsonValueReader.Scalars reader, char mark) {
        seen++;
        shapes.add(Kind.STRING);
        String text = Spellings.strip(cell);
        sawOtherThanNo |= !text.equalsIgnoreCase("no");
        possible.removeIf(type -> {
            try {
                return !allowed.test(type) || misleading(type, text) || reader.parse(type, cell) == null;
            } catch (BadValue e) {
                return true;
            }
        });
        if (!possible.contains(Type.FLOAT)) {
            return;
        }
        Amount amount = Amount.of(text, List.of());
        String standard = NumberSpelling.standard(amount.number(), mark);
        digits |= standard != null;
        currency |= !amount.unit().isEmpty();
        // Whoever writes 25.00 or $25 will also write 27.50.
        if (currency || (standard != null && standard.contains("."))) {
            possible.remove(Type.INTEGER);
        }
        if (standard == null || standard.matches(".*[eE].*")) {
            scales.add(-1);
            return;
        }
        BigDecimal number = new BigDecimal(standard);
        scales.add(number.scale());
        wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
        finerThanFloat |= number.stripTrailingZeros().precision() > MOST_FLOAT_DIGITS;
    }

    /** Whether a text that a declared type would read is no sign of that type. */
    private static boolean misleading(Type type, String text) {
        return switch (type.kind()) {
            case BOOLEAN -> !text.matches("(?i)true|false|yes|no");
            case DATE ->
                NumberSpelling.plain(text) || !DateSpelling.split(text).clock().isEmpty();
            case DATE_TIME -> NumberSpelling.plain(text);
            default -> false;
        };
    }

    /** The JSON value whose first token is the current one. */
    public void json(JsonParser in) throws IOException {
        JsonToken token = in.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            absent();
        } else if (token == JsonToken.START_ARRAY) {
            seen++;
            shapes.add(Kind.ARRAY);
            while (in.nextToken() != JsonToken.END_ARRAY) {
                inner().json(in);
            }
        } else if (token == JsonToken.START_OBJECT) {
            seen++;
            objects++;
            shapes.add(Kind.STRUCT);
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                in.nextToken();
                dict |= fields.size() >= MOST_FIELDS && !fields.containsKey(name);
                (dict ? inner() : field(name)).json(in);
            }
        } else {
            // In JSON, a number in quotes is text, unless it is one that JSON cannot write.
            boolean isText = token == JsonToken.VALUE_STRING;
            boolean word = in.getText().matches("NaN|-?Infinity");
            quoted |= isText;
            scalar(
                    in.getText(),
                    type -> switch (type.kind()) {
                        case BOOLEAN -> token.isBoolean();
                        case INTEGER, FLOAT -> token.isNumeric() || word;
                        default -> isText || type.kind() == Kind.STRING;
                    },
                    STANDARD,
                    '.');
        }
    }

    private JsonInference inner() {
        if (inner == null) {
            inner = new JsonInference();
        }
        return inner;
    }

    private JsonInference field(String name) {
        return fields.computeIfAbsent(name, key -> new JsonInference());
    }

    /** Empty if no one type holds all the values. Such fields are left out of their struct, and named in the notes. */
    public Optional<Type> type(List<String> notes) {
        Optional<Type> type = shapes.size() > 1
                ? Optional.empty()
                : shapes.contains(Kind.ARRAY)
                        ? inner().type(notes).map(Type::array)
                        : shapes.contains(Kind.STRUCT) ? Optional.of(object(notes)) : scalar();
        return type.map(found -> found.orNullIf(nulls));
    }

    private Type object(List<String> notes) {
        if (dict) {
            Set<Optional<Type>> values = Stream.concat(Stream.of(inner()), fields.values().stream())
                    .map(guess -> guess.type(notes).map(Type::orNull))
                    .collect(Collectors.toSet());
            if (values.size() == 1 && values.iterator().next().isPresent()) {
                return Type.dict(Type.STRING, values.iterator().next().orElseThrow());
            }
            notes.add("An object has more than " + MOST_FIELDS + " names, and only the first are declared.");
        }
        List<Field> typed = new ArrayList<>();
        fields.forEach((name, guess) -> guess.type(notes)
                .ifPresentOrElse(
                        type -> typed.add(new Field(name, type.orNullIf(guess.seen < objects))),
                        () -> notes.add(Text.quote(name) + " is left out: its values are of several types.")));
        return SchemaInference.struct(typed);
    }

    /** Numbers with a currency, or that all have two places, are taken for money. They, and numbers too long for a Float, are Decimals. */
    private Optional<Type> scalar() {
        Optional<Type> first = possible.stream().findFirst();
        // NO is also a country, and Nan a name.
        if (seen == 0 || !sawOtherThanNo || (first.equals(Optional.of(Type.FLOAT)) && !digits)) {
            return Optional.of(Type.STRING);
        }
        if (!first.equals(Optional.of(Type.FLOAT)) || scales.contains(-1)) {
            return first;
        }
        int scale = Math.max(Collections.max(scales), currency ? MONEY_PLACES : 0);
        if (scale == 0 && quoted) {
            return Optional.of(Type.STRING);
        }
        boolean exact = currency
                || finerThanFloat
                || scales.equals(Set.of(MONEY_PLACES))
                || (wholeDigits + scale > FLOAT_DIGITS && (scales.size() == 1 || wholeDigits > FLOAT_DIGITS));
        if (!exact) {
            return first;
        }
        return Optional.of(
                wholeDigits + scale > Type.MAX_PRECISION
                        ? finerThanFloat ? Type.STRING : Type.FLOAT
                        : Type.decimal(wholeDigits + scale <= 18 ? 18 : Type.MAX_PRECISION, scale));
    }
}
