package dev.edk.internal.lower.aggregate;

import dev.edk.internal.function.CustomCode;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.lower.scalar.CustomReply;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.*;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.type.Type;
import java.util.List;

/** Lowers the author's own aggregation. Groups, values and states pass to Java as text, in the order of the rows' keys. */
record CustomSql(CallSite site, Node.Aggregate node, Summary summary) {
    /** A mergeable group is cut into runs of this many values, the same on every engine, so that its merges are too. */
    private static final int RUN = 8192;

    /** What a fold takes: for each of some rows its group's name, its place in an order, and a value or a state. */
    private record Items(Rows rows, String group, String order, String value) {}

    /** What a fold gives. */
    private record Folded(Rows rows, Term group, Term text) {}

    private CustomCode code() {
        return Nodes.operands(node.operands()).code(1);
    }

    String lower(Term value, Term rowKey) {
        return code().merges()
                ? result(runs(summary, value, rowKey), true)
                : result(
                        new Items(
                                summary.forkInput(), group(summary), site.sql().innerSortKey(rowKey), json(value)),
                        false);
    }

    private String json(Term value) {
        return Sql.unlessNull(List.of(value), site.text().json(value));
    }

    private String group(Summary groups) {
        return groups.keys().isEmpty() ? "''" : site.text().json(site.sql().tuple(groups.keys()));
    }

    /** Each run's state, under its group and in order. */
    private Items runs(Summary groups, Term value, Term rowKey) {
        Sql sql = site.sql();
        Rows rows = groups.forkInput();
        Term one = rows.column("one", sql.integer(1), Type.INTEGER);
        Term place = Ranking.sumBefore(rows, "place", groups.keys(), rowKey, one);
        String run = Sql.fill(
                "concat(lpad($0, 15, '0'), $1)",
                sql.cast(sql.of(Idiom.QUOTIENT, place, RUN), Type.STRING),
                group(groups));
        Folded states = fold(new Items(rows, run, place.sql(), json(value)), false, true);
        return new Items(
                states.rows(),
                "substring(" + states.group() + ", 16)",
                "left(" + states.group() + ", 15)",
                states.text().sql());
    }

    private Folded fold(Items items, boolean fromStates, boolean toState) {
        Script script = items.rows().script();
        Term group = script.column("group", Type.STRING);
        Term text = script.column(toState ? "state" : "reply", Type.STRING);
        Fold fold = new Fold(
                Scalar.of(items.group()),
                Scalar.of(items.order()),
                Scalar.of(items.value()),
                new Operation.CustomFold(code().bundle(), fromStates, toState),
                Script.name(group),
                Script.name(text));
        return new Folded(items.rows().then(fold), group, text);
    }

    /** Adds a null item when there is no group key, so that the fold gives one result even for no rows. */
    private Items withRowForEmptyInput(Items items) {
        if (!summary.keys().isEmpty()) {
            return items;
        }
        Script script = items.rows().script();
        Summary one = summary.within(items.rows().fork());
        String first = one.of("min(" + items.order() + ")", Relation.SORT_KEY);
        List<Term> columns = List.of(script.column("place", Relation.SORT_KEY), script.column("value", Type.STRING));
        Rows all = Rows.union(
                List.of(items.rows(), one.finish()),
                List.of(
                        texts(items.order(), items.value()),
                        texts(first, site.sql().literal(Type.STRING, null))),
                columns);
        return new Items(
                all, group(summary), columns.get(0).sql(), columns.get(1).sql());
    }

    private static List<Term> texts(String order, String value) {
        return List.of(new Term(order, Type.STRING), new Term(value, Type.STRING));
    }

    private String result(Items items, boolean fromStates) {
        CustomReply replies = new CustomReply(site, code());
        Folded folded = fold(withRowForEmptyInput(items), fromStates, false);
        Term reply = folded.rows().column(replies.parse(folded.text().sql()));
        folded.rows().addTotals(Formula.of(node), replies.figures(reply));
        return replies.result(reply.with(summary.joinBack(withKeys(summary, folded), reply.sql(), reply.type())));
    }

    /** Finds each folded group's keys again by its name. */
    private Rows withKeys(Summary groups, Folded folded) {
        Rows keys = groups.within(groups.forkInput()).finish();
        return keys.joinNullSafe(
                JoinType.LEFT,
                folded.rows(),
                List.of(keys.column("group", group(groups), Type.STRING)),
                List.of(folded.group()));
    }
}
