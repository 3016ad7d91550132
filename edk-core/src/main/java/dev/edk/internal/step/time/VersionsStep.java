package dev.edk.internal.step.time;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.Nulls;
import dev.edk.diagnostic.Code;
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
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Adds the rows to those that its pipeline already holds, under a key whose last part is the time from which each is valid. {@code zone} is the template's, if that is not UTC. */
@JsonTypeName(Step.STORED_AS + "Versions")
public record VersionsStep(
        Location at,
        Node key,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Timing> timings,

        Optional<String> zone)
        implements PipelineStep {
    public static final String FROM = "validFrom";
    public static final String TO = "validTo";

    /** What happens at the command's time. */
    public enum Timing {
        /** A row that differs from its key's current version starts a new one. The time in the key only stands for that. */
        STARTS,
        /** The version of a key that has left the input ends. */
        ENDS
    }

    public VersionsStep(Location at, Node key) {
        this(at, key, List.of(), Optional.empty());
    }

    public VersionsStep with(Timing timing) {
        return new VersionsStep(
                at,
                key,
                Stream.concat(timings.stream(), Stream.of(timing)).distinct().toList(),
                zone);
    }

    @Override
    public Step inZone(ZoneId other) {
        return new VersionsStep(
                at,
                key,
                timings,
                Optional.of(other).filter(any -> !other.equals(ZoneOffset.UTC)).map(ZoneId::getId));
    }

    @Override
    public boolean readsClock() {
        return !timings.isEmpty();
    }

    @Override
    public String name() {
        return "versions";
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return new VersionsStep(at, change.apply(key), timings, zone);
    }

    @Override
    public StreamType type(StepInput input) {
        Type parts = Type.struct(Typing.namedParts(key).fields().stream()
                .map(part -> new Field(part.name(), part.type().required()))
                .toList());
        input.scope().check(key, Place.ROW);
        Type time = parts.field(FROM);
        if (readsClock() && time.kind() != Kind.DATE && time.kind() != Kind.DATE_TIME) {
            throw Code.TYPE_MISMATCH.error(
                    "endingDeleted() ends a version at the time of the deploy, but these versions are dated by " + time
                            + ".",
                    "Date them by a date or a time, or leave the time out, as in versions(f -> f.id).");
        }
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
                        timings.contains(Timing.ENDS)
                                ? "When this version was replaced or its row deleted, or null if it is current"
                                : "When the next version replaced this one, or null if none has",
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
        return "Keeps every version of each " + subject() + ", dated by "
                + (timings.contains(Timing.STARTS)
                        ? "the deploy that first saw it"
                        : Formula.of(parts.get(parts.size() - 1)))
                + (timings.contains(Timing.ENDS)
                        ? ", and ends one when it leaves the input."
                        : ", even after it has left the input.");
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
