package dev.edk.internal.table;

import dev.edk.internal.connector.Connector;
import java.util.Optional;

/** Plans the reading of a table. It opens no data file. */
public interface TableReader extends Connector {
    /** See {@link TableAccess#read}. A feature that would change the rows and that the snapshot cannot express is refused. */
    TableSnapshot read(TableAccess table, Optional<Long> snapshot, Optional<String> ref);
}
