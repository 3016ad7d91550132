package dev.edk.internal.format.table.sink;

import dev.edk.internal.connector.Connector;
import dev.edk.internal.format.table.SchemaColumn;
import dev.edk.internal.format.table.TableAccess;
import dev.edk.internal.graph.IcebergSink;
import dev.edk.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Replaces the rows of a table. A state stands for a table's rows, columns and partitioning, and outlasts a compaction. */
public interface TableWriter extends Connector {
    /** Empty if there is no table yet. Refuses a place where none may be written. */
    Optional<String> state(TableAccess table);

    Replacement replace(
            TableAccess table,
            List<Field> columns,
            Map<String, String> descriptions,
            List<IcebergSink.Partition> partitions);

    /** A table's next snapshot. Closing it deletes its files, unless they may have been committed. */
    interface Replacement extends AutoCloseable {
        /** The state that it started from. */
        Optional<String> replaces();

        /** The columns, with the ids that data files must give them. */
        List<SchemaColumn> columns();

        /** Brings the files into the table, where they do not show yet, and gives the state that a commit leads to. */
        String stage(List<WrittenFile> files);

        /** False, with nothing changed, if another writer has committed since it started. */
        boolean commit();

        @Override
        void close();
    }
}
