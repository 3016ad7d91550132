package suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** The tables of {@link TpchData} as Delta tables. Each change replaces one small file, of a thousandth of the rows. */
final class TpchDelta {
    /** How many changes of each kind are laid out. */
    static final int CHANGES = 5;

    private final Path generated;
    private final Path folder;
    private final Map<String, DeltaTable> tables = new LinkedHashMap<>();

    /** Writes the data files that are not there yet, and starts each log anew. */
    TpchDelta(Path generated, Path folder) throws IOException, SQLException {
        this.generated = generated;
        this.folder = folder;
        for (String table : List.of("region", "nation", "supplier", "partsupp")) {
            Path link = Files.createDirectories(folder.resolve(table)).resolve("rows.parquet");
            if (!Files.exists(link)) {
                Files.createLink(link, original(table));
            }
            tables.put(table, new DeltaTable(link.getParent(), List.of("rows.parquet")));
        }
        long lastOrder = Long.parseLong(
                HandSql.run(List.of("SELECT max(o_orderkey) FROM " + HandSql.quoted(original("orders")))));
        layOutByAge("orders", "o_orderkey", lastOrder);
        layOutByAge("lineitem", "l_orderkey", lastOrder);
        layOutScattered("part", "p_partkey");
        layOutScattered("customer", "c_custkey");
    }

    /** Makes the change of that number, counted from 0, to each of these tables. */
    void change(List<String> changed, int number) throws IOException {
        for (String table : changed) {
            tables.get(table).replace(before(number), after(number));
        }
    }

    /** The statements that name the tables as they are now. */
    List<String> views() {
        return tables.entrySet().stream()
                .map(table -> "CREATE VIEW " + table.getKey() + " AS "
                        + table.getValue().query())
                .toList();
    }

    /** The orders with the lowest keys leave. Those with the highest are held back at first, and come. */
    private void layOutByAge(String table, String key, long last) throws IOException, SQLException {
        long width = last / 1000;
        long heldBack = last - CHANGES * width;
        String range = "SELECT * FROM original WHERE " + key + " > %d AND " + key + " <= %d";
        layOut(
                table,
                range.formatted(CHANGES * width, heldBack),
                number -> range.formatted(number * width, (number + 1) * width),
                number -> range.formatted(heldBack + number * width, heldBack + (number + 1) * width));
    }

    /** Every thousandth row keeps its key, and takes all other values from the row that lies ten keys on. */
    private void layOutScattered(String table, String key) throws IOException, SQLException {
        String where = " FROM original WHERE (" + key + " - 1) % 1000 ";
        layOut(
                table,
                "SELECT *" + where + ">= " + CHANGES,
                number -> "SELECT *" + where + "= " + number,
                number -> "SELECT * REPLACE (" + key + " - 10 AS " + key + ")" + where + "= " + (number + 10));
    }

    private void layOut(String table, String steady, IntFunction<String> removed, IntFunction<String> added)
            throws IOException, SQLException {
        List<String> first = new ArrayList<>(List.of("steady.parquet"));
        write(table, "steady.parquet", steady);
        for (int number = 0; number < CHANGES; number++) {
            write(table, before(number), removed.apply(number));
            write(table, after(number), added.apply(number));
            first.add(before(number));
        }
        tables.put(table, new DeltaTable(folder.resolve(table), first));
    }

    private void write(String table, String name, String query) throws IOException, SQLException {
        Path file = Files.createDirectories(folder.resolve(table)).resolve(name);
        if (!Files.exists(file)) {
            Path draft = folder.resolve("rows.part");
            HandSql.run(List.of(
                    "CREATE VIEW original AS FROM " + HandSql.quoted(original(table)),
                    "COPY (" + query + ") TO " + HandSql.quoted(draft) + " (FORMAT parquet)"));
            Files.move(draft, file);
        }
    }

    private Path original(String table) {
        return generated.resolve(table).resolve("rows.parquet");
    }

    private static String before(int number) {
        return "before-" + number + ".parquet";
    }

    private static String after(int number) {
        return "after-" + number + ".parquet";
    }
}
