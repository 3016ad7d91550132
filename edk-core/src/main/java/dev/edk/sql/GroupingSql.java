package dev.edk.sql;

import dev.edk.function.Grouper;
import dev.edk.function.Operands;
import dev.edk.graph.Formula;
import dev.edk.graph.Node;
import dev.edk.graph.Nodes;
import dev.edk.type.Type;
import dev.edk.type.Values;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Lowers a group key: the groupers that multiply, drop or compare rows, and the audit figures of all groupers. */
final class GroupingSql {
    private final Rows rows;
    private final Script script;
    private final Sql sql;
    private final Node key;

    /** The session whose rows get only its number, if there is one. */
    private final Optional<Node> numbered;

    private GroupingSql(Rows rows, Node key, Optional<Node> numbered) {
        this.numbered = numbered;
        this.rows = rows;
        this.script = rows.script();
        this.sql = script.sql();
        this.key = key;
    }

    /** Binds each grouper of the key to a column. Quantiles come first, since they rank the rows as they are. */
    static void lower(Rows rows, Node key) {
        lower(rows, key, Optional.empty());
    }

    /** A session that stands by itself in a key can be grouped by its number, and take its bounds from the group. That saves a sort. */
    static Optional<Node> loneSession(Node key) {
        List<Node> holding =
                leaves(key).stream().filter(GroupingSql::holdsSession).toList();
        return holding.stream()
                .filter(leaf -> holding.size() == 1
                        && Nodes.groupers(leaf).size() == 1
                        && leaf instanceof Node.Call call
                        && call.function() == Grouper.SESSION)
                .findFirst();
    }

    /** The window of a session that is grouped by its number. */
    static String bounds(Summary summary, Rows rows, Node session, Term number) {
        Sql sql = summary.sql();
        List<Node> operands = session.children();
        String micros = sql.of(Idiom.TO_MICROS, rows.lower(operands.get(0)));
        return Sql.unlessNull(
                List.of(number),
                BucketSql.between(
                        sql,
                        summary.of("min(" + micros + ")"),
                        "(" + summary.of("max(" + micros + ")") + " + "
                                + Nodes.operands(operands).integer(1) + ")"));
    }

    static void lower(Rows rows, Node key, Optional<Node> numbered) {
        GroupingSql grouping = new GroupingSql(rows, key, numbered);
        Nodes.groupers(key).stream()
                .sorted(Comparator.comparingInt(
                        call -> call.function() == Grouper.QUANTILES ? 0 : holdsSession(call) ? 2 : 1))
                .forEach(grouping::lower);
    }

    /** Keeps a row once in each group, where a key may give the same value for several of the row's buckets. */
    static void onceEach(Rows rows, Node key, List<Term> keys) {
        List<Node> leaves = leaves(key);
        if (Nodes.groupers(key).stream()
                .filter(call -> call.function() == Grouper.HOPPING || call.function() == Grouper.PER_ELEMENT)
                .allMatch(call -> leaves.stream().anyMatch(leaf -> identifies(leaf, call)))) {
            return;
        }
        Term row = rows.column(rows.key().orElseThrow());
        Term copy = rows.column(
                Sql.fill("row_number() OVER (PARTITION BY $0, $1 ORDER BY $0)", row, Sql.list(keys)), Type.INTEGER);
        rows.next(Script.HEAVY, "SELECT * FROM $0 WHERE $1 = 1", copy);
        rows.recount();
    }

    private static boolean identifies(Node part, Node.Call bucket) {
        boolean keeps = (part instanceof Node.Call call && call.function() == Grouper.INCLUDING)
                || (part instanceof Node.Get && bucket.function() == Grouper.HOPPING);
        return part.equals(bucket) || (keeps && identifies(part.children().get(0), bucket));
    }

    private static boolean holdsSession(Node node) {
        return Nodes.groupers(node).stream().anyMatch(call -> call.function() == Grouper.SESSION);
    }

    /** The values that a key is grouped by. A struct that cannot be null is grouped field by field, which is faster. */
    static List<Node> leaves(Node key) {
        return key instanceof Node.Struct struct && !struct.values().isEmpty()
                ? struct.values().stream()
                        .flatMap(value -> leaves(value).stream())
                        .toList()
                : List.of(key);
    }

