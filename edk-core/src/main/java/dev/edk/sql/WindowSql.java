package dev.edk.sql;

import static java.util.Objects.requireNonNull;

import dev.edk.function.Aggregation;
import dev.edk.function.Analytic;
import dev.edk.function.Operands;
import dev.edk.graph.Frame;
import dev.edk.graph.Node;
import dev.edk.graph.Nodes;
import dev.edk.graph.SortKey;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lowers values over partitions into columns. Values that share a partition share its sort. */
final class WindowSql implements Measures {
    private static final String SO_FAR = " ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW";

    private final Rows rows;
    private final Sql sql;
    private final List<Term> keys;
    private final List<String> order;
    private final Frame frame;
    private final Map<String, String> measures = new LinkedHashMap<>();

    private WindowSql(Rows rows, List<Term> keys, List<String> order, Frame frame) {
        this.rows = rows;
        this.sql = rows.script().sql();
        this.keys = keys;
        this.order = order;
        this.frame = frame;
    }

    private WindowSql(Rows rows, Node.Over shape) {
        this(
                rows,
                rows.lowerToColumns(shape.partition()).stream().distinct().toList(),
                order(rows, shape.order()),
                shape.frame());
    }

    /** The nodes come operands first. */
    static void lower(Rows rows, List<Node.Over> nodes) {
        while (!nodes.stream().allMatch(rows::holds)) {
            Map<List<Object>, List<Node.Over>> ready = new LinkedHashMap<>();
            nodes.stream()
                    .filter(node -> !rows.holds(node)
                            && node.children().stream()
                                    .flatMap(Nodes::all)
                                    .allMatch(inner -> !(inner instanceof Node.Over) || rows.holds(inner)))
                    .forEach(node -> ready.computeIfAbsent(
                                    List.of(node.partition(), node.order(), node.frame()), shape -> new ArrayList<>())
                            .add(node));
            ready.values().forEach(alike -> new WindowSql(rows, alike.get(0)).lowerAll(alike));
        }
    }

    static String partition(List<Term> keys) {
        return keys.isEmpty() ? "" : "PARTITION BY " + Sql.list(keys) + " ";
    }

    static List<String> order(Rows rows, List<SortKey> keys) {
        Sql sql = rows.script().sql();
        List<Term> values =
                rows.lowerToColumns(keys.stream().map(SortKey::value).toList());
        return IntStream.range(0, keys.size())
                .mapToObj(i -> keys.get(i).descending() ? sql.descending(values.get(i)) : sql.ascending(values.get(i)))
                .toList();
    }

    /** An order that has no ties: the given one, then the row's key. */
    static String total(Rows rows, List<String> order) {
        return "ORDER BY "
                + Sql.list(Stream.concat(
                                order.stream(), rows.key().map(rows.script().sql()::ascending).stream())
                        .toList());
    }

    private String over(String frameClause) {
        return " OVER (" + partition(keys) + total(rows, order) + frameClause + ")";
    }

    private void lowerAll(List<Node.Over> nodes) {
        Map<Boolean, List<Node.Over>> whole = nodes.stream()
                .collect(Collectors.partitioningBy(node -> node.function() instanceof Node.Aggregate aggregate
                        && (frame.equals(Frame.WHOLE) || !aggregate.function().runs())));
        List<Node.Over> running = requireNonNull(whole.get(false));
        if (!requireNonNull(whole.get(true)).isEmpty()) {
            byGroups(requireNonNull(whole.get(true)));
        }
        Map<Node.Aggregate, List<Term>> operands = AggregateSql.operands(rows, aggregates(running));
        List<Term> values = running.stream()
                .map(node -> new Term(
                        node.function() instanceof Node.Aggregate aggregate
                                ? value(aggregate, this, rows.key().orElseThrow(), operands)
                                : analytic((Node.Call) node.function()),
                        node.type()))
                .toList();
        addMeasures();
        List<Term> columns = rows.columns(values);
        IntStream.range(0, running.size())
                .forEach(i -> rows.bind(running.get(i), columns.get(i).sql()));
    }

    private void addMeasures() {
        if (!measures.isEmpty()) {
            rows.next(
                    Script.HEAVY,
                    "SELECT *, $1 FROM $0",
                    Sql.list(measures.entrySet().stream()
                            .map(each -> each.getKey() + " AS " + each.getValue())
                            .toList()));
        }
    }

