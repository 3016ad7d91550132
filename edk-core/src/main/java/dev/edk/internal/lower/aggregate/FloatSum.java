package dev.edk.internal.lower.aggregate;

import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.lower.scalar.NumberSql;
import dev.edk.internal.numeric.FloatTotals;
import dev.edk.internal.sql.Helper;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Lowers the sum of floats as the exact total, rounded once. No order of adding can change it, so neither can the threads, the
 * engine or the history of merges.
 */
record FloatSum(CallSite site, Measures measures) {
    /** Values from 2^-32 up to 2^40. */
    private static final Digits USUAL = new Digits(-84, 2);

    /** Values from 2^-70 up to 2^64. */
    private static final Digits WIDE = new Digits(-122, 3);

    private static final int FRACTION_BITS = 52;
    private static final int FEW_MEASURES = 64;
    /** The exponents in a band. It is narrower than the usual range by a bit at each end, for a logarithm that is off by one. */
    private static final int BAND = 70;

    private static final String OPERATOR = "float sums";

    private static final String WIDENED = "float sums in two digits";

    /**
     * A fixed-point format of {@code count} digits, each of {@link FloatTotals#DIGIT_BITS} bits. The lowest digit
     * counts units of 2^lowest.
     */
    private record Digits(int lowest, int count) {
        int exponent(int digit) {
            return lowest + FloatTotals.DIGIT_BITS * digit;
        }
    }

    /** The total of each digit, from the lowest. */
    private record Parts(Digits digits, List<Measures.Total> totals) {}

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

    private boolean handlesAllFloats() {
        return site.exact(OPERATOR);
    }

    private String ratio(Sum above, Sum below) {
        String plain = "(" + above.rounded() + " / " + below.rounded() + ")";
        if (!handlesAllFloats()) {
            return plain;
        }
        String needsJava =
                Sql.fill("($0 OR $1) AND $2 AND $3", above.wide(), below.wide(), above.finite(), below.finite());
        return Sql.when(
                needsJava, site.sql().helperAs(Type.FLOAT, Helper.FLOAT_RATIO, above.terms(), below.terms()), plain);
    }

    /** Of one value, or of the products of two. */
    private Sum sum(List<Term> factors) {
        return handlesAllFloats()
                ? ofAllFloats(factors)
                : new Sum("coalesce(" + ofUsual(factors) + ", " + site.sql().real(0) + ")", "false", "true", "''");
    }

    private static String product(List<?> factors) {
        return factors.size() == 1 ? factors.get(0).toString() : Sql.fill("($0 * $1)", factors.toArray());
    }

    private String power(int exponent) {
        return site.sql().real(Math.scalb(1.0, exponent));
    }

    private String outside(Digits digits, List<Term> factors) {
        return Sql.fill(
                "(abs($0) >= $1 OR (abs($0) < $2 AND $3))",
                product(factors),
                power(digits.exponent(digits.count())),
                power(digits.lowest() + FRACTION_BITS),
                Sql.chain("AND", factors, factor -> factor + " <> 0"));
    }

    /**
     * Sums in one pass, and asks for a retry if a value is outside the range of its digits. Where bands are expensive,
     * the first retry only adds a digit.
     */
    private String ofUsual(List<Term> factors) {
        boolean widens = measures.bandsAreExpensive();
        Digits digits = widens && site.exact(WIDENED) ? WIDE : USUAL;
        String givingUp = site.retryExactly(widens && digits.equals(USUAL) ? WIDENED : OPERATOR, Type.FLOAT);
        Type type = Type.FLOAT.orNullIf(
                factors.stream().anyMatch(factor -> factor.type().nullable()));
        return rounded(split(
                measures, digits, new Term(Sql.when(outside(digits, factors), givingUp, product(factors)), type)));
    }

