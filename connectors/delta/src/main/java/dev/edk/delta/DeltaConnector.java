package dev.edk.delta;

import dev.edk.internal.table.TableAccess;
import dev.edk.internal.table.TableReader;
import dev.edk.internal.table.TableSnapshot;
import java.util.Optional;

/** The service of this module. */
public final class DeltaConnector implements TableReader {
    @Override
    public String name() {
        return "delta";
    }

    @Override
    public TableSnapshot read(TableAccess table, Optional<Long> version, Optional<String> ref) {
        return new DeltaSnapshot(this, table, version);
    }
}