    private static List<Node.Aggregate> aggregates(List<Node.Over> nodes) {
        return nodes.stream()
                .map(Node.Over::function)
                .filter(Node.Aggregate.class::isInstance)
                .map(Node.Aggregate.class::cast)
                .toList();
    }

    private String value(Node.Aggregate node, Measures place, Term sequence, Map<Node.Aggregate, List<Term>> operands) {
        return new AggregateSql(
                        rows.script().site(node.at(), place == this ? rows.key() : Optional.empty()),
                        place,
                        Optional.of(sequence))
                .lower(node, requireNonNull(operands.get(node)));
    }

    /** Groups and joins back. For a moving frame, each row is first copied to every frame that holds it. */
    private void byGroups(List<Node.Over> nodes) {
        Map<Node.Aggregate, List<Term>> operands = AggregateSql.operands(rows, aggregates(nodes));
        List<Term> groups = new ArrayList<>(keys);
        Term place = new Term(sql.fresh("h"), Type.INTEGER);
        // What goes by row key in a group goes by the partition's order here.
        Term sequence = order.isEmpty() ? rows.key().orElseThrow() : place.with(sql.fresh("h"));
        if (!frame.equals(Frame.WHOLE) || !order.isEmpty()) {
            rows.next(
                    Script.HEAVY,
                    "SELECT *, $1 AS $2" + (order.isEmpty() ? "" : ", $1 AS $3") + " FROM $0",
                    sql.cast("row_number()" + over(""), Type.INTEGER),
                    place,
                    sequence);
        }
        if (!frame.equals(Frame.WHOLE)) {
            groups.add(place);
        }
        rows.reusable();
        Rows input = rows.aside();
        if (!frame.equals(Frame.WHOLE)) {
            Term step = input.unnest(new Term(sql.of(Idiom.LIST_RANGE, frame.width()), Type.array(Type.INTEGER)))
                    .get(0);
            List<Term> kept = Stream.of(
                            keys,
                            List.of(sequence),
                            operands.values().stream().flatMap(List::stream).toList())
                    .flatMap(List::stream)
                    .toList();
            input.next(
                    0,
                    "SELECT $1, $2 + $3 - $4 AS $2 FROM $0",
                    Sql.list(kept.stream().map(Term::sql).distinct().toList()),
                    place,
                    step,
                    frame.after());
        }
        Summary summary = new Summary(input, groups);

        List<Term> values = nodes.stream()
                .map(node -> new Term(
                        sql.cast(value((Node.Aggregate) node.function(), summary, sequence, operands), node.type()),
                        node.type()))
                .toList();
        Rows results = summary.finish();
        List<Term> columns = results.columns(values);
        // The last bits of a deviation and its kin vary between runs, and later steps may read these rows twice and
        // compare.
        if (nodes.stream()
                .anyMatch(node -> ((Node.Aggregate) node.function()).function().merge() != Aggregation.Merge.MERGES
                        && node.type().holds(type -> type.kind() == Kind.FLOAT))) {
            results.next(
                    0,
                    "SELECT $1 FROM $0",
                    Sql.list(Stream.concat(groups.stream(), columns.stream())
                            .map(Term::sql)
                            .distinct()
                            .toList()));
            results.store();
        }
        rows.attach(
                results.view(),
                groups,
                columns.stream().map(Term::sql).distinct().toList());
        rows.charge(Script.JOIN);
        IntStream.range(0, nodes.size())
                .forEach(i -> rows.bind(nodes.get(i), columns.get(i).sql()));
    }

    @Override
    public Sql sql() {
        return sql;
    }

    private String window(String call) {
        return measures.computeIfAbsent(call, text -> sql.fresh("m"));
    }

    @Override
    public String of(String aggregate) {
        BiFunction<Integer, String, String> edge = (count, side) ->
                count == 0 ? "CURRENT ROW" : (count == Frame.UNBOUNDED ? "UNBOUNDED" : count.toString()) + side;
        return window(aggregate
                + over(" ROWS BETWEEN " + edge.apply(frame.before(), " PRECEDING") + " AND "
                        + edge.apply(frame.after(), " FOLLOWING")));
    }

