package dev.edk.internal.duckdb;

import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.TextSql;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A key that several rows share, as JSON, with some aggregates of those rows as text. */
public record DuplicateKey(String json, List<String> summaries) {
    /** The least such key among the rows of a layout. */
    public static Optional<DuplicateKey> first(DuckDb engine, String rows, Layout layout, String... summaries) {
        Sql sql = new Sql(engine.dialect());
        return layout.key(sql)
                .flatMap(key -> find(
                        engine,
                        rows,
                        key,
                        Sql.list(Stream.concat(Stream.of(new TextSql(sql).json(key)), Stream.of(summaries))
                                .toList()),
                        " ORDER BY " + key));
    }

    /** Whether two rows have the same values in some columns. */
    public static boolean occurs(DuckDb engine, String rows, List<?> columns) {
        return find(engine, rows, Sql.list(columns), "''", "").isPresent();
    }

    private static Optional<DuplicateKey> find(DuckDb engine, String rows, Object key, String shown, String order) {
        return engine
                .query(Sql.fill("SELECT $0 FROM $1 GROUP BY $2 HAVING count(*) > 1$3 LIMIT 1", shown, rows, key, order))
                .stream()
                .findFirst()
                .map(row -> new DuplicateKey(
                        String.valueOf(row.get(0)),
                        row.stream().skip(1).map(String::valueOf).toList()));
    }
}
