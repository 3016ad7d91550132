package dev.edk.internal.sink.database;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.RowFile;
import dev.edk.internal.export.RowChanges;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.internal.value.Sha256;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows to delete from a table, of which only the keys count, and the rows to write to it. Each is a query of cells. */
record TableEdits(Supplier<Cursor> gone, Supplier<Cursor> came) {
    private static final String KEY = "key";
    private static final String CONTENT = "content";

    static TableEdits of(RowChanges changes) {
        return new TableEdits(changes.gone()::cells, changes.came()::cells);
    }

    /** Compares all of a table's rows with a stream's, in the engine, so that none stays on the heap. */
    static TableEdits comparing(TableCells cells, List<Integer> key, StreamRows rows, Supplier<Path> scratch)
            throws SQLException {
        DuckDb engine = rows.engine();
        List<String> names = IntStream.range(0, cells.columns().size())
                .mapToObj(i -> "c" + i)
                .toList();
        List<Field> fields = Lists.concat(List.of(KEY, CONTENT), names).stream()
                .map(name -> new Field(name, Type.STRING.orNull()))
                .toList();
        try {
            Path folder = Files.createDirectories(scratch.get());
            try (RowFile has = new RowFile(engine, fields, folder.resolve("has.parquet"));
                    RowFile wants = new RowFile(engine, fields, folder.resolve("wants.parquet"))) {
                cells.table()
                        .eachRow(
                                cells.columns(),
                                "",
                                row -> has.add(compared(cells, key, row, onlyKey(cells, key, row))));
                try (Cursor cursor = rows.cells()) {
                    while (cursor.next()) {
                        wants.add(compared(cells, key, cursor.row(), cursor.row()));
                    }
                }
                String had = DuckDb.parquet(has.finish().files());
                String wanted = DuckDb.parquet(wants.finish().files());
                String once = Sql.fill(
                        "(SELECT $0, min($1) AS $1 FROM $2 GROUP BY $0 HAVING count(*) = 1)", KEY, CONTENT, had);
                return new TableEdits(
                        () -> engine.open(Sql.fill(
                                "SELECT DISTINCT $0 FROM $1 ANTI JOIN $2 w USING ($3)",
                                Sql.list(names),
                                had,
                                wanted,
                                KEY)),
                        () -> engine.open(Sql.fill(
                                "SELECT $0 FROM $1 ANTI JOIN $2 h USING ($3, $4) ORDER BY $3",
                                Sql.list(names),
                                wanted,
                                once,
                                KEY,
                                CONTENT)));
            }
        } catch (IOException e) {
            throw EdkException.io("compare the rows of " + cells.table().name(), e);
        }
    }

    private static List<@Nullable String> compared(
            TableCells cells, List<Integer> key, List<@Nullable String> row, List<@Nullable String> kept) {
        List<String> canonical = cells.canonical(row);
        List<@Nullable String> all = new ArrayList<>(
                List.of(Sha256.of(key.stream().map(canonical::get).toList()), Sha256.of(canonical)));
        all.addAll(kept);
        return all;
    }

    private static List<@Nullable String> onlyKey(TableCells cells, List<Integer> key, List<@Nullable String> row) {
        List<@Nullable String> kept = new ArrayList<>(Collections.nCopies(row.size(), null));
        for (int place : key) {
            String text = row.get(place);
            kept.set(
                    place,
                    text == null
                            ? null
                            : cells.standard(place, text)
                                    .orElseThrow(() -> cells.table()
                                            .refusal(
                                                    "it has the key " + Text.quote(Text.shorten(text, 80))
                                                            + ", which is no "
                                                            + cells.fields()
                                                                    .get(place)
                                                                    .type()
                                                                    .required(),
                                                    "Delete that row.")));
        }
        return kept;
    }
}
