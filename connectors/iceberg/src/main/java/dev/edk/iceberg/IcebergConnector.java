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
        try (TableHome home = home(table)) {
            return home.guarded(() -> new IcebergSnapshot(home, snapshot, ref));
        }
    }

    @Override
    public Optional<Found> find(TableAccess table, RowHash hash) {
        try (TableHome home = home(table)) {
            return home.guarded(() -> home.writeable()
                    .map(found -> new Found(new TableState(home, hash).of(found.current()), home.announced())));
        }
    }

    @Override
    public Replacement replace(
            TableAccess table,
            RowHash hash,
            List<Field> columns,
            Map<String, String> descriptions,
            List<TablePartition> partitions) {
        TableHome home = home(table);
        try {
            return home.guarded(
                    () -> new IcebergReplacement(home, hash, IcebergTypes.schema(columns, descriptions), partitions));
        } catch (EdkException e) {
            home.close();
            throw e;
        }
    }

    private TableHome home(TableAccess table) {
        return table.table().catalog().isPresent() ? new CatalogHome(this, table) : new FolderHome(this, table);
    }
}
