package dev.edk.internal.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The standard spelling of scalars, free of any locale. */
public final class ScalarText {
    public static final String INTEGER = "[+-]?[0-9]+(\\.0*)?";
    public static final String NUMBER = "[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]{1,4})?";
    public static final String DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}";

    private static final int LONGEST_NUMBER = 1100;
    private static final Pattern INTEGER_PATTERN = Pattern.compile(INTEGER);
    private static final Pattern NUMBER_PATTERN = Pattern.compile(NUMBER);
    /** A long exponent costs a Float nothing. */
    private static final Pattern FLOAT_PATTERN = Pattern.compile(NUMBER.replace("{1,4}", "+"));

    private static final Pattern DATE_PATTERN = Pattern.compile(DATE);
    private static final Pattern TIME_PATTERN = Pattern.compile(
            "(" + DATE
                    + ")(?:[Tt ]([0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\\.[0-9]{1,9})?)?) ?([Zz]|UTC|[+-][0-9]{2}(?::?[0-9]{2})?)?)?");
    private static final DateTimeFormatter MILLIS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter MICROS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private ScalarText() {}

    /** Reads a scalar exactly, or throws {@link BadValue}. A time without an offset is in the given zone. */
    public static Object parse(Type type, String text, ZoneId zone) {
        try {
            return switch (type.kind()) {
                case STRING -> requireNonNull(Values.canonical(type, text));
                case BOOLEAN -> {
                    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
                        throw notA(type, text);
                    }
                    yield Boolean.valueOf(text);
                }
                case INTEGER -> {
                    int point = matching(INTEGER_PATTERN, type, text).indexOf('.');
                    yield Long.valueOf(point < 0 ? text : text.substring(0, point));
                }
                case FLOAT -> parseFloat(text);
                case DECIMAL -> Values.decimal(type, new BigDecimal(matching(NUMBER_PATTERN, type, text)));
                case DATE -> Values.date(date(matching(DATE_PATTERN, type, text)));
                case DATE_TIME -> parseTime(text, zone);
                case ARRAY, SET, DICT, STRUCT, VARIANT -> throw notA(type, text);
            };
        } catch (NumberFormatException e) {
            throw new BadValue(text, "does not fit the 64 bits of an Integer");
        } catch (DateTimeException e) {
            throw notA(type, text);
        }
    }

    private static LocalDate date(String digits) {
        return LocalDate.of(
                Integer.parseInt(digits, 0, 4, 10),
                Integer.parseInt(digits, 5, 7, 10),
                Integer.parseInt(digits, 8, 10, 10));
    }

    /** Whether it is digits, perhaps after a minus and with a point between them. This is many times as quick as a pattern. */
    public static boolean isPlainNumber(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        int point = text.indexOf('.');
        for (int i = start; i < text.length(); i++) {
            if (i != point && (text.charAt(i) < '0' || text.charAt(i) > '9')) {
                return false;
            }
        }
        return text.length() > start && point != start && point != text.length() - 1;
    }

    private static String matching(Pattern pattern, Type type, String text) {
        boolean plain =
                type.kind().number() && isPlainNumber(text) && (type.kind() != Kind.INTEGER || text.indexOf('.') < 0);
        if (text.length() > LONGEST_NUMBER || !(plain || pattern.matcher(text).matches())) {
            throw notA(type, text);
        }
        return text;
    }

    private static Double parseFloat(String text) {
        return switch (text) {
            case "NaN", "nan" -> Double.NaN;
            case "Infinity", "+Infinity", "inf", "Inf" -> Double.POSITIVE_INFINITY;
            case "-Infinity", "-inf", "-Inf" -> Double.NEGATIVE_INFINITY;
            default -> {
                double value = Double.parseDouble(matching(FLOAT_PATTERN, Type.FLOAT, text));
                if (Double.isInfinite(value)) {
                    throw new BadValue(text, "is too large for a Float");
                }
                yield value + 0.0;
            }
        };
    }

    private static Instant parseTime(String text, ZoneId zone) {
        Matcher parts = TIME_PATTERN.matcher(text);
        if (!parts.matches()) {
            throw notA(Type.DATE_TIME, text);
        }
        LocalDate day = date(parts.group(1));
        if (parts.group(2) == null) {
            return Values.dateTime(day.atStartOfDay(zone).toInstant());
        }
        return inZone(
                text,
                day.atTime(LocalTime.parse(parts.group(2))),
                parts.group(3) == null ? zone : ZoneId.of(parts.group(3).toUpperCase(Locale.ROOT)));
    }

    /** The instant of a clock reading. One that a zone skips or repeats names no single instant, and is refused. */
    public static Instant inZone(String text, LocalDateTime local, ZoneId zone) {
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.size() != 1) {
            throw new BadValue(
                    text,
                    (offsets.isEmpty() ? "never occurs in " : "occurs twice in ") + zone
                            + ", whose clocks change then, so it needs an offset");
        }
        return Values.dateTime(local.toInstant(offsets.get(0)));
    }

    public static BadValue notA(Type type, String text) {
        return new BadValue(
                text,
                "is not " + (type.kind() == Kind.INTEGER || type.kind() == Kind.ARRAY ? "an " : "a ")
                        + type.kind().label());
    }

    public static String print(Object scalar) {
        if (scalar instanceof Double number) {
            return printFloat(number);
        }
        if (scalar instanceof BigDecimal number) {
            return number.toPlainString();
        }
        if (scalar instanceof Instant time) {
            return (time.get(ChronoField.MICRO_OF_SECOND) % 1000 == 0 ? MILLIS : MICROS).format(time);
        }
        return scalar.toString();
    }

    /** The fewest digits that read back as the same number, with an exponent below 1e-04 and from 1e+16 on. */
    private static String printFloat(double number) {
        if (!Double.isFinite(number)) {
            return Double.toString(number);
        }
        BigDecimal digits = shortest(number);
        int exponent = digits.precision() - digits.scale() - 1;
        if (exponent >= -4 && exponent < 16) {
            return digits.toPlainString() + (digits.scale() > 0 ? "" : ".0");
        }
        return digits.movePointLeft(exponent).stripTrailingZeros().toPlainString()
                + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    /** The shortest decimal that reads back as this finite number. Java 17's own printing is sometimes longer. */
    public static BigDecimal shortest(double number) {
        BigDecimal digits = new BigDecimal(NumberOutput.toString(number, true)).stripTrailingZeros();
        if (digits.precision() == 2) {
            BigDecimal one = digits.round(new MathContext(1));
            return one.doubleValue() == number ? one.stripTrailingZeros() : digits;
        }
        return digits;
    }
}
