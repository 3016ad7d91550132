package dev.edk.internal.lower.window;

import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.Frame;
import dev.edk.internal.graph.step.SortKey;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.scalar.BucketSql;
import dev.edk.internal.lower.scalar.TimeSql;
import dev.edk.internal.program.Retry;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.value.Values;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows in partitions and an order, and the window functions asked of them so far. Those share one sort. */
public final class Partitioned {
    static final String SO_FAR = " ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW";

    private final Rows rows;
    private final List<Term> keys;
    private final List<String> order;
    private final Map<String, Term> pending = new LinkedHashMap<>();

    /** The order is the terms of an ORDER BY. */
    public Partitioned(Rows rows, List<Term> keys, List<String> order) {
        this.rows = rows;
        this.keys = keys.stream().distinct().toList();
        this.order = order;
    }

    public static Partitioned of(Rows rows, List<Node> partition, List<SortKey> order) {
        Sql sql = rows.script().sql();
        List<Term> keys = rows.lowerToColumns(partition);
        List<Term> values =
                rows.lowerToColumns(order.stream().map(SortKey::value).toList());
        return new Partitioned(
                rows,
                keys,
                IntStream.range(0, order.size())
                        .mapToObj(i -> order.get(i).descending()
                                ? sql.descending(values.get(i))
                                : sql.ascending(values.get(i)))
                        .toList());
    }

    /** The OVER clause of each row's range along the one value that the rows are in order of. */
    String overRange(Frame.Range range, Term along, boolean descending) {
        Sql sql = rows.script().sql();
        Frame.Unit unit = range.unit();
        Type exact = along.is(Kind.FLOAT)
                ? Type.FLOAT
                : along.is(Kind.INTEGER) && !rows.script().takes(Retry.WIDE_NUMBERS)
                        ? Type.INTEGER
                        : Type.decimal(Type.MAX_PRECISION, along.type().scale());
        Term value = unit == Frame.Unit.MONTHS
                ? along
                : rows.column(
                        unit == Frame.Unit.NUMBER
                                ? sql.widen(along, exact)
                                : new Term(
                                        along.is(Kind.DATE) ? TimeSql.days(sql, along) : sql.of(Idiom.TO_MICROS, along),
                                        Type.INTEGER.orNull()));
        BiFunction<BigDecimal, String, String> edge = (amount, side) -> amount.signum() == 0
                ? "CURRENT ROW"
                : switch (unit) {
                            case MONTHS -> "INTERVAL '" + amount.toBigInteger() + "' MONTH";
                            case MICROS, DAYS ->
                                sql.integer(amount.longValue()
                                        * (unit == Frame.Unit.DAYS && along.is(Kind.DATE_TIME)
                                                ? Values.MICROS_PER_DAY
                                                : 1));
                            case NUMBER ->
                                along.is(Kind.FLOAT)
                                        ? sql.real(amount.doubleValue())
                                        : sql.cast(
                                                sql.text(amount.setScale(exact.scale(), RoundingMode.DOWN)
                                                        .toPlainString()),
                                                exact);
                        }
                        + side;
        return Sql.fill(
                " OVER ($0ORDER BY $1 RANGE BETWEEN $2 AND $3)",
                Sql.partition(keys),
                descending ? sql.descending(value) : sql.ascending(value),
                edge.apply(range.before(), " PRECEDING"),
                edge.apply(range.after(), " FOLLOWING"));
    }

    /** The column of each row's place among the different values of the order, from 1. */
    Term denseRank() {
        return rows.window(
                "rank",
                rows.script()
                        .sql()
                        .cast(
                                "dense_rank() OVER (" + Sql.partition(keys) + "ORDER BY " + Sql.list(order) + ")",
                                Type.INTEGER),
                Type.INTEGER);
    }

    Rows rows() {
        return rows;
    }

    public List<Term> keys() {
        return keys;
    }

    List<String> order() {
        return order;
    }

    /** The same order within finer partitions, of these rows or of copies. */
    Partitioned within(Rows other, Term key) {
        return new Partitioned(
                other, Stream.concat(keys.stream(), Stream.of(key)).toList(), order);
    }

    /** An order that has no ties: the given one, then the row's key. */
    public String totalOrder() {
        return Sql.list(
                Stream.concat(order.stream(), rows.key().map(rows.script().sql()::ascending).stream())
                        .toList());
    }

    public String over(String frame) {
        return " OVER (" + Sql.partition(keys) + "ORDER BY " + totalOrder() + frame + ")";
    }

    /** The column that {@link #flush} will give a window function. */
    String later(String call) {
        return pending.computeIfAbsent(
                        call,
                        text -> rows.script()
                                .column(text.substring(0, text.indexOf('(')) + "_" + Rows.hint(text), Type.STRING))
                .sql();
    }

    int pending() {
        return pending.size();
    }

    void flush() {
        Map<String, Scalar> values = new LinkedHashMap<>();
        pending.forEach((call, column) -> values.put(Script.name(column), Scalar.of(call)));
        if (!values.isEmpty()) {
            rows.then(new Operation.Window(values, Optional.empty()));
        }
        pending.clear();
    }

    /** The column of each row's place in its partition, from 0. */
    Term place() {
        return rows.window(
                "place", rows.script().sql().cast("row_number()" + over("") + " - 1", Type.INTEGER), Type.INTEGER);
    }

    /** The column of each event's session number. Rows without a time share the last one. */
    public Term sessionNumber(Term time, long gap) {
        Sql sql = rows.script().sql();
        Term micros = rows.column("micros", BucketSql.micros(sql, time), Type.INTEGER.orNull());
        String window = " OVER (" + Sql.partition(keys) + "ORDER BY " + sql.ascending(micros) + ")";
        Term starts = rows.window(
                "starts",
                Sql.fill("CASE WHEN $0 - lag($0)$1 > $2 THEN 1 END", micros, window, gap),
                Type.INTEGER.orNull());
        return rows.window("session", "(count(" + starts + ")" + window + " + 1)", Type.INTEGER);
    }
}
