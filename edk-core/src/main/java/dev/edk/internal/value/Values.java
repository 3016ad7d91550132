package dev.edk.internal.value;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.text.Text;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Values as Java objects. Scalars are Boolean, Long, Double, BigDecimal, String, LocalDate and Instant. All else is a
 * List: an array of its elements, a set of its sorted elements, a dict of its sorted [key, value] pairs, a struct of its
 * fields, and a variant of its case's name and value.
 */
public final class Values {
    public static final LocalDate FIRST_DAY = LocalDate.of(1, 1, 1);
    public static final LocalDate LAST_DAY = LocalDate.of(9999, 12, 31);
    public static final long MICROS_PER_DAY = 86_400_000_000L;

    private Values() {}

    /** An unmodifiable list that may hold nulls. */
    public static List<@Nullable Object> tuple(@Nullable Object... parts) {
        return Collections.unmodifiableList(Arrays.asList(parts));
    }

    public static List<?> parts(@Nullable Object value) {
        return (List<?>) requireNonNull(value);
    }

    public static long micros(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
    }

    public static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    static boolean wellFormed(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))
                    && !(i + 1 < text.length() && Character.isSurrogatePair(text.charAt(i), text.charAt(++i)))) {
                return false;
            }
        }
        return true;
    }

    /** Checks a value against a type and gives its one canonical form. Nothing is ever rounded. */
    public static @Nullable Object canonical(Type type, @Nullable Object value) {
        if (value == null) {
            if (!type.nullable()) {
                throw new BadValue("", "is null, but its type is not nullable");
            }
            return null;
        }
        return switch (type.kind()) {
            case BOOLEAN -> (Boolean) value;
            case INTEGER -> (Long) value;
            case FLOAT -> (Double) value + 0.0;
            case DECIMAL -> decimal(type, (BigDecimal) value);
            case STRING -> {
                if (!wellFormed((String) value)) {
                    throw new BadValue("", "holds half of a surrogate pair, which is not text");
                }
                yield value;
            }
            case DATE -> date((LocalDate) value);
            case DATE_TIME -> dateTime((Instant) value);
            case ARRAY, SET, DICT -> sequence(type, parts(value));
            case STRUCT -> {
                @Nullable Object[] fields = new Object[type.fields().size()];
                for (int i = 0; i < fields.length; i++) {
                    Field field = type.fields().get(i);
                    try {
                        fields[i] = canonical(field.type(), parts(value).get(i));
                    } catch (BadValue e) {
                        throw e.in(field.name());
                    }
                }
                yield tuple(fields);
            }
            case VARIANT -> {
                String tag = (String) parts(value).get(0);
                yield tuple(tag, canonical(type.field(tag), parts(value).get(1)));
            }
        };
    }

    static BigDecimal decimal(Type type, BigDecimal value) {
        BigDecimal bare = value.signum() == 0 ? BigDecimal.ZERO : value.stripTrailingZeros();
        if (bare.scale() > type.scale()) {
            throw new BadValue(value.toString(), "has more than " + Text.count(type.scale(), "decimal place"));
        }
        if (bare.signum() != 0 && (long) bare.precision() - bare.scale() > type.wholeDigits()) {
            throw new BadValue(value.toString(), "does not fit " + type.required());
        }
        return bare.setScale(type.scale(), RoundingMode.UNNECESSARY);
    }

    static LocalDate date(LocalDate value) {
        if (value.isBefore(FIRST_DAY) || value.isAfter(LAST_DAY)) {
            throw new BadValue(value.toString(), "is outside the years 1 to 9999");
        }
        return value;
    }

    static Instant dateTime(Instant value) {
        long day = Math.floorDiv(value.getEpochSecond(), 86_400);
        if (day < FIRST_DAY.toEpochDay() || day > LAST_DAY.toEpochDay()) {
            throw new BadValue(value.toString(), "is outside the years 1 to 9999");
        }
        return value.truncatedTo(ChronoUnit.MICROS);
    }

    private static List<@Nullable Object> sequence(Type type, List<?> given) {
        Type element = type.element();
        List<@Nullable Object> elements = new ArrayList<>(given.size());
        given.forEach(each -> elements.add(canonical(element, each)));
        return arrange(type, elements);
    }

    /** Sorts a set or a dict of canonical elements. A set drops repeats, and a dict refuses them. */
    static List<@Nullable Object> arrange(Type type, List<@Nullable Object> elements) {
        if (type.kind() == Kind.ARRAY) {
            return Collections.unmodifiableList(elements);
        }
        Comparator<@Nullable Object> order = type.kind() == Kind.SET
                ? (a, b) -> compare(type.element(), a, b)
                : (a, b) -> compare(type.key(), parts(a).get(0), parts(b).get(0));
        elements.sort(order);
        List<@Nullable Object> unique = new ArrayList<>(elements.size());
        for (Object each : elements) {
            if (unique.isEmpty() || order.compare(unique.get(unique.size() - 1), each) != 0) {
                unique.add(each);
            } else if (type.kind() == Kind.DICT) {
                throw new BadValue(ValueJson.text(type.key(), parts(each).get(0)), "is a key twice");
            }
        }
        return Collections.unmodifiableList(unique);
    }

    /** The one order of values: null last, NaN above infinity, text by code point, nested values part by part. */
    public static int compare(Type type, @Nullable Object a, @Nullable Object b) {
        if (a == null || b == null) {
            return Boolean.compare(a == null, b == null);
        }
        return switch (type.kind()) {
            case BOOLEAN -> ((Boolean) a).compareTo((Boolean) b);
            case INTEGER -> ((Long) a).compareTo((Long) b);
            case FLOAT -> Double.compare((Double) a + 0.0, (Double) b + 0.0);
            case DECIMAL -> ((BigDecimal) a).compareTo((BigDecimal) b);
            case STRING ->
                Arrays.compare(
                        ((String) a).codePoints().toArray(),
                        ((String) b).codePoints().toArray());
            case DATE -> ((LocalDate) a).compareTo((LocalDate) b);
            case DATE_TIME -> ((Instant) a).compareTo((Instant) b);
            case ARRAY, SET, DICT -> compareParts(index -> type.element(), parts(a), parts(b));
            case STRUCT -> compareParts(index -> type.fields().get(index).type(), parts(a), parts(b));
            case VARIANT ->
                compareParts(
                        index -> index == 0 ? Type.STRING : type.field((String) parts(a).get(0)), parts(a), parts(b));
        };
    }

    private static int compareParts(IntFunction<Type> types, List<?> a, List<?> b) {
        for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
            int order = compare(types.apply(i), a.get(i), b.get(i));
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(a.size(), b.size());
    }
}
