package dev.edk.internal.failure;

import dev.edk.deploy.Cancellation;
import dev.edk.deploy.Options;
import dev.edk.deploy.TaskState;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Message;
import dev.edk.internal.duckdb.DuckDialect;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.observe.Observer;
import dev.edk.internal.pipeline.Lowering;
import dev.edk.internal.read.Catalog;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.read.Engines;
import dev.edk.internal.workspace.FailedStreams;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Gives the messages of tasks with all their rows. Those of errors were kept, and those of warnings are found again from the commit. */
public record FullLog(Workspace workspace, EmbeddedEngine engine) {
    /** The text is held in memory. */
    private static final long MOST_ROWS = 1_000_000;

    public List<TaskState> of(List<TaskState> tasks) {
        if (!workspace.exists() && FailedStreams.of(workspace, Commit.NONE).isEmpty()) {
            return tasks;
        }
        try (CommitReader reader = new CommitReader(workspace, engine, OptionalLong.empty());
                Engines engines = Engines.ofReader(engine, new Cancellation())) {
            return tasks.stream()
                    .map(task -> withAllRows(task, reader, engines))
                    .toList();
        }
    }

    private TaskState withAllRows(TaskState task, CommitReader reader, Engines engines) {
        // Only the run that made the stored stream can be repeated.
        Optional<RowFinder> finder = reader.commit()
                .find(task.name())
                .filter(stored -> stored.stale().isEmpty()
                        && !stored.messages().isEmpty()
                        && stored.run().start().equals(task.started())
                        && stored.messages().equals(task.messages()))
                .flatMap(stored -> finder(stored.name(), reader, engines));
        List<Message> messages = new ArrayList<>();
        int kept = 0;
        for (Message message : task.messages()) {
            Diagnostic problem = message.diagnostic();
            Diagnostic full = problem;
            String failed = problem.details().get(RowList.KEPT_IN);
            if (failed != null) {
                full = new RowList(
                                engines.local(),
                                reader.files(failed),
                                reader.stream(failed).layout())
                        .shownIn(problem, kept++, MOST_ROWS, "; " + failed + " has them all");
            } else if (problem.details().containsKey("count")) {
                full = finder.flatMap(each -> each.find(problem))
                        .map(rows -> rows.shownIn(problem, 0, MOST_ROWS, ""))
                        .orElse(problem);
            }
            messages.add(new Message(message.level(), reader.graph().secrets().mask(full)));
        }
        return new TaskState(task.name(), task.status(), task.started(), task.millis(), messages);
    }

    /** A read runs no stored code, and the commit lacks the versions that a run started from. */
    private Optional<RowFinder> finder(String name, CommitReader reader, Engines engines) {
        Graph graph = reader.graph();
        Commit commit = reader.commit();
        if (!(graph.stream(name) instanceof Pipeline pipeline) || !pipeline.repeatable()) {
            return Optional.empty();
        }
        Lowering lowering = Lowering.of(pipeline, graph, DuckDialect.INSTANCE);
        Observer observer = new Observer(
                reader.workspace(), graph, commit.base(), engine, engines::scratchPath, Options.defaults());
        Catalog catalog = Catalog.of(reader.workspace(), commit, reader::graph, engines);
        return Optional.of(new RowFinder(lowering, observer, commit::stream, catalog, engines));
    }
}
