package dev.edk.internal.step.stack;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Typing;
import dev.edk.internal.graph.step.NewKey;
import dev.edk.internal.graph.step.RowMapping;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.sql.Term;
import dev.edk.internal.step.Phrases;
import dev.edk.internal.step.PipelineStep;
import dev.edk.internal.step.StepSite;
import dev.edk.internal.text.Text;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Adds the rows of other streams, by label. The column tells where each row came from. */
@JsonTypeName(Step.STORED_AS + "Concatenate")
public record ConcatenateStep(Location at, String column, String label, Map<String, String> streams)
        implements PipelineStep {
    public ConcatenateStep {
        streams = Collections.unmodifiableMap(new TreeMap<>(streams));
    }

    @Override
    public String name() {
        return "concatenate";
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return this;
    }

    @Override
    public StreamType type(StepInput input) {
        Typing.require(!streams.containsKey(label), "Two inputs have the label " + Text.quote(label) + ".");
        Map<String, StreamType> inputs = new LinkedHashMap<>(Map.of(label, input.type()));
        streams.forEach((other, name) -> inputs.put(other, input.collection(name)));
        List<Field> columns = Stacking.sharedColumns(inputs, other -> "Input " + Text.quote(other));
        columns.add(new Field(column, Type.STRING));
        return StreamType.collection(
                        Type.struct(new Field("source", Type.STRING), new Field("key", Stacking.sharedKey(inputs))),
                        inputs.values().stream()
                                .flatMap(rows -> rows.keyName().stream())
                                .findFirst(),
                        Type.struct(columns))
                .withComposite(Stacking.keyParts(inputs, Stacking.sharedKey(inputs), true));
    }

    @Override
    public RowMapping mapping() {
        return RowMapping.replacing(new NewKey.Stacked("source", named()))
                .adding(new RowMapping.Added(
                        column, "The label of the input that the row came from", "source", Optional.empty()));
    }

    @Override
    public Stage lower(StepSite site) {
        Map<String, Stage> parts = new LinkedHashMap<>(Map.of(label, site.input()));
        streams.forEach(
                (other, stream) -> parts.put(other, site.script().inputs().read(stream)));
        return Stacking.lower(
                site, parts, (own, index) -> new Term(site.script().sql().text(own), Type.STRING));
    }

    @Override
    public String sentence() {
        return "Adds the rows of " + Phrases.list(List.copyOf(streams.values())) + ", and says in " + column
                + " where each came from.";
    }

    @Override
    public String detail() {
        return String.join(", ", named());
    }

    @Override
    public List<String> named() {
        return List.copyOf(streams.values());
    }

    @Override
    public String each(String before, UnaryOperator<String> others) {
        return before
                + named().stream()
                        .map(other -> ", and for each " + others.apply(other))
                        .collect(Collectors.joining());
    }
}
