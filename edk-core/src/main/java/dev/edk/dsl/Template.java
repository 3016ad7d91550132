package dev.edk.dsl;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.graph.Provenance;
import dev.edk.internal.bundle.StaticState;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Secrets;
import dev.edk.internal.graph.SinkDefinition;
import dev.edk.internal.graph.SnakeCase;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.TemplateZone;
import dev.edk.internal.step.check.Rejections;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A checked, immutable graph of streams and sinks. */
public final class Template {
    private final List<StreamDefinition> streams;
    private final List<SinkDefinition> sinks;
    private final ZoneId zone;
    private final Graph graph;
    private final Set<StreamDraft> reached;
    private final Provenance provenance;

    private Template(
            List<StreamDefinition> streams,
            List<SinkDefinition> sinks,
            ZoneId zone,
            Graph graph,
            Set<StreamDraft> reached,
            Provenance provenance) {
        this.streams = streams;
        this.sinks = sinks;
        this.zone = zone;
        this.graph = graph;
        this.reached = reached;
        this.provenance = provenance;
    }

    /** Of a finished graph, whose zones are settled. */
    Template(Graph graph) {
        this(List.of(), List.of(), ZoneOffset.UTC, graph, Set.of(), Provenance.UNKNOWN);
    }

    private static Template zoned(
            List<StreamDefinition> streams, List<SinkDefinition> sinks, ZoneId zone, Set<StreamDraft> reached) {
        return new Template(
                streams, sinks, zone, new TemplateZone(zone).graph(streams, sinks), reached, Provenance.UNKNOWN);
    }

    private Template with(Provenance origin, Secrets secrets) {
        Graph marked = secrets.equals(Secrets.NONE)
                ? graph
                : new Graph(graph.streams(), graph.sinks(), secrets, graph.snakeCase());
        return new Template(streams, sinks, zone, marked, reached, origin);
    }

    /** The given parts and all that they read. Every mistake made in building them is reported here, together. */
    public static Template of(TemplatePart... parts) {
        return of(List.of(parts));
    }

    /** As {@link #of(TemplatePart...)}, for parts in a collection. */
    public static Template of(Collection<? extends TemplatePart> parts) {
        Problems problems = new Problems();
        Set<StreamDraft> seen = new HashSet<>();
        Set<StreamDefinition> streams = new LinkedHashSet<>();
        List<SinkDefinition> sinks = new ArrayList<>();
        for (TemplatePart part : parts) {
            for (StreamDraft each : part.drafts()) {
                if (!each.named()) {
                    problems.add(Code.INVALID_ARGUMENT
                            .because("A template holds named streams, and these steps on " + each.name()
                                    + " have no name.")
                            .withHelp(
                                    "Pass new PipelineBuilder(name).from(steps), with .view() before `from` if they are not to be stored.")
                            .at(Caller.location()));
                }
                gather(each, seen, streams, problems);
            }
            problems.attempt(() -> part.sink().ifPresent(sinks::add));
        }
        problems.addAll(Graph.duplicates(List.copyOf(streams)));
        problems.throwIfAny();
        Template template = zoned(Rejections.added(List.copyOf(streams)), sinks, ZoneOffset.UTC, seen);
        StaticState.confirm(template.graph);
        return template;
    }

    /**
     * The same template with this zone, in place of UTC, wherever none is named: for calendars, clocks, formats and parsing, and for the
     * times in files that have no offset. It holds for every stream, whenever and wherever that was built.
     */
    public Template inZone(ZoneId zone) {
        if (streams.size() < graph.streams().size()) {
            throw Caller.error(Code.INVALID_ARGUMENT, "The zone of a template.json was fixed when it was built.");
        }
        reached.stream()
                .filter(draft -> draft.hasLocalTimes() && !zone.normalized().equals(ZoneOffset.UTC))
                .map(StreamDraft::name)
                .sorted()
                .findFirst()
                .ifPresent(source -> {
                    throw Caller.error(
                            Code.INVALID_ARGUMENT,
                            source + " has a LocalDateTime, which is a clock in UTC, and would show other hours in "
                                    + zone + ".",
                            "Declare it as an Instant or an OffsetDateTime. Or leave out inZone, and every clock stays as it was written.");
                });
        Template zoned = zoned(streams, sinks, zone, reached).with(provenance, graph.secrets());
        return graph.snakeCase() ? zoned.inSnakeCase() : zoned;
    }

    /** The same template, whose sinks and exports write orderId as order_id. A {@link Column}'s header stays as it is, and no stream is rebuilt. */
    public Template inSnakeCase() {
        return new Template(streams, sinks, zone, SnakeCase.of(graph), reached, provenance);
    }

    private static void gather(
            StreamDraft draft, Set<StreamDraft> seen, Set<StreamDefinition> streams, Problems problems) {
        if (seen.add(draft)) {
            draft.needs().forEach(needed -> gather(needed, seen, streams, problems));
            if (draft.named()) {
                problems.attempt(() -> streams.add(draft.definition()));
            }
        }
    }

    /** Calls a definition with the text of its variables. A variable that it never asks for is an error, and so is a check that its template does not reach. */
    public static Template define(TemplateDefinition definition, Map<String, String> variables) {
        Variables vars = new Variables(variables);
        try (WrittenChecks checks = new WrittenChecks()) {
            Template template = requireNonNull(definition.define(vars), "define returned null");
            vars.refuseUnused();
            vars.refuseLocalTimes(template.zone);
            checks.refuseUnreached(template.reached);
            StaticState.confirm(template.graph);
            // A lambda or an anonymous class has no name that lasts.
            Optional<String> name = Optional.ofNullable(definition.getClass().getCanonicalName())
                    .map(any -> definition.getClass().getName());
            Secrets secrets = Secrets.of(variables).within(template.graph);
            SqlSteps.refuseSecretNames(template.graph, secrets);
            return template.with(new Provenance(name, variables, Optional.empty(), Optional.empty()), secrets);
        } catch (EdkException e) {
            throw e.map(Secrets.of(variables)::mask);
        }
    }

    /** As {@link #define(TemplateDefinition, Map)}, with the folder where the paths of {@link PipelineBuilder#sqlFile} start, in place of the working directory. */
    public static Template define(TemplateDefinition definition, Map<String, String> variables, Path folder) {
        return SqlFiles.within(folder, () -> define(definition, variables));
    }

    /** The class and the variables that {@link #define} made it from, which a deploy records. */
    public Provenance provenance() {
        return provenance;
    }
}