    /** A second pass scales each band of unusual values into the usual range, and adds it up there. */
    private Sum ofAllFloats(List<Term> factors) {
        Sql sql = site.sql();
        Parts usual = split(
                measures,
                USUAL,
                new Term(Sql.when("NOT " + outside(USUAL, factors), product(factors)), Type.FLOAT.orNull()));
        String finite = Sql.chain("AND", factors, sql::finite);
        Term nonFinite = new Term(Sql.when("NOT " + finite, product(factors)), Type.FLOAT.orNull());
        String infinite = "(" + measures.extreme("min", nonFinite) + " + " + measures.extreme("max", nonFinite) + ")";
        String size =
                factors.stream().map(factor -> "log2(abs(" + factor + "))").collect(Collectors.joining(" + "));
        String exponent = Sql.when(
                outside(USUAL, factors) + " AND " + finite,
                sql.cast(Sql.fill("floor(($0 + 31) / $1)", size, BAND), Type.INTEGER) + " * " + BAND);
        String bands = measures.byBand(new Term(exponent, Type.INTEGER.orNull()), factors, (band, scale, own) -> {
            String first = own.size() == 1 ? scale.sql() : Sql.fill("(2 * floor(log2(abs($0)) / 2))", own.get(0));
            List<String> scaled = IntStream.range(0, own.size())
                    .mapToObj(i ->
                            NumberSql.scaledDown(sql, own.get(i), i == 0 ? first : "(" + scale + " - " + first + ")"))
                    .toList();
            return text(split(band, USUAL, new Term(product(scaled), Type.FLOAT.orNull())), scale.sql());
        });
        String all = Sql.fill("concat_ws(',', $0, $1)", bands, text(usual, "0"));
        return new Sum(
                Sql.coalesce(infinite, Sql.when(bands + " IS NULL", rounded(usual), roundedInJava(all)), sql.real(0)),
                bands + " IS NOT NULL",
                infinite + " IS NULL",
                all);
    }

    private Parts split(Measures place, Digits digits, Term value) {
        Sql sql = site.sql();
        List<Measures.Total> totals = new ArrayList<>();
        String rest = "(" + value + " * " + power(-digits.exponent(digits.count() - 1)) + ")";
        for (int digit = digits.count() - 1; digit >= 0; digit--) {
            String scaled = digit == 0
                    ? rest
                    : place.input()
                            .column(Rows.hint(value) + "_scaled", rest, Type.FLOAT.orNull())
                            .sql();
            String whole = sql.cast(scaled, Type.INTEGER);
            totals.add(
                    0,
                    place.sum(new Term(whole, Type.INTEGER.orNullIf(value.type().nullable()))));
            rest = Sql.fill("(($0 - $1) * $2)", scaled, sql.cast(whole, Type.FLOAT), power(FloatTotals.DIGIT_BITS));
        }
        return new Parts(digits, totals);
    }

    /** The parts times two to a power, as {@link FloatTotals} reads them; null without values. */
    private String text(Parts parts, String exponent) {
        Sql sql = site.sql();
        return IntStream.range(0, parts.totals().size())
                .mapToObj(i -> sql.cast(exponent + " + " + parts.digits().exponent(i), Type.STRING) + " || ':' || "
                        + sql.cast(parts.totals().get(i).exact(), Type.STRING))
                .collect(Collectors.joining(" || ',' || ", "(", ")"));
    }

    private String roundedInJava(String text) {
        return site.sql().helperAs(Type.FLOAT, Helper.FLOAT_SUM, text);
    }

    /**
     * Rounds a total to a float. Java can round any total. The engine is quicker for many groups but slow to plan many
     * sums, and is right only if the high total is exactly a float and the rounding error of the low total cannot
     * change the result.
     */
    private String rounded(Parts parts) {
        Sql sql = site.sql();
        if (!parts.digits().equals(USUAL) || measures.size() > FEW_MEASURES) {
            return roundedByDigits(parts);
        }
        String high = sql.cast(parts.totals().get(1).raw(), Type.FLOAT);
        DoubleFunction<String> bound = error -> Sql.fill(
                "($0 * $1 + $2 * $3)",
                high,
                power(USUAL.exponent(1)),
                sql.cast(parts.totals().get(0).raw(), Type.FLOAT),
                sql.real(Math.scalb(1 + error, USUAL.lowest())));
        return Sql.when(
                Sql.fill(
                        "abs($0) < $1 AND $2 = $3",
                        high,
                        power(FRACTION_BITS),
                        bound.apply(-0x1p-50),
                        bound.apply(0x1p-50)),
                bound.apply(0),
                roundedByDigits(parts));
    }

    private String roundedByDigits(Parts parts) {
        Sql sql = site.sql();
        String digits = Sql.list(parts.totals(), total -> sql.of(Idiom.TWO_DIGITS, total.raw()));
        return sql.of(Idiom.HELPER, FloatTotals.SQL_NAME, parts.digits().lowest() + ", " + digits);
    }
}
