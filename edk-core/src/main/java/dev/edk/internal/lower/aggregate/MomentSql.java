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
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lowers statistics that keep their digits at any offset and scale. One pass finds each group's range, and a second sums the values' places
 * within it as integers. {@link Moments} combines such pieces and finishes them. The operands are numbers, null in the same rows.
 */
record MomentSql(CallSite site, Summary summary) {
    /** The bits of an offset: few, so that subtracting it rounds nothing. */
    private static final int OFFSET_BITS = 20;

    /** Columns that say, on each row, where its group's values of one operand lie. */
    private record Range(Term least, Term most, Term exponent, Term factor, Term offset) {}

    String lower(Aggregation function, List<Term> operands, Type result) {
        return function == Aggregation.LINEAR_REGRESSION
                ? regression(
                        Stream.concat(operands.stream().skip(1), Stream.of(operands.get(0)))
                                .toList(),
                        result)
                : statistic(function, operands);
    }

    String statistic(Aggregation function, List<Term> operands) {
        return site.sql().cast(finished(function, operands), Type.FLOAT);
    }

    private String finished(Aggregation function, List<Term> operands) {
        boolean shape = function == Aggregation.SKEWNESS || function == Aggregation.KURTOSIS;
        return site.sql()
                .helper(Helper.STATISTIC, "'" + function.name() + "'", types(operands), pieces(operands, shape));
    }

    static String types(List<Term> operands) {
        return operands.stream()
                .map(operand -> operand.is(Kind.FLOAT)
                        ? Moments.FLOATS
                        : Integer.toString(operand.type().scale()))
                .collect(Collectors.joining(",", "'", "'"));
    }

    /** The column of each group's pieces; null without values. {@code shape} asks for third and fourth powers too. */
    String pieces(List<Term> operands, boolean shape) {
        return summary.once(List.of("moments", operands, shape), () -> {
            Summary pieces = summary.pieces();
            String text = piece(pieces, pieces.input().columns(operands), shape);
            Rows rows = pieces.finish();
            Term piece = rows.column("moments", text, Type.STRING.orNull());
            return summary.byFile()
                    ? summary.joined(summary.pooling(rows), piece.sql())
                    : summary.completeSide(rows, piece.sql(), piece.type());
        });
    }

    private String piece(Summary pieces, List<Term> operands, boolean shape) {
        Sql sql = site.sql();
        Rows rows = pieces.input();
        List<Range> ranges = new ArrayList<>();
        pieces.groupwise(
                first -> operands.stream()
                        .map(x -> List.of(
                                first.extreme("min", x),
                                first.extreme("max", x),
                                shape ? first.of("avg(" + NumberSql.toFloat(sql, x) + ")") : ""))
                        .toList(),
                (groups, found) -> IntStream.range(0, operands.size())
                        .forEach(i ->
                                ranges.add(range(groups, operands.get(i).type().orNull(), found.get(i)))));
        List<Term> places = rows.columns(IntStream.range(0, operands.size())
                .mapToObj(i -> {
                    Range range = ranges.get(i);
                    Term x = operands.get(i);
                    return new Term(
                            Sql.when(
                                    range.factor() + " IS NULL",
                                    Sql.unlessNull(List.of(x), sql.real(0)),
                                    Sql.fill("($0 - $1)", place(x, range.least(), range.factor()), range.offset())),
                            Type.FLOAT.orNull());
                })
                .toList());
        String limb = sql.real(1L << Moments.LIMB);
        List<Term> highs = rows.columns(places.stream()
                .map(place -> integer(sql.cast(place + " * " + limb, Type.INTEGER)))
                .toList());
        List<Term> lows = rows.columns(IntStream.range(0, places.size())
                .mapToObj(i -> integer(
                        sql.cast(Sql.fill("($0 * $1 - $2) * $1", places.get(i), limb, highs.get(i)), Type.INTEGER)))
                .toList());

        List<String> numbers = new ArrayList<>(List.of(pieces.count(operands.get(0))));
        ranges.forEach(range -> Stream.of(range.least(), range.most(), range.exponent(), range.offset())
                .forEach(each -> numbers.add(pieces.extreme("max", each))));
        Consumer<String> sum =
                value -> numbers.add(pieces.sum(integer(value)).exact().sql());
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
            Stream.of("sum($0 * $0 * $0)", "sum($0 * $0 * $0 * $0)")
                    .forEach(power -> numbers.add(pieces.of(Sql.fill(power, places.get(0)))));
        }
        return Sql.when(
                numbers.get(0) + " > 0",
                "concat_ws(' ', "
                        + Sql.list(numbers.stream()
                                .map(number -> sql.cast(number, Type.STRING))
                                .toList()) + ")");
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
        String whole = value.type().scale() == 0
                ? distance
                : sql.let(
                        new Term(
                                Sql.fill(
                                        "($0 * $1 + $2)",
                                        distance,
                                        sql.real(Math.pow(10, value.type().scale())),
                                        sql.real(0.5)),
                                Type.FLOAT),
                        near -> sql.of(Idiom.FLOAT_FLOOR, near));
        return Sql.fill("($0 * $1 * $1)", whole, factor);
    }

    /** The predictors come first, and y last. */
    private String regression(List<Term> columns, Type result) {
        Sql sql = site.sql();
        int k = columns.size() - 1;

        String n = summary.count(columns.get(0));
        Term numbers = new Term(
                sql.each(
                        Idiom.LIST_MAP,
                        new Term(
                                sql.of(Idiom.SPLIT, finished(Aggregation.LINEAR_REGRESSION, columns), "','", "','"),
                                Type.array(Type.STRING)),
                        text -> sql.tryCast(text, Type.FLOAT)),
                Type.array(Type.FLOAT.orNull()));
        return sql.bound(
                numbers,
                fit -> sql.struct(
                        result,
                        List.of(
                                sql.of(Idiom.LIST_ELEMENT, fit, 0),
                                sql.of(Idiom.LIST_SLICE, fit, 2, k),
                                Sql.when(n + " > " + (k + 1), sql.of(Idiom.LIST_SLICE, fit, 2 + k, k)),
                                sql.of(Idiom.LIST_ELEMENT, fit, 1),
                                n)));
    }
}
