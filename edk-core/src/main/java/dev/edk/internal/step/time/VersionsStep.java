package dev.edk.internal.step.time;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Typing;
import dev.edk.internal.graph.step.NewKey;
import dev.edk.internal.graph.step.RowMapping;
import dev.edk.internal.graph.step.Scope.Place;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.step.Phrases;
import dev.edk.internal.step.PipelineStep;
import dev.edk.internal.step.StepSite;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Adds the rows to those that its pipeline already holds, under a key whose last part is the time from which each is valid. */
@JsonTypeName(Step.STORED_AS + "Versions")
public record VersionsStep(Location at, Node key) implements PipelineStep {
    public static final String FROM = "validFrom";
    public static final String TO = "validTo";

    @Override
    public String name() {
        return "versions";
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return new VersionsStep(at, change.apply(key));
    }

    @Override
    public StreamType type(StepInput input) {
        Type parts = Type.struct(Typing.namedParts(key).fields().stream()
                .map(part -> new Field(part.name(), part.type().required()))
                .toList());
        input.scope().check(key, Place.ROW);
        Type time = parts.field(FROM);
        List<Field> added = List.of(new Field(FROM, time), new Field(TO, time.orNull()));
        return StreamType.collection(
                parts, Optional.of("key"), Type.struct(Lists.concat(input.type().columns(), added)));
    }

    @Override
    public RowMapping mapping() {
        return RowMapping.replacing(new NewKey.Computed(key))
                .adding(new RowMapping.Added(FROM, "When this version became valid", FROM, Optional.empty()))
                .adding(new RowMapping.Added(
                        TO,
                        "When the next version replaced this one, or null if none has",
                        FROM,
                        Optional.of(new RowMapping.Rule("the next version's " + FROM, "or null for the current one"))));
    }

    @Override
    public Stage lower(StepSite site) {
        return new VersionsSql(site.script(), site.input(), this).lower(site.output());
    }

    @Override
    public String sentence() {
        List<Node> parts = Nodes.spread(key);
        return "Keeps every version of each " + subject() + ", dated by " + Formula.of(parts.get(parts.size() - 1))
                + ", even after it has left the input.";
    }

    @Override
    public String each(String before, UnaryOperator<String> others) {
        return "version of each " + subject();
    }

    @Override
    public Optional<Node> versionKey() {
        return Optional.of(key);
    }

    /** What the versions are of: their key without its time. */
    private String subject() {
        List<Node> parts = Nodes.spread(key);
        return Phrases.keys(parts.subList(0, parts.size() - 1));
    }
}
