package dev.edk.deploy;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.DataType;
import dev.edk.dsl.Template;
import dev.edk.engine.Settings;
import dev.edk.internal.deploy.apply.PendingDeploy;
import dev.edk.internal.deploy.apply.TaskLog;
import dev.edk.internal.deploy.apply.WorkspaceUpdate;
import dev.edk.internal.deploy.describe.Descriptions;
import dev.edk.internal.deploy.describe.KnownOperators;
import dev.edk.internal.deploy.failure.FullLog;
import dev.edk.internal.deploy.read.CommitReader;
import dev.edk.internal.deploy.read.Wording;
import dev.edk.internal.graph.Graph;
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

/**
 * A workspace, and all that the command line does to one. It is thread-safe, never prints and never exits: every failure is an
 * {@link EdkException}, after which the workspace is as it was, unless its code is {@code NOT_PUBLISHED}: then
 * only the sinks in the detail "behind" are left to publish.
 */
public final class Edk {
    private final Workspace workspace;
    private final Settings settings;

    Edk(Workspace workspace, Settings settings) {
        this.workspace = workspace;
        this.settings = settings;
    }

    /** The workspace in a folder of its own. It may be new or empty, but hold nothing else: see {@link Options#create}. */
    public static Edk open(Path folder, Settings settings) {
        return new Edk(new Workspace(folder, Disk.REAL), settings);
    }

    public static Edk open(Path folder) {
        return open(folder, Settings.defaults());
    }

    /** What a deploy would do. It reads the sources to hash them, and writes nothing to the workspace. */
    public Report plan(Graph graph, Path base, Options options) {
        try (PreparedDeploy prepared = prepare(graph, base, options)) {
            return prepared.report();
        }
    }

    public Report plan(Template template, Path base, Options options) {
        return plan(template.graph(), base, recording(template, options));
    }

    /** Plans a deploy that can then be applied just as it is. Close it after use. */
    public PreparedDeploy prepare(Graph graph, Path base, Options options) {
        return new Wording(settings, graph.secrets())
                .of(() -> new PendingDeploy(
                        target(graph, options),
                        settings,
                        graph,
                        base.toAbsolutePath().normalize(),
                        options));
    }

    public PreparedDeploy prepare(Template template, Path base, Options options) {
        return prepare(template.graph(), base, recording(template, options));
    }

    /** Brings the workspace up to date with a graph, whose relative paths start at {@code base}, in one commit. */
    public Report deploy(Graph graph, Path base, Options options) {
        return new Wording(settings, graph.secrets()).of(() -> {
            try (WorkspaceUpdate update = new WorkspaceUpdate(target(graph, options), settings, options)) {
                return update.deploy(graph, base.toAbsolutePath().normalize());
            }
        });
    }

    public Report deploy(Template template, Path base, Options options) {
        return deploy(template.graph(), base, recording(template, options));
    }

    /** Deploys a template, and creates the workspace if need be. */
    public Report deploy(Template template, Path base) {
        return deploy(template, base, Options.defaults().withCreate(true));
    }

    private static Options recording(Template template, Options options) {
        return ImmutableOptions.copyOf(options)
                .withProvenance(options.provenance().ifKnown().orElse(template.provenance()));
    }

    Workspace workspace() {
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

    /** Writes a file's value to a writeable stream and recomputes what depends on it, in one commit. */
    public Report set(String stream, Path file, Options options) {
        if (!Files.exists(file) || Files.isDirectory(file)) {
            throw Code.FILE_NOT_FOUND
                    .because("There is no file " + file + ".")
                    .withHelp("Give the path of a file that holds the value.")
                    .error();
        }
        return change(options, update -> update.set(stream, (target, values) -> values.of(file, target.zone())));
    }

    /** As {@link #set(String, Path, Options)}, with a Java value. A collection's type is {@code Types.dict(key, row)}. */
    public <T> Report set(String stream, DataType<?, T> type, @Nullable T value, Options options) {
        return change(
                options,
                update -> update.set(stream, (target, values) -> {
                    StreamType stored = target.type();
                    if (stored.whole().tryUnion(type.type()).isEmpty()) {
                        throw Code.TYPE_MISMATCH
                                .because("The stream is " + stored + ", but the value is " + type + ".")
                                .error();
                    }
                    return values.of(new Constant(stored.whole(), type.encode(value)));
                }));
    }

    /** Gives a writeable stream its default again, or without one makes it wait. */
    public Report reset(String stream, Options options) {
        return change(options, update -> update.reset(stream));
    }

    /** Restores a kept commit, by default the one before the current, as a new commit. See {@link Options#discard}. */
    public Report rollback(OptionalLong commit, Options options) {
        return change(options, update -> update.rollback(commit));
    }

    private Report change(Options options, Function<WorkspaceUpdate, Report> work) {
        return worded(() -> {
            try (WorkspaceUpdate update = new WorkspaceUpdate(workspace.existing(), settings, options)) {
                return work.apply(update);
            }
        });
    }

    private <T> T worded(Supplier<T> work) {
        return new Wording(settings).of(work);
    }

    /**
     * Checks the contents of every data file of the kept commits, where a deploy checks only those that it reads. It gives their number, or fails with
     * {@code DAMAGED_DATA} for each stream that has a missing or damaged one.
     */
    public long verify() {
        return worded(() -> Verification.of(workspace));
    }

    /** The current commit and those kept before it, newest first. */
    public List<CommitInfo> history() {
        return worded(workspace::history).stream().map(CommitInfo::of).toList();
    }

    /** Each pipeline's last run, and that of any source which had something to report. */
    public List<TaskState> tasks() {
        return worded(() -> TaskLog.read(workspace));
    }

    /**
     * As {@link #tasks}, but each message lists all its rows, up to a million. For warnings and notes that takes a run of their checks,
     * which a pipeline with custom code or versions does not get.
     */
    public List<TaskState> tasksWithAllRows(Predicate<String> named) {
        return new FullLog(workspace, settings)
                .of(tasks().stream().filter(task -> named.test(task.name())).toList());
    }

    /** The current commit, which stays whole and unchanged until it is closed. */
    public Snapshot snapshot() {
        return worded(() -> new Snapshot(new CommitReader(workspace, settings)));
    }

    /** As {@link #snapshot()}, of any commit in the {@link #history}. */
    public Snapshot snapshot(long commit) {
        return worded(() -> new Snapshot(new CommitReader(workspace, settings, OptionalLong.of(commit))));
    }
}
