package dev.edk.internal.lower.group;

import dev.edk.internal.function.Operands;
import dev.edk.internal.function.scalar.CollectionFunction;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.lower.aggregate.Ranking;
import dev.edk.internal.lower.aggregate.Summary;
import dev.edk.internal.lower.rows.Partitioned;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.scalar.BucketSql;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.lower.scalar.LogicSql;
import dev.edk.internal.lower.scalar.NumberSql;
import dev.edk.internal.program.Count;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Over;
import dev.edk.internal.value.Lists;
import dev.edk.internal.value.Values;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Lowers a group key: the groupers that multiply, drop or compare rows, and the audit figures of all groupers. */
public final class GroupingSql {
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

    /** Binds each grouper of the key to a column. Those that look over all rows come first, to see the rows as they are. */
    public static void lower(Rows rows, Node key) {
        lower(rows, key, Optional.empty());
    }

    /**
     * The Session of a key, if it is a whole part of the key and wraps no other grouper. Rows can then be grouped by
     * session number and the bounds taken from each group, which saves a sort.
     */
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
    static String bounds(Summary summary, Node session, Term number) {
        Sql sql = summary.sql();
        Rows rows = summary.input();
        List<Node> operands = session.children();
        String micros = BucketSql.micros(sql, rows.lower(operands.get(0)));
        String first = summary.of("min(" + micros + ")", Type.INTEGER.orNull());
        String last = summary.of("max(" + micros + ")", Type.INTEGER.orNull());
        String end = "(" + last + " + " + Nodes.operands(operands).integer(1) + ")";
        CallSite site = rows.script().site(((Node.Call) session).at(), Optional.empty());
        return Sql.unlessNull(
                List.of(number),
                BucketSql.between(site, first, end, operands.get(0).type()));
    }

    public static void lower(Rows rows, Node key, Optional<Node> numbered) {
        GroupingSql grouping = new GroupingSql(rows, key, numbered);
        Nodes.groupers(key).stream()
                .sorted(Comparator.comparingInt(
                        call -> call.function() == Grouper.QUANTILES || call.function() == Grouper.CUSTOM_TWO_PASS
                                ? 0
                                : holdsSession(call) ? 2 : 1))
                .forEach(grouping::lower);
    }

