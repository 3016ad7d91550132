package dev.edk.iceberg;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.connector.Connector;
import dev.edk.internal.connector.Connectors;
import dev.edk.internal.table.TableAccess;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.Transaction;

/** What keeps the pointer to a table's current metadata: its folder, or a catalog. */
abstract sealed class TableBackend implements AutoCloseable permits FolderBackend, CatalogBackend {
    private static final int NEWEST_FORMAT = 3;
    private static final Pattern NEWER = Pattern.compile("(?i)unsupported (?:format )?version:? v?(\\d+)");

    final TableAccess access;
    final StoreFileIO io;
    private final Connector connector;

    TableBackend(Connector connector, TableAccess access) {
        this.connector = connector;
        this.access = access;
        io = new StoreFileIO(access.base());
    }

    /** The table's metadata. It is an error if there is none. */
    abstract TableMetadata readable();

    /** The table as it is now, to commit to. Empty if it may be created. */
    abstract Optional<TableOperations> writeable();

    abstract Transaction create(Schema schema, PartitionSpec spec);

    /** Whether all readers find the last commit. A catalog needs no more than the commit for that. */
    boolean versionHintIsCurrent() {
        return true;
    }

    void updateVersionHint() {}

    /** Where the table's new files belong. */
    String location(TableMetadata metadata) {
        return metadata.location();
    }

    /** The problem of an exception of the library, whose own words are given. */
    Diagnostic problem(RuntimeException thrown, String words) {
        Matcher newer = NEWER.matcher(words);
        return newer.find() ? newerFormat(newer.group(1)).diagnostics().get(0) : access.unreadable(words);
    }

    /** Every call of the library is made within this. */
    final <T> T guarded(Supplier<T> work) {
        try {
            return Connectors.within(connector, work);
        } catch (RuntimeException e) {
            throw access.failure(e, words -> problem(e, words));
        }
    }

    /** A scan of the table as this metadata has it, which reports no metrics. */
    final TableScan scan(TableMetadata metadata) {
        return new BaseTable(new StaticTableOperations(metadata, io), "table", report -> {}).newScan();
    }

    final TableMetadata supported(TableMetadata metadata) {
        if (metadata.formatVersion() > NEWEST_FORMAT) {
            throw newerFormat(Integer.toString(metadata.formatVersion()));
        }
        if (metadata.properties().containsKey("encryption.key-id")
                || !metadata.encryptionKeys().isEmpty()) {
            throw encrypted();
        }
        return metadata;
    }

    final EdkException encrypted() {
        return access.unsupported(
                "encryption", "Use a table that is not encrypted. A bucket's own encryption is no obstacle.");
    }

    private EdkException newerFormat(String version) {
        return access.unsupported(
                "format version " + version, "Use a table of format version " + NEWEST_FORMAT + " or below.");
    }

    @Override
    public void close() {}
}
