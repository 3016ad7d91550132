package dev.edk.internal.step.summary;

import dev.edk.internal.function.Operands;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.lower.aggregate.Ranking;
import dev.edk.internal.lower.aggregate.Summary;
import dev.edk.internal.lower.group.GroupingSql;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.lower.scalar.BucketSql;
import dev.edk.internal.lower.scalar.NumberSql;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation.*;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;

/** Lowers the step that tells the rows which are late for their window from the others. */
record LatenessSql(Script script, Stage input, LatenessStep step) {
    Stage lower() {
        Sql sql = script.sql();
        List<Term> key = input.key().stream().toList();
        Rows source = Rows.of(script, script.inputs().read(step.source()));
        Term sourceKey = source.key().orElseThrow();
        Term time = source.column("micros", BucketSql.micros(sql, source.lower(step.time())), Type.INTEGER.orNull());
        Term seen = source.column("seen", Ranking.before(source, List.of(), sourceKey, "max", time), time.type());

        Rows rows = Rows.of(script, input).prepare(step.key());
        Term end = new Term(end(rows), Type.INTEGER.orNull());
        Summary perRow = new Summary(rows, key);
        String closes = perRow.extreme("max", end);
        Rows late = perRow.finish()
                .joinNullSafe(JoinType.INNER, source, key, List.of(sourceKey))
                .filter(Sql.fill("$0 >= $1 + $2", seen, closes, step.allowedMicros()));
        script.figures().add("", "late", late.count());
        return input.over(
                Rows.of(script, input).joinNullSafe(step.keepsLate() ? JoinType.SEMI : JoinType.ANTI, late, key, key));
    }

    /** When a row's last window ends, in microseconds. */
    private String end(Rows rows) {
        Sql sql = script.sql();
        Node.Call window = Nodes.groupers(step.key()).stream()
                .filter(call -> ((Grouper) call.function()).timed())
                .findFirst()
                .orElseThrow();
        Operands settings = Nodes.operands(window.operands());
        if (window.function() == Grouper.SESSION) {
            GroupingSql.lower(rows, Nodes.rewrite(step.key(), LatenessSql::withoutInclusion));
        }
        GroupingSql.lower(rows, window.operands().get(0));
        if (window.function() != Grouper.HOPPING) {
            return BucketSql.micros(sql, sql.field(rows.lower(window), "end"));
        }
        Term time = rows.column(rows.lower(window.operands().get(0)));
        return NumberSql.floorTo(BucketSql.micros(sql, time), settings.integer(2)) + " + " + settings.integer(1);
    }

    private static Optional<Node> withoutInclusion(Node node) {
        return node instanceof Node.Call call && call.function() == Grouper.INCLUDING
                ? Optional.of(call.operands().get(0))
                : Optional.empty();
    }
}
