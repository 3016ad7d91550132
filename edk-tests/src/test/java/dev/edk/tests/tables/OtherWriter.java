package dev.edk.tests.tables;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;

/** An Iceberg table in the hands of Iceberg's own data module, which writes and reads it without the product. */
record OtherWriter(Table table) {
    static final Schema ORDERS = new Schema(
            Types.NestedField.required(1, "id", Types.IntegerType.get()),
            Types.NestedField.optional(2, "n", Types.LongType.get()),
            Types.NestedField.optional(3, "region", Types.StringType.get()));

    static final Configuration HADOOP = new Configuration();
    private static final HadoopTables TABLES = new HadoopTables(HADOOP);

    static OtherWriter create(Path folder, Schema schema, PartitionSpec spec, int formatVersion) {
        return new OtherWriter(
                TABLES.create(schema, spec, Map.of("format-version", "" + formatVersion), folder.toString()));
    }

    static OtherWriter open(Path folder) {
        return new OtherWriter(TABLES.load(folder.toString()));
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    static Record record(Types.StructType type, List<?> values) {
        Record record = GenericRecord.create(type);
        IntStream.range(0, values.size()).forEach(i -> record.set(i, values.get(i)));
        return record;
    }

    private EncryptedOutputFile output(FileFormat format) {
        return OutputFileFactory.builderFor(table, 0, 0).format(format).build().newOutputFile();
    }

    /** The rows must be of one partition. */
    DataFile write(FileFormat format, List<List<Object>> rows) {
        Types.StructType type = table.schema().asStruct();
        PartitionKey partition = new PartitionKey(table.spec(), table.schema());
        partition.partition(new InternalRecordWrapper(type).wrap(record(type, rows.get(0))));
        var writer = new GenericFileWriterFactory.Builder(table)
                .dataFileFormat(format)
                .build()
                .newDataWriter(output(format), table.spec(), partition);
        try (writer) {
            rows.forEach(row -> writer.write(record(type, row)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.toDataFile();
    }

    @SafeVarargs
    @SuppressWarnings("varargs")
    final DataFile append(List<Object>... rows) {
        return appendAll(List.of(rows));
    }

    DataFile appendAll(List<List<Object>> rows) {
        DataFile file = write(FileFormat.PARQUET, rows);
        table.newAppend().appendFile(file).commit();
        return file;
    }

    /** One delete file for files of one partition. */
    DeleteFile positions(Map<DataFile, List<Long>> positions) {
        DataFile first = positions.keySet().iterator().next();
        var writer = new GenericFileWriterFactory.Builder(table)
                .build()
                .newPositionDeleteWriter(
                        output(FileFormat.PARQUET), table.specs().get(first.specId()), first.partition());
        try (writer) {
            positions.keySet().stream()
                    .sorted(Comparator.comparing(DataFile::location))
                    .forEach(file -> positions
                            .get(file)
                            .forEach(position ->
                                    writer.write(PositionDelete.<Record>create().set(file.location(), position))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.toDeleteFile();
    }

    /** One Puffin file, with a vector for each data file. */
    List<DeleteFile> vectors(Map<DataFile, List<Long>> positions) {
        var writer = new BaseDVFileWriter(
                OutputFileFactory.builderFor(table, 0, 0)
                        .format(FileFormat.PUFFIN)
                        .build(),
                path -> null);
        try (writer) {
            positions.forEach((file, deleted) -> deleted.forEach(position ->
                    writer.delete(file.location(), position, table.specs().get(file.specId()), file.partition())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.result().deleteFiles();
    }

    DeleteFile equalities(StructLike partition, List<String> columns, List<List<Object>> rows) {
        Schema keys = table.schema().select(columns);
        var writer = new GenericFileWriterFactory.Builder(table)
                .equalityDeleteRowSchema(keys)
                .equalityFieldIds(columns.stream()
                        .mapToInt(name -> keys.findField(name).fieldId())
                        .toArray())
                .build()
                .newEqualityDeleteWriter(output(FileFormat.PARQUET), table.spec(), partition);
        try (writer) {
            rows.forEach(row -> writer.write(record(keys.asStruct(), row)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.toDeleteFile();
    }

    void delete(List<DeleteFile> files) {
        var change = table.newRowDelta();
        files.forEach(change::addDeletes);
        change.commit();
    }

    /** As CSV without quotes. */
    List<String> read(UnaryOperator<IcebergGenerics.ScanBuilder> scan) {
        table.refresh();
        List<String> lines = new ArrayList<>();
        try (CloseableIterable<Record> records =
                scan.apply(IcebergGenerics.read(table)).build()) {
            records.forEach(record -> lines.add(IntStream.range(0, record.size())
                    // The reader adds the position where it applies deletes.
                    .filter(i -> !record.struct().fields().get(i).name().startsWith("_"))
                    .mapToObj(i -> Objects.toString(record.get(i), ""))
                    .collect(Collectors.joining(","))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return lines;
    }

    List<String> read() {
        return read(scan -> scan);
    }
}
