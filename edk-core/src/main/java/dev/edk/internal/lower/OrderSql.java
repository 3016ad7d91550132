package dev.edk.internal.lower;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.SortKey;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.lower.scalar.ExpressionSql;
import dev.edk.internal.program.Failures;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Scalar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Lowers the order in which a stored stream is read. */
public final class OrderSql {
    private OrderSql() {}

    /** The terms of an ORDER BY over a scan of a stream's files. */
    public static List<String> terms(Sql sql, List<SortKey> order, Layout layout) {
        return order.stream()
                .filter(key -> !(key.value() instanceof Node.Literal))
                .map(key -> sql.orderTerm(value(sql, key.value(), layout), key.descending()))
                .toList();
    }

    /** An expression of one row, over such a scan. */
    public static Term value(Sql sql, Node expression, Layout layout) {
        Map<String, String> variables = new HashMap<>();
        layout.key(sql).ifPresent(key -> variables.put(Scope.KEY, key.sql()));
        List<Term> columns = layout.columns(sql);
        IntStream.range(0, columns.size())
                .forEach(i -> variables.put(
                        Scope.ROW + layout.type().columns().get(i).name(),
                        columns.get(i).sql()));
        CallSite site = new CallSite(
                sql,
                new Failures(sql, false),
                Precautions.NONE,
                0,
                Location.UNKNOWN,
                Optional.empty(),
                (name, code) -> {
                    throw Code.MISPLACED.error(
                            "An order cannot call a ScalarFunction or a Bucketer.", "Make its result a column first.");
                });
        Term value = new ExpressionSql(site, variables).lower(expression);
        return value.with(Scalar.of(value).toString());
    }
}
