package dev.edk.internal.lower.aggregate;

import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.function.summary.PartialState;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.lower.scalar.NumberSql;
import dev.edk.internal.lower.scalar.RoundingSql;
import dev.edk.internal.sql.Helper;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Scalar;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Function;

/** Lowers the aggregations that keep an exact total: {@link PartialState#TOTAL}. */
record TotalSql(CallSite site, Measures measures) {
    /** The most digits whose plain sum cannot overflow on the way. */
    private static final int SAFE_DIGITS = 26;

    String lower(Aggregation function, List<Term> operands) {
        Term value = operands.get(0);
        return switch (function) {
            case SUM -> total(value);
            case MEAN -> mean(value, measures.count(value));
            case WEIGHTED_MEAN ->
                new FloatSum(site, measures)
                        .weightedMean(
                                NumberSql.toFloat(site.sql(), value), NumberSql.toFloat(site.sql(), operands.get(1)));
            default -> throw new IllegalArgumentException(function.name());
        };
    }

    /** The exact total as a decimal or as text, null without values. It may not fit the type of the values. */
    private Term exactTotal(Term value) {
        Sql sql = site.sql();
        if (!site.exact() || value.type().precision() <= SAFE_DIGITS) {
            return measures.sum(value).exact();
        }
        String digits = Sql.fill("lpad(replace(replace($0, '.', ''), '-', ''), 40, '0')", sql.cast(value, Type.STRING));
        Type half = Type.decimal(21, 0).orNull();
        Function<String, String> part = text -> {
            String signed = Sql.fill("CASE WHEN sign($0) < 0 THEN '-' ELSE '' END || $1", value, text);
            return sql.cast(measures.sum(new Term(sql.cast(signed, half), half)).exact(), Type.STRING);
        };
        return new Term(
                sql.helper(
                        Helper.DECIMAL,
                        "'join'",
                        part.apply("left(" + digits + ", 21)"),
                        part.apply("right(" + digits + ", 19)"),
                        "'" + value.type().scale() + "'",
                        "'UNNECESSARY'"),
                Type.STRING.orNull());
    }

    String total(Term value) {
        Sql sql = site.sql();
        Type type = Aggregation.total(value.type());
        if (value.is(Kind.FLOAT)) {
            return new FloatSum(site, measures).total(value);
        }
        if (value.is(Kind.INTEGER) && !site.exact()) {
            Measures.Total whole = measures.sum(value);
            return Scalar.CAN_FAIL + Sql.fill("coalesce($0, $1, 0)", whole.small(), sql.cast(whole.exact(), type));
        }
        Term total = exactTotal(value);
        Function<Term, String> narrowed = sum ->
                NumberSql.narrow(site, sum.sql(), type, "concat('the sum ', " + sql.cast(sum, Type.STRING) + ")");
        String fitted = site.exact() ? sql.letNonNull(total, narrowed) : total.sql();
        return Sql.coalesce(fitted, sql.cast(0, type));
    }

    /** The total divided by a count; null where that is zero. */
    String mean(Term value, String count) {
        return value.is(Kind.FLOAT)
                ? new FloatSum(site, measures).mean(value, count)
                : exactMean(value, count, Aggregation.mean(value.type()));
    }

    String exactMean(Term value, String count, Type result) {
        Sql sql = site.sql();
        Term n = new Term(count, Type.INTEGER);
        Term exact = exactTotal(value);
        Term total = exact.required().with(Sql.coalesce(exact, sql.cast(0, exact.type())));
        return Sql.when(
                n + " > 0",
                result.kind() == Kind.FLOAT
                        ? NumberSql.toFloat(sql, total) + " / " + n
                        : sql.let(total, sum -> RoundingSql.divide(site, sum, n, result, RoundingMode.HALF_EVEN)));
    }
}
