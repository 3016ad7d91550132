package suite;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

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
        Files.createDirectories(folder);
        Path draft = folder.resolve("rows.part");
        int count = scale > 1 && table != TpchTable.NATION && table != TpchTable.REGION
                ? Runtime.getRuntime().availableProcessors()
                : 1;
        List<Path> texts = IntStream.rangeClosed(1, count)
                .parallel()
                .mapToObj(part -> print(table.createGenerator(scale, part, count), folder.resolve(part + ".tbl")))
                .toList();
        String columns = table.getColumns().stream()
                .map(column -> column.getColumnName() + ": '" + type(column) + "'")
                .collect(Collectors.joining(", "));
        HandSql.run(List.of(
                "COPY (FROM read_csv(" + texts.stream().map(HandSql::quoted).toList()
                        + ", auto_detect = false, header = false, delim = '|', columns = {" + columns + "})) TO "
                        + HandSql.quoted(draft) + " (FORMAT parquet)"));
        for (Path text : texts) {
            Files.delete(text);
        }
        Files.createDirectories(folder.resolve(table.getTableName()));
        Files.move(draft, file(folder, table));
    }

    private static Path print(Iterable<? extends TpchEntity> rows, Path text) {
        try (Writer out = Files.newBufferedWriter(text)) {
            for (TpchEntity row : rows) {
                String line = row.toLine();
                out.append(line, 0, line.length() - "|".length()).append('\n');
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text;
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
