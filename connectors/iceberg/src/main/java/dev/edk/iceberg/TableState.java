package dev.edk.iceberg;

import dev.edk.internal.store.StoredObject;
import dev.edk.internal.table.RowHash;
import dev.edk.internal.value.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;

/**
 * Tells an edit of a table from its maintenance. A state names the last snapshot that changed rows. If that snapshot has expired, a hash
 * of the rows tells whether they are still the sink's.
 */
record TableState(TableBackend backend, RowHash hash) {
    /** The table property with the id of the sink's last snapshot, and the hash of its rows. */
    private static final String PUBLISHED = "edk.published";

    /** Notes the snapshot that a change has just made of these files. */
    void note(Transaction change, List<StoredObject> files) {
        String rows = hash.of(names(change.table().schema()), files);
        change.updateProperties()
                .set(PUBLISHED, change.table().currentSnapshot().snapshotId() + " " + rows)
                .commit();
    }

    /** The operation "replace" rewrites files, and leaves the rows as they were. */
    String of(TableMetadata metadata) {
        Snapshot last = metadata.currentSnapshot();
        Long id = last == null ? null : last.snapshotId();
        while (last != null && DataOperations.REPLACE.equals(last.operation())) {
            id = last.parentId();
            last = id == null ? null : metadata.snapshot(id);
        }
        String writer = String.valueOf(id);
        String[] published = metadata.property(PUBLISHED, "").split(" ", 2);
        if (last == null
                && published.length == 2
                && !published[0].equals(writer)
                && rows(metadata).equals(Optional.of(published[1]))) {
            writer = published[0];
        }
        return Sha256.of(
                String.valueOf(metadata.uuid()),
                writer,
                metadata.schema().asStruct().toString(),
                metadata.spec().toString());
    }

    /** Empty for a table with files that no maintenance of the sink's would give. */
    private Optional<String> rows(TableMetadata metadata) {
        List<StoredObject> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks = backend.scan(metadata).planFiles()) {
            for (FileScanTask task : tasks) {
                if (!task.deletes().isEmpty() || task.file().format() != FileFormat.PARQUET) {
                    return Optional.empty();
                }
                files.add(StoredObject.immutable(
                        backend.io.address(task.file().location()), task.file().fileSizeInBytes()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Optional.of(hash.of(names(metadata.schema()), files));
    }

    private static List<String> names(Schema schema) {
        return schema.columns().stream().map(Types.NestedField::name).toList();
    }
}
