package dev.edk.internal.lower.aggregate;

import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.function.summary.PartialState;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.lower.scalar.NumberSql;
import dev.edk.internal.lower.scalar.TimeSql;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Scalar;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;

/** Lowers the aggregations that keep a best value: {@link PartialState#EXTREMES} and {@link PartialState#CHOICE}. */
record ExtremeSql(CallSite site, Measures measures) {
    String lower(Aggregation function, Term value, Type result) {
        return switch (function) {
            case MINIMUM -> measures.extreme("min", value);
            case MAXIMUM -> measures.extreme("max", value);
            case UNIQUE ->
                Sql.fill(
                        "CASE WHEN $0 = $1 THEN $0 END",
                        measures.extreme("min", value),
                        measures.extreme("max", value));
            case SPAN -> span(value, result);
            default -> throw new IllegalArgumentException(function.name());
        };
    }

    /** The value and its order are null in the same rows. */
    String choice(Aggregation function, List<Term> operands, Optional<Term> rowKey) {
        Term value = operands.get(0);
        Term order = operands.get(1);
        return switch (function) {
            case FIND_MINIMUM -> at("min", value, order, value);
            case FIND_MAXIMUM -> measures.keyAtGreatest(value, order);
            case FIRST -> at("min", value, order, rowKey.orElseThrow());
            case LAST -> at("max", value, order, rowKey.orElseThrow());
            default -> throw new IllegalArgumentException(function.name());
        };
    }

    private String at(String function, Term value, Term order, Term tie) {
        Sql sql = site.sql();
        return measures.at(
                function,
                value,
                Sql.unlessNull(List.of(value), sql.untyped(List.of(sql.sortKey(order), sql.innerSortKey(tie)))));
    }

    private String span(Term value, Type result) {
        Sql sql = site.sql();
        Term most = new Term(measures.extreme("max", value), value.type().orNull());
        Term least = most.with(measures.extreme("min", value));
        return switch (value.type().kind()) {
            case DATE -> "(" + TimeSql.days(sql, most) + " - " + TimeSql.days(sql, least) + ")";
            case DATE_TIME ->
                "(" + sql.cast(sql.of(Idiom.TO_MICROS, most) + " - " + sql.of(Idiom.TO_MICROS, least), Type.FLOAT)
                        + " / " + sql.real(1e6) + ")";
            default -> Scalar.CAN_FAIL + NumberSql.arithmetic(site, "-", most, least, result);
        };
    }
}
