package dev.edk.iceberg;

import dev.edk.diagnostic.Code;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.table.SchemaColumn;
import dev.edk.internal.table.TableFile;
import dev.edk.internal.table.TableSnapshot;
import dev.edk.internal.text.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** A snapshot of an Iceberg table, as the library plans it. */
final class IcebergSnapshot implements TableSnapshot {
    private static final int MOST_NAMED = 5;

    private final TableBackend backend;
    private final TableMetadata metadata;
    private final TableScan scan;
    private final NameMapping mapping;
    private final List<SchemaColumn> columns;

    IcebergSnapshot(TableBackend backend, Optional<Long> snapshot, Optional<String> ref) {
        this.backend = backend;
        metadata = backend.readable();
        TableScan current = backend.scan(metadata);
        scan = snapshot.map(id -> current.useSnapshot(known(id)))
                .or(() -> ref.map(name -> current.useRef(known(name))))
                .orElse(current);
        mapping = Optional.ofNullable(metadata.properties().get(TableProperties.DEFAULT_NAME_MAPPING))
                .map(NameMappingParser::fromJson)
                .orElse(NameMapping.empty());
        columns = IcebergTypes.columns(scan.schema().columns(), mapping);
    }

    private long known(long id) {
        if (metadata.snapshot(id) == null) {
            throw backend.access
                    .problem(Code.FILE_NOT_FOUND, "has no snapshot " + id + ". It may have expired.")
                    .withHelp("Leave out .snapshot(...) for the current one, or give one of the latest: "
                            + metadata.snapshots().stream()
                                    .skip(Math.max(0, metadata.snapshots().size() - MOST_NAMED))
                                    .map(each -> Long.toString(each.snapshotId()))
                                    .collect(Collectors.joining(", "))
                            + ".")
                    .error();
        }
        return id;
    }

    private String known(String ref) {
        if (metadata.ref(ref) == null) {
            throw backend.access
                    .problem(Code.FILE_NOT_FOUND, "has no tag or branch " + Text.quote(ref) + ".")
                    .withHelp("Give one of "
                            + Text.quoteAll(new TreeSet<>(metadata.refs().keySet()))
                            + ", or a snapshot's id as a long.")
                    .suggesting(ref, metadata.refs().keySet())
                    .error();
        }
        return ref;
    }

    @Override
    public List<SchemaColumn> columns() {
        return columns;
    }

    @Override
    public List<TableFile> files(List<Comparison> comparisons) {
        return backend.guarded(() -> {
            List<TableFile> files = new ArrayList<>();
            Expression filter =
                    comparisons.stream().map(this::condition).reduce(Expressions.alwaysTrue(), Expressions::and);
            try (CloseableIterable<FileScanTask> tasks =
                    scan.filter(filter).ignoreResiduals().planFiles()) {
                tasks.forEach(task -> files.add(file(task)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return files;
        });
    }

    /** Always true where the library would not compare the values as the engines do. */
    private Expression condition(Comparison comparison) {
        String name = comparison.column();
        Types.NestedField field = scan.schema().asStruct().field(name);
        boolean comparable =
                switch (field.type().typeId()) {
                    case BOOLEAN, LONG, STRING, DATE, TIMESTAMP -> true;
                    case INTEGER ->
                        comparison.values().stream().allMatch(value -> (Long) value == ((Long) value).intValue());
                    case DECIMAL ->
                        comparison.values().stream()
                                .allMatch(value ->
                                        ((BigDecimal) value).scale() <= ((Types.DecimalType) field.type()).scale());
                    default -> false;
                };
        // An older snapshot's names are also looked up in the current schema.
        if (!comparable || !field.equals(metadata.schema().findField(name))) {
            return Expressions.alwaysTrue();
        }
        List<Object> values = comparison.values().stream()
                .map(value -> field.type() instanceof Types.DecimalType decimal
                        ? ((BigDecimal) value).setScale(decimal.scale())
                        : IcebergTypes.toIceberg(value))
                .toList();
        return switch (comparison.operator()) {
            case IN -> Expressions.in(name, values);
            case LESS -> Expressions.lessThan(name, values.get(0));
            case AT_MOST -> Expressions.lessThanOrEqual(name, values.get(0));
            case MORE -> Expressions.greaterThan(name, values.get(0));
            case AT_LEAST -> Expressions.greaterThanOrEqual(name, values.get(0));
        };
    }

    private TableFile file(FileScanTask task) {
        DataFile data = task.file();
        Map<String, Optional<String>> partition = new HashMap<>();
        List<PartitionField> levels = task.spec().fields();
        for (int i = 0; i < levels.size(); i++) {
            Types.NestedField field =
                    scan.schema().asStruct().field(levels.get(i).sourceId());
            if (field != null && levels.get(i).transform().isIdentity()) {
                partition.put(
                        field.name(),
                        IcebergTypes.text(field.type(), data.partition().get(i, Object.class)));
            }
        }
        String root = StoreFileIO.normalised(metadata.location()).replaceFirst("/*$", "/");
        String path = StoreFileIO.normalised(data.location());
        return new TableFile(
                path.startsWith(root) ? path.substring(root.length()) : path,
                parquet(data, "data"),
                metadata.uuid() + " " + data.fileSequenceNumber(),
                partition,
                task.deletes().stream().map(deletes -> deletes(deletes, data)).toList());
    }

    private StoredObject object(ContentFile<?> file) {
        if (file.keyMetadata() != null) {
            throw backend.encrypted();
        }
        return StoredObject.immutable(backend.io.address(file.location()), file.fileSizeInBytes());
    }

    private StoredObject parquet(ContentFile<?> file, String kind) {
        if (file.format() != FileFormat.PARQUET) {
            throw backend.access.unsupported(
                    file.format() + " " + kind + " files (" + file.location() + ")",
                    "Set the table's write.format.default to parquet, and rewrite its files.");
        }
        return object(file);
    }

    private TableFile.Deletes deletes(DeleteFile file, DataFile data) {
        if (file.content() == FileContent.EQUALITY_DELETES) {
            return new TableFile.Equalities(
                    parquet(file, "delete"),
                    file.equalityFieldIds().stream().map(this::key).toList());
        }
        if (file.format() != FileFormat.PUFFIN) {
            return new TableFile.Positions(parquet(file, "delete"), data.location());
        }
        StoredObject puffin = object(file);
        return new TableFile.Vector(
                puffin.fingerprint() + "@" + file.contentOffset(),
                positions -> backend.guarded(() -> {
                            byte[] vector = puffin.read(file.contentOffset(), file.contentSizeInBytes());
                            return PositionDeleteIndex.deserialize(vector, file);
                        })
                        .forEach(positions));
    }

    /** Rows stay deleted by a column that has been dropped since. */
    private SchemaColumn key(int id) {
        Schema having = Stream.concat(Stream.of(scan.schema()), metadata.schemas().stream())
                .filter(schema -> schema.findField(id) != null)
                .findFirst()
                .orElseThrow(() -> backend.access
                        .unreadable("it deletes rows by the field " + id + ", which none of its schemas has.")
                        .error());
        return IcebergTypes.column(TypeUtil.select(having, Set.of(id)).columns().get(0), mapping);
    }
}
