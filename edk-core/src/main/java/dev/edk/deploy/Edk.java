package dev.edk.deploy;

import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.DataType;
import dev.edk.dsl.Template;
import dev.edk.engine.Settings;
import java.nio.file.CopyOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A workspace, and all that the command line does to one. It is thread-safe, never prints and never exits: every failure is an
 * {@link EdkException}, after which the workspace is as it was, unless it is an {@link IncompleteDeploy} or its code is {@code NOT_PUBLISHED}: then
 * only the sinks in the detail "behind" are left to publish. In a bucket, {@code OUTCOME_UNKNOWN} says that it may have been committed.
 *
 * <p>It keeps one engine warm, with one memory limit for all its reads and writes. Writers take turns, and no reader waits for one.
 */
public interface Edk extends AutoCloseable {
    /** The workspace in a folder of its own. It may be new or empty, but hold nothing else: see {@link Options#create}. */
    static Edk open(Path folder, Settings settings) {
        return made(List.of(Path.class, Settings.class), folder, settings);
    }

    /** As {@link #open(Path, Settings)}, of a folder's path or of {@code s3://bucket/prefix}. A bucket needs the library edk-s3. */
    static Edk open(String place, Settings settings) {
        return made(List.of(String.class, Settings.class), place, settings);
    }

    static Edk open(String place) {
        return open(place, Settings.defaults());
    }

    static Edk open(Path folder) {
        return open(folder, Settings.defaults());
    }

    /** An empty workspace in the system's temporary folder, which closing deletes. */
    static Edk temporary(Settings settings) {
        return made(List.of(Settings.class), settings);
    }

    static Edk temporary() {
        return temporary(Settings.defaults());
    }

    private static Edk made(List<Class<?>> kinds, Object... arguments) {
        try {
            // By name, so that this package imports nothing of what implements it.
            return Class.forName("dev.edk.internal.facade.LocalEdk")
                    .asSubclass(Edk.class)
                    .getConstructor(kinds.toArray(Class<?>[]::new))
                    .newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            if (e.getCause() instanceof RuntimeException refused) {
                throw refused;
            }
            throw new LinkageError("edk-core is incomplete", e);
        }
    }

    /** What a deploy would do. It reads the sources to hash them, and writes nothing to the workspace. */
    default Report plan(Template template, Path base, Options options) {
        try (PreparedDeploy prepared = prepare(template, base, options)) {
            return prepared.report();
        }
    }

    /** Plans a deploy that can then be applied just as it is. Close it after use. */
    PreparedDeploy prepare(Template template, Path base, Options options);

    /** Brings the workspace up to date with a template, whose relative paths start at {@code base}, in one commit. */
    Report deploy(Template template, Path base, Options options);

    /** Deploys a template, and creates the workspace if need be. */
    default Report deploy(Template template, Path base) {
        return deploy(template, base, Options.defaults().withCreate(true));
    }

    /** Writes a file's value to a writeable stream, or its versions to a pipeline that keeps some, and recomputes what depends on it, in one commit. */
    Report set(String stream, Path file, Options options);

    /** As {@link #set(String, Path, Options)}, with a Java value. A collection's type is {@code Types.dict(key, row)}. */
    <T> Report set(String stream, DataType<?, T> type, @Nullable T value, Options options);

    /** Commits a batch of rows together with all that depends on them. If a check fails, nothing changes. The rows are on the disk when it returns. */
    Report write(Batch batch, Options options);

    default Report write(Batch batch) {
        return write(batch, Options.defaults());
    }

    /** A clone of the current commit to try changes on. It publishes to no sink, shares this one's engine, and is deleted when it is closed. */
    Edk trial();

    /** Gives a writeable stream its default again, or without one makes it wait. */
    Report reset(String stream, Options options);

    /** Restores a kept commit, by default the one before the current, as a new commit. See {@link Options#discard}. */
    Report rollback(OptionalLong commit, Options options);

    /**
     * Checks the contents of every data file of the kept commits, where a deploy checks only those that it reads. It gives their number, or fails with
     * {@code DAMAGED_DATA} for each stream that has a missing or damaged one.
     */
    long verify();

    /** The current commit and those kept before it, newest first. */
    List<CommitInfo> history();

    /** The last twenty changes that failed while they read or computed, newest first. */
    List<FailedRun> failedRuns();

    /** Keeps a commit of the {@link #history} under a name, until {@link #untag}. A tag that is on another commit is moved only with {@link StandardCopyOption#REPLACE_EXISTING}. */
    void tag(String name, long commit, CopyOption... options);

    void untag(String name);

    /** The commit of each tag, for {@link #snapshot(long)} and {@link #rollback}. */
    Map<String, Long> tags();

    /** Keeps the last so many commits, and the last of each of so many past days in UTC, in place of ten and seven. Other commits go at once, unless they have a tag. */
    void keep(int commits, int days);

    /** Each pipeline's last run, and that of any source which had something to report. */
    List<TaskState> tasks();

    /**
     * As {@link #tasks}, but each message lists all its rows, up to a million. For warnings and notes that takes a run of their checks,
     * which a pipeline with custom code or versions does not get.
     */
    List<TaskState> tasksWithAllRows(Predicate<String> named);

    /** The current commit, which stays whole and unchanged until it is closed. */
    Snapshot snapshot();

    /** As {@link #snapshot()}, of any commit in the {@link #history}. */
    Snapshot snapshot(long commit);

    /** Lets go of the engine, as it does by itself after half a minute without work. Open snapshots stay readable. */
    @Override
    void close();
}
