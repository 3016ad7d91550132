package dev.edk.delta;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.connector.Connector;
import dev.edk.internal.connector.Connectors;
import dev.edk.internal.format.parquet.Partitions;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.table.SchemaColumn;
import dev.edk.internal.table.TableAccess;
import dev.edk.internal.table.TableFile;
import dev.edk.internal.table.TableFolder;
import dev.edk.internal.table.TableSnapshot;
import dev.edk.internal.text.Text;
import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.ScanImpl;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.types.StructField;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;

/** A version of a Delta table, as Delta Kernel replays its log. */
final class DeltaSnapshot implements TableSnapshot {
    private static final String REWRITE = "Drop the feature from the table, or write its rows to a table without it.";

    private final Connector connector;
    private final TableAccess access;
    private final Engine engine;
    private final Snapshot snapshot;
    private final DeltaTypes types;
    private final List<StructField> partitions;
    private final List<SchemaColumn> columns;

    DeltaSnapshot(Connector connector, TableAccess access, Optional<Long> version) {
        this.connector = connector;
        this.access = access;
        if (access.location()
                .local()
                .filter(folder -> !Files.isDirectory(folder))
                .isPresent()) {
            throw TableFolder.missing(access);
        }
        engine = DefaultEngine.create(new StoreFileIO(access.location()));
        snapshot = guarded(() -> withKnownTypes(load(version)));
        String format = snapshot.getMetadata().getFormat().getProvider();
        if (!format.equalsIgnoreCase("parquet")) {
            throw access.unsupported(format + " data files", REWRITE);
        }
        types = guarded(() -> new DeltaTypes(ColumnMapping.getColumnMappingMode(snapshot.getTableProperties())));
        partitions = snapshot.getSchema().fields().stream()
                .filter(field ->
                        snapshot.getPartitionColumnNames().stream().anyMatch(field.getName()::equalsIgnoreCase))
                .toList();
        columns = guarded(() -> snapshot.getSchema().fields().stream()
                .map(field -> partitions.contains(field) ? types.partition(field) : types.column(field))
                .toList());
    }

    private Snapshot load(Optional<Long> version) {
        SnapshotBuilder latest = TableManager.loadSnapshot(StoreFileIO.ROOT);
        try {
            return version.map(latest::atVersion).orElse(latest).build(engine);
        } catch (UnsupportedTableFeatureException | UnsupportedProtocolVersionException e) {
            throw e;
        } catch (KernelException | IllegalArgumentException e) {
            if (version.isEmpty()) {
                throw e;
            }
            long current = load(Optional.empty()).getVersion();
            throw access.problem(
                            Code.FILE_NOT_FOUND,
                            "has no version " + version.get() + " in its log, whose latest is " + current + ".")
                    .withHelp("Leave out .snapshot(...) for the current version, or give one that the log still holds.")
                    .error();
        }
    }

    /** The library refuses a whole table for one column of a type that it does not know. */
    private Snapshot withKnownTypes(Snapshot loaded) {
        Metadata metadata = loaded.getMetadata();
        return DeltaSchema.withKnownTypes(metadata.getSchemaString())
                .map(schema -> TableManager.loadSnapshot(StoreFileIO.ROOT)
                        .atVersion(loaded.getVersion())
                        .withProtocolAndMetadata(((SnapshotImpl) loaded).getProtocol(), metadata.withNewSchema(schema))
                        .build(engine))
                .orElse(loaded);
    }

    /** Every call of the library is made within this. */
    private <T> T guarded(Supplier<T> work) {
        try {
            return Connectors.within(connector, work);
        } catch (UnsupportedTableFeatureException e) {
            throw access.unsupported(
                    "the feature " + Text.quoteAll(new TreeSet<>(e.getUnsupportedFeatures())), REWRITE);
        } catch (UnsupportedProtocolVersionException e) {
            throw access.unsupported(
                    "reader version " + e.getMinReaderVersion(),
                    "Write its rows to a table of reader version 3 or below.");
        } catch (TableNotFoundException e) {
            throw TableFolder.missing(access);
        } catch (RuntimeException e) {
            throw access.failure(e, this::problem);
        }
    }

    /** The problem that the library's own words stand for. */
    private Diagnostic problem(String words) {
        String help = "Only its catalog knows its latest commits. " + REWRITE;
        return words.contains("catalogManaged")
                ? access.unsupported("the feature \"catalogManaged\"", help)
                        .diagnostics()
                        .get(0)
                : access.unreadable(
                        words.replace(StoreFileIO.ROOT, access.table().name()));
    }

    @Override
    public List<SchemaColumn> columns() {
        return columns;
    }

    @Override
    public List<TableFile> files(List<Comparison> comparisons) {
        return guarded(() -> {
            // The library's own pruning reads partitions in the machine's zone, and trusts bounds that were cut short.
            var scan = (ScanImpl) snapshot.getScanBuilder().build();
            List<TableFile> files = new ArrayList<>();
            try (CloseableIterator<FilteredColumnarBatch> batches = scan.getScanFiles(engine, !comparisons.isEmpty())) {
                while (batches.hasNext()) {
                    try (CloseableIterator<Row> rows = batches.next().getRows()) {
                        rows.forEachRemaining(row -> {
                            AddFile added = new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
                            if (comparisons.isEmpty() || statisticsAllow(added, comparisons)) {
                                files.add(file(added, row));
                            }
                        });
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return files;
        });
    }

    private boolean statisticsAllow(AddFile file, List<Comparison> comparisons) {
        DeltaStatistics statistics = DeltaStatistics.of(file.getStatsJson().orElse(""));
        return comparisons.stream().allMatch(each -> {
            StructField field = snapshot.getSchema().get(each.column());
            return partitions.contains(field) || statistics.allow(types.physicalName(field), field.getDataType(), each);
        });
    }

    private TableFile file(AddFile added, Row row) {
        Map<String, String> logged = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        logged.putAll(InternalScanFileUtils.getPartitionValues(row));
        Map<String, Optional<String>> partition = new HashMap<>();
        partitions.forEach(field -> partition.put(
                field.getName(), DeltaTypes.text(field.getDataType(), logged.get(types.physicalName(field)))));
        String path = Partitions.unescaped(added.getPath());
        boolean absolute = path.matches("(?s)([a-zA-Z][a-zA-Z0-9+.-]*:)?/.*");
        Address address =
                absolute ? Address.of(access.base(), path) : access.location().resolve(path);
        return new TableFile(
                absolute ? address.text() : path,
                StoredObject.immutable(address, added.getSize()),
                snapshot.getMetadata().getId() + " " + added.getModificationTime(),
                partition,
                added.getDeletionVector().map(this::deletes).stream().toList());
    }

    private TableFile.Deletes deletes(DeletionVectorDescriptor vector) {
        Supplier<long[]> positions = () -> DeletionVectorUtils.loadNewDvAndBitmap(engine, StoreFileIO.ROOT, vector)
                ._2
                .toArray();
        return new TableFile.Vector(
                vector.getUniqueId(), each -> Arrays.stream(guarded(positions)).forEach(each));
    }
}
