package dev.edk.internal.lower.aggregate;

import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.lower.scalar.NumberSql;
import dev.edk.internal.numeric.FloatTotals;
import dev.edk.internal.sql.Helper;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Lowers the sum of floats as the exact total, rounded once. No order of adding can change it, so neither can the threads, the
 * engine or the history of merges.
 */
record FloatSum(CallSite site, Measures measures) {
    /** A usual value, from 2^-32 up to 2^40, is exactly a high integer times 2^HIGH plus a low one times 2^LOW. */
    private static final int HIGH = -22;

    private static final int LOW = -84;
    /** The exponents in a band. It is narrower than the usual range by a bit at each end, for a logarithm that is off by one. */
    private static final int BAND = 70;

    private static final String OPERATOR = "float sums";

    private record Parts(Measures.Total highs, Measures.Total lows) {}

    /**
     * A sum that is {@code rounded}, and zero without values. Where it has unusual values, {@code wide} is true, and if all are {@code finite}
     * then {@code terms} is its exact text, which may be beyond the range of a float.
     */
    private record Sum(String rounded, String wide, String finite, String terms) {}

    /** Of one value, or of the products of two; zero without values. */
    String total(Term... factors) {
        return sum(List.of(factors)).rounded();
    }

    String mean(Term value, String count) {
        return Sql.when(
                count + " > 0",
                ratio(
                        sum(List.of(value)),
                        new Sum(count, "false", "true", "('0:' || " + site.sql().cast(count, Type.STRING) + ")")));
    }

    String weightedMean(Term value, Term weight) {
        Sum weights = sum(List.of(weight));
        return Sql.when(weights.rounded() + " <> 0", ratio(sum(List.of(value, weight)), weights));
    }

    private boolean takesAny() {
        return site.exact(OPERATOR) || measures.byBatch();
    }

    private String ratio(Sum above, Sum below) {
        String plain = "(" + above.rounded() + " / " + below.rounded() + ")";
        return !takesAny()
                ? plain
                : Sql.when(
                        Sql.fill(
                                "($0 OR $1) AND $2 AND $3", above.wide(), below.wide(), above.finite(), below.finite()),
                        site.sql()
                                .cast(site.sql().helper(Helper.FLOAT_RATIO, above.terms(), below.terms()), Type.FLOAT),
                        plain);
    }

    /** Of one value, or of the products of two. */
    private Sum sum(List<Term> factors) {
        return takesAny()
                ? ofAny(factors)
                : new Sum("coalesce(" + ofUsual(factors) + ", " + site.sql().real(0) + ")", "false", "true", "''");
    }

    private static String product(List<?> factors) {
        return factors.size() == 1 ? factors.get(0).toString() : Sql.fill("($0 * $1)", factors.toArray());
    }

    private String power(int exponent) {
        return site.sql().real(Math.scalb(1.0, exponent));
    }

    private String unusual(List<Term> factors) {
        return Sql.fill(
                "(abs($0) >= $1 OR (abs($0) < $2 AND $3))",
                product(factors),
                power(40),
                power(-32),
                Sql.chain(
                        "AND", factors.stream().map(factor -> factor + " <> 0").toList()));
    }

    /** One pass, which gives up on an unusual value. */
    private String ofUsual(List<Term> factors) {
        return rounded(
                split(measures, Sql.when(unusual(factors), site.giveUp(OPERATOR, Type.FLOAT), product(factors))));
    }

    /** A second pass scales each band of unusual values into the usual range, and adds it up there. */
    private Sum ofAny(List<Term> factors) {
        Sql sql = site.sql();
        Parts usual = split(measures, Sql.when("NOT " + unusual(factors), product(factors)));
        String finite = Sql.chain("AND", factors.stream().map(sql::finite).toList());
        Term endless = new Term(Sql.when("NOT " + finite, product(factors)), Type.FLOAT.orNull());
        String infinite = "(" + measures.extreme("min", endless) + " + " + measures.extreme("max", endless) + ")";
        String size =
                factors.stream().map(factor -> "log2(abs(" + factor + "))").collect(Collectors.joining(" + "));
        String exponent = Sql.when(
                unusual(factors) + " AND " + finite,
                sql.cast(Sql.fill("floor(($0 + 31) / $1)", size, BAND), Type.INTEGER) + " * " + BAND);
        String bands = measures.byBand(new Term(exponent, Type.INTEGER.orNull()), factors, (band, scale, own) -> {
            String first = own.size() == 1 ? scale.sql() : Sql.fill("(2 * floor(log2(abs($0)) / 2))", own.get(0));
            List<String> scaled = IntStream.range(0, own.size())
                    .mapToObj(i ->
                            NumberSql.scaledDown(sql, own.get(i), i == 0 ? first : "(" + scale + " - " + first + ")"))
                    .toList();
            return text(split(band, product(scaled)), scale.sql());
        });
        String all = Sql.fill("concat_ws(',', $0, $1)", bands, text(usual, "0"));
        return new Sum(
                Sql.fill(
                        "coalesce($0, $1, $2)",
                        infinite,
                        Sql.when(bands + " IS NULL", rounded(usual), roundedInJava(all)),
                        sql.real(0)),
                bands + " IS NOT NULL",
                infinite + " IS NULL",
                all);
    }

    private Parts split(Measures place, String value) {
        Sql sql = site.sql();
        Term scaled = place.input()
                .column(Rows.hint(value) + "_scaled", "(" + value + " * " + power(-HIGH) + ")", Type.FLOAT.orNull());
        String high = sql.cast(scaled, Type.INTEGER);
        String low = sql.cast(
                Sql.fill("($0 - $1) * $2", scaled, sql.cast(high, Type.FLOAT), power(HIGH - LOW)), Type.INTEGER);
        return new Parts(
                place.sum(new Term(high, Type.INTEGER.orNull())), place.sum(new Term(low, Type.INTEGER.orNull())));
    }

    /** The parts times two to a power, as {@link FloatTotals} reads them; null without values. */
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
}