    /** Each partition is copied once for each band that occurs in it. */
    @Override
    public String byBand(Term band, Term value, BandText text) {
        Term row = rows.column(rows.key().orElseThrow());
        Term own = rows.column(band);
        rows.reusable();
        Rows banded = rows.aside();
        banded.dropNulls(own);
        Term each = banded.copies(List.of(own)).get(0);
        Summary present = new Summary(
                banded, Stream.concat(keys.stream(), Stream.of(each)).toList());
        Rows copies = rows.aside();
        copies.attach(present.finish().view(), keys, List.of(each));
        copies.dropNulls(each);
        WindowSql frames = new WindowSql(copies, present.keys(), order, frame);
        String texts = text.of(
                frames,
                each,
                copies.column(Sql.when(own + " = " + each, value), value.type().orNull()));
        frames.addMeasures();
        Summary perRow = new Summary(copies, List.of(row));
        String all = perRow.commaSeparated(texts);
        Rows results = perRow.finish();
        Term joined = results.column(all, Type.STRING);
        rows.attach(results.view(), List.of(row), List.of(joined));
        return joined.sql();
    }

    @Override
    public String keyAtGreatest(Term key, Term value) {
        Term rank = rows.column(
                Sql.when(
                        key + " IS NOT NULL",
                        "dense_rank() OVER (" + partition(keys) + "ORDER BY " + sql.descending(value) + ", "
                                + sql.ascending(key) + ")"),
                Type.INTEGER);
        return of("min_by(" + key + ", " + rank + ")");
    }

    private String analytic(Node.Call call) {
        Operands settings = Nodes.operands(call.operands());
        Analytic function = (Analytic) call.function();
        String name = function.name().toLowerCase(Locale.ROOT);
        Supplier<Term> operand = () -> rows.column(rows.lower(call.operands().get(0)));
        return switch (function) {
            case LAG, LEAD -> window(name + "(" + operand.get() + ", " + settings.integer(1) + ")" + over(""));
            case ROW_NUMBER -> sql.cast(window(name + "()" + over("")), Type.INTEGER);
            case RANK, DENSE_RANK ->
                order.isEmpty()
                        ? sql.integer(1)
                        : sql.cast(
                                window(name + "() OVER (" + partition(keys) + "ORDER BY " + Sql.list(order) + ")"),
                                Type.INTEGER);
            case EWMA -> ewma(rows.column(NumberSql.toFloat(sql, operand.get())), settings.number(1));
            case SESSION_ID -> {
                Term time = operand.get();
                yield Sql.when(time + " IS NOT NULL", GroupingSql.sessionNumber(rows, keys, time, settings.integer(1)));
            }
        };
    }

    /**
     * The closed form of the recurrence, restarted in blocks before its powers overflow. What is left of all but the last block
     * before has decayed by 1e-100, except for NaN and infinity, which stay.
     */
    private String ewma(Term x, double weight) {
        if (weight == 1) {
            return x.sql();
        }
        String keep = sql.real(1 - weight);
        long length = (long) Math.min(1e15, Math.ceil(-100 * Math.log(10) / Math.log1p(-weight)));
        List<Term> counted = rows.columns(List.of(
                new Term("(count(" + x + ")" + over(SO_FAR) + " - 1)", Type.INTEGER),
                new Term("sum(" + Sql.when("NOT " + sql.finite(x), x, sql.real(0)) + ")" + over(SO_FAR), Type.FLOAT)));
        Term index = counted.get(0);
        String place = "(" + index + " % " + length + ")";
        Term block = rows.column(sql.of(Idiom.QUOTIENT, index, length), Type.INTEGER);
        Term local = rows.column(
                Sql.fill(
                        "pow($0, $1) * sum(CASE WHEN $6 THEN $2 * $3 * pow($0, - $1) ELSE 0 END) OVER ($4$5)",
                        keep,
                        place,
                        x,
                        Sql.when(index + " = 0", sql.real(1), sql.real(weight)),
                        partition(Stream.concat(keys.stream(), Stream.of(block)).toList()),
                        total(rows, order) + SO_FAR,
                        sql.finite(x)),
                Type.FLOAT);
        String carried = window(sql.of(
                        Idiom.LAST_PRESENT,
                        Sql.when(Sql.fill("$0 IS NOT NULL AND $1 = $2", x, place, length - 1), local))
                + over(" ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING"));
        return Sql.when(
                x + " IS NOT NULL",
                Sql.fill("$0 + pow($1, $2 + 1) * coalesce($3, 0) + $4", local, keep, place, carried, counted.get(1)));
    }
}
