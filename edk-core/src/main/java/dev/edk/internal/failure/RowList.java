package dev.edk.internal.failure;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Table;
import dev.edk.internal.pipeline.failing.FailingRowsSql;
import dev.edk.internal.run.RowSearch;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.text.Text;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files of the rows behind some problems, in order. The layout has each row's own columns and then its message, file and line. Beside
 * those the files hold the number of the row's problem, and its key as JSON.
 */
public record RowList(DuckDb engine, List<Path> files, Layout layout) {
    /** The detail of an error that names the stream of its rows. */
    public static final String KEPT_IN = "failed";

    private static final Field PROBLEM = new Field("_problem of the row", Type.INTEGER);
    private static final Field KEY = new Field("_key of the row", Type.STRING);
    private static final List<Field> ADDED = List.of(
            new Field("message", Type.STRING.orNull()),
            new Field("file", Type.STRING.orNull()),
            new Field("line", Type.INTEGER.orNull()));
    private static final String VIEW = "_edk_found";
    private static final String ROWS_START = "\nrow ";

    /** The rows of one problem, by key. */
    static RowList of(RowSearch.Found found, RowPlaces places) {
        DuckDb engine = places.engines().local();
        Sql sql = new Sql(engine.dialect());
        engine.scan(VIEW, new Table(found.rows().files(), found.layout().fields()));
        Layout layout = layout(found.columns());
        Term key = found.layout().key(sql).orElseThrow();
        List<String> values = new ArrayList<>();
        IntStream.range(0, found.columns().size()).forEach(i -> values.add(FailingRowsSql.column(i)));
        values.addAll(
                List.of(FailingRowsSql.MESSAGE, "shown", "line", "CAST(0 AS BIGINT)", new TextSql(sql).json(key)));
        List<Field> fields = stored(layout);
        Path file = places.engines().scratchPath();
        List<String> named = IntStream.range(0, fields.size())
                .mapToObj(i -> values.get(i) + " AS " + sql.name(fields.get(i).name()))
                .toList();
        String query = Sql.fill(
                "SELECT $0 FROM (SELECT * FROM ($1) ORDER BY $2, $3)",
                Sql.list(named),
                places.withFileAndLine(VIEW),
                sql.ascending(key),
                FailingRowsSql.MESSAGE);
        engine.copy(query, file, "");
        return new RowList(engine, List.of(file), layout);
    }

    /** A column of the row keeps its name, so one that is added may get an underscore. */
    private static Layout layout(List<Field> columns) {
        List<Field> all = new ArrayList<>(columns);
        for (Field added : ADDED) {
            String name = Stream.iterate(added.name(), taken -> taken + "_")
                    .filter(free ->
                            columns.stream().noneMatch(column -> column.name().equalsIgnoreCase(free)))
                    .findFirst()
                    .orElseThrow();
            all.add(new Field(name, added.type()));
        }
        return Layout.numbered(Type.struct(all));
    }

    private static List<Field> stored(Layout layout) {
        return Stream.concat(layout.fields().stream(), Stream.of(PROBLEM, KEY)).toList();
    }

    /** Writes lists of one layout to one file, each as a problem of its own, and counts the rows. */
    static long join(List<RowList> lists, Path file) {
        DuckDb engine = lists.get(0).engine();
        return engine.copy(
                IntStream.range(0, lists.size())
                        .mapToObj(i -> Sql.fill(
                                "SELECT * REPLACE (CAST($0 AS BIGINT) AS $1) FROM $2",
                                i,
                                Quoting.STANDARD.name(PROBLEM.name()),
                                DuckDb.parquet(lists.get(i).files())))
                        .collect(Collectors.joining(" UNION ALL ")),
                file,
                "");
    }

    /** The problem with its first rows in full, in place of any that it shows. {@code rest} ends the line that counts the others. */
    Diagnostic shownIn(Diagnostic problem, int number, long most, String rest) {
        Sql sql = new Sql(engine.dialect());
        engine.scan(VIEW, new Table(files, stored(layout)));
        String rows = Sql.fill("$0 WHERE $1 = $2", VIEW, sql.name(PROBLEM.name()), number);
        long count = engine.count(rows);
        List<String> cells = Stream.concat(
                        layout.columns(sql).stream().map(new TextSql(sql)::plain), Stream.of(sql.name(KEY.name())))
                .toList();
        int start = problem.message().indexOf(ROWS_START);
        StringBuilder text = new StringBuilder(
                start >= 0
                        ? problem.message().substring(0, start)
                        : problem.message() + (count > 1 ? " It fails on " + Text.count(count, "row") + "." : ""));
        try (Cursor cursor = engine.open(Sql.fill(
                "SELECT $0 FROM (SELECT * FROM $1 ORDER BY $2 LIMIT $3)",
                Sql.list(cells),
                rows,
                Table.POSITION,
                most))) {
            while (cursor.next()) {
                text.append(shown(cursor.row()));
            }
        }
        if (count > most) {
            text.append("\nand " + Text.count(count - most, "other") + rest);
        }
        return problem.withMessage(text.toString()).withDetail("count", count);
    }

    private String shown(List<@Nullable String> cells) {
        List<Field> columns = layout.type().columns();
        int own = columns.size() - ADDED.size();
        String values = IntStream.range(0, own)
                .mapToObj(i ->
                        columns.get(i).name() + " = " + shown(columns.get(i).type(), cells.get(i)))
                .collect(Collectors.joining(", "));
        String file = cells.get(own + 1);
        String line = cells.get(own + 2);
        return ROWS_START + Text.shorten(String.valueOf(cells.get(columns.size())), 200) + ": "
                + Text.printable(Text.shorten(String.valueOf(cells.get(own)), 1000)) + "\n  "
                + Text.printable((file == null ? "" : file + (line == null ? "" : ":" + line) + ": ")
                        + Text.shorten(values, 1000));
    }

    private static String shown(Type type, @Nullable String cell) {
        return cell == null
                ? "null"
                : type.kind() == Kind.STRING ? Text.quote(Text.shorten(cell, 60)) : Text.shorten(cell, 60);
    }
}
