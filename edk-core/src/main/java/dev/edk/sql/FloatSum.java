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
    /** A value from 2^-32 up to 2^40 is exactly a high integer times 2^HIGH plus a low one times 2^LOW. */
    private static final int HIGH = -22;

    private static final int LOW = -84;
    /** Values whose exponents lie within one step are integers on a common scale. */
    private static final int STEP = 8;

    private static final int KEPT_BITS = 100;

    /** Zero without values. */
    String lower(Term value) {
        Sql sql = site.sql();
        String total = !site.careful()
                ? inTwoParts(value)
                : measures instanceof Summary summary ? byExponent(summary, value) : measures.of("sum(" + value + ")");
        return "coalesce(" + total + ", " + sql.real(0) + ")";
    }

    private String power(int exponent) {
        return site.sql().real(Math.scalb(1.0, exponent));
    }

    /** Fails on a value out of its range, which the careful run then takes. */
    private String inTwoParts(Term value) {
        Sql sql = site.sql();
        String scaled = "(" + value + " * " + power(-HIGH) + ")";
        String upper = sql.cast(scaled, Type.INTEGER);
        String outside = Sql.fill("abs($0) >= $1 OR (abs($0) < $2 AND $0 <> 0)", value, power(40), power(-32));
        Measures.Total highs = measures.sum(new Term(upper, Type.INTEGER.orNull()));
        Measures.Total lows = measures.sum(new Term(
                Sql.when(
                        outside,
                        site.fail(Code.OVERFLOW, "", "''", Type.INTEGER),
                        sql.cast(
                                Sql.fill("($0 - $1) * $2", scaled, sql.cast(upper, Type.FLOAT), power(HIGH - LOW)),
                                Type.INTEGER)),
                Type.INTEGER.orNull()));
        Term high = highs.exact();
        Term low = lows.exact();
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
                Sql.fill("$0 * $1 + $2", high, sql.literal(high.type(), new BigDecimal(1L << (HIGH - LOW))), low),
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
                sql.cast(
                        sql.helper(
                                Helper.FLOAT_SUM,
                                Sql.fill(
                                        "('$0:' || $1 || ',$2:' || $3)",
                                        HIGH,
                                        sql.cast(high, Type.STRING),
                                        LOW,
                                        sql.cast(low, Type.STRING))),
                        Type.FLOAT));
    }

    private String byExponent(Summary summary, Term value) {
        Sql sql = site.sql();
        Rows rows = summary.aside();
        Term x = rows.column(value);
        rows.next(0, "SELECT * FROM $0 WHERE $1 AND $2 <> 0", sql.finite(x), x);
        // The scale is even, and leaves a bit to spare for a logarithm that is off by one.
        Term scale = rows.column(
                Sql.when(
                        sql.finite(x) + " AND " + x + " <> 0",
                        sql.cast(Sql.fill("floor(log2(abs($0)) / $1)", x, STEP), Type.INTEGER) + " * " + STEP
                                + " - 54"),
                Type.INTEGER);
        Summary perScale = summary.within(rows, scale);
        Term part = perScale.sum(new Term(
                        sql.cast(
                                Sql.fill("$0 * $1 * $1", x, Sql.fill("pow($0, - $1 / $0)", sql.real(2), scale)),
                                Type.INTEGER),
                        Type.INTEGER))
                .exact();
        Rows parts = perScale.finish();
        Summary joined = summary.within(parts);
        String listed = joined.of(sql.of(
                Idiom.COLLECT,
                Sql.fill("($0 || ':' || $1)", sql.cast(scale, Type.STRING), sql.cast(part, Type.STRING))));
        String finite = summary.side(
                joined.finish(),
                sql.cast(sql.helper(Helper.FLOAT_SUM, sql.of(Idiom.LIST_JOIN, listed, "','")), Type.FLOAT),
                Type.FLOAT);
        return "coalesce(" + summary.of("sum(" + Sql.when("NOT " + sql.finite(value), value) + ")") + ", " + finite
                + ")";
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
