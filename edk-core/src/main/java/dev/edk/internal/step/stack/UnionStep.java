package dev.edk.internal.step.stack;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.NewKey;
import dev.edk.internal.graph.step.RowMapping;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.sql.Term;
import dev.edk.internal.step.Phrases;
import dev.edk.internal.step.PipelineStep;
import dev.edk.internal.step.StepSite;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Adds the rows of other streams, after these and in their order. */
@JsonTypeName(Step.STORED_AS + "Union")
public record UnionStep(Location at, List<String> streams) implements PipelineStep {
    public UnionStep {
        streams = List.copyOf(streams);
    }

    @Override
    public String name() {
        return "union";
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return this;
    }

    @Override
    public StreamType type(StepInput input) {
        Map<String, StreamType> inputs = new LinkedHashMap<>(Map.of("part0", input.type()));
        streams.forEach(name -> inputs.put("part" + inputs.size(), input.collection(name)));
        return StreamType.collection(
                        Type.struct(new Field("part", Type.INTEGER), new Field("key", Stacking.sharedKey(inputs))),
                        Optional.empty(),
                        Type.struct(Stacking.sharedColumns(
                                inputs, label -> streams.get(Integer.parseInt(label.substring("part".length())) - 1))))
                .withComposite(Stacking.keyParts(inputs, Stacking.sharedKey(inputs), false));
    }

    @Override
    public RowMapping mapping() {
        return RowMapping.replacing(new NewKey.Stacked("part", streams));
    }

    @Override
    public Stage lower(StepSite site) {
        Map<String, Stage> parts = new LinkedHashMap<>(Map.of("part0", site.input()));
        streams.forEach(stream ->
                parts.put("part" + parts.size(), site.script().inputs().read(stream)));
        return Stacking.lower(
                site, parts, (label, index) -> new Term(site.script().sql().integer(index), Type.INTEGER));
    }

    @Override
    public String sentence() {
        return "Adds the rows of " + Phrases.list(streams) + ".";
    }

    @Override
    public String detail() {
        return String.join(", ", streams);
    }

    @Override
    public List<String> named() {
        return streams;
    }

    @Override
    public String each(String before, UnaryOperator<String> others) {
        return before
                + named().stream()
                        .map(other -> ", and for each " + others.apply(other))
                        .collect(Collectors.joining());
    }
}
