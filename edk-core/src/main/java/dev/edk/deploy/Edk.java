package dev.edk.deploy;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.DataType;
import dev.edk.dsl.Template;
import dev.edk.engine.Settings;
import dev.edk.internal.format.database.Connections;
import dev.edk.internal.format.json.ValueFile;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.value.Constant;
import dev.edk.internal.workspace.Disk;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.StoredStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * A workspace, and all that the command line does to one. It is thread-safe, never prints and never exits: every failure is an
 * {@link EdkException}, after which the workspace is as it was, unless its first diagnostic has the detail "committed": then
 * only the sinks in the detail "behind" are left to publish.
 */
public final class Edk {
    private final Workspace workspace;
    private final Settings settings;

    public Edk(Workspace workspace, Settings settings) {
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
        Dialect dialect = Engines.dialect(settings);
        Path root = base.toAbsolutePath().normalize();
        Connections connections = new Connections(settings.environment());
        List<Path> dumps = new ArrayList<>();
        Supplier<Path> scratch = () -> {
            try {
                dumps.add(Files.createTempFile("edk-", ".jsonl"));
            } catch (IOException e) {
                throw EdkException.io("make a temporary file", e);
            }
            return dumps.get(dumps.size() - 1);
        };
        try {
            var sources = new Planner.Sources(new FileHashes(workspace), connections, scratch, options.cancellation());
            Plan plan = new Planner(
                            workspace,
                            target(options).head(),
                            graph,
                            root,
                            new Planner.Request(Optional.of(sources), Map.of(), options.discard()))
                    .plan();
            return Reports.planned(
                    plan,
                    new Publisher(
                                    workspace,
                                    graph,
                                    root,
                                    Publisher.fingerprints(plan),
                                    database -> connections.writing(database, settings.lockTimeout()),
                                    options)
                            .due(),
                    item -> options.explain() ? Explanation.of(graph, item.definition(), dialect) : List.of());
        } finally {
            dumps.forEach(dump -> FileUtils.deleteQuietly(dump.toFile()));
        }
    }

    /** Brings the workspace up to date with a graph, whose relative paths start at {@code base}, in one commit. */
    public Report deploy(Graph graph, Path base, Options options) {
        try (Change change = new Change(target(options), settings, options)) {
            return change.deploy(graph, base.toAbsolutePath().normalize());
        }
    }

    /** Deploys a template, and creates the workspace if need be. */
    public Report deploy(Template template, Path base) {
        return deploy(template.graph(), base, Options.defaults().withCreate(true));
    }

    private Workspace target(Options options) {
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
        try (Change change = new Change(workspace.existing(), settings, options)) {
            return change.set(stream, (type, engine, folder) -> ValueFile.of(type, file, engine, folder));
        }
    }

    /** As {@link #set(String, Path, Options)}, with a Java value. A collection's type is {@code Types.dict(key, row)}. */
    public <T> Report set(String stream, DataType<?, T> type, @Nullable T value, Options options) {
        try (Change change = new Change(workspace.existing(), settings, options)) {
            return change.set(stream, (stored, engine, folder) -> {
                if (stored.whole().tryUnion(type.type()).isEmpty()) {
                    throw Code.TYPE_MISMATCH
                            .because("The stream is " + stored + ", but the value is " + type + ".")
                            .error();
                }
                return ValueFile.of(stored, new Constant(stored.whole(), type.encode(value)));
            });
        }
    }

    /** Gives a writeable stream its default again, or without one makes it wait. */
    public Report reset(String stream, Options options) {
        try (Change change = new Change(workspace.existing(), settings, options)) {
            return change.reset(stream);
        }
    }

    /** Restores a kept commit, by default the one before the current, as a new commit. See {@link Options#discard}. */
    public Report rollback(OptionalLong commit, Options options) {
        try (Change change = new Change(workspace.existing(), settings, options)) {
            return change.rollback(commit);
        }
    }

    /** The current commit and those kept before it, newest first. An earlier one may be {@link Commit#damaged}. */
    public List<Commit> history() {
        return workspace.history();
    }

    /** Each pipeline's last run, and that of any source which had something to report. */
    public List<TaskState> tasks() {
        return TaskState.all(workspace);
    }

    /** The current commit, which stays whole and unchanged until it is closed. */
    public Snapshot snapshot() {
        return new Snapshot(workspace, settings);
    }

    static StoredStream writeable(StoredStream stream) {
        if (!stream.name().startsWith(StreamDefinition.WRITEABLE)) {
            throw Code.NOT_WRITEABLE
                    .because(stream.name() + " is not a writeable stream.")
                    .error();
        }
        return stream;
    }
}
