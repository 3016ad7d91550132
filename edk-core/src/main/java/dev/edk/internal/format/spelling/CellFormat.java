package dev.edk.internal.format.spelling;

import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.ScalarText;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a workbook's number format says about a cell: what its number stands for, how many digits it is padded to, how many
 * decimal places it shows, and its currency, if any.
 */
public record CellFormat(Shows shows, int digits, int places, String currency) {
    public static final CellFormat GENERAL = new CellFormat(Shows.NUMBER, 0, 0, "");

    /** Excel keeps and shows 15 digits, and writes the noise of binary fractions after them. */
    private static final MathContext KEPT = new MathContext(15, RoundingMode.HALF_EVEN);

    private static final Pattern LITERAL = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].|General");
    private static final Pattern ELAPSED = Pattern.compile("(?i)\\[(h+|m+|s+)]");
    private static final Pattern CURRENCY = Pattern.compile("\\[\\$([^-\\]]+)|\\[[^]]*]|[_*].|(\\p{Sc})");
    private static final Pattern NUMBER = Pattern.compile(ScalarText.NUMBER);
    private static final Pattern PLACES = Pattern.compile("\\.(0+)");

    /** What a number stands for. */
    public enum Shows {
        NUMBER,
        DATE,
        DATE_TIME,
        TIME,
        /** Hours that may pass 24. */
        DURATION
    }

    /** A format that workbooks know by its number, and need not spell out. */
    public static CellFormat builtIn(int id) {
        return of(
                switch (id) {
                    case 2, 4, 7, 8, 39, 40, 43, 44 -> "0.00";
                    case 14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58 -> "y-m-d";
                    case 22 -> "y-m-d h:mm";
                    case 18, 19, 20, 21, 32, 33, 45, 47 -> "h:mm";
                    case 46 -> "[h]:mm";
                    default -> "General";
                });
    }

    public static CellFormat of(String code) {
        String letters = LITERAL.matcher(code).replaceAll("").toLowerCase(Locale.ROOT);
        boolean clock = letters.matches("(?s).*[hs].*");
        Shows shows = ELAPSED.matcher(code).find()
                ? Shows.DURATION
                : letters.matches("(?s).*(y|d|mmm).*")
                        ? (clock ? Shows.DATE_TIME : Shows.DATE)
                        : clock ? Shows.TIME : Shows.NUMBER;
        Matcher places = PLACES.matcher(letters);
        return new CellFormat(
                shows,
                letters.matches("0+") ? letters.length() : 0,
                places.find() && !letters.matches("(?s).*(%|e[-+]).*")
                        ? places.group(1).length()
                        : 0,
                CURRENCY.matcher(code)
                        .results()
                        .map(found -> found.group(1) != null ? found.group(1) : found.group(2))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(""));
    }

    public CellFormat showing(Shows other) {
        return new CellFormat(other, digits, places, currency);
    }

    public boolean isDate() {
        return shows == Shows.DATE || shows == Shows.DATE_TIME;
    }

    public boolean isClock() {
        return shows == Shows.TIME || shows == Shows.DURATION;
    }

    /** A cell of this format as a String. A postcode kept as a number shows its leading zeros through its format. */
    public String shown(String text) {
        if (isDate()) {
            return text;
        }
        if (isClock()) {
            return clock(Double.parseDouble(text));
        }
        String number = kept(text);
        return number.matches("[0-9]+") ? "0".repeat(Math.max(0, digits - number.length())) + number : number;
    }

    /** A cell of this format as a text file would hold it, with the decimal places or the time of day that the format shows. */
    public String written(String text) {
        if (shows != Shows.NUMBER || digits > 1) {
            return shows == Shows.DATE_TIME && !text.contains("T") ? text + "T00:00" : shown(text);
        }
        BigDecimal number = new BigDecimal(kept(text));
        return number.setScale(Math.max(places, number.scale())).toPlainString();
    }

    private static String clock(double days) {
        Duration time =
                Duration.ofMillis(Math.round(Math.abs(days) * Duration.ofDays(1).toMillis()));
        return String.format(
                        Locale.ROOT,
                        "%s%02d:%02d:%02d",
                        days < 0 ? "-" : "",
                        time.toHours(),
                        time.toMinutesPart(),
                        time.toSecondsPart())
                + (time.toMillisPart() == 0 ? "" : String.format(Locale.ROOT, ".%03d", time.toMillisPart()));
    }

    /** A native cell's text for a type. An exact one gets the digits that Excel keeps. */
    public static String exact(Type type, String text) {
        return (type.kind() == Kind.INTEGER || type.kind() == Kind.DECIMAL)
                        && !isKept(text)
                        && NUMBER.matcher(text).matches()
                ? kept(text)
                : text;
    }

    /** Whether it is a plain number without a digit to spare, and with so few that a float holds it. Most are, and need no arithmetic. */
    public static boolean isKept(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        int point = text.indexOf('.');
        return text.length() <= KEPT.getPrecision()
                && ScalarText.isPlainNumber(text)
                && (text.charAt(start) != '0' || point == start + 1 || text.length() == 1)
                && (point < 0 || !text.endsWith("0"));
    }

    /** A whole number with more digits than are kept may have lost some. */
    private static String kept(String text) {
        BigDecimal number = new BigDecimal(text);
        if (number.precision() - number.scale() > KEPT.getPrecision()) {
            throw new BadValue(number.toPlainString(), "has more digits than a spreadsheet's number keeps")
                    .withHelp(
                            "If it is a code, enter it again in a cell formatted as text. If it is a measure, declare a double.");
        }
        return number.round(KEPT).stripTrailingZeros().toPlainString();
    }
}
