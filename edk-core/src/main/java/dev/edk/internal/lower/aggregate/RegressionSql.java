package dev.edk.internal.lower.aggregate;

import dev.edk.diagnostic.Code;
import dev.edk.internal.function.Operands;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.lower.scalar.ExpressionSql;
import dev.edk.internal.numeric.LeastSquares;
import dev.edk.internal.sql.Helper;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.value.Lists;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Lowers a regression, which {@link LeastSquares} solves from each group's moments. The operands are y and the predictors. */
record RegressionSql(AggregateSql aggregate, List<Term> operands) {
    private static final Type NUMBERS = Type.array(Type.FLOAT.orNull()).orNull();

    private Term solved(Helper helper, Aggregation function, Operands settings) {
        CallSite site = aggregate.site();
        Sql sql = site.sql();
        List<Term> columns = Lists.append(operands.subList(1, operands.size()), operands.get(0));
        boolean penalized = function == Aggregation.PENALIZED_REGRESSION;
        MomentSql moments = aggregate.moments();
        String text = sql.helper(
                helper,
                moments.types(columns),
                moments.pieces(columns, false),
                "'" + (penalized ? settings.number(0) : 0) + "'",
                "'" + (penalized ? settings.number(1) : 0) + "'");
        String message = "The solver of a penalized regression did not converge.$0";
        Function<Term, String> converged = found -> Sql.when(
                found + " = '" + LeastSquares.NOT_CONVERGED + "'",
                site.fail(Code.NOT_CONVERGED, message, "''", Type.STRING),
                found);
        String checked =
                penalized ? Scalar.CAN_FAIL + sql.letOnce(new Term(text, Type.STRING.orNull()), converged) : text;
        Term numbers = new Term(sql.of(Idiom.SPLIT, checked, "','", "','"), Type.array(Type.STRING));
        return new Term(sql.each(Idiom.LIST_MAP, numbers, number -> sql.tryCast(number, Type.FLOAT)), NUMBERS);
    }

    /** The numbers of {@link LeastSquares#basis}. */
    Term basis(Aggregation function, Operands settings) {
        return solved(Helper.REGRESSION_BASIS, function, settings);
    }

    String fit(Aggregation function, Operands settings, Type result) {
        Sql sql = aggregate.site().sql();
        int k = operands.size() - 1;
        Term y = operands.get(0);
        String n = aggregate
                .weightedTotals()
                .filter(totals -> !totals.weighting().survey())
                .map(totals -> totals.count(y))
                .map(total -> total.is(Kind.INTEGER)
                        ? total.sql()
                        : ExpressionSql.toInteger(aggregate.site(), total, RoundingMode.HALF_EVEN))
                .orElseGet(() -> aggregate.summary().count(y));
        return sql.letOnce(solved(Helper.REGRESSION, function, settings), fit -> {
            IntFunction<String> number = index -> sql.of(Idiom.LIST_ELEMENT, fit, index);
            return sql.struct(
                    result,
                    List.of(
                            number.apply(0),
                            sql.of(Idiom.LIST_SLICE, fit, 4, k),
                            Sql.when(number.apply(4 + k) + " IS NOT NULL", sql.of(Idiom.LIST_SLICE, fit, 4 + k, k)),
                            number.apply(1),
                            n,
                            number.apply(2),
                            number.apply(3)));
        });
    }
}
