package dev.edk.internal.step.summary;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Typing;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Summarises the groups of a compound key, and those of each of its beginnings, or for a cube of each choice of its parts. */
@JsonTypeName(Step.STORED_AS + "Rollup")
public record RollupStep(Location at, Node key, Node value, boolean cube) implements PipelineStep {
    public static final String LEVEL = "level";
    public static final String TOTALLED = "totalled";
    private static final int MOST_CUBE_PARTS = 6;

    /** The key of its rows. */
    public static Type keyType(Type parts, boolean cube) {
        List<Field> fields = new ArrayList<>(parts.fields().stream()
                .map(part -> new Field(part.name(), part.type().orNull()))
                .toList());
        fields.add(new Field(LEVEL, Type.INTEGER));
        if (cube) {
            fields.add(new Field(TOTALLED, Type.set(Type.STRING)));
        }
        return Type.struct(fields);
    }

    @Override
    public String name() {
        return cube ? "cube" : "rollup";
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return new RollupStep(at, change.apply(key), change.apply(value), cube);
    }

    @Override
    public StreamType type(StepInput input) {
        int parts = Typing.namedParts(key).fields().size();
        if (cube && parts > MOST_CUBE_PARTS) {
            throw Code.TOO_COMPLEX.error(
                    "A cube summarises the rows once for each choice of its key's parts, so it takes " + MOST_CUBE_PARTS
                            + " at most.",
                    "Use `rollup`, or several cubes.");
        }
        GroupKeys.checkWithTotals(input.scope(), key);
        Type whole = keyType(key.type(), cube);
        input.scope().checkSummary(value, Optional.of(whole));
        return StreamType.collection(whole, Optional.of("key"), value.type());
    }

    @Override
    public RowMapping mapping() {
        return RowMapping.replacing(new NewKey.Totalled(
                        key,
                        Map.of(
                                LEVEL,
                                "How many parts of the key the row totals over",
                                TOTALLED,
                                "The parts of the key that the row totals over")))
                .withRow(value);
    }

    @Override
    public Stage lower(StepSite site) {
        return new TotalsSql(site.script(), site.input(), site.output()).rollup(this);
    }

    @Override
    public String sentence() {
        return "Summarises the rows of each " + Phrases.key(key) + ", with subtotals and a total.";
    }

    @Override
    public String detail() {
        return "by " + Formula.of(key) + " into " + Formula.of(value);
    }

    @Override
    public String each(String before, UnaryOperator<String> others) {
        return Phrases.key(key) + ", and rows of subtotals and of the total";
    }

    @Override
    public String groups(Function<Node, String> formula, Function<Node, String> group) {
        return "for each " + group.apply(key) + " and each subtotal";
    }
}
