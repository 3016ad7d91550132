package dev.edk.internal.table;

import dev.edk.internal.connector.Connector;
import dev.edk.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Replaces the rows of a table. A state identifies a table's rows, columns and partitioning. Compaction and expiry do not change it. */
public interface TableWriter extends Connector {
    /** {@code versionHintIsCurrent} says that every reader finds this state, also one that goes by a table's version hint. */
    record Found(String state, boolean versionHintIsCurrent) {}

    /** Empty if there is no table yet. Refuses a place where none may be written. */
    Optional<Found> find(TableAccess table, RowHash hash);

    Replacement replace(
            TableAccess table,
            RowHash hash,
            List<Field> columns,
            Map<String, String> descriptions,
            List<TablePartition> partitions);

    /** A table's next snapshot. Closing it deletes its files, unless they may have been committed. */
    interface Replacement extends AutoCloseable {
        /** The state that it started from. */
        Optional<String> replaces();

        /** The columns, with the ids that data files must give them. */
        List<SchemaColumn> columns();

        /** Brings the files into the table, where they do not show yet, and gives the state that a commit leads to. */
        String stage(List<WrittenFile> files);

        /** False, with nothing changed, if another writer has committed since it started. It throws if the outcome is unknown, or the version hint cannot be updated. */
        boolean commit();

        @Override
        void close();
    }
}
