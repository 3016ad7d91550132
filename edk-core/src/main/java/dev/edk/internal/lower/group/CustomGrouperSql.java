package dev.edk.internal.lower.group;

import dev.edk.internal.function.CustomCode;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.lower.aggregate.AggregateSql;
import dev.edk.internal.lower.aggregate.Summary;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.scalar.CustomReply;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.Trees;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;

/** Lowers the author's own grouper in a group key, with its first pass if it has one, and with its audit figures. */
record CustomGrouperSql(Rows rows, Node.Call call) {
    /** The key, or the set of keys, of a column's value. */
    String lower(Term value) {
        Script script = rows.script();
        Sql sql = script.sql();
        CustomCode code = Nodes.operands(call.operands()).code(1);
        CustomReply replies = new CustomReply(script.site(call.at(), rows.key()), code);
        List<Term> given = call.function() == Grouper.CUSTOM_KEY ? List.of(value) : List.of(overview(value), value);
        Type pair = CustomReply.pair(given.get(0).type(), value.type());
        Term asked = replies.ask(given.size() == 1 ? value : new Term(sql.struct(pair, given), pair));
        Term reply = rows.column(
                "reply", Sql.unlessNull(given, asked.sql()), asked.type().orNull());
        // The figures read the replies too, and storing a reply is cheaper than a second call. But storing evaluates
        // every column, so it is skipped if one could fail.
        if (Trees.inputsFirst(List.of(rows.relation())).stream().noneMatch(Relation::canFail)) {
            rows.then(Operation.Store.SCRATCH);
        }
        rows.addTotals(Formula.of(call), replies.figures(reply));
        return Scalar.CAN_FAIL + replies.result(reply);
    }

    /** Gives every row the result of the first pass. */
    private Term overview(Term value) {
        Script script = rows.script();
        Node.Aggregate firstPass = ImmutableNode.Aggregate.of(
                Aggregation.CUSTOM,
                List.of(call.operands().get(0), call.operands().get(2)),
                Optional.empty(),
                false,
                call.at());
        Rows all = rows.fork();
        // A row that another grouper has put in several buckets has its key in each.
        Optional<Term> order = all.key()
                .map(key -> Nodes.groupers(call.operands().get(0)).isEmpty()
                        ? key
                        : all.column(script.sql().tuple(List.of(key, value))));
        Summary summary = new Summary(all, List.of());
        String result = new AggregateSql(script.site(call.at(), Optional.empty()), summary, order)
                .lower(firstPass, List.of(value));
        Rows one = summary.finish();
        Term overview = one.column("overview", script.sql().cast(result, firstPass.type()), firstPass.type());
        rows.attach(one, List.of());
        return overview;
    }
}
