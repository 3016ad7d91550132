package dev.edk.delta;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Text;
import dev.edk.internal.connector.Connector;
import dev.edk.internal.connector.Connectors;
import dev.edk.internal.format.table.SchemaColumn;
import dev.edk.internal.format.table.TableAccess;
import dev.edk.internal.format.table.TableFile;
import dev.edk.internal.format.table.TableFolder;
import dev.edk.internal.format.table.TableSnapshot;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.StoredObject;
import io.delta.kernel.ScanBuilder;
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
import io.delta.kernel.expressions.And;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.expressions.Or;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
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
    /** A longer list of values would nest too deep. */
    private static final int MOST_VALUES = 100;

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
        snapshot = guarded(connector, access, () -> load(access, engine, version));
        String format = snapshot.getMetadata().getFormat().getProvider();
        if (!format.equalsIgnoreCase("parquet")) {
            throw access.unsupported(format + " data files", REWRITE);
        }
        types = guarded(
                connector,
                access,
                () -> new DeltaTypes(ColumnMapping.getColumnMappingMode(snapshot.getTableProperties())));
        partitions = snapshot.getSchema().fields().stream()
                .filter(field ->
                        snapshot.getPartitionColumnNames().stream().anyMatch(field.getName()::equalsIgnoreCase))
                .toList();
        columns = guarded(
                connector,
                access,
                () -> snapshot.getSchema().fields().stream()
                        .map(field -> partitions.contains(field) ? types.partition(field) : types.column(field))
                        .toList());
    }

    private static Snapshot load(TableAccess access, Engine engine, Optional<Long> version) {
        SnapshotBuilder latest = TableManager.loadSnapshot(StoreFileIO.ROOT);
        try {
            return version.map(latest::atVersion).orElse(latest).build(engine);
        } catch (UnsupportedTableFeatureException | UnsupportedProtocolVersionException e) {
            throw e;
        } catch (KernelException | IllegalArgumentException e) {
            if (version.isEmpty()) {
                throw e;
            }
            long current = load(access, engine, Optional.empty()).getVersion();
            throw access.problem(
                            Code.FILE_NOT_FOUND,
                            "has no version " + version.get() + " in its log, whose latest is " + current + ".")
                    .withHelp("Leave out .snapshot(...) for the current version, or give one that the log still holds.")
                    .error();
        }
    }

    /** Every call of the library is made within this. */
    private static <T> T guarded(Connector connector, TableAccess access, Supplier<T> work) {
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
            throw access.failure(
                    e,
                    words -> words.contains("catalogManaged")
                            ? access.unsupported(
                                            "the feature \"catalogManaged\"",
                                            "Only its catalog knows its latest commits. " + REWRITE)
                                    .diagnostics()
                                    .get(0)
                            : access.unreadable(words.replace(
                                    StoreFileIO.ROOT, access.table().name())));
        }
    }

    @Override
    public List<SchemaColumn> columns() {
        return columns;
    }

    @Override
    public List<TableFile> files(List<Comparison> comparisons) {
        return guarded(connector, access, () -> {
            ScanBuilder scan = snapshot.getScanBuilder();
            Optional<Predicate> filter = comparisons.stream()
                    .flatMap(each -> condition(each).stream())
                    .reduce(And::new);
            List<TableFile> files = new ArrayList<>();
            try (CloseableIterator<FilteredColumnarBatch> batches =
                    filter.map(scan::withFilter).orElse(scan).build().getScanFiles(engine)) {
                while (batches.hasNext()) {
                    try (CloseableIterator<Row> rows = batches.next().getRows()) {
                        rows.forEachRemaining(row -> files.add(file(row)));
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return files;
        });
    }

    private Optional<Predicate> condition(Comparison comparison) {
        DataType type = snapshot.getSchema().get(comparison.column()).getDataType();
        List<Literal> values = comparison.values().stream()
                .flatMap(value -> DeltaTypes.literal(type, value).stream())
                .toList();
        String operator =
                switch (comparison.operator()) {
                    case IN -> "=";
                    case LESS -> "<";
                    case AT_MOST -> "<=";
                    case MORE -> ">";
                    case AT_LEAST -> ">=";
                };
        return values.size() < comparison.values().size() || values.size() > MOST_VALUES
                ? Optional.empty()
                : values.stream()
                        .map(value -> new Predicate(operator, new Column(comparison.column()), value))
                        .reduce(Or::new);
    }

    private TableFile file(Row row) {
        AddFile added = new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
        Map<String, String> logged = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        logged.putAll(InternalScanFileUtils.getPartitionValues(row));
        Map<String, Optional<String>> partition = new HashMap<>();
        partitions.forEach(field -> partition.put(
                field.getName(), DeltaTypes.text(field.getDataType(), logged.get(types.physicalName(field)))));
        URI uri = URI.create(added.getPath());
        Address address = uri.getAuthority() != null
                ? Address.of(access.base(), uri.getScheme() + "://" + uri.getAuthority() + uri.getPath())
                : uri.isAbsolute()
                        ? Address.of(Path.of(uri.getPath()))
                        : access.location().resolve(uri.getPath());
        return new TableFile(
                uri.isAbsolute() ? address.text() : uri.getPath(),
                StoredObject.immutable(address, added.getSize()),
                snapshot.getMetadata().getId() + " " + added.getModificationTime(),
                partition,
                added.getDeletionVector().map(this::deletes).stream().toList());
    }

    private TableFile.Deletes deletes(DeletionVectorDescriptor vector) {
        return new TableFile.Vector(
                vector.getUniqueId(),
                positions -> Arrays.stream(guarded(
                                connector,
                                access,
                                () -> DeletionVectorUtils.loadNewDvAndBitmap(engine, StoreFileIO.ROOT, vector)
                                        ._2
                                        .toArray()))
                        .forEach(positions));
    }
}
