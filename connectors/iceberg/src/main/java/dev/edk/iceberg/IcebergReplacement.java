package dev.edk.iceberg;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.table.RowHash;
import dev.edk.internal.table.SchemaColumn;
import dev.edk.internal.table.TablePartition;
import dev.edk.internal.table.TableWriter;
import dev.edk.internal.table.WrittenFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/** One snapshot that gives a table its rows, and keeps the files of partitions that have not changed. Where the columns or partitions change too, it is what SQL calls REPLACE TABLE. */
final class IcebergReplacement implements TableWriter.Replacement {
    /** Iceberg's own writers keep so much of a text's bounds. */
    private static final int BOUND_LENGTH = 16;

    private final TableBackend backend;
    private final TableState state;
    private final Optional<String> replaces;
    private final Transaction change;
    private boolean mayBeCommitted;
    private @Nullable TableMetadata alikeBefore;

    IcebergReplacement(TableBackend backend, RowHash hash, Schema schema, List<TablePartition> partitions) {
        this.backend = backend;
        state = new TableState(backend, hash);
        PartitionSpec spec = spec(schema, partitions);
        Optional<TableOperations> table = backend.writeable();
        replaces = table.map(found -> state.of(found.current()));
        change = table.map(found -> change(new NoRetryOperations(found), schema, spec))
                .orElseGet(() -> backend.create(schema, spec));
    }

    private static PartitionSpec spec(Schema schema, List<TablePartition> partitions) {
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        for (TablePartition partition : partitions) {
            String column = partition.column();
            if (partition.period().isEmpty()) {
                spec.identity(column);
                continue;
            }
            ChronoUnit period = partition.period().get();
            String name = column + "_" + period.name().toLowerCase(Locale.ROOT).replaceFirst("s$", "");
            while (schema.findField(name) != null) {
                name += "_";
            }
            switch (period) {
                case HOURS -> spec.hour(column, name);
                case DAYS -> spec.day(column, name);
                case MONTHS -> spec.month(column, name);
                default -> spec.year(column, name);
            }
        }
        return spec.build();
    }

    private Transaction change(TableOperations table, Schema schema, PartitionSpec spec) {
        TableMetadata base = table.current();
        TableMetadata next =
                base.buildReplacement(schema, spec, SortOrder.unsorted(), backend.location(base), Map.of());
        boolean alike = next.currentSchemaId() == base.currentSchemaId()
                && next.defaultSpecId() == base.defaultSpecId()
                && next.location().equals(base.location());
        alikeBefore = alike ? base : null;
        return alike
                ? Transactions.newTransaction("table", table, report -> {})
                : Transactions.replaceTableTransaction("table", table, next, report -> {});
    }

    @Override
    public Optional<String> replaces() {
        return replaces;
    }

    @Override
    public List<SchemaColumn> columns() {
        return IcebergTypes.columns(change.table().schema().columns(), NameMapping.empty());
    }

    @Override
    public String stage(List<WrittenFile> files) {
        return backend.guarded(() -> {
            OverwriteFiles overwrite = change.newOverwrite().set("engine-name", "edk");
            List<DataFile> old = new ArrayList<>(comparableFiles());
            if (old.isEmpty()) {
                overwrite.overwriteByRowFilter(Expressions.alwaysTrue());
            }
            UUID write = UUID.randomUUID();
            for (int i = 0; i < files.size(); i++) {
                String ending = files.get(i).content().map(hash -> "-" + hash).orElse("") + ".parquet";
                Optional<DataFile> same = files.get(i)
                        .content()
                        .flatMap(any -> old.stream()
                                .filter(file -> file.location().endsWith(ending))
                                .findFirst());
                same.ifPresent(old::remove);
                if (same.isEmpty()) {
                    overwrite.addFile(upload(files.get(i), String.format(Locale.ROOT, "%s-%05d%s", write, i, ending)));
                }
            }
            old.forEach(overwrite::deleteFile);
            overwrite.commit();
            state.note(
                    change,
                    files.stream()
                            .map(file -> Address.of(file.path()))
                            .map(file -> file.store().get(file))
                            .toList());
            return state.of(((HasTableOperations) change.table()).operations().current());
        });
    }

