package dev.edk.internal.facade;

import dev.edk.deploy.CommitInfo;
import dev.edk.deploy.Edk;
import dev.edk.deploy.ImmutableOptions;
import dev.edk.deploy.Options;
import dev.edk.deploy.PreparedDeploy;
import dev.edk.deploy.Report;
import dev.edk.deploy.Snapshot;
import dev.edk.deploy.TaskState;
import dev.edk.diagnostic.Code;
import dev.edk.dsl.DataType;
import dev.edk.dsl.Template;
import dev.edk.engine.Settings;
import dev.edk.internal.apply.PendingDeploy;
import dev.edk.internal.apply.TaskLog;
import dev.edk.internal.apply.WorkspaceUpdate;
import dev.edk.internal.describe.Descriptions;
import dev.edk.internal.describe.KnownOperators;
import dev.edk.internal.failure.FullLog;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.read.ErrorWording;
import dev.edk.internal.value.Constant;
import dev.edk.internal.workspace.Disk;
import dev.edk.internal.workspace.Verification;
import dev.edk.internal.workspace.Workspace;
import dev.edk.type.StreamType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A workspace in a local folder. */
public final class LocalEdk implements Edk {
    private final Workspace workspace;
    private final Settings settings;

    public LocalEdk(Path folder, Settings settings) {
        this(new Workspace(folder, Disk.REAL), settings);
    }

    public LocalEdk(Workspace workspace, Settings settings) {
        this.workspace = workspace;
        this.settings = settings;
    }

    @Override
    public PreparedDeploy prepare(Template template, Path base, Options options) {
        Graph graph = Templates.graph(template);
        Path start = base.toAbsolutePath().normalize();
        return new ErrorWording(settings, graph.secrets())
                .run(() -> new PendingDeploy(
                        target(graph, options), settings, graph, start, withProvenance(template, options)));
    }

    @Override
    public Report deploy(Template template, Path base, Options options) {
        Graph graph = Templates.graph(template);
        return new ErrorWording(settings, graph.secrets()).run(() -> {
            try (WorkspaceUpdate update =
                    new WorkspaceUpdate(target(graph, options), settings, withProvenance(template, options))) {
                return update.deploy(graph, base.toAbsolutePath().normalize());
            }
        });
    }

    private static Options withProvenance(Template template, Options options) {
        return ImmutableOptions.copyOf(options)
                .withProvenance(options.provenance().ifKnown().orElse(template.provenance()));
    }

    public Workspace workspace() {
        return workspace;
    }

    /** Refuses a graph that the profile or the options do not allow, before a workspace is made for it. */
    private Workspace target(Graph graph, Options options) {
        new KnownOperators(settings.profile()).require(graph);
        if (options.strict()) {
            new Descriptions(graph).requireOfSinks();
        }
        return options.create() ? workspace : workspace.existing();
    }

    @Override
    public Report set(String stream, Path file, Options options) {
        if (!Files.exists(file) || Files.isDirectory(file)) {
            throw Code.FILE_NOT_FOUND.error(
                    "There is no file " + file + ".", "Give the path of a file that holds the value.");
        }
        return change(options, update -> update.set(stream, (target, values) -> values.of(file, target.zone())));
    }

    @Override
    public <T> Report set(String stream, DataType<?, T> type, @Nullable T value, Options options) {
        return change(
                options,
                update -> update.set(stream, (target, values) -> {
                    StreamType stored = target.type();
                    if (stored.whole().tryUnion(type.type()).isEmpty()) {
                        throw Code.TYPE_MISMATCH.error("The stream is " + stored + ", but the value is " + type + ".");
                    }
                    return values.of(new Constant(stored.whole(), type.encode(value)));
                }));
    }

    @Override
    public Report reset(String stream, Options options) {
        return change(options, update -> update.reset(stream));
    }

    @Override
    public Report rollback(OptionalLong commit, Options options) {
        return change(options, update -> update.rollback(commit));
    }

    private Report change(Options options, Function<WorkspaceUpdate, Report> work) {
        return reworded(() -> {
            try (WorkspaceUpdate update = new WorkspaceUpdate(workspace.existing(), settings, options)) {
                return work.apply(update);
            }
        });
    }

    private <T> T reworded(Supplier<T> work) {
        return new ErrorWording(settings).run(work);
    }

    @Override
    public long verify() {
        return reworded(() -> Verification.of(workspace));
    }

    @Override
    public List<CommitInfo> history() {
        return reworded(workspace::history).stream().map(PinnedSnapshot::info).toList();
    }

    @Override
    public List<TaskState> tasks() {
        return reworded(() -> TaskLog.read(workspace));
    }

    @Override
    public List<TaskState> tasksWithAllRows(Predicate<String> named) {
        return new FullLog(workspace, settings)
                .of(tasks().stream().filter(task -> named.test(task.name())).toList());
    }

    @Override
    public Snapshot snapshot() {
        return reworded(() -> new PinnedSnapshot(new CommitReader(workspace, settings)));
    }

    @Override
    public Snapshot snapshot(long commit) {
        return reworded(() -> new PinnedSnapshot(new CommitReader(workspace, settings, OptionalLong.of(commit))));
    }
}
