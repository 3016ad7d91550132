package dev.edk.internal.lower.aggregate;

import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.lower.scalar.NumberSql;
import dev.edk.internal.numeric.Moments;
import dev.edk.internal.sql.Helper;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.value.Lists;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lowers statistics that keep their digits at any offset and scale. One pass finds each group's range, and a second sums the values' places
 * within it as integers. {@link Moments} combines such pieces and finishes them. The operands are numbers, null in the same rows.
 */
record MomentSql(CallSite site, Summary summary, Optional<Weighting> weighting) {
    /** The bits of an offset: few, so that subtracting it rounds nothing. */
    private static final int OFFSET_BITS = 20;

    /** Columns that say, on each row, where its group's values of one operand lie. */
    private record Range(Term least, Term most, Term exponent, Term factor, Term offset) {}

    /** The columns that hold a row's weight over two to its group's exponent: whole, and cut into integers. */
    private record ScaledWeight(Term exponent, Term whole, List<Term> limbs) {}

    MomentSql(CallSite site, Summary summary) {
        this(site, summary, Optional.empty());
    }

    String statistic(Aggregation function, List<Term> operands) {
        boolean shape = function == Aggregation.SKEWNESS || function == Aggregation.KURTOSIS;
        return site.sql()
                .helperAs(
                        Type.FLOAT,
                        Helper.STATISTIC,
                        "'" + function.name() + "'",
                        types(operands),
                        pieces(operands, shape));
    }

    String types(List<Term> operands) {
        Moments.Weights weights = weighting
                .map(each -> each.survey() ? Moments.Weights.SURVEY : Moments.Weights.FREQUENCY)
                .orElse(Moments.Weights.NONE);
        return operands.stream()
                .map(operand -> operand.is(Kind.FLOAT)
                        ? Moments.FLOATS
                        : Integer.toString(operand.type().scale()))
                .collect(Collectors.joining(",", "'" + weights + ",", "'"));
    }

    /** The column of each group's pieces; null without values. {@code shape} asks for third and fourth powers too. */
    String pieces(List<Term> operands, boolean shape) {
        return summary.shared(List.of("moments", operands, shape, weighting.map(Weighting::weight)), () -> {
            Summary pieces = summary.within(summary.forkInput());
            String text = piece(pieces, pieces.input().columns(operands), shape);
            Rows rows = pieces.finish();
            Term piece = rows.column("moments", text, Type.STRING.orNull());
            return summary.joinBackAll(rows, piece.sql(), piece.type());
        });
    }

    private String piece(Summary pieces, List<Term> operands, boolean shape) {
        Sql sql = site.sql();
        Rows rows = pieces.input();
        Optional<ScaledWeight> weight =
                weighting.map(each -> scaled(pieces, NumberSql.toFloat(sql, each.of(operands.get(0)))));
        List<Range> ranges = new ArrayList<>();
        pieces.firstPass(
                first -> operands.stream()
                        .map(x -> List.of(
                                first.extreme("min", x),
                                first.extreme("max", x),
                                shape ? mean(first, NumberSql.toFloat(sql, x), weight) : ""))
                        .toList(),
                (groups, found) -> ranges.addAll(Lists.zip(
                        operands, found, (x, ends) -> range(groups, x.type().orNull(), ends))));
        List<Term> places = rows.columns(Lists.zip(
                operands,
                ranges,
                (x, range) -> new Term(
                        Sql.when(
                                range.factor() + " IS NULL",
                                Sql.unlessNull(List.of(x), sql.real(0)),
                                Sql.fill("($0 - $1)", place(x, range.least(), range.factor()), range.offset())),
                        Type.FLOAT.orNull())));
        List<List<Term>> cut = limbs(rows, places, 2);
        List<Term> highs = cut.get(0);
        List<Term> lows = cut.get(1);
        List<String> numbers = new ArrayList<>(List.of(pieces.count(operands.get(0))));
        weight.ifPresent(each -> {
            numbers.add(pieces.extreme("max", each.exponent()));
            Stream.concat(
                            each.limbs().stream(),
                            limbs(rows, List.of(each.whole().with(Sql.fill("($0 * $0)", each.whole()))), 2).stream()
                                    .flatMap(List::stream))
                    .forEach(limb -> numbers.add(pieces.sum(limb).exact().sql()));
        });
        ranges.forEach(range -> Stream.of(range.least(), range.most(), range.exponent(), range.offset())
                .forEach(each -> numbers.add(pieces.extreme("max", each))));
        Consumer<String> sum = value -> weight.map(each ->
                        each.limbs().stream().map(limb -> times(value, limb)).toList())
                .orElse(List.of(integer(value)))
                .forEach(summand -> numbers.add(pieces.sum(summand).exact().sql()));
        IntStream.range(0, places.size())
                .forEach(i -> Stream.of(highs.get(i).sql(), lows.get(i).sql()).forEach(sum));
        for (int i = 0; i < places.size(); i++) {
            for (int j = i; j < places.size(); j++) {
                Object[] limbs = {highs.get(i), lows.get(i), highs.get(j), lows.get(j)};
                Stream.of("($0 * $2)", "($0 * $3 + $1 * $2)", "($1 * $3)")
                        .map(product -> Sql.fill(product, limbs))
                        .forEach(sum);
            }
        }
        if (shape) {
            String factor = weight.map(each -> " * " + each.whole()).orElse("");
            Stream.of("sum($0 * $0 * $0$1)", "sum($0 * $0 * $0 * $0$1)")
                    .forEach(power -> numbers.add(pieces.ofFloats(Sql.fill(power, places.get(0), factor))));
        }
        return Sql.when(
                numbers.get(0) + " > 0",
                "concat_ws(' ', " + Sql.list(numbers, number -> sql.cast(number, Type.STRING)) + ")");
    }

