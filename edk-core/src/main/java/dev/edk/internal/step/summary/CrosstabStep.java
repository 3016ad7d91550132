package dev.edk.internal.step.summary;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.NewKey;
import dev.edk.internal.graph.step.RowMapping;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.step.Phrases;
import dev.edk.internal.step.PipelineStep;
import dev.edk.internal.step.StepSite;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Summarises each cell, each row, each column and the whole, all from the input's rows. */
@JsonTypeName(Step.STORED_AS + "Crosstab")
public record CrosstabStep(Location at, Node row, Node column, Node value) implements PipelineStep {
    public static final String MARGIN = "margin";

    /** The key of a cell. */
    Node cell() {
        return ImmutableNode.Struct.of(List.of("row", "column"), List.of(row, column));
    }

    @Override
    public String name() {
        return "crosstab";
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return new CrosstabStep(at, change.apply(row), change.apply(column), change.apply(value));
    }

    @Override
    public StreamType type(StepInput input) {
        GroupKeys.checkWithTotals(input.scope(), cell());
        input.scope().checkSummary(value, Optional.empty());
        Type key = Type.struct(
                new Field("row", row.type().orNull()),
                new Field("column", column.type().orNull()),
                new Field(MARGIN, Type.STRING));
        return StreamType.collection(key, Optional.of("key"), value.type());
    }

    @Override
    public RowMapping mapping() {
        return RowMapping.replacing(new NewKey.Totalled(
                        cell(), Map.of(MARGIN, "Whether the row is a cell of the cross table, or which total it is")))
                .withRow(value);
    }

    @Override
    public Stage lower(StepSite site) {
        return new TotalsSql(site.script(), site.input(), site.output()).crosstab(this);
    }

    @Override
    public String sentence() {
        return "Summarises the rows of each " + Phrases.keys(List.of(row, column)) + ", with totals both ways.";
    }

    @Override
    public String each(String before, UnaryOperator<String> others) {
        return Phrases.keys(List.of(row, column)) + ", and rows of subtotals and of the total";
    }

    @Override
    public String groups(Function<Node, String> formula, Function<Node, String> group) {
        return "for each cell and margin of " + formula.apply(row) + " by " + formula.apply(column);
    }
}
