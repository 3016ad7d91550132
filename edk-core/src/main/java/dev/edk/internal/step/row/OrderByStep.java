package dev.edk.internal.step.row;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.SortKey;
import dev.edk.internal.graph.step.RowMapping;
import dev.edk.internal.graph.step.Scope.Place;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.lower.window.WindowSql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.step.Phrases;
import dev.edk.internal.step.PipelineStep;
import dev.edk.internal.step.StepSite;
import dev.edk.type.StreamType;
import java.util.List;
import java.util.function.UnaryOperator;

/** Gives readers the rows in an order, ties going by key. */
@JsonTypeName(Step.STORED_AS + "OrderBy")
public record OrderByStep(Location at, List<SortKey> order) implements PipelineStep {
    public OrderByStep {
        order = List.copyOf(order);
    }

    @Override
    public String name() {
        return "orderBy";
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return new OrderByStep(at, SortKey.rewrite(order, change));
    }

    @Override
    public StreamType type(StepInput input) {
        order.forEach(key -> input.scope().check(key.value(), Place.COLUMN));
        return input.type();
    }

    @Override
    public RowMapping mapping() {
        return RowMapping.SAME.withOrder(order);
    }

    @Override
    public Stage lower(StepSite site) {
        List<Node> terms = SortKey.values(order);
        Rows rows = site.rows().prepare(terms);
        terms.forEach(term -> WindowSql.lower(rows, term));
        List<Term> columns = rows.lowerToColumns(terms);
        return site.input().over(rows).orderedBy(columns);
    }

    @Override
    public String sentence() {
        return "Sorts the rows by " + Phrases.order(order) + ".";
    }

    @Override
    public String detail() {
        return Formula.order(order);
    }
}