    /** The files that may stay where their rows have. There are none if the columns or partitions change, or another writer has deleted rows. */
    private List<DataFile> comparableFiles() {
        if (alikeBefore == null || alikeBefore.spec().isUnpartitioned()) {
            return List.of();
        }
        try (CloseableIterable<FileScanTask> planned = backend.scan(alikeBefore).planFiles()) {
            List<FileScanTask> tasks =
                    StreamSupport.stream(planned.spliterator(), false).toList();
            return tasks.stream().allMatch(task -> task.deletes().isEmpty())
                    ? tasks.stream().map(FileScanTask::file).toList()
                    : List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private DataFile upload(WrittenFile file, String name) {
        Schema schema = change.table().schema();
        PartitionSpec spec = change.table().spec();
        PartitionData partition = new PartitionData(spec.partitionType());
        for (int i = 0; i < spec.fields().size(); i++) {
            PartitionField level = spec.fields().get(i);
            Types.NestedField field = schema.findField(level.sourceId());
            partition.set(
                    i,
                    requireNonNull(file.columns().get(field.name()))
                            .least()
                            .map(value -> apply(level.transform(), field, IcebergTypes.toIceberg(value)))
                            .orElse(null));
        }
        String location = change.table().locationProvider().newDataLocation(name);
        return DataFiles.builder(spec)
                .withPath(location)
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(backend.io.upload(location, file.path()).size())
                .withPartition(partition)
                .withMetrics(metrics(schema, file))
                .build();
    }

    @SuppressWarnings("unchecked") // The value is of the field's type.
    private static <S> Object apply(Transform<S, ?> transform, Types.NestedField field, Object value) {
        return transform.bind(field.type()).apply((S) value);
    }

    private static Metrics metrics(Schema schema, WrittenFile file) {
        Map<Integer, Long> values = new HashMap<>();
        Map<Integer, Long> nulls = new HashMap<>();
        Map<Integer, ByteBuffer> lower = new HashMap<>();
        Map<Integer, ByteBuffer> upper = new HashMap<>();
        file.columns().forEach((name, statistics) -> {
            Types.NestedField field = schema.asStruct().field(name);
            values.put(field.fieldId(), file.rows());
            nulls.put(field.fieldId(), statistics.nulls());
            bound(field, statistics.least(), UnicodeUtil::truncateStringMin)
                    .ifPresent(bytes -> lower.put(field.fieldId(), bytes));
            bound(field, statistics.greatest(), UnicodeUtil::truncateStringMax)
                    .ifPresent(bytes -> upper.put(field.fieldId(), bytes));
        });
        return new Metrics(file.rows(), null, values, nulls, null, lower, upper);
    }

    private static Optional<ByteBuffer> bound(
            Types.NestedField field, Optional<Object> extreme, BiFunction<String, Integer, String> shorten) {
        return extreme.map(value -> value instanceof String text
                        ? shorten.apply(text, BOUND_LENGTH)
                        : IcebergTypes.toIceberg(value))
                .map(value -> Conversions.toByteBuffer(field.type(), value));
    }

    @Override
    public boolean commit() {
        long snapshot = change.table().currentSnapshot().snapshotId();
        mayBeCommitted = true;
        mayBeCommitted = backend.guarded(() -> {
            try {
                change.commitTransaction();
                return true;
            } catch (NoRetryOperations.CommitConflict | CommitFailedException | AlreadyExistsException e) {
                // A request that succeeded and was then retried conflicts with its own commit.
                return backend.writeable().stream()
                        .flatMap(table -> table.current().snapshots().stream())
                        .anyMatch(each -> each.snapshotId() == snapshot || Objects.equals(each.parentId(), snapshot));
            }
        });
        if (mayBeCommitted) {
            backend.updateVersionHint();
        }
        return mayBeCommitted;
    }

    @Override
    public void close() {
        try (backend) {
            if (!mayBeCommitted) {
                backend.io.discard();
            }
        } catch (EdkException e) {
            /* No snapshot names the files that are left. */
        }
    }
}
