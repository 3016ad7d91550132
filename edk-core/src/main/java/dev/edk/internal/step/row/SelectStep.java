package dev.edk.internal.step.row;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.NewKey;
import dev.edk.internal.graph.step.RowMapping;
import dev.edk.internal.graph.step.Scope.Place;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.lower.window.WindowSql;
import dev.edk.internal.step.Phrases;
import dev.edk.internal.step.PipelineStep;
import dev.edk.internal.step.StepSite;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Replaces each row, or the one value. */
@JsonTypeName(Step.STORED_AS + "Select")
public record SelectStep(Location at, Node value) implements PipelineStep {

    @Override
    public String name() {
        return "select";
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return new SelectStep(at, change.apply(value));
    }

    @Override
    public StreamType type(StepInput input) {
        input.scope().checkRow(value, input.type().keyed() ? Place.COLUMN : Place.ROW);
        return input.type().withValue(value.type());
    }

    @Override
    public RowMapping mapping() {
        return RowMapping.deriving(NewKey.SAME).withRow(value);
    }

    @Override
    public Stage lower(StepSite site) {
        Rows rows = WindowSql.lower(site.rows().prepare(value), value).layer(value);
        return rows.toStage(rows.spread(value), site.output());
    }

    @Override
    public String sentence() {
        List<Field> columns = StreamType.single(value.type()).columns();
        List<Node> values = Nodes.spread(value);
        List<String> computed = IntStream.range(0, values.size())
                .filter(i -> !Formula.of(Nodes.withoutRetyping(values.get(i)))
                        .equals(columns.get(i).name()))
                .mapToObj(i -> columns.get(i).name())
                .toList();
        return computed.isEmpty()
                ? "Keeps the columns "
                        + Phrases.list(columns.stream().map(Field::name).toList()) + "."
                : "Works out " + Phrases.list(computed) + ".";
    }

    @Override
    public boolean takesValue() {
        return true;
    }
}
