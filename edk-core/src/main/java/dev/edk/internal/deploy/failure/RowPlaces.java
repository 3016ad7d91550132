package dev.edk.internal.deploy.failure;

import static dev.edk.internal.lower.failing.FailingRowsSql.FILE;
import static dev.edk.internal.lower.failing.FailingRowsSql.ROW;
import static dev.edk.internal.lower.failing.FailingRowsSql.SOURCE;
import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.deploy.observe.InputFile;
import dev.edk.internal.deploy.observe.Observer;
import dev.edk.internal.deploy.read.Engines;
import dev.edk.internal.duckdb.DuckDialect;
import dev.edk.internal.engine.Table;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.LineNumbers;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.lower.OrderSql;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FileUtils;

/**
 * Finds the file and the line of sources' rows. No lines are stored, so it reads again each file that has such a row, or for a keyed source
 * as many as it takes. A file that has changed since it was loaded gives no line.
 */
record RowPlaces(Observer observer, Function<String, StoredStream> streams, Engines engines) {
    private static final String NUMBERED = "_edk_numbered";
    private static final String PLACES = "_edk_places";
    private static final List<Field> FIELDS = List.of(
            new Field(SOURCE, Type.STRING),
            new Field(FILE, Type.STRING.orNull()),
            new Field(ROW, Type.STRING),
            new Field("shown", Type.STRING),
            new Field("line", Type.INTEGER.orNull()));

    /** The query of a view of found rows with two more columns, "shown" for the file and "line". */
    String placed(String found) {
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
            StreamDefinition stream = observer.graph().stream(name);
            path(stream, sql).ifPresent(path -> paths.add(Sql.when("f." + SOURCE + " = " + sql.text(name), path)));
            if (stream instanceof StreamDefinition.FileSource source) {
                places.addAll(lines(source, origins, found));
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

    /** The SQL of a row's file, as far as that is known without reading any. */
    private static Optional<String> path(StreamDefinition stream, Sql sql) {
        UnaryOperator<String> within =
                folder -> "(" + sql.text(folder.replaceFirst("/*$", "/")) + " || f." + FILE + ")";
        if (stream instanceof StreamDefinition.FileSource source) {
            return Optional.of(source.glob().isPresent() ? within.apply(source.path()) : sql.text(source.path()));
        }
        if (stream instanceof StreamDefinition.TableSource) {
            return Optional.of("f." + FILE);
        }
        return stream instanceof StreamDefinition.External external
                ? Optional.of(within.apply(external.folder()))
                : Optional.empty();
    }

    private List<Path> lines(StreamDefinition.FileSource source, Set<String> origins, String found) {
        String wanted = Sql.fill(
                "(SELECT DISTINCT $1, $2, $3 FROM $0 WHERE $1 = $4)",
                found,
                SOURCE,
                FILE,
                ROW,
                new Sql(DuckDialect.INSTANCE).text(source.name()));
        long left = Long.parseLong(requireNonNull(engines.local()
                .query("SELECT CAST(count(*) AS VARCHAR) FROM " + wanted)
                .get(0)
                .get(0)));
        Map<String, String> loaded = streams.apply(source.name()).identity().inputs();
        List<Path> places = new ArrayList<>();
        try {
            // Where files are named by date, the bad rows are mostly in the last.
            List<InputFile> files = observer.files(source).orElseThrow().stream()
                    .filter(file -> source.key().isPresent() || origins.contains(file.origin()))
                    .filter(file -> file.content().equals(loaded.get(file.shown())))
                    .sorted(Comparator.comparing(InputFile::origin).reversed())
                    .toList();
            for (int i = 0; i < files.size() && left > 0; i++) {
                Written written = lines(source, files.get(i), wanted);
                places.addAll(written.files());
                left -= written.rows();
            }
        } catch (EdkException unreadable) {
            if (unreadable.code() == Code.CANCELLED) {
                throw unreadable;
            }
        }
        return places;
    }

    private Written lines(StreamDefinition.FileSource source, InputFile file, String wanted) {
        Sql sql = new Sql(DuckDialect.INSTANCE);
        Path folder = engines.scratchPath();
        try (Lease lease = ObjectCache.standard().lease(engines.local()::checkCancelled)) {
            new LineNumbers(observer.reading(source, file, lease, engines.local(), folder)).define(NUMBERED);
            String match = source.key()
                    .map(key -> "w." + ROW + " = n.mark")
                    .orElse(Sql.fill("w.$0 = n.mark AND coalesce(w.$1, '') = $2", ROW, FILE, sql.text(file.origin())));
            String mark = source.key()
                    .map(key -> new TextSql(sql)
                            .json(sql.oneZero(OrderSql.value(sql, key, Layout.positioned(source.positioned())))))
                    .orElse(sql.cast(Layout.POSITION, Type.STRING));
            Written written = engines.local()
                    .write(
                            Sql.fill(
                                    "SELECT w.*, $0 AS shown, n.line FROM $1 w JOIN (SELECT $2 AS mark, $3 AS line FROM $4) n ON $5",
                                    sql.text(file.shown()),
                                    wanted,
                                    mark,
                                    sql.name(LineNumbers.LINE.name()),
                                    NUMBERED,
                                    match),
                            engines.scratchPath());
            observer.hashes().confirm(file);
            return written;
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }
}
