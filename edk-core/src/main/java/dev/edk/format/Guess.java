package dev.edk.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.edk.diagnostic.Text;
import dev.edk.type.BadValue;
import dev.edk.type.Field;
import dev.edk.type.JsonValueReader;
import dev.edk.type.Kind;
import dev.edk.type.ScalarText;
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
final class Guess {
    /** The order of preference. */
    private static final List<Type> SCALARS =
            List.of(Type.BOOLEAN, Type.INTEGER, Type.FLOAT, Type.DATE, Type.DATE_TIME, Type.STRING);
    /** Digits that are a code and not a quantity: with a leading zero or a plus. */
    private static final Pattern CODE = Pattern.compile("0[0-9]+|\\+[0-9 ]+");

    private static final int FLOAT_DIGITS = 15;
    private static final int MONEY_PLACES = 2;
    /** An object with more names than this is a dict. */
    private static final int MOST_FIELDS = 500;

    private final List<Type> possible = new ArrayList<>(SCALARS);
    private final Map<String, Guess> fields = new LinkedHashMap<>();
    private final Set<Integer> scales = new TreeSet<>();
    private final EnumSet<Kind> shapes = EnumSet.noneOf(Kind.class);
    private @Nullable Guess inner;
    private boolean dict;
    private boolean nulls;
    private long seen;
    private long objects;
    private int wholeDigits;

    void absent() {
        nulls = true;
    }

    /** A scalar, given which types its form allows and how its text is read. */
    void scalar(String text, Predicate<Type> allowed, JsonValueReader.Scalars reader, char mark) {
        seen++;
        shapes.add(Kind.STRING);
        possible.removeIf(type -> {
            boolean misleading = type.kind() == Kind.BOOLEAN
                    ? !text.strip().matches("(?i)true|false|yes|no")
                    : type.kind().number()
                            ? CODE.matcher(text.strip()).matches()
                            : type.kind() != Kind.STRING && NumberSpelling.plain(text.strip());
            try {
                return !allowed.test(type) || misleading || reader.parse(type, text) == null;
            } catch (BadValue e) {
                return true;
            }
        });
        String standard = possible.contains(Type.FLOAT) ? NumberSpelling.standard(text.strip(), mark) : null;
        if (standard == null || standard.matches(".*[eE].*")) {
            scales.add(-1);
            return;
        }
        BigDecimal number = new BigDecimal(standard);
        scales.add(number.scale());
        wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
    }

    /** The JSON value whose first token is the current one. */
    void json(JsonParser in) throws IOException {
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
            scalar(
                    in.getText(),
                    type -> token == JsonToken.VALUE_STRING
                            || (token.isNumeric() ? type.kind().number() : type.kind() == Kind.BOOLEAN),
                    (type, text) -> ScalarText.parse(type, text, ZoneOffset.UTC),
                    '.');
        }
    }

    private Guess inner() {
        if (inner == null) {
            inner = new Guess();
        }
        return inner;
    }

    private Guess field(String name) {
        return fields.computeIfAbsent(name, key -> new Guess());
    }

    /** Empty if no one type holds all the values. Such fields are left out of their struct, and named in the notes. */
    Optional<Type> type(List<String> notes) {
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

    /** Numbers that all have two places are taken for money. They, and numbers too long for a Float, are Decimals. */
    private Optional<Type> scalar() {
        Optional<Type> first =
                seen == 0 ? Optional.of(Type.STRING) : possible.stream().findFirst();
        if (!first.equals(Optional.of(Type.FLOAT)) || scales.contains(-1)) {
            return first;
        }
        int scale = Collections.max(scales);
        if (scale == 0 && possible.contains(Type.STRING)) {
            return Optional.of(Type.STRING);
        }
        boolean exact = scales.equals(Set.of(MONEY_PLACES))
                || (wholeDigits + scale > FLOAT_DIGITS && (scales.size() == 1 || wholeDigits > FLOAT_DIGITS));
        return exact && wholeDigits + scale <= Type.MAX_PRECISION
                ? Optional.of(Type.decimal(wholeDigits + scale <= 18 ? 18 : Type.MAX_PRECISION, scale))
                : first;
    }
}
