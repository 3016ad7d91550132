package dev.edk.internal.step.pick;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.SortKey;
import dev.edk.internal.graph.step.Scope.Place;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.lower.aggregate.Summary;
import dev.edk.internal.lower.rows.Partitioned;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.program.Retry;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.step.Phrases;
import dev.edk.internal.step.StepSite;
import dev.edk.internal.step.SubsetStep;
import dev.edk.internal.tree.Operation;
import dev.edk.type.StreamType;
import java.util.List;
import java.util.function.UnaryOperator;

/** Keeps the first rows of each group, ties going by row key. */
@JsonTypeName(Step.STORED_AS + "TopBy")
public record TopByStep(Location at, List<Node> group, List<SortKey> order, long count) implements SubsetStep {
    /** Up to this count, finding each group's nth value first is cheaper than sorting all rows. */
    private static final int FEW = 20;

    public TopByStep {
        group = List.copyOf(group);
        order = List.copyOf(order);
    }

    @Override
    public String name() {
        return order.isEmpty() && count == 1 ? "distinct" : "topBy";
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return new TopByStep(at, group.stream().map(change).toList(), SortKey.rewrite(order, change), count);
    }

    @Override
    public StreamType type(StepInput input) {
        if (count < 0) {
            throw Code.INVALID_ARGUMENT.error("The number of rows to keep cannot be negative.");
        }
        expressions().forEach(node -> input.scope().check(node, Place.ROW));
        return input.type();
    }

    @Override
    public Stage lower(StepSite site) {
        Rows rows = site.rows().prepare(expressions());
        Partitioned groups = Partitioned.of(rows, group, order);
        if (groups.keys().isEmpty() && count <= Integer.MAX_VALUE) {
            return site.input().over(rows.then(new Operation.Limit(groups.totalOrder(), count)));
        }
        if (!groups.keys().isEmpty() && !order.isEmpty()) {
            dropBeyondNthValue(rows, groups.keys(), order.get(0));
        }
        return site.input().over(rows.filter(groups.rowNumber() + " <= " + count));
    }

    @Override
    public String sentence() {
        String rows = count == 1 ? "the first row" : "the first " + count + " rows";
        return "Keeps " + rows + (group.isEmpty() ? "" : " of each " + Phrases.keys(group))
                + (order.isEmpty() ? "" : " by " + Phrases.order(order)) + ".";
    }

    @Override
    public String detail() {
        return "(" + Formula.of(group) + ")"
                + (order.isEmpty() ? "" : " first " + count + " by " + Formula.order(order));
    }

    @Override
    public String each(String before, UnaryOperator<String> others) {
        return count == 1 && !group.isEmpty() ? Phrases.keys(group) : before;
    }

    private void dropBeyondNthValue(Rows rows, List<Term> keys, SortKey first) {
        Sql sql = rows.script().sql();
        if (rows.script().takes(Retry.SPILL)
                || !sql.has(Idiom.NTH_EXTREME)
                || count < 1
                || count > FEW
                || first.value().type().kind().nested()) {
            return;
        }
        Term value = rows.lowerToColumns(List.of(first.value())).get(0);
        Summary groups = new Summary(rows.fork(), keys);
        String bar = groups.of(
                sql.of(Idiom.NTH_EXTREME, first.descending() ? "max" : "min", value, count),
                value.type().orNull());
        rows.attach(groups.finish(), keys)
                .filter(Sql.fill("($0 $1 $2 OR $2 IS NULL)", value, first.descending() ? ">=" : "<=", bar));
    }
}
