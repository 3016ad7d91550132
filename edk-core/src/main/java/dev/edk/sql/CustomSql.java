package dev.edk.sql;

import dev.edk.diagnostic.Code;
import dev.edk.function.CustomCode;
import dev.edk.graph.Formula;
import dev.edk.graph.Node;
import dev.edk.graph.Nodes;
import dev.edk.type.Sha256;
import dev.edk.type.Type;
import java.util.List;
import java.util.stream.IntStream;

/** Lowers the author's own aggregation. Groups, values and states pass to Java as text, in the order of the rows' keys. */
record CustomSql(Site site, Node.Aggregate node) {
    /** A mergeable group is cut into runs of this many values, the same on every engine, so that its merges are too. */
    private static final int RUN = 8192;

    private CustomCode code() {
        return Nodes.operands(node.operands()).code(1);
    }

    static String key(Site site, Term value, CustomCode code) {
        String name = "edk_custom_" + Sha256.of(code.bundle()).substring(0, 16);
        site.tasks().accept(new Task.Register(name, new CustomCalls.Keys(code.bundle())));
        return unpack(
                site,
                code,
                parse(
                        site.sql(),
                        code,
                        site.sql().of(Idiom.HELPER, name, site.text().json(value))));
    }

    private static Term parse(Sql sql, CustomCode code, String json) {
        Type reply = CustomCalls.reply(code.result());
        return new Term(sql.of(Idiom.FROM_JSON, json, sql.type(reply), sql.text(sql.type(reply))), reply);
    }

    private static String unpack(Site site, CustomCode code, Term reply) {
        Sql sql = site.sql();
        return sql.let(
                reply,
                bound -> Sql.when(
                        sql.field(bound, "failure") + " IS NULL",
                        sql.field(bound, "result"),
                        site.fail(
                                Code.CUSTOM_CODE_FAILED,
                                code.name() + " $0",
                                sql.field(bound, "failure").sql(),
                                code.result())));
    }

    /** From values to the result. */
    String whole(Summary summary, Term value, Term rowKey) {
        if (code().merges()) {
            return result(summary, runs(summary, value, rowKey), true);
        }
        Rows rows = summary.aside();
        return result(
                summary,
                rows.script()
                        .define(
                                "SELECT $0 AS g, $1 AS o, $2 AS v FROM $3",
                                group(summary),
                                site.sql().innerSortKey(rowKey),
                                json(value),
                                rows.view()),
                false);
    }

    /** From values to a column with each group's state. */
    String state(Summary summary, Term value, Term rowKey) {
        return attach(summary, fold(summary, runs(summary, value, rowKey), true, true), "r", Type.STRING);
    }

    /** From a column of states to the result. */
    String merged(Summary summary, Term state, Term order) {
        Rows rows = summary.aside();
        return result(
                summary,
                rows.script()
                        .define("SELECT $0 AS g, $1 AS o, $2 AS v FROM $3", group(summary), order, state, rows.view()),
                true);
    }

    private String json(Term value) {
        return Sql.unlessNull(List.of(value), site.text().json(value));
    }

    private String group(Summary summary) {
        return summary.keys().isEmpty() ? "''" : site.text().json(site.sql().tuple(summary.keys()));
    }

    /** The view of each run's state, under its group and in order. */
    private String runs(Summary summary, Term value, Term rowKey) {
        Sql sql = site.sql();
        Rows rows = summary.aside();
        Term one = rows.column(sql.integer(1), Type.INTEGER);
        Term place = rows.column(
                sql.cast("coalesce(" + Ranking.before(rows, summary.keys(), rowKey, "sum", one) + ", 0)", Type.INTEGER),
                Type.INTEGER);
        String input = rows.script()
                .define(
                        "SELECT concat(lpad($0, 15, '0'), $1) AS g, $2 AS o, $3 AS v FROM $4",
                        sql.cast(sql.of(Idiom.QUOTIENT, place, RUN), Type.STRING),
                        group(summary),
                        place,
                        json(value),
                        rows.view());
        return rows.script()
                .define(
                        "SELECT substring(g, 16) AS g, left(g, 15) AS o, r AS v FROM $0",
                        fold(summary, input, false, true));
    }

    private String fold(Summary summary, String input, boolean fromStates, boolean toState) {
        String view = site.sql().fresh("v");
        Script script = summary.aside().script();
        // Without a key there is one group even of no rows.
        String complete = summary.keys().isEmpty() && !toState
                ? script.define("SELECT g, o, v FROM $0 UNION ALL SELECT '', NULL, NULL", input)
                : input;
        script.add(new Task.Fold(view, complete, new CustomCalls.Fold(code().bundle(), fromStates, toState)));
        return view;
    }

    private String result(Summary summary, String input, boolean fromStates) {
        Sql sql = site.sql();
        Script script = summary.aside().script();
        String folded = fold(summary, input, fromStates, false);
        Term reply = parse(sql, code(), "r");
        Term figures = sql.field(reply, "figures");
        IntStream.range(0, code().figures().size())
                .forEach(i -> script.figure(
                        Formula.of(node),
                        code().figures().get(i),
                        script.later(
                                folded,
                                "coalesce(sum("
                                        + Sql.when(
                                                sql.field(reply, "failure") + " IS NULL",
                                                sql.of(Idiom.LIST_ELEMENT, figures, i))
                                        + "), 0)")));
        return unpack(site, code(), reply.with(attach(summary, folded, reply.sql(), reply.type())));
    }

    /** Finds each folded group's keys again by its name. */
    private String attach(Summary summary, String folded, String value, Type type) {
        Rows groups = summary.within(summary.aside()).finish();
        groups.next(Script.JOIN, "SELECT * FROM $0 JOIN $1 ON g = $2", folded, group(summary));
        return summary.side(groups, "(" + value + ")", type);
    }
}
