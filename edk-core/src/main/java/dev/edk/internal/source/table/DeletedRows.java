package dev.edk.internal.source.table;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.parquet.ParquetColumn;
import dev.edk.internal.format.parquet.ParquetColumn.Shape;
import dev.edk.internal.format.parquet.ParquetSchema;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.table.SchemaColumn;
import dev.edk.internal.table.TableFile;
import dev.edk.internal.text.Text;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Turns every kind of delete into the positions of a data file's rows, once, so that no engine need know the kinds. */
record DeletedRows(DuckDb engine, Lease lease, DeclaredTable table, TableFile file, ParquetSchema schema) {
    static final String POSITION = "deleted";

    /** The columns of a file of deleted rows. */
    static final List<Field> FIELDS = List.of(new Field(Layout.FILE, Type.STRING), new Field(POSITION, Type.INTEGER));

    /** Writes each deleted position below the file's number of rows once. Empty if there is none. */
    Optional<Written> write(long rows, Path folder) {
        if (file.deletes().isEmpty()) {
            return Optional.empty();
        }
        List<String> selects = new ArrayList<>();
        Map<List<SchemaColumn>, List<String>> equalities = new LinkedHashMap<>();
        try {
            Files.createDirectories(folder);
            for (TableFile.Deletes deletes : file.deletes()) {
                if (deletes instanceof TableFile.Vector vector) {
                    selects.add(listed(vector, folder.resolve(selects.size() + ".csv")));
                } else if (deletes instanceof TableFile.Positions positions) {
                    Path path = local(positions.object());
                    footer(positions.object(), path);
                    selects.add("SELECT pos FROM " + DuckDb.parquet(List.of(path)) + " WHERE file_path = "
                            + Quoting.STANDARD.text(positions.path()));
                } else if (deletes instanceof TableFile.Equalities values) {
                    equalities
                            .computeIfAbsent(values.keys(), keys -> new ArrayList<>())
                            .add(values(values));
                }
            }
        } catch (IOException e) {
            throw EdkException.io("write to " + folder, e);
        }
        equalities.forEach((keys, values) -> selects.add(matches(keys, values)));
        Path target = folder.resolve("deleted.parquet");
        String query = Sql.fill(
                "SELECT DISTINCT $0 AS $1, CAST(pos AS BIGINT) AS $2 FROM ($3) WHERE pos < $4 ORDER BY 2",
                Quoting.STANDARD.text(file.origin()),
                Layout.FILE,
                POSITION,
                String.join(" UNION ALL ", selects),
                rows);
        long count = engine.copy(query, target);
        return Optional.of(new Written(List.of(target), count)).filter(written -> count > 0);
    }

    /** A data file's rows, in their order, without these. */
    static String without(Optional<Written> deleted, ParquetSchema schema, Path data) {
        return deleted.map(positions -> Sql.fill(
                        "(SELECT * FROM $0 WHERE file_row_number NOT IN (SELECT $1 FROM $2) ORDER BY file_row_number)",
                        schema.table(data),
                        POSITION,
                        DuckDb.parquet(positions.files())))
                .orElse(schema.table(data));
    }

    private Path local(StoredObject object) {
        return lease.file(TableFiles.present(object));
    }

    /** Names a delete file that is damaged. */
    private ParquetSchema footer(StoredObject object, Path path) {
        return ParquetSchema.of(engine, path, object.address().text());
    }

    private static String listed(TableFile.Vector vector, Path list) throws IOException {
        try (Writer out = Files.newBufferedWriter(list)) {
            out.write("pos\n");
            vector.positions().accept(position -> {
                try {
                    out.append(Long.toString(position)).append('\n');
                } catch (IOException e) {
                    throw EdkException.io("write " + list, e);
                }
            });
        }
        return "SELECT pos FROM read_csv(" + Quoting.STANDARD.path(list)
                + ", columns = {pos: 'BIGINT'}, header = true, auto_detect = false, hive_partitioning = false)";
    }

    private String values(TableFile.Equalities deletes) {
        Path path = local(deletes.object());
        ParquetSchema own = footer(deletes.object(), path);
        List<String> keys = new ArrayList<>();
        for (SchemaColumn key : deletes.keys()) {
            keys.add(value(key, own.columns(), ParquetSchema::reference)
                            .orElseThrow(() -> Code.BAD_FILE
                                    .because("This delete file lacks the column " + Text.quote(key.name())
                                            + ", by which it deletes.")
                                    .at(new Location(deletes.object().address().text(), 0))
                                    .error())
                    + " AS k" + keys.size());
        }
        return "SELECT " + Sql.list(keys) + " FROM " + own.table(path);
    }

    /** A null equals a null here. */
    private String matches(List<SchemaColumn> keys, List<String> values) {
        List<String> same = IntStream.range(0, keys.size())
                .mapToObj(i -> "k" + i + " IS NOT DISTINCT FROM "
                        + value(keys.get(i), schema.columns(), ParquetSchema::reference)
                                .or(() -> table.constant(file, keys.get(i)).map(Quoting.STANDARD::text))
                                .orElse("NULL"))
                .toList();
        return Sql.fill(
                "SELECT file_row_number AS pos FROM $0 WHERE EXISTS (SELECT 1 FROM ($1) WHERE $2)",
                schema.table(local(file.object())),
                String.join(" UNION ALL ", values),
                Sql.chain("AND", same));
    }

    /** Empty if the file does not hold the key. */
    private static Optional<String> value(SchemaColumn key, List<ParquetColumn> stored, IntFunction<String> reference) {
        OptionalInt found = ColumnMapping.find(key, stored);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        String value = reference.apply(found.getAsInt());
        return key.shape() == Shape.STRUCT
                ? value(
                        key.parts().get(0),
                        stored.get(found.getAsInt()).parts(),
                        i -> Sql.fill("struct_extract_at($0, $1)", value, i + 1))
                : Optional.of(value);
    }
}
