package dev.edk.internal.lower.aggregate;

import dev.edk.internal.function.scalar.NumberFunction;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.lower.scalar.ExpressionSql;
import dev.edk.internal.lower.scalar.NumberSql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.value.Constant;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.UnaryOperator;

/** Lowers counts, totals and means whose rows have weights, as exact totals of products. */
record WeightedTotals(CallSite site, Measures measures, Weighting weighting) {
    private TotalSql plain() {
        return new TotalSql(site, measures);
    }

    String lower(Aggregation function, List<Term> operands) {
        Term value = operands.get(0);
        return switch (function) {
            case SUM -> total(value);
            case MEAN -> mean(value);
            case WEIGHTED_MEAN ->
                new FloatSum(site, measures)
                        .weightedMean(real(value), times(real(operands.get(1)), real(weighting.weight())));
            default -> throw new IllegalArgumentException(function.name());
        };
    }

    private Term times(Term a, Term b) {
        return ExpressionSql.apply(site, NumberFunction.TIMES, List.of(a, b));
    }

    private Term real(Term number) {
        return NumberSql.toFloat(site.sql(), number);
    }

    /** The total weight of the rows that have a value, in the weights' own kind of number. */
    Term count(Term value) {
        return new Term(
                plain().total(weighting.of(value)),
                Aggregation.total(weighting.weight().type()));
    }

    /** As a decimal, so that only the final total can overflow. */
    private Term product(Term value) {
        Type whole = Type.decimal(Type.INTEGER.wholeDigits(), 0).orNull();
        UnaryOperator<Term> widened =
                factor -> factor.is(Kind.INTEGER) ? site.sql().widen(factor, whole) : factor;
        return measures.input().column(times(widened.apply(value), widened.apply(weighting.weight())));
    }

    String total(Term value) {
        if (value.is(Kind.FLOAT)) {
            return new FloatSum(site, measures).total(value, real(weighting.weight()));
        }
        Term product = product(value);
        Term total = new Term(plain().total(product), Aggregation.total(product.type()));
        return value.is(Kind.DECIMAL) ? total.sql() : ExpressionSql.toInteger(site, total, RoundingMode.DOWN);
    }

    private String mean(Term value) {
        if (!value.is(Kind.FLOAT) && weighting.weight().is(Kind.INTEGER)) {
            return plain().exactMean(product(value), count(value).sql(), Aggregation.mean(value.type()));
        }
        Term mean = new Term(
                new FloatSum(site, measures).weightedMean(real(value), real(weighting.of(value))), Type.FLOAT.orNull());
        Type result = Aggregation.mean(value.type());
        return !value.is(Kind.DECIMAL)
                ? mean.sql()
                : ExpressionSql.apply(
                                site,
                                NumberFunction.TO_DECIMAL,
                                List.of(mean),
                                new Constant(Type.INTEGER, (long) result.precision()),
                                new Constant(Type.INTEGER, (long) result.scale()),
                                new Constant(Type.STRING, RoundingMode.HALF_EVEN.name()))
                        .sql();
    }
}
