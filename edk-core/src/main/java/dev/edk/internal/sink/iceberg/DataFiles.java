package dev.edk.internal.sink.iceberg;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.format.parquet.ParquetColumn.Shape;
import dev.edk.internal.format.parquet.ParquetSchema;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.table.SchemaColumn;
import dev.edk.internal.table.TablePartition;
import dev.edk.internal.table.WrittenFile;
import dev.edk.internal.value.ScalarText;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a stream as the data files of a table with these columns and partitions. */
public record DataFiles(StreamRows rows, List<SchemaColumn> columns, List<TablePartition> partitions) {
    private static final long FILE_BYTES = 256L << 20;

    /** The engine keeps rows in order only while it writes a single file. */
    private static final long MOST_IN_ONE_FILE = 5_000_000;

    /** The files are in the order of their partitions, and none is empty. */
    public List<WrittenFile> write(Path folder) {
        DuckDb engine = rows.engine();
        long count = Long.parseLong(requireNonNull(engine.query("SELECT count(*)::VARCHAR FROM " + rows.view())
                .get(0)
                .get(0)));
        if (count == 0) {
            return List.of();
        }
        Sql sql = new Sql(engine.dialect());
        String options = ", COMPRESSION zstd, FIELD_IDS {" + ids(sql, columns) + "}";
        String sized = options + ", FILE_SIZE_BYTES " + FILE_BYTES;
        try {
            Files.createDirectories(folder);
            if (!partitions.isEmpty()) {
                String key = "p" + UUID.randomUUID().toString().replace("-", "");
                engine.copySplit(
                        "SELECT *, " + partitionKey(sql) + " AS " + key + " FROM (" + rows.flatQuery() + ")",
                        folder,
                        sized + ", PARTITION_BY (" + key + ")");
            } else if (count > MOST_IN_ONE_FILE) {
                engine.copySplit(rows.flatQuery(), folder, sized);
            } else {
                engine.copy(rows.flatQuery(), folder.resolve("rows.parquet"), options);
            }
            try (Stream<Path> files = Files.walk(folder)) {
                return withStatistics(sql, files.filter(Files::isRegularFile).toList());
            }
        } catch (IOException e) {
            throw EdkException.io("write to " + folder, e);
        }
    }

    private static String ids(Sql sql, List<SchemaColumn> columns) {
        return Sql.list(columns.stream()
                .map(column -> Sql.fill(
                        column.shape() == Shape.SCALAR ? "$0: $1" : "$0: {__duckdb_field_id: $1, $2}",
                        sql.name(column.name()),
                        column.inFiles().id().orElseThrow(),
                        ids(sql, column.parts())))
                .toList());
    }

    /** A name for each partition's folder that no value can make too long, or the same as another's. */
    private String partitionKey(Sql sql) {
        List<String> values = new ArrayList<>();
        for (TablePartition partition : partitions) {
            String column = sql.name(partition.column());
            values.add(partition
                    .period()
                    .map(period -> Sql.fill("date_trunc('$0', CAST($1 AS TIMESTAMP))", period, column))
                    .orElse(column));
        }
        return "md5(json_array(" + Sql.list(values) + "))";
    }

    private List<WrittenFile> withStatistics(Sql sql, List<Path> files) {
        List<Field> all = rows.flatFields();
        List<String> names = all.stream().map(Field::name).toList();
        List<Integer> scalars = IntStream.range(0, all.size())
                .filter(i -> !all.get(i).type().kind().nested())
                .boxed()
                .toList();
        List<String> statistics = new ArrayList<>(List.of(
                "count(*)::VARCHAR",
                partitions.isEmpty()
                        ? "NULL::VARCHAR"
                        : "md5(sum(md5_number_lower(json_array("
                                + Sql.list(IntStream.range(0, all.size())
                                        .mapToObj(i -> "c" + i)
                                        .toList()) + ")))::VARCHAR)"));
        for (int i : scalars) {
            Type type = all.get(i).type().orNull();
            statistics.add("(count(*) - count(c" + i + "))::VARCHAR");
            for (String bound : List.of("min", "max")) {
                Term extreme = new Term(bound + "(c" + i + ")", type);
                statistics.add(type.kind() == Kind.FLOAT ? "NULL::VARCHAR" : new TextSql(sql).plain(extreme));
            }
        }
        List<String> order = Stream.concat(
                        partitions.stream().map(each -> "min(c" + names.indexOf(each.column()) + ")"),
                        Stream.of("file_index"))
                .toList();
        List<WrittenFile> written = new ArrayList<>();
        for (var row : rows.engine()
                .query(Sql.fill(
                        "SELECT $0, file_index::VARCHAR FROM read_parquet($1, hive_partitioning = false) AS t($2) GROUP BY file_index ORDER BY $3",
                        Sql.list(statistics),
                        ParquetSchema.paths(files),
                        Sql.list(IntStream.range(0, all.size())
                                .mapToObj(i -> "c" + i)
                                .toList()),
                        Sql.list(order)))) {
            Map<String, WrittenFile.Statistics> byColumn = new HashMap<>();
            int next = 2;
            for (int i : scalars) {
                Function<String, Object> parse =
                        text -> ScalarText.parse(all.get(i).type(), text, ZoneOffset.UTC);
                byColumn.put(
                        names.get(i),
                        new WrittenFile.Statistics(
                                Long.parseLong(requireNonNull(row.get(next++))),
                                Optional.ofNullable(row.get(next++)).map(parse),
                                Optional.ofNullable(row.get(next++)).map(parse)));
            }
            written.add(new WrittenFile(
                    files.get(Integer.parseInt(requireNonNull(row.get(next)))),
                    Long.parseLong(requireNonNull(row.get(0))),
                    Optional.ofNullable(row.get(1)),
                    byColumn));
        }
        return written;
    }
}