    private ScaledWeight scaled(Summary pieces, Term weight) {
        Sql sql = site.sql();
        String greatest = pieces.firstPass(first -> first.extreme("max", weight), (groups, column) -> {});
        Term exponent =
                pieces.input().column("weight_exponent", Weighting.exponent(sql, greatest), Type.INTEGER.orNull());
        Term whole = pieces.input().column("weight", NumberSql.scaledDown(sql, weight, exponent), Type.FLOAT.orNull());
        return new ScaledWeight(
                exponent,
                whole,
                limbs(pieces.input(), List.of(whole), Moments.WEIGHT_LIMBS).stream()
                        .flatMap(List::stream)
                        .toList());
    }

    private static String mean(Summary groups, Term value, Optional<ScaledWeight> weight) {
        return weight.map(each -> Sql.fill(
                        "($0 / $1)",
                        groups.ofFloats(Sql.fill("sum($0 * $1)", value, each.whole())),
                        groups.ofFloats("sum(" + each.whole() + ")")))
                .orElseGet(() -> groups.ofFloats("avg(" + value + ")"));
    }

    /** Cuts floats of about 1 at most into integers: the highest limbs of all, then the next, and so on. */
    private List<List<Term>> limbs(Rows rows, List<Term> values, int count) {
        Sql sql = site.sql();
        List<List<Term>> limbs = new ArrayList<>();
        List<String> rests = new ArrayList<>(values.stream().map(Term::sql).toList());
        while (limbs.size() < count) {
            rests.replaceAll(rest -> "(" + rest + " * " + sql.real(1L << Moments.LIMB) + ")");
            List<Term> next = rows.columns(rests.stream()
                    .map(rest -> integer(sql.cast(rest, Type.INTEGER)))
                    .toList());
            IntStream.range(0, next.size()).forEach(i -> rests.set(i, "(" + rests.get(i) + " - " + next.get(i) + ")"));
            limbs.add(next);
        }
        return limbs;
    }

    private Term times(String integer, Term limb) {
        Sql sql = site.sql();
        return new Term(
                "(" + sql.cast(integer, Type.decimal(19, 0)) + " * " + sql.cast(limb, Type.decimal(10, 0)) + ")",
                Type.decimal(29, 0).orNull());
    }

    private static Term integer(String value) {
        return new Term(value, Type.INTEGER.orNull());
    }

    /** From a group's minimum, maximum and, if the offset is to be near it, mean. The factor is null where a value is not finite. */
    private Range range(Rows groups, Type type, List<String> found) {
        Sql sql = site.sql();
        Term least = new Term(found.get(0), type);
        Term most = new Term(found.get(1), type);
        String finite = type.kind() == Kind.FLOAT ? sql.finite(least) + " AND " + sql.finite(most) : "true";
        String width = place(most, least, new Term(sql.real(1), Type.FLOAT));
        Term exponent = groups.column(
                "exponent",
                Sql.when(
                        Sql.fill("$0 AND $1 < $2", finite, least, most),
                        sql.cast(Sql.fill("2 * ceil(least(log2($0), 1025) / 2)", width), Type.INTEGER),
                        0),
                Type.INTEGER);
        Term factor = groups.column(
                "factor",
                Sql.when(finite, Sql.fill("pow($0, $1 / $2)", sql.real(2), exponent, sql.real(-2))),
                Type.FLOAT.orNull());
        String mean = Sql.fill(
                "(($0 * $2 * $2 - $1 * $2 * $2) * $3)",
                found.get(2),
                NumberSql.toFloat(sql, least),
                factor,
                sql.real(Math.pow(10, type.scale())));
        String steps = sql.real(1 << OFFSET_BITS);
        String offset = found.get(2).isEmpty()
                ? sql.real(0)
                : Sql.when(
                        Sql.fill("$0 > 0 AND $1 < $2", mean, least, most),
                        sql.cast(Sql.fill("floor(least($0, 1) * $1) / $1", mean, steps), Type.FLOAT),
                        sql.real(0));
        return new Range(least, most, exponent, factor, groups.column("offset", offset, Type.FLOAT));
    }

    /** A value's distance from the minimum, times the factor squared. A decimal's is counted in its last place, and so is whole. */
    private String place(Term value, Term least, Term factor) {
        Sql sql = site.sql();
        if (value.is(Kind.FLOAT)) {
            return Sql.fill("($0 * $2 * $2 - $1 * $2 * $2)", value, least, factor);
        }
        String distance = NumberSql.difference(sql, value, least);
        int scale = value.type().scale();
        String places = Sql.fill("($0 * $1 + $2)", distance, sql.real(Math.pow(10, scale)), sql.real(0.5));
        String whole =
                scale == 0 ? distance : sql.let(new Term(places, Type.FLOAT), near -> sql.of(Idiom.FLOAT_FLOOR, near));
        return Sql.fill("($0 * $1 * $1)", whole, factor);
    }
}
