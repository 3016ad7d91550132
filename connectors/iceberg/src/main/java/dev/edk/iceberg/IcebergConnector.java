package dev.edk.iceberg;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.function.Replacement;
import dev.edk.internal.table.RowHash;
import dev.edk.internal.table.TableAccess;
import dev.edk.internal.table.TablePartition;
import dev.edk.internal.table.TableReader;
import dev.edk.internal.table.TableSnapshot;
import dev.edk.internal.table.TableWriter;
import dev.edk.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The services of this module. */
public final class IcebergConnector implements TableReader, TableWriter {
    @Override
    public String name() {
        return "iceberg";
    }

    @Override
    public TableSnapshot read(TableAccess table, Optional<Long> snapshot, Optional<String> ref) {
        try (TableBackend backend = backend(table)) {
            return backend.guarded(() -> new IcebergSnapshot(backend, snapshot, ref));
        }
    }

    @Override
    public Optional<Found> find(TableAccess table, RowHash hash) {
        try (TableBackend backend = backend(table)) {
            return backend.guarded(() -> backend.writeable()
                    .map(found -> new Found(
                            new TableState(backend, hash).of(found.current()), backend.versionHintIsCurrent())));
        }
    }

    @Override
    public Replacement replace(
            TableAccess table,
            RowHash hash,
            List<Field> columns,
            Map<String, String> descriptions,
            List<TablePartition> partitions) {
        TableBackend backend = backend(table);
        try {
            return backend.guarded(() ->
                    new IcebergReplacement(backend, hash, IcebergTypes.schema(columns, descriptions), partitions));
        } catch (EdkException e) {
            backend.close();
            throw e;
        }
    }

    private TableBackend backend(TableAccess table) {
        return table.table().catalog().isPresent() ? new CatalogBackend(this, table) : new FolderBackend(this, table);
    }
}
