package dev.edk.internal.lower.scalar;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.internal.function.Operator;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Stored;
import dev.edk.internal.sql.Term;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lowers comparison, logic, null handling and variants. */
public final class LogicSql {
    static final Map<Operator, String> ORDERINGS = Map.of(
            LogicFunction.LESS_THAN,
            "<",
            LogicFunction.LESS_THAN_OR_EQUAL_TO,
            "<=",
            LogicFunction.GREATER_THAN,
            ">",
            LogicFunction.GREATER_THAN_OR_EQUAL_TO,
            ">=");

    private LogicSql() {}

    static String lower(LogicFunction function, CallSql call, Node.Call node) {
        Sql sql = call.sql();
        return switch (function) {
            case EQUAL_TO -> Sql.same(comparable(call).get(0), comparable(call).get(1));
            case LESS_THAN, LESS_THAN_OR_EQUAL_TO, GREATER_THAN, GREATER_THAN_OR_EQUAL_TO ->
                compare(call, node, requireNonNull(ORDERINGS.get(function)));
            case IS_IN -> isIn(sql, call.united(0));
            case AND -> connective(call, node, "($0 AND $1)", "CASE WHEN NOT $0 THEN false ELSE ($0 AND $1) END");
            case OR -> connective(call, node, "($0 OR $1)", "CASE WHEN $0 THEN true ELSE ($0 OR $1) END");
            case NOT -> call.fill("(NOT $0)");
            case IS_NULL -> call.fill("($0 IS NULL)");
            case IF_ELSE -> {
                List<Term> branches = call.united(1);
                yield call.get(0).type().nullable()
                        ? sql.let(
                                call.get(0),
                                test -> Sql.fill(
                                        "CASE WHEN $0 THEN $1 WHEN NOT $0 THEN $2 END",
                                        test,
                                        branches.get(0),
                                        branches.get(1)))
                        : Sql.when(call.get(0), branches.get(0), branches.get(1));
            }
            case OR_ELSE -> "coalesce(" + Sql.list(call.united(0)) + ")";
            case OR_FAIL -> {
                String formula = sql.text(Formula.of(node.operands().get(0)));
                yield Sql.coalesce(
                        call.get(0),
                        call.site().fail(Code.MISSING_VALUE, "$0 is null, but is required.", formula, call.result()));
            }
            // A stored template may have LEAST and GREATEST of nullable values.
            case LEAST, LEAST_OR_NULL -> sql.let(call.united(0), both -> pick(sql, both, "<="));
            case GREATEST, GREATEST_OR_NULL -> sql.let(call.united(0), both -> pick(sql, both, ">="));
            case LEAST_SKIPPING_NULLS -> pickPresent(sql, call.united(0), "<=");
            case GREATEST_SKIPPING_NULLS -> pickPresent(sql, call.united(0), ">=");
            case VARIANT_OF -> variant(sql, call.result(), call.settings().text(1), call.get(2));
            case VARIANT_TYPE -> sql.field(call.get(0), Stored.TAG).sql();
            case VARIANT_VALUE ->
                sql.field(call.get(0), Stored.caseField(call.settings().text(1)))
                        .sql();
        };
    }

    /** Engines evaluate the sides of AND and OR in any order, so a second side that can fail needs a CASE. */
    private static String connective(CallSql call, Node.Call node, String plain, String shortCircuit) {
        return Nodes.fallible(node.operands().get(1))
                ? call.sql().let(call.get(0), first -> Sql.fill(shortCircuit, first, call.get(1)))
                : call.fill(plain);
    }

    public static String variant(Sql sql, Type type, String name, Term value) {
        return sql.struct(
                type,
                Stream.concat(
                                Stream.of(sql.text(name)),
                                type.fields().stream()
                                        .map(each -> each.name().equals(name)
                                                ? sql.widen(value, each.type()).sql()
                                                : sql.literal(each.type(), null)))
                        .toList());
    }

    /** Two operands in one type. Decimals that no 38 digits hold together are compared by the sign of their exact difference. */
    static List<Term> comparable(CallSql call) {
        Type a = call.get(0).type();
        Type b = call.get(1).type();
        boolean tooWide = a.kind() == Kind.DECIMAL
                && Math.max(a.wholeDigits(), b.wholeDigits()) + Math.max(a.scale(), b.scale()) > Type.MAX_PRECISION;
        if (!tooWide || !call.site().exact()) {
            return call.united(0);
        }
        Sql sql = call.sql();
        String difference = NumberSql.exactText(
                call.site(), "-", call.get(0), call.get(1), Math.max(a.scale(), b.scale()), RoundingMode.UNNECESSARY);
        Type sign = Type.FLOAT.orNull();
        return List.of(
                new Term(
                        Sql.when(call.get(0) + " IS NOT NULL", Sql.coalesce(sql.cast(difference, sign), sql.real(0))),
                        sign),
                new Term(Sql.when(call.get(1) + " IS NOT NULL", sql.real(0)), sign));
    }

    private static String compare(CallSql call, Node.Call node, String operator) {
        Sql sql = call.sql();
        List<Term> sides = comparable(call);
        if (!Sql.isWide(sides.get(0).type()) || node.operands().stream().anyMatch(Node.Literal.class::isInstance)) {
            return ordered(sql, sides, operator);
        }
        return sql.let(sides, both -> Sql.unlessNull(both, Sql.when(ordered(sql, both, operator), true, false)));
    }

    static String ordered(Sql sql, List<Term> sides, String operator) {
        Type both = sides.get(0).type().union(sides.get(1).type());
        return "(" + sql.sortKey(new Term(sides.get(0).sql(), both)) + " " + operator + " "
                + sql.sortKey(new Term(sides.get(1).sql(), both)) + ")";
    }

    private static String pick(Sql sql, List<Term> both, String operator) {
        return Sql.unlessNull(both, Sql.when(ordered(sql, both, operator), both.get(0), both.get(1)));
    }

    private static String pickPresent(Sql sql, List<Term> sides, String operator) {
        return sql.let(sides, both -> "coalesce(" + pick(sql, both, operator) + ", " + Sql.list(both) + ")");
    }

    public static String isIn(Sql sql, List<Term> terms) {
        List<Term> listed = terms.subList(1, terms.size());
        // An engine takes a list of one for a plain comparison.
        boolean wideSingle = listed.size() == 1 && Sql.isWide(terms.get(0).type());
        if (!wideSingle
                && listed.stream()
                        .noneMatch(each ->
                                each.type().nullable() || each.type().kind().nested())) {
            String among = "(" + terms.get(0) + " IN (" + Sql.list(listed) + "))";
            return terms.get(0).type().nullable() ? "coalesce(" + among + ", false)" : among;
        }
        return sql.let(terms.get(0), value -> Sql.chain("OR", listed, each -> Sql.same(value, each)));
    }
}
