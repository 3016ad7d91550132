package dev.edk.sql;

import dev.edk.function.Aggregation;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lowers moments and regression. The operands are floats, all null in the same rows. */
record StatisticSql(AggregateSql aggregate) {
    private Sql sql() {
        return aggregate.site().sql();
    }

    private String measure(String template, Object... arguments) {
        return aggregate.measures().of(Sql.fill(template, arguments));
    }

    String lower(Aggregation function, List<Term> operands, Type result) {
        Term x = operands.get(0);
        Term y = operands.get(operands.size() - 1);
        return switch (function) {
            case STD_DEV -> measure("stddev_samp($0)", x);
            case VARIANCE -> measure("var_samp($0)", x);
            case POPULATION_STD_DEV -> ofFinite(measure("stddev_pop($0)", x), operands);
            case POPULATION_VARIANCE -> ofFinite(measure("var_pop($0)", x), operands);
            case COVARIANCE ->
                Sql.when(aggregate.count(x) + " > 1", ofFinite(measure("covar_samp($0, $1)", x, y), operands));
            case POPULATION_COVARIANCE -> ofFinite(measure("covar_pop($0, $1)", x, y), operands);
            case WEIGHTED_MEAN ->
                sql().let(
                                y.with(aggregate.total(y)),
                                weight -> Sql.when(
                                        weight + " <> 0",
                                        aggregate.total(x.with("(" + x + " * " + y + ")")) + " / " + weight));
            case CORRELATION ->
                Sql.when(
                        varies(x) + " AND " + varies(y),
                        sql().let(
                                        x.with(divide(
                                                measure("covar_pop($0, $1)", x, y),
                                                "(" + measure("stddev_pop($0)", x) + " * "
                                                        + measure("stddev_pop($0)", y) + ")")),
                                        r -> Sql.when(
                                                Sql.fill("abs($0) > 1 AND $1", r, sql().finite(r)),
                                                "sign(" + r + ")",
                                                r)));
            case SKEWNESS ->
                Sql.when(
                        aggregate.count(x) + " > 2 AND " + varies(x),
                        Sql.fill(
                                "sqrt($0 * ($0 - 1)) / ($0 - 2) * $1",
                                rows(x),
                                divide(moment(x, 3), "pow(" + moment(x, 2) + ", " + sql().real(1.5) + ")")));
            case KURTOSIS ->
                Sql.when(
                        aggregate.count(x) + " > 3 AND " + varies(x),
                        Sql.fill(
                                "($0 - 1) / (($0 - 2) * ($0 - 3)) * (($0 + 1) * ($1 - 3) + 6)",
                                rows(x),
                                divide(moment(x, 4), "pow(" + moment(x, 2) + ", 2)")));
            case LINEAR_REGRESSION ->
                regression(
                        Stream.concat(operands.stream().skip(1), Stream.of(x)).toList(), result);
            default -> throw new IllegalArgumentException(function.name());
        };
    }

    private String divide(String a, String b) {
        return NumberSql.divide(sql(), new Term(a, Type.FLOAT), new Term(b, Type.FLOAT));
    }

    private String rows(Term x) {
        return sql().cast(aggregate.count(x), Type.FLOAT);
    }

    /** NaN if any value is not finite. Engines disagree there, some by the order of the rows. */
    private String ofFinite(String figure, List<Term> operands) {
        return Sql.when(
                measure(
                        "max(NOT $0)",
                        Sql.chain("AND", operands.stream().map(sql()::finite).toList())),
                sql().real(Double.NaN),
                figure);
    }

    /** Asked of the extremes, because a variance of equal values need not come out as exactly zero. */
    private String varies(Term x) {
        return measure("min($0)", x) + " <> " + measure("max($0)", x);
    }

    private String deviation(Term x) {
        return "(" + x + " - " + aggregate.summary().groupwise("avg(" + x + ")") + ")";
    }

    private String moment(Term x, int power) {
        return measure("avg(pow($0, $1))", deviation(x), power);
    }

    /** The predictors come first, and y last. */
    private String regression(List<Term> columns, Type result) {
        Sql sql = sql();
        int k = columns.size() - 1;
        String n = aggregate.count(columns.get(0));
        List<String> figures = new ArrayList<>(List.of(sql.real(k), sql.cast(n, Type.FLOAT)));
        columns.forEach(column -> figures.add(measure("avg($0)", column)));
        for (int i = 0; i <= k; i++) {
            for (int j = i; j <= k; j++) {
                figures.add(Sql.when(
                        varies(columns.get(i)) + " AND " + varies(columns.get(j)),
                        measure("sum($0 * $1)", deviation(columns.get(i)), deviation(columns.get(j))),
                        sql.real(0)));
            }
        }
        Term listed = new Term(sql.of(Idiom.LIST, Sql.list(figures)), Type.array(Type.FLOAT));
        String solved = Sql.when(
                n + " > 0",
                sql.helper(
                        Helper.LEAST_SQUARES,
                        sql.of(
                                Idiom.LIST_JOIN,
                                sql.each(
                                        Idiom.LIST_MAP, listed, aggregate.site().text()::plain),
                                "','")));
        Term numbers = new Term(
                sql.each(
                        Idiom.LIST_MAP,
                        new Term(sql.of(Idiom.SPLIT, solved, "','", "','"), Type.array(Type.STRING)),
                        text -> sql.tryCast(text, Type.FLOAT)),
                Type.array(Type.FLOAT.orNull()));
        return sql.let(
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
