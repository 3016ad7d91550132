package suite;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

/** The tables of TPC-H from Trino's generator, each as a folder with one Parquet file. */
final class TpchData {
    private TpchData() {}

    /** Writes the tables that are not there yet. */
    static void generate(Path folder, double scale) throws IOException, SQLException {
        for (TpchTable<?> table : TpchTable.getTables()) {
            if (!Files.exists(file(folder, table))) {
                write(table, scale, folder);
            }
        }
    }

    /** The statements that name the tables which a query mentions. */
    static List<String> views(Path folder, String query) {
        List<String> words = List.of(query.split("\\W+", -1));
        return TpchTable.getTables().stream()
                .filter(table -> words.contains(table.getTableName()))
                .map(table -> "CREATE VIEW " + table.getTableName() + " AS FROM " + HandSql.quoted(file(folder, table)))
                .toList();
    }

    private static Path file(Path folder, TpchTable<?> table) {
        return folder.resolve(table.getTableName()).resolve("rows.parquet");
    }

    private static <E extends TpchEntity> void write(TpchTable<E> table, double scale, Path folder)
            throws IOException, SQLException {
        Path text = Files.createDirectories(folder).resolve("rows.tbl");
        Path draft = folder.resolve("rows.part");
        try (Writer out = Files.newBufferedWriter(text)) {
            for (E row : table.createGenerator(scale, 1, 1)) {
                String line = row.toLine();
                out.append(line, 0, line.length() - "|".length()).append('\n');
            }
        }
        String columns = table.getColumns().stream()
                .map(column -> column.getColumnName() + ": '" + type(column) + "'")
                .collect(Collectors.joining(", "));
        HandSql.run(List.of("COPY (FROM read_csv(" + HandSql.quoted(text)
                + ", auto_detect = false, header = false, delim = '|', columns = {" + columns + "})) TO "
                + HandSql.quoted(draft) + " (FORMAT parquet)"));
        Files.delete(text);
        Files.createDirectories(folder.resolve(table.getTableName()));
        Files.move(draft, file(folder, table));
    }

    /** The generator calls money a double, but prints it exactly. */
    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INTEGER";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(15, 2)";
            case VARCHAR -> "VARCHAR";
        };
    }
}
