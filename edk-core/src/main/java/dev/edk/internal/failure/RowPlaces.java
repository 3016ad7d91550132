package dev.edk.internal.failure;

import static dev.edk.internal.pipeline.failing.FailingRowsSql.FILE;
import static dev.edk.internal.pipeline.failing.FailingRowsSql.ROW;
import static dev.edk.internal.pipeline.failing.FailingRowsSql.SOURCE;
import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.duckdb.DuckDialect;
import dev.edk.internal.engine.Table;
import dev.edk.internal.observe.Observer;
import dev.edk.internal.read.Engines;
import dev.edk.internal.source.LineSearch;
import dev.edk.internal.source.Source;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Finds the file and the line of sources' rows. */
record RowPlaces(Observer observer, Function<String, StoredStream> streams, Engines engines) {

    private static final String PLACES = "_edk_places";
    private static final List<Field> FIELDS = List.of(
            new Field(SOURCE, Type.STRING),
            new Field(FILE, Type.STRING.orNull()),
            new Field(ROW, Type.STRING),
            new Field("shown", Type.STRING),
            new Field("line", Type.INTEGER.orNull()));

    /** The query of a view of found rows with two more columns, "shown" for the file and "line". */
    String withFileAndLine(String found) {
        Sql sql = new Sql(DuckDialect.INSTANCE);
        Map<String, Set<String>> files = new TreeMap<>();
        engines.local()
                .query(Sql.fill(
                        "SELECT DISTINCT $1, coalesce($2, '') FROM $0 WHERE $1 IS NOT NULL", found, SOURCE, FILE))
                .forEach(row -> files.computeIfAbsent(requireNonNull(row.get(0)), source -> new HashSet<>())
                        .add(requireNonNull(row.get(1))));
        List<Path> places = new ArrayList<>();
        List<String> paths = new ArrayList<>(List.of(sql.literal(Type.STRING.orNull(), null)));
        files.forEach((name, origins) -> {
            if (observer.graph().stream(name) instanceof Source source) {
                source.shownFile(sql, "f." + FILE)
                        .ifPresent(path -> paths.add(Sql.when("f." + SOURCE + " = " + sql.text(name), path)));
                String wanted = Sql.fill(
                        "(SELECT DISTINCT $1, $2, $3 FROM $0 WHERE $1 = $4)", found, SOURCE, FILE, ROW, sql.text(name));
                findLines(source, new LineSearch(streams.apply(name), wanted, origins, engines.local(), places));
            }
        });
        String path = Sql.list(paths);
        if (places.isEmpty()) {
            return Sql.fill("SELECT *, coalesce($1) AS shown, CAST(NULL AS BIGINT) AS line FROM $0 f", found, path);
        }
        engines.local().scan(PLACES, new Table(places, FIELDS));
        return Sql.fill(
                "SELECT f.*, coalesce(p.shown, $1) AS shown, p.line FROM $0 f LEFT JOIN $2 p"
                        + " ON f.$3 = p.$3 AND f.$4 IS NOT DISTINCT FROM p.$4 AND f.$5 = p.$5",
                found,
                path,
                PLACES,
                SOURCE,
                FILE,
                ROW);
    }

    /** A file that can no longer be read gives no line. */
    private void findLines(Source source, LineSearch search) {
        try {
            source.findLines(observer, search);
        } catch (EdkException unreadable) {
            if (unreadable.code() == Code.CANCELLED) {
                throw unreadable;
            }
        }
    }
}