    private void lower(Node.Call call) {
        if (rows.holds(call)) {
            return;
        }
        call.operands().stream()
                .flatMap(operand -> Nodes.groupers(operand).stream())
                .forEach(this::lower);
        Grouper grouper = (Grouper) call.function();
        Operands settings = Nodes.operands(call.operands());
        String subject = Formula.of(call);
        Term value = rows.lowerToColumns(call.operands().subList(0, 1)).get(0);
        if (grouper == Grouper.QUANTILES
                || grouper == Grouper.INCLUDING
                || value.type().nullable()) {
            rows.reusable();
        }
        script.figure(subject, "total_n", rows.count());
        script.figure(
                subject,
                "n_null",
                value.type().nullable() ? script.later(rows.view(), "count(*) - count(" + value + ")") : Program.ZERO);
        String bucket =
                switch (grouper) {
                    case TUMBLING, CALENDAR_PERIOD, BINS, CUSTOM_KEY ->
                        rows.lower(call).sql();
                    case RANGES -> {
                        String name = rows.lower(call).sql();
                        script.figure(
                                subject,
                                "n_outside",
                                script.later(rows.view(), "count(" + value + ") - count(" + name + ")"));
                        yield name;
                    }
                    case HOPPING -> hopping(value, settings.integer(1), settings.integer(2));
                    case SESSION -> session(call, value, settings.integer(1));
                    case QUANTILES -> quantiles(subject, value, settings.integer(1));
                    case PER_ELEMENT -> {
                        Type elements = Type.array(call.type());
                        Term element = rows.unnest(new Term(
                                        Sql.when(
                                                sql.of(Idiom.LIST_SIZE, value) + " > 0",
                                                value,
                                                sql.literal(elements, Values.tuple((Object) null))),
                                        elements))
                                .get(0);
                        rows.recount();
                        yield element.sql();
                    }
                    case INCLUDING -> {
                        int before = rows.count();
                        Type type = settings.unionFrom(0);
                        rows.next(
                                0,
                                "SELECT * FROM $0 WHERE $1",
                                LogicSql.isIn(
                                        sql,
                                        call.operands().stream()
                                                .map(operand -> sql.widen(rows.lower(operand), type))
                                                .toList()));
                        rows.recount();
                        script.figure(subject, "n_excluded", before, rows.count());
                        yield value.sql();
                    }
                };
        rows.bind(call, rows.column(bucket, call.type()).sql());
    }

    private String hopping(Term time, long size, long slide) {
        String micros = sql.of(Idiom.TO_MICROS, time);
        Term back = rows.unnest(new Term(sql.of(Idiom.LIST_RANGE, (size - 1) / slide + 1), Type.array(Type.INTEGER)))
                .get(0);
        Term start = rows.column(
                Sql.fill("($0 - $1 * $2)", NumberSql.floorTo(micros, slide), back, sql.integer(slide)),
                Type.INTEGER.orNull());
        rows.next(0, "SELECT * FROM $0 WHERE coalesce($1 + $2 > $3, $4 = 0)", start, size, micros, back);
        rows.recount();
        return Sql.unlessNull(List.of(time), BucketSql.window(sql, start.sql(), size));
    }

    /** The column of each event's session number within its keys. Rows without a time share the last one. */
    static Term sessionNumber(Rows rows, List<Term> keys, Term time, long gap) {
        Sql sql = rows.script().sql();
        Term micros = rows.column(sql.of(Idiom.TO_MICROS, time), Type.INTEGER.orNull());
        String window = " OVER (" + WindowSql.partition(keys) + "ORDER BY " + sql.ascending(micros) + ")";
        Term starts = rows.column(
                Sql.fill("CASE WHEN $0 - lag($0)$1 > $2 THEN 1 END", micros, window, gap), Type.INTEGER.orNull());
        rows.charge(Script.HEAVY);
        return rows.column("(count(" + starts + ")" + window + " + 1)", Type.INTEGER);
    }

    private String session(Node call, Term time, long gap) {
        List<Term> keys =
                rows
                        .lowerToColumns(leaves(key).stream()
                                .filter(leaf -> !holdsSession(leaf))
                                .toList())
                        .stream()
                        .distinct()
                        .toList();
        Term number = sessionNumber(rows, keys, time, gap);
        if (numbered.equals(Optional.of(call))) {
            rows.bind(call.children().get(0), time.sql());
            return Sql.unlessNull(List.of(time), number.sql());
        }
        String whole = "(" + sql.of(Idiom.TO_MICROS, time) + ") OVER ("
                + WindowSql.partition(
                        Stream.concat(keys.stream(), Stream.of(number)).toList()) + ")";
        List<Term> ends =
                rows.columns(List.of(new Term("min" + whole, Type.INTEGER), new Term("max" + whole, Type.INTEGER)));
        return Sql.unlessNull(
                List.of(time), BucketSql.between(sql, ends.get(0), "(" + ends.get(1) + " + " + gap + ")"));
    }

    private String quantiles(String subject, Term value, long count) {
        Ranking ranking = Ranking.of(rows.aside(), List.of(), value);
        Rows values = ranking.values();
        Term bucket = values.column(
                "(" + sql.of(Idiom.QUOTIENT, "(" + count + " * " + ranking.smaller() + ")", ranking.total()) + " + 1)",
                Type.INTEGER);
        values.next(0, "SELECT $1, $2 FROM $0", value, bucket);
        values.store();
        Type edges = Type.array(value.type().required());
        String least = script.define(
                "SELECT $0 AS edge FROM $1 GROUP BY $2",
                AggregateSql.extreme(sql, "min", value),
                values.view(),
                bucket);
        String listed = script.define(
                "SELECT $0 AS edges FROM $1",
                AggregateSql.sortedList(sql, sql.of(Idiom.COLLECT, "edge"), edges),
                least);
        script.figure(subject, "edges", script.later(listed, script.text().json(new Term("edges", edges))));
        rows.attach(values.view(), List.of(value), List.of(bucket));
        return bucket.sql();
    }
}
