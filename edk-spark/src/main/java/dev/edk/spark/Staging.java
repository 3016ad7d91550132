package dev.edk.spark;

import dev.edk.diagnostic.Code;
import dev.edk.engine.Settings;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.Disk;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** The folder that the driver and the executors share. By default it is the workspace's own, and then nothing is copied. */
final class Staging {
    private final Optional<Path> folder;
    private final Map<Path, Path> staged = new HashMap<>();
    private int serial;

    /** Each workspace has a folder of its own, so that it sweeps what a killed deploy left. */
    Staging(Settings settings, Path workspace) throws IOException {
        folder = settings.staging()
                .map(root -> root.toAbsolutePath()
                        .resolve("edk-" + Sha256.of(workspace.toString()).substring(0, 16)));
        clear();
    }

    /** Refuses a cluster whose executors do not see the folder. Otherwise their output would be lost in silence. */
    void check(SparkSession session, Path scratch) throws IOException {
        Path shared = Files.createDirectories(folder.orElse(scratch));
        String marker =
                Files.createFile(shared.resolve("seen-" + UUID.randomUUID())).toString();
        JavaSparkContext context = new JavaSparkContext(session.sparkContext());
        int tasks = 4 * Math.max(2, context.defaultParallelism());
        if (context.parallelize(Collections.nCopies(tasks, marker), tasks)
                        .filter(path -> !new File(path).exists())
                        .count()
                > 0) {
            throw Code.ENGINE_FAILURE
                    .because("The executors do not see " + shared + ".")
                    .withHelp(
                            "Pass --staging with a folder that every machine mounts under one path, or put EDK_HOME there.")
                    .error();
        }
    }

    /** A workspace's file where executors can read it: a link if the file system allows one, and else a copy. */
    Path input(Path file) throws IOException {
        if (folder.isEmpty()) {
            return file;
        }
        Path copy = staged.get(file);
        if (copy == null) {
            copy = Files.createDirectories(folder.get()).resolve("in-" + ++serial + ".parquet");
            try {
                Files.createLink(copy, file);
            } catch (FileSystemException | UnsupportedOperationException elsewhere) {
                Files.copy(file, copy);
            }
            staged.put(file, copy);
        }
        return copy;
    }

    /** Where executors write what is meant for a local folder. */
    Path output(Path local) {
        return folder.map(root -> root.resolve("out-" + ++serial)).orElse(local);
    }

    /** Brings written files to that local folder. */
    List<Path> fetch(List<Path> files, Path local) throws IOException {
        if (folder.isEmpty()) {
            return files;
        }
        List<Path> moved = new ArrayList<>();
        for (Path file : files) {
            moved.add(Files.move(file, Files.createDirectories(local).resolve(file.getFileName())));
        }
        return moved;
    }

    void clear() throws IOException {
        if (folder.isPresent()) {
            Disk.REAL.delete(folder.get());
        }
    }
}
