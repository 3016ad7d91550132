package dev.edk.sql;

import dev.edk.diagnostic.Code;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Lowers the sum of floats as the exact total, rounded once. No order of adding can change it, so neither can the threads, the
 * engine or the history of merges.
 */
record FloatSum(Site site, Measures measures) {
    /** A usual value, from 2^-32 up to 2^40, is exactly a high integer times 2^HIGH plus a low one times 2^LOW. */
    private static final int HIGH = -22;

    private static final int LOW = -84;
    /** The exponents in a band. It is narrower than the usual range by a bit at each end, for a logarithm that is off by one. */
    private static final int BAND = 70;

    private static final int KEPT_BITS = 100;

    private record Parts(Measures.Total highs, Measures.Total lows) {}

    /** Zero without values. */
    String lower(Term value) {
        String total = site.careful() || measures.stored() ? ofAny(value) : ofUsual(value);
        return "coalesce(" + total + ", " + site.sql().real(0) + ")";
    }

    private String power(int exponent) {
        return site.sql().real(Math.scalb(1.0, exponent));
    }

    private String unusual(Term value) {
        return Sql.fill("(abs($0) >= $1 OR (abs($0) < $2 AND $0 <> 0))", value, power(40), power(-32));
    }

    /** One pass, which fails on an unusual value. The careful run then takes it. */
    private String ofUsual(Term value) {
        return rounded(split(
                measures,
                value.sql(),
                low -> Sql.when(unusual(value), site.fail(Code.OVERFLOW, "", "''", Type.INTEGER), low)));
    }

    /** A second pass scales each band of unusual values into the usual range, and adds it up there. */
    private String ofAny(Term value) {
        Sql sql = site.sql();
        Parts usual = split(measures, Sql.when("NOT " + unusual(value), value), low -> low);
        Term endless = new Term(Sql.when("NOT " + sql.finite(value), value), Type.FLOAT.orNull());
        String infinite = "(" + measures.extreme("min", endless) + " + " + measures.extreme("max", endless) + ")";
        String exponent = Sql.when(
                unusual(value) + " AND " + sql.finite(value),
                sql.cast(Sql.fill("floor((log2(abs($0)) + 31) / $1)", value, BAND), Type.INTEGER) + " * " + BAND);
        String bands = measures.byBand(new Term(exponent, Type.INTEGER.orNull()), value, (band, scale, x) -> {
            // The whole factor may be too large for a float.
            String half = Sql.fill("pow($0, - $1 / $0)", sql.real(2), scale);
            return text(split(band, Sql.fill("($0 * $1 * $1)", x, half), low -> low), scale.sql());
        });
        String all = Sql.fill("concat_ws(',', $0, $1)", bands, text(usual, "0"));
        return "coalesce(" + infinite + ", " + Sql.when(bands + " IS NULL", rounded(usual), roundedInJava(all)) + ")";
    }

    private Parts split(Measures place, String value, UnaryOperator<String> guard) {
        Sql sql = site.sql();
        String scaled = "(" + value + " * " + power(-HIGH) + ")";
        String high = sql.cast(scaled, Type.INTEGER);
        String low = sql.cast(
                Sql.fill("($0 - $1) * $2", scaled, sql.cast(high, Type.FLOAT), power(HIGH - LOW)), Type.INTEGER);
        return new Parts(
                place.sum(new Term(high, Type.INTEGER.orNull())),
                place.sum(new Term(guard.apply(low), Type.INTEGER.orNull())));
    }

    /** The parts times two to a power, as {@link #round} reads them; null without values. */
    private String text(Parts parts, String exponent) {
        UnaryOperator<String> digits = whole -> site.sql().cast(whole, Type.STRING);
        return Sql.fill(
                "($0 || ':' || $1 || ',' || $2 || ':' || $3)",
                digits.apply(exponent + " + " + HIGH),
                digits.apply(parts.highs().exact().sql()),
                digits.apply(exponent + " + " + LOW),
                digits.apply(parts.lows().exact().sql()));
    }

    private String roundedInJava(String text) {
        return site.sql().cast(site.sql().helper(Helper.FLOAT_SUM, text), Type.FLOAT);
    }

    private String rounded(Parts parts) {
        Sql sql = site.sql();
        Measures.Total highs = parts.highs();
        Measures.Total lows = parts.lows();
        Term high = highs.exact();
        UnaryOperator<String> real = whole -> sql.cast(whole, Type.FLOAT);
        // Two parts that are floats themselves add with one rounding. Parsing digits rounds once too.
        String bothFloats = Sql.fill(
                "$0 BETWEEN -$1 AND $1 AND $2 BETWEEN -$3 AND $3 AND $4 = $2",
                highs.small(),
                1L << 53,
                lows.small(),
                1L << 62,
                sql.tryCast(real.apply(lows.small()), Type.INTEGER));
        String digits = sql.cast(
                Sql.fill(
                        "$0 * $1 + $2",
                        high,
                        sql.literal(high.type(), new BigDecimal(1L << (HIGH - LOW))),
                        lows.exact()),
                Type.STRING);
        return Sql.fill(
                "CASE WHEN $0 THEN $1 * $2 + $3 * $4 WHEN abs($5) <= $6 THEN $7 * $4 ELSE $8 END",
                bothFloats,
                real.apply(highs.small()),
                power(HIGH),
                real.apply(lows.small()),
                power(LOW),
                high,
                Long.MAX_VALUE,
                sql.cast(digits, Type.FLOAT),
                roundedInJava(text(parts, "0")));
    }

    /** The float nearest to the total of some integers times powers of two, given as "exponent:integer,...". */
    static String round(String parts) {
        List<String[]> terms = Arrays.stream(parts.split(",", -1))
                .filter(part -> !part.isEmpty())
                .map(part -> part.split(":", 2))
                .toList();
        int least =
                terms.stream().mapToInt(term -> Integer.parseInt(term[0])).min().orElse(0);
        BigInteger total = terms.stream()
                .map(term -> new BigInteger(term[1]).shiftLeft(Integer.parseInt(term[0]) - least))
                .reduce(BigInteger.ZERO, BigInteger::add);
        int dropped = Math.max(0, total.bitLength() - KEPT_BITS);
        BigInteger kept = total.abs().shiftRight(dropped);
        // Bits that are dropped can still decide a tie.
        BigInteger sticky = dropped > 0 && total.getLowestSetBit() < dropped ? kept.setBit(0) : kept;
        return Double.toString(total.signum() * Math.scalb(sticky.doubleValue(), least + dropped));
    }
}
