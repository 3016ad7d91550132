package dev.edk.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.edk.deploy.Action;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.ImmutablePipeline;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.observe.Facts;
import dev.edk.internal.source.file.ImmutableCopiedFiles;
import dev.edk.internal.step.time.VersionsStep;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Renames;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Plans from facts that are made up: no file exists, and no engine starts. */
class PlannerTest {
    private static final Type ROW = Type.struct(new Field("n", Type.INTEGER));
    private static final Node N = Nodes.variable(Scope.ROW + "n", Type.INTEGER);
    private static final StreamDefinition SOURCE = ImmutableCopiedFiles.of(
            "Source.In", Location.UNKNOWN, ROW, "in", Optional.of("*.csv"), ReadOptions.defaults(), Optional.empty());
    private static final StreamDefinition VIEW = pipeline("View", "Source.In").withView(true);
    private static final StreamDefinition COPY = pipeline("Copy", "Pipeline.View");
    private static final StreamDefinition HISTORY = pipeline(
            "History",
            "Source.In",
            new VersionsStep(
                    Location.UNKNOWN, ImmutableNode.Struct.of(List.of("id", VersionsStep.FROM), List.of(N, N))));
    private static final Graph GRAPH = new Graph(List.of(SOURCE, VIEW, COPY, HISTORY), List.of());
    private static final Renames NONE = new Renames(Map.of());
    private static final Diagnostic TORN = Code.DAMAGED_DATA.because("torn");

    private static ImmutablePipeline pipeline(String name, String input, Step... steps) {
        return ImmutablePipeline.of(StreamDefinition.PIPELINE + name, Location.UNKNOWN, input, List.of(steps));
    }

    private static Facts facts(Commit head, String content, Map<String, Diagnostic> damage) {
        return new Facts(head, Map.of("Source.In", Map.of("in/a.csv", content)), Map.of(), damage, Map.of(), NONE, "");
    }

    private static Plan plan(Commit head, String content, String... discard) {
        return Planner.plan(GRAPH, facts(head, content, Map.of()), Map.of(), Set.of(discard), Selection.all(GRAPH));
    }

    /** The commit that applying a plan would make, without its files. */
    private static Commit applied(Plan plan) {
        return new Commit(
                Commit.FORMAT_VERSION,
                1,
                "",
                "",
                List.of(),
                Optional.empty(),
                plan.items().stream()
                        .map(item -> item.ready()
                                .orElseGet(() -> new StoredStream(
                                        item.name(),
                                        item.layout(),
                                        item.identity(),
                                        item.action() == Action.VIEW
                                                ? new Storage.View()
                                                : new Storage.InFiles(
                                                        item.definition().equals(HISTORY)
                                                                ? Storage.Content.HISTORY
                                                                : Storage.Content.COMPUTED,
                                                        List.of()),
                                        Run.NONE)))
                        .toList(),
                List.of(),
                Map.of());
    }

    private static List<String> told(Plan plan) {
        return plan.items().stream()
                .map(item -> (item.action().label() + " " + item.reason()).strip())
                .toList();
    }

    private static Optional<StoredStream> history(Plan plan) {
        return ((Plan.Compute) plan.items().get(3).work()).history().map(Plan.Held::rows);
    }

    private final Commit first = applied(plan(Commit.NONE, "one"));

    @Test
    void theSameFactsGiveTheSamePlanAndNoWork() {
        assertThat(plan(Commit.NONE, "one")).isEqualTo(plan(Commit.NONE, "one"));
        assertThat(told(plan(first, "one"))).containsExactly("unchanged", "view", "unchanged", "unchanged");
        assertThat(plan(first, "one").items()).allMatch(item -> item.ready().isPresent());
    }

    @Test
    void aChangedFileReachesThroughAView() {
        assertThat(told(plan(first, "two")))
                .containsExactly(
                        "built in/a.csv changed",
                        "view Source.In changed",
                        "built Pipeline.View changed",
                        "built Source.In changed");
    }

    @Test
    void versionsAreAddedToUnlessTheyAreDiscarded() {
        assertThat(history(plan(first, "two"))).contains(first.stream("Pipeline.History"));
        Commit second = applied(plan(first, "two"));
        assertThat(told(plan(second, "two"))).endsWith("unchanged");
        Plan anew = plan(second, "two", "Pipeline.History");
        assertThat(told(anew)).endsWith("built its versions are discarded");
        assertThat(history(anew)).isEmpty();
        assertThat(anew.fingerprints()).isEqualTo(plan(Commit.NONE, "two").fingerprints());
    }

    @Test
    void aSourceThatWasNotLookedAtStays() {
        assertThat(Planner.plan(
                        GRAPH,
                        new Facts(first, Map.of(), Map.of(), Map.of(), Map.of(), NONE, ""),
                        Map.of(),
                        Set.of(),
                        Selection.all(GRAPH)))
                .isEqualTo(plan(first, "one"));
    }

    @Test
    void damageRebuildsOnlyItsOwnStream() {
        Plan plan = Planner.plan(
                GRAPH, facts(first, "one", Map.of("Source.In", TORN)), Map.of(), Set.of(), Selection.all(GRAPH));
        assertThat(told(plan))
                .containsExactly("built a data file is missing or damaged", "view", "unchanged", "unchanged");
        assertThat(plan.warnings()).hasSize(1);
    }

    @Test
    void independentProblemsAreReportedTogether() {
        Facts lost = new Facts(
                first,
                Map.of(),
                Map.of("Source.In", List.of(Code.FILE_NOT_FOUND.because("gone"))),
                Map.of(),
                Map.of(),
                NONE,
                "");
        assertThat(catchThrowableOfType(
                                EdkException.class,
                                () -> Planner.plan(
                                        new Graph(List.of(SOURCE, VIEW), List.of()),
                                        lost,
                                        Map.of(),
                                        Set.of("Pipeline.Copy"),
                                        Selection.all(GRAPH)))
                        .diagnostics())
                .extracting(Diagnostic::code)
                .containsExactly(Code.NOT_WRITEABLE, Code.WOULD_DISCARD, Code.FILE_NOT_FOUND);
    }
}
