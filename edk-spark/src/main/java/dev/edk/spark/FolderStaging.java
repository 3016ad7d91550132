package dev.edk.spark;

import dev.edk.diagnostic.Code;
import dev.edk.internal.engine.Written;
import dev.edk.internal.workspace.disk.Disk;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The folder that the driver and the executors share. By default it is the workspace's own, and then nothing is copied. */
final class FolderStaging implements Staging {
    private final SparkSession session;
    private final Optional<Path> folder;
    private final Map<Path, Path> staged = new HashMap<>();
    private int serial;

    /** Each workspace has a folder of its own, so that it sweeps what a killed deploy left. */
    FolderStaging(SparkSession session, Optional<Path> shared, Path workspace) throws IOException {
        this.session = session;
        folder = shared.map(root -> root.toAbsolutePath().resolve(Staging.nameFor(workspace)));
        clear();
    }

    @Override
    public void check(Path scratch) throws IOException {
        Path shared = Files.createDirectories(folder.orElse(scratch));
        String marker =
                Files.createFile(shared.resolve("seen-" + UUID.randomUUID())).toString();
        if (!Staging.everywhere(session, marker, path -> new File(path).exists())) {
            throw Code.ENGINE_FAILURE.error(
                    "The executors do not see " + shared + ".",
                    "Pass --staging with s3://bucket/prefix, or with a folder that every machine mounts under one path.");
        }
    }

    @Override
    public List<Path> inputs(List<Path> files) throws IOException {
        List<Path> inputs = new ArrayList<>();
        for (Path file : files) {
            inputs.add(input(file));
        }
        return inputs;
    }

    /** A link if the file system allows one, and else a copy. */
    private Path input(Path file) throws IOException {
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

    @Override
    public Written save(Dataset<Row> rows, Path local) throws IOException {
        Path target = folder.map(root -> root.resolve("out-" + ++serial)).orElse(local);
        rows.write().parquet("file:" + target.toAbsolutePath());
        try (Stream<Path> all = Files.list(target)) {
            List<Path> parts = all.filter(each -> each.getFileName().toString().matches("part-.*\\.parquet"))
                    .sorted()
                    .toList();
            long count = 0;
            for (Path part : parts) {
                count += Staging.rowsIn(part);
            }
            return new Written(parts, count);
        }
    }

    @Override
    public List<Path> fetch(List<Path> files, Path local) throws IOException {
        if (folder.isEmpty()) {
            return files;
        }
        List<Path> moved = new ArrayList<>();
        for (Path file : files) {
            moved.add(Files.move(file, Files.createDirectories(local).resolve(file.getFileName())));
        }
        return moved;
    }

    @Override
    public void clear() throws IOException {
        if (folder.isPresent()) {
            Disk.REAL.delete(folder.get());
        }
    }
}
