package dev.edk.internal.source.query;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.DuckDialect;
import dev.edk.internal.duckdb.DuplicateKey;
import dev.edk.internal.engine.Table;
import dev.edk.internal.engine.Written;
import dev.edk.internal.lower.OrderSql;
import dev.edk.internal.source.InputFile;
import dev.edk.internal.source.Observation;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Brings a query with a key and a cursor up to date, as Parquet files that are its segments. It lists the key, the cursor and the hash of every row,
 * which shows what is new, changed or gone however late that was committed, and fetches only those rows. A segment without any stays.
 */
final class ChangedRows {
    /** With more late rows than this, one query by the cursor is cheaper than many by keys. */
    private static final int MOST_KEYS = 5000;

    private static final long LEAST_SEGMENT_ROWS = 10_000;
    private static final int HEX = 16;
    private static final int MOST_FULL_SEGMENTS = 256;
    private static final int MOST_SMALL_SEGMENTS = 32;

    private final DatabaseQuery source;
    private final Layout layout;
    private final DuckDb engine;
    private final Supplier<Path> scratch;
    private final Workspace workspace;
    private final Sql sql = new Sql(DuckDialect.INSTANCE);
    private final String cursor;
    private final String hash = sql.name(ChangeQueries.ROW_HASH);
    private final List<Field> fields;
    private final String columns;

    private ChangedRows(DatabaseQuery source, Observation at, DuckDb engine) {
        this.source = source;
        this.engine = engine;
        layout = Layout.of(source, at.graph().type(source.name()));
        workspace = at.workspace();
        scratch = at::scratchPath;
        cursor = sql.name(Layout.columnName(source.cursor().orElseThrow()));
        fields = Stream.concat(
                        layout.fields().stream(), Stream.of(new Field(ChangeQueries.ROW_HASH, Type.STRING.orNull())))
                .toList();
        columns = Sql.list(fields.stream().map(field -> sql.name(field.name())).toList());
    }

    /** Its version is its segments. Each new one is copied and not moved, since a prepared deploy may be applied again. */
    static SourceVersion observe(DatabaseQuery source, Observation at) {
        List<Segment> stored = at.storedSegments(source);
        List<InputFile> segments;
        try (ChangeQueries database = new ChangeQueries(source, at.connections(), at::checkCancelled)) {
            segments = at.withEngine(
                    engine -> new ChangedRows(source, at, engine).segments(database, stored, at.rereads()));
        }
        return SourceVersion.of(
                InputFile.contents(segments),
                loading -> Storage.InFiles.computed(loading.eachFile(segments, file -> {
                    String rows = DuckDb.parquet(stored.stream()
                            .filter(segment -> segment.content().equals(file.content()))
                            .findFirst()
                            .map(segment -> loading.workspace().data().paths(segment.files()))
                            .orElseGet(() -> List.of(file.address().local().orElseThrow())));
                    Written copy = loading.engine().write("SELECT * FROM " + rows, loading.scratchPath());
                    return loading.segment(file, copy, List.of());
                })));
    }

    /** {@code stored} are the sound segments that the same definition made. With {@code reread}, every row is fetched and compared. */
    private List<InputFile> segments(ChangeQueries database, List<Segment> stored, boolean reread) {
        boolean lists = database.listsChanges();
        if (lists) {
            load("listed", database.listedRow(), database::list);
            refuseDuplicates("listed");
        }
        if (lists
                && !reread
                && !source.trustsCursor()
                && !stored.isEmpty()
                && digest("listed").equals(digest(stored))) {
            return stored.stream().map(ChangedRows::input).toList();
        }
        Map<String, Segment> byPath = new LinkedHashMap<>();
        if (!stored.isEmpty()) {
            engine.scan("stored", new Table(workspace.data().pathsOf(stored), fields));
            stored.forEach(segment ->
                    byPath.put(workspace.data().path(segment.files().get(0)).toString(), segment));
        }
        if (!lists || stored.isEmpty() || reread || !fetchChanges(database)) {
            load("arrived", source.row(), database::all);
            refuseDuplicates("arrived");
            engine.define("present", "SELECT _key FROM arrived");
        } else {
            engine.define("present", "SELECT _key FROM listed");
        }
        engine.define(
                "fetched",
                Sql.fill(
                        lists
                                ? "SELECT * FROM arrived LEFT JOIN (SELECT _key, $0 FROM listed) USING (_key)"
                                : "SELECT *, '' AS $0 FROM arrived",
                        hash));
        if (stored.isEmpty()) {
            return written("SELECT " + columns + " FROM fetched", size(), true);
        }
        engine.store(
                "fresh",
                Sql.fill("SELECT $0 FROM fetched EXCEPT SELECT $0 FROM stored SEMI JOIN fetched USING (_key)", columns),
                scratch.get());
        engine.define("alike", "SELECT _key FROM present ANTI JOIN fresh USING (_key)");
        Set<String> touched = new HashSet<>(texts("SELECT DISTINCT _path FROM stored ANTI JOIN alike USING (_key)"));
        long size = size();
        List<String> small = byPath.keySet().stream()
                .filter(path -> requireNonNull(byPath.get(path)).rows() < size / 2)
                .toList();
        if (small.size() > MOST_SMALL_SEGMENTS) {
            touched.addAll(small);
        }
        List<InputFile> segments = new ArrayList<>();
        byPath.forEach((path, segment) -> {
            if (!touched.contains(path)) {
                segments.add(input(segment));
            }
        });
        String survivors = Sql.fill(
                " UNION ALL SELECT $0 FROM stored SEMI JOIN alike USING (_key) WHERE _path IN ($1)",
                columns,
                Sql.list(touched.stream().map(sql::text).toList()));
        segments.addAll(written(
                "SELECT " + columns + " FROM fresh" + (touched.isEmpty() ? "" : survivors), size, segments.isEmpty()));
        return segments;
    }