    /** Keeps a row once in each group, where a key may give the same value for several of the row's buckets. */
    static void dropRepeatsInGroup(Rows rows, Node key, List<Term> keys) {
        List<Node> leaves = leaves(key);
        if (Nodes.groupers(key).stream()
                .filter(call -> call.function() == Grouper.HOPPING || call.function() == Grouper.PER_ELEMENT)
                .allMatch(call -> leaves.stream().anyMatch(leaf -> identifies(leaf, call)))) {
            return;
        }
        Term row = rows.key().orElseThrow();
        rows.filter(new Partitioned(rows, Lists.concat(List.of(row), keys)).rowNumber() + " = 1");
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
    public static List<Node> leaves(Node key) {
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
        CallSite site = script.site(call.at(), rows.key());
        Count present = value.type().nullable() ? Count.values(rows.relation(), value) : rows.count();
        script.figures().add(subject, "total_n", rows.count());
        script.figures().add(subject, "n_null", rows.count(), present);
        String bucket =
                switch (grouper) {
                    case CUSTOM_KEY, CUSTOM_TWO_PASS -> new CustomGrouperSql(rows, call).lower(value);
                    case TUMBLING, CALENDAR_PERIOD, BINS -> rows.lower(call).sql();
                    case RANGES -> {
                        String name = rows.lower(call).sql();
                        script.figures().add(subject, "n_outside", present, Count.values(rows.relation(), name));
                        yield name;
                    }
                    case HOPPING -> hopping(site, value, settings.integer(1), settings.integer(2));
                    case SESSION -> session(site, call, value, settings.integer(1));
                    case QUANTILES -> quantiles(subject, value, settings.integer(1));
                    case PER_ELEMENT -> {
                        Type elements = Type.array(call.type());
                        String orOneNull = Sql.when(
                                sql.of(Idiom.LIST_SIZE, value) + " > 0",
                                value,
                                sql.literal(elements, Values.tuple((Object) null)));
                        yield rows.unnest(new Term(orOneNull, elements))
                                .element()
                                .sql();
                    }
                    case INCLUDING -> {
                        Count before = rows.count();
                        rows.filter(listed(call, settings));
                        script.figures().add(subject, "n_excluded", before, rows.count());
                        yield value.sql();
                    }
                };
        rows.bind(
                call,
                rows.column(Rows.hint(value) + "_bucket", bucket, call.type()).sql());
        // The keys that the author's code gives several of are counted once they are apart.
        if (!numbered.equals(Optional.of(call))
                && !(grouper.runsCode() && call.type().kind() == Kind.SET)) {
            BucketFigures.add(rows, subject, rows.lower(call));
        }
    }

    private String listed(Node.Call call, Operands settings) {
        List<Node> operands = call.operands();
        if (Grouper.listsBySet(settings)) {
            Node contains = ImmutableNode.Call.of(
                    CollectionFunction.CONTAINS, List.of(operands.get(1), operands.get(0)), call.at());
            return Sql.unlessNull(
                    List.of(rows.lower(operands.get(0))), rows.lower(contains).sql());
        }
        Type type = settings.unionFrom(0);
        return LogicSql.isIn(
                sql,
                operands.stream()
                        .map(operand -> sql.widen(rows.lower(operand), type))
                        .toList());
    }

    private String hopping(CallSite site, Term time, long size, long slide) {
        String micros = BucketSql.micros(sql, time);
        Term back = rows.repeat((size - 1) / slide + 1);
        Term start = rows.column(
                "start",
                Sql.fill("($0 - $1 * $2)", NumberSql.floorTo(micros, slide), back, sql.integer(slide)),
                Type.INTEGER.orNull());
        rows.filter(Sql.fill("coalesce($0 + $1 > $2, $3 = 0)", start, size, micros, back));
        return Sql.unlessNull(List.of(time), BucketSql.window(site, start.sql(), size, time.type()));
    }

    private String session(CallSite site, Node call, Term time, long gap) {
        List<Term> keys =
                rows
                        .lowerToColumns(leaves(key).stream()
                                .filter(leaf -> !holdsSession(leaf))
                                .toList())
                        .stream()
                        .distinct()
                        .toList();
        Term number = new Partitioned(rows, keys).sessionNumber(time, gap);
        List<Term> session = Lists.append(keys, number);
        if (!numbered.equals(Optional.of(call))) {
            return sessionWindow(rows, site, session, time, gap);
        }
        Rows bounded = rows.fork();
        String window = sessionWindow(bounded, site, session, time, gap);
        BucketFigures.add(bounded, Formula.of(call), new Term(window, call.type()));
        rows.bind(call.children().get(0), time.sql());
        return Sql.unlessNull(List.of(time), number.sql());
    }

    private static String sessionWindow(Rows rows, CallSite site, List<Term> session, Term time, long gap) {
        Sql sql = site.sql();
        Partitioned whole = new Partitioned(rows, session);
        List<Term> ends = Stream.of("min", "max")
                .map(end ->
                        whole.later(end + "(" + BucketSql.micros(sql, time) + ")", Type.INTEGER.orNull(), Over.WHOLE))
                .toList();
        whole.flush();
        return Sql.unlessNull(
                List.of(time),
                BucketSql.between(site, ends.get(0), "(" + ends.get(1) + " + " + gap + ")", time.type()));
    }

    private String quantiles(String subject, Term value, long count) {
        Ranking ranking = Ranking.of(rows.fork(), List.of(), value);
        Rows values = ranking.values();
        Term bucket = values.column(
                "quantile",
                "(" + sql.of(Idiom.QUOTIENT, "(" + count + " * " + ranking.smaller() + ")", ranking.total()) + " + 1)",
                Type.INTEGER);

        Summary perBucket = new Summary(values.fork(), List.of(bucket));
        Term edge = value.required().with(perBucket.extreme("min", value));
        Summary all = new Summary(perBucket.finish(), List.of());
        Term edges = new Term(all.collect(edge), Type.array(edge.type()));
        Term listed = edges.with(sql.sortedOrEmpty(edges));
        script.figures()
                .add(
                        subject,
                        "edges",
                        Count.text(all.finish().relation(), script.text().json(listed)));
        rows.attach(values, List.of(value));
        return bucket.sql();
    }
}
