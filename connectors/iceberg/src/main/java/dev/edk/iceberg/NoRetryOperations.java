package dev.edk.iceberg;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** Operations that never refresh and never retry. Otherwise the library would retry a lost commit on top of the winner's, and drop its rows. */
record NoRetryOperations(TableOperations table) implements TableOperations {
    /** Another writer has committed. The library retries on no such exception. */
    static final class CommitConflict extends RuntimeException {
        private static final long serialVersionUID = 1;

        CommitConflict(Throwable cause) {
            super(cause);
        }
    }

    @Override
    public TableMetadata current() {
        return table.current();
    }

    @Override
    public TableMetadata refresh() {
        return table.current();
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
        try {
            table.commit(base, next);
        } catch (CommitFailedException e) {
            throw new CommitConflict(e);
        }
    }

    @Override
    public FileIO io() {
        return table.io();
    }

    @Override
    public String metadataFileLocation(String name) {
        return table.metadataFileLocation(name);
    }

    @Override
    public LocationProvider locationProvider() {
        return table.locationProvider();
    }
}
