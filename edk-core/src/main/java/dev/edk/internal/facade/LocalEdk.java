package dev.edk.internal.facade;

import dev.edk.deploy.Batch;
import dev.edk.deploy.CommitInfo;
import dev.edk.deploy.Edk;
import dev.edk.deploy.FailedRun;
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
import dev.edk.internal.apply.Cloning;
import dev.edk.internal.apply.PendingDeploy;
import dev.edk.internal.apply.TaskLog;
import dev.edk.internal.apply.WorkspaceUpdate;
import dev.edk.internal.describe.Descriptions;
import dev.edk.internal.describe.KnownOperators;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.failure.FullLog;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.read.ErrorWording;
import dev.edk.internal.read.KeyedReads;
import dev.edk.internal.store.ScratchFolder;
import dev.edk.internal.store.SpillFolder;
import dev.edk.internal.value.Constant;
import dev.edk.internal.workspace.KeptCommits;
import dev.edk.internal.workspace.Verification;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.disk.Disk;
import dev.edk.internal.workspace.disk.DiskWorkspace;
import dev.edk.internal.workspace.place.Places;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.type.StreamType;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A workspace whose commands run in this process. */
public final class LocalEdk implements Edk {
    private final Workspace workspace;
    private final EmbeddedEngine engine;
    private final Settings settings;
    private final Runnable release;
    private final KeyedReads keyed = new KeyedReads();
    private final AtomicBoolean closed = new AtomicBoolean();

    public LocalEdk(Path folder, Settings settings) {
        this(Places.at(folder), settings);
    }

    public LocalEdk(String place, Settings settings) {
        this(Places.at(place), settings);
    }

    public LocalEdk(Workspace workspace, Settings settings) {
        this(workspace, new EmbeddedEngine(settings, EmbeddedEngine.IDLE, workspace::spillFolder));
    }

    private LocalEdk(Workspace workspace, EmbeddedEngine own) {
        this(workspace, own, own::close);
    }

    /** A temporary one. */
    public LocalEdk(Settings settings) {
        this(new ScratchFolder(), new EmbeddedEngine(settings, EmbeddedEngine.IDLE, SpillFolder::temporary));
    }

    private LocalEdk(ScratchFolder scratch, EmbeddedEngine own) {
        this(new DiskWorkspace(scratch.get().resolve("temporary"), Disk.TEMPORARY), own, () -> {
            try (scratch) {
                own.close();
            }
        });
    }

    /** On an engine that others may share. {@code release} runs when it is closed. */
    public LocalEdk(Workspace workspace, EmbeddedEngine engine, Runnable release) {
        this.workspace = workspace;
        this.engine = engine;
        this.settings = engine.settings();
        this.release = release;
    }

    @Override
    public PreparedDeploy prepare(Template template, Path base, Options options) {
        Graph graph = Templates.graph(template);
        Path start = base.toAbsolutePath().normalize();
        return new ErrorWording(settings, graph.secrets())
                .run(() -> new PendingDeploy(
                        target(graph, options), engine, graph, start, withProvenance(template, options)));
    }

    @Override
    public Report deploy(Template template, Path base, Options options) {
        Graph graph = Templates.graph(template);
        return new ErrorWording(settings, graph.secrets())
                .deploy(() -> WorkspaceUpdate.run(
                        target(graph, options),
                        engine,
                        withProvenance(template, options),
                        update -> update.deploy(graph, base.toAbsolutePath().normalize())));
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
        requireOpen();
        new KnownOperators(settings.profile()).require(graph);
        if (options.strict()) {
            new Descriptions(graph).requireOfSinks();
        }
        return options.create() ? workspace : workspace.existing();
    }

    @Override
    public Report set(String stream, Path file, Options options) {
        requireFile(file, "the value");
        return change(options, update -> update.set(stream, file));
    }

    @Override
    public <T> Report set(String stream, DataType<?, T> type, @Nullable T value, Options options) {
        return change(
                options,
                update -> update.set(stream, values -> {
                    StreamType stored = values.type();
                    if (stored.whole().tryUnion(type.type()).isEmpty()) {
                        throw Code.TYPE_MISMATCH.error("The stream is " + stored + ", but the value is " + type + ".");
                    }
                    return values.of(new Constant(stored.whole(), type.encode(value)));
                }));
    }

    private static void requireFile(Path file, String content) {
        if (!Files.exists(file) || Files.isDirectory(file)) {
            throw Code.FILE_NOT_FOUND.error(
                    "There is no file " + file + ".", "Give the path of a file that holds " + content + ".");
        }
    }

    @Override
    public Report write(Batch batch, Options options) {
        batch.edits().forEach(edit -> edit.file().ifPresent(file -> requireFile(file, "the rows")));
        return change(options, update -> update.write(batch));
    }

    @Override
    public Edk trial() {
        ScratchFolder scratch = new ScratchFolder();
        try (CommitReader reader = reworded(() -> new CommitReader(workspace, engine, OptionalLong.empty()))) {
            Workspace copy = new DiskWorkspace(scratch.get().resolve("trial"), Disk.TEMPORARY);
            Cloning.copy(reader, copy, List.of(Commit.Original.EVERYTHING));
            return new LocalEdk(copy, engine, scratch::close);
        } catch (RuntimeException e) {
            scratch.close();
            throw e;
        }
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
        return reworded(() -> WorkspaceUpdate.run(workspace.existing(), engine, options, work));
    }

    private void requireOpen() {
        if (closed.get()) {
            throw new IllegalStateException("The Edk is closed");
        }
    }

    private <T> T reworded(Supplier<T> work) {
        requireOpen();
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
    public List<FailedRun> failedRuns() {
        return reworded(() -> TaskLog.failedRuns(workspace));
    }

    @Override
    public void tag(String name, long commit, CopyOption... options) {
        keeping(kept -> kept.tag(name, OptionalLong.of(commit), options));
    }

    @Override
    public void untag(String name) {
        keeping(kept -> kept.untag(name));
    }

    @Override
    public Map<String, Long> tags() {
        return reworded(workspace::retention).tags();
    }

    @Override
    public void keep(int commits, int days) {
        keeping(kept -> kept.keep(OptionalInt.of(commits), OptionalInt.of(days)));
    }

    private void keeping(Consumer<KeptCommits> change) {
        reworded(() -> {
            change.accept(new KeptCommits(workspace, settings.lockTimeout()));
            return workspace;
        });
    }

    @Override
    public List<TaskState> tasks() {
        return reworded(() -> TaskLog.read(workspace));
    }

    @Override
    public List<TaskState> tasksWithAllRows(Predicate<String> named) {
        return new FullLog(workspace, engine)
                .of(tasks().stream().filter(task -> named.test(task.name())).toList());
    }

    @Override
    public Snapshot snapshot() {
        return reworded(() -> new PinnedSnapshot(new CommitReader(workspace, engine, OptionalLong.empty()), keyed));
    }

    @Override
    public Snapshot snapshot(long commit) {
        return reworded(() -> new PinnedSnapshot(new CommitReader(workspace, engine, OptionalLong.of(commit)), keyed));
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            keyed.clear();
            release.run();
        }
    }
}