    /**
     * Where the cursor is trusted, rows with the greatest stored one are fetched again, since they may have changed within the same tick of the clock. It says
     * whether all that was asked for came: a database may order or compare a value otherwise than EDK does.
     */
    private boolean fetchChanges(ChangeQueries database) {
        String newest = Sql.fill("(SELECT max($0) FROM stored)", cursor);
        engine.store(
                "wanted",
                Sql.fill(
                        "SELECT *, coalesce($0 < $1, false) AS \"_is late\" FROM listed"
                                + " ANTI JOIN (SELECT _key, $0, $2 FROM stored"
                                + (source.trustsCursor() ? " WHERE $0 < $1" : "") + ") USING (_key, $0, $2)",
                        cursor,
                        newest,
                        hash),
                scratch.get());
        int keyColumns = source.keyAndCursor().size() - 1;
        List<String> literals = IntStream.range(0, keyColumns)
                .mapToObj(i -> sql.name(ChangeQueries.literal(i)))
                .toList();
        String lateKeys =
                Sql.fill("SELECT $0 FROM wanted WHERE \"_is late\" LIMIT $1", Sql.list(literals), MOST_KEYS + 1);
        List<List<String>> late = engine.query(lateKeys).stream()
                .map(key -> key.stream().map(String::valueOf).toList())
                .toList();
        boolean byKeys = late.size() <= MOST_KEYS;
        Optional<String> from = texts(Sql.fill(
                        "SELECT $0 FROM wanted$1 ORDER BY $2, $0 LIMIT 1",
                        sql.name(ChangeQueries.literal(keyColumns)),
                        byKeys ? " WHERE NOT \"_is late\"" : "",
                        cursor))
                .stream()
                .findFirst();
        load("arrived", source.row(), file -> database.some(from, byKeys ? late : List.of(), file));
        return engine.count(Sql.fill("wanted ANTI JOIN arrived USING (_key, $0)", cursor)) == 0
                && engine.count(Sql.fill("arrived ANTI JOIN listed USING (_key, $0)", cursor)) == 0;
    }

    /** Names a view of what a query gives, with its keys. */
    private void load(String view, Type row, Consumer<Path> query) {
        Path dump = scratch.get();
        query.accept(dump);
        Written rows = DumpReading.some(source, row, dump, engine, scratch.get());
        FileUtils.deleteQuietly(dump.toFile());
        Layout read = Layout.numbered(row);
        engine.scan(view + "_rows", new Table(rows.files(), read.fields()));
        engine.define(
                view,
                Sql.fill(
                        "SELECT $0 AS _key, * EXCLUDE (_position, _path) FROM $1_rows",
                        OrderSql.value(sql, source.key().orElseThrow(), read),
                        view));
    }

    private void refuseDuplicates(String view) {
        DuplicateKey.first(engine, view, layout).ifPresent(duplicate -> {
            throw Code.DUPLICATE_KEY.error(
                    "The query gives several rows with the key " + Text.shorten(duplicate.json(), 200) + ".",
                    "Give `incremental` a key that is unique, such as the table's primary key.");
        });
    }

    private long size() {
        return Math.max(LEAST_SEGMENT_ROWS, engine.count("present") / MOST_FULL_SEGMENTS);
    }

    /** Rows go into segments by their cursor, as those that changed last are the likeliest to change again. A stream needs one file. */
    private List<InputFile> written(String rows, long size, boolean evenIfEmpty) {
        Path sorted = scratch.get();
        long count = engine.copy(Sql.fill("SELECT * FROM ($0) ORDER BY $1, _key", rows, cursor), sorted);
        engine.scan("sorted", new Table(List.of(sorted), fields));
        List<InputFile> segments = new ArrayList<>();
        for (long first = 0; first < count || (evenIfEmpty && segments.isEmpty()); first += size) {
            Path file = scratch.get();
            engine.copy(
                    Sql.fill(
                            "SELECT $0 FROM sorted WHERE _position >= $1 AND _position < $2",
                            columns,
                            first,
                            first + size),
                    file);
            segments.add(input(file, digest(DuckDb.parquet(List.of(file))).toString(HEX), Sha256.of(file)));
        }
        return segments;
    }

    /**
     * The keys, cursors and hashes of some rows in 128 bits, which for all rows is the XOR of their segments'. Each segment has its own as its
     * origin, so that no stored row is read while the listing is the same.
     */
    private BigInteger digest(String rows) {
        return new BigInteger(texts(Sql.fill(
                        "SELECT coalesce(bit_xor(md5_number(to_json(row(_key, $0, $1)))), 0) FROM $2",
                        cursor,
                        hash,
                        rows))
                .get(0));
    }

    private static BigInteger digest(List<Segment> segments) {
        return segments.stream()
                .map(segment -> new BigInteger(segment.origin(), HEX))
                .reduce(BigInteger.ZERO, BigInteger::xor);
    }

    /** It stays in the workspace, so its path is never read. */
    private static InputFile input(Segment stored) {
        return input(Path.of(stored.origin()), stored.origin(), stored.content());
    }

    private static InputFile input(Path file, String origin, String content) {
        return new InputFile(file, "segment " + content.substring(0, 12), origin, content);
    }

    private List<String> texts(String query) {
        return engine.query(query).stream()
                .map(row -> requireNonNull(row.get(0)))
                .toList();
    }
}
