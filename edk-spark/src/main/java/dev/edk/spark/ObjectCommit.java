package dev.edk.spark;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.store.Address;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.store.Uploaded;
import dev.edk.internal.value.FileParts;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.internal.io.FileCommitProtocol;
import org.apache.spark.internal.io.FileNameSpec;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * How executors write to a store, which cannot rename. A task writes to its own disk, and uploads under a name that no other attempt
 * has. The result is what the tasks that succeeded report, so nothing that a lost or repeated task left is ever read.
 */
public final class ObjectCommit extends FileCommitProtocol implements Serializable {
    private static final long serialVersionUID = 1;
    private static final String FOLDER = "edk.staging.folder";
    private static final String JOB = "edk.staging.job";

    /** On the driver: the parts of finished jobs, by their names, until {@link #write} takes them. */
    private static final Map<String, List<Part>> COMMITTED = new ConcurrentHashMap<>();

    /** On an executor, where each task has a copy of this object. */
    private transient @Nullable File local;

    public record Part(String address, long size, String version, long checksum, long rows) implements Serializable {
        Uploaded uploaded() {
            return new Uploaded(new Address(address).name(), size, checksum);
        }

        StoredObject object() {
            return new StoredObject(new Address(address), size, version);
        }
    }

    /** Spark calls this. */
    public ObjectCommit(String job, String path) {}

    /** Spark wants a path that does not exist, and nothing is written to it. */
    static List<Part> write(DataFrameWriter<Row> rows, Address folder, Path unused) {
        String job = UUID.randomUUID().toString();
        rows.option(FOLDER, folder.text()).option(JOB, job).parquet("file:" + unused.toAbsolutePath());
        return requireNonNull(COMMITTED.remove(job));
    }

    static long rowsIn(List<Part> parts) {
        return parts.stream().mapToLong(Part::rows).sum();
    }

    @Override
    public void setupJob(JobContext job) {}

    @Override
    public void setupTask(TaskAttemptContext task) {
        local = Utils.createTempDir(Utils.getLocalDir(SparkEnv.get().conf()), "edk");
    }

    @Override
    public String newTaskTempFile(TaskAttemptContext task, Option<String> partition, FileNameSpec name) {
        String file = UUID.randomUUID() + ".parquet";

        return "file:" + new File(local, file).toURI().getPath();
    }

    @Override
    public TaskCommitMessage commitTask(TaskAttemptContext task) {
        Address folder = new Address(task.getConfiguration().getRaw(FOLDER));
        ObjectServer server = ObjectServer.in(task.getConfiguration());
        List<Part> parts = new ArrayList<>();
        try {
            for (File file : requireNonNull(requireNonNull(local).listFiles((in, name) -> name.endsWith(".parquet")))) {
                Address address = folder.resolve(file.getName());
                StoredObject object = server.request(address, store -> store.put(address, file.toPath()));
                parts.add(new Part(
                        address.text(),
                        object.size(),
                        object.version(),
                        FileParts.checksum(file.toPath()),
                        Staging.rowsIn(file.toPath())));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            abortTask(task);
        }
        return new TaskCommitMessage(parts.toArray(Part[]::new));
    }

    @Override
    public void abortTask(TaskAttemptContext task) {
        FileUtils.deleteQuietly(local);
    }

    @Override
    public void commitJob(JobContext job, Seq<TaskCommitMessage> tasks) {
        COMMITTED.put(
                job.getConfiguration().getRaw(JOB),
                CollectionConverters.asJava(tasks).stream()
                        .flatMap(message -> Stream.of((Part[]) message.obj()))
                        .toList());
    }

    /** A sweep finds what its tasks have uploaded. */
    @Override
    public void abortJob(JobContext job) {}
}
