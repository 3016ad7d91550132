package dev.edk.internal.duckdb;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.QueryFailure;
import dev.edk.internal.engine.Table;
import dev.edk.internal.engine.Written;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.sql.Folding;
import dev.edk.internal.sql.Footprint;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.TextCode;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.store.ScratchFolder;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.text.Text;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/** A session of the {@link EmbeddedEngine}, with views, tables and functions of its own. One thread uses it at a time. */
public final class DuckDb implements Engine {
    private static final Quoting QUOTING = Quoting.STANDARD;

    private final Instance instance;
    private final Connection connection;
    private final Memory memory;
    private final Path temporary;
    private final Set<String> held = new HashSet<>();
    private final Map<String, JavaFunctions.Slot> functions = new HashMap<>();
    private final Deque<Runnable> atClose = new ArrayDeque<>();
    private volatile @Nullable DuckDBPreparedStatement running;
    private volatile boolean cancelled;
    private @Nullable Lease lease;
    private int perfectHashBits = Memory.DEFAULT_PERFECT_HASH_BITS;
    private boolean ordered = true;

    DuckDb(Instance instance, Path temporary, Runnable ended) {
        this.instance = instance;
        this.temporary = temporary;
        connection = instance.connect();
        memory = instance.memory;
        atClose.push(ended);
    }

    /** Lets {@link #progress} tell how far a query is. */
    public DuckDb trackingProgress() {
        execute("SET enable_progress_bar_print = false; SET enable_progress_bar = true");
        return this;
    }

    /** Loads the driver and its native library, without starting an engine. */
    public static void warmUp() {
        NativeLibrary.require();
    }

    @Override
    public Dialect dialect() {
        return DuckDialect.INSTANCE;
    }

    /** The table function over Parquet files. Paths are literal, a folder named a=7 is no column, and bare bytes are text, as older writers store it. */
    public static String parquet(List<Path> files) {
        return "read_parquet([" + Sql.list(files, QUOTING::path)
                + "], hive_partitioning = false, binary_as_string = true"
                + (files.size() > 1 ? ", union_by_name = true)" : ")");
    }

    @Override
    public void scan(String view, Table table) {
        List<String> columns = new ArrayList<>(List.of(
                Table.position("file_row_number", table.fields(), QUOTING) + " AS " + Table.POSITION,
                "filename AS " + Table.PATH));
        table.fields().forEach(field -> columns.add(QUOTING.name(field.name())));
        define(view, "SELECT " + Sql.list(columns) + " FROM " + parquet(table.files()));
    }

    @Override
    public Path mount(Map<String, StoredObject> objects) {
        return objects().folder(objects);
    }

    /** Local copies of objects, which last as long as this engine. */
    public Lease objects() {
        if (lease == null) {
            lease = ObjectCache.standard().lease(this::checkCancelled);
            atClose.push(lease::close);
        }
        return lease;
    }

    @Override
    public String version() {
        return "DuckDB " + instance.version();
    }

    @Override
    public void expect(Footprint footprint, long rows) {
        if (!memory.holds(footprint, rows)) {
            throw new QueryFailure(
                    QueryFailure.Kind.OUT_OF_MEMORY,
                    Code.OUT_OF_MEMORY.because("The values of " + Text.count(rows, "row") + " do not fit in memory."));
        }
        int bits = memory.perfectHashBits(footprint, rows);
        if (bits != perfectHashBits) {
            execute("SET SESSION perfect_ht_threshold = " + bits);
            perfectHashBits = bits;
        }
    }

    /** No file is opened until a query reads the view, which would open them all again. */
    @Override
    public void define(String view, String sql) {
        update("CREATE OR REPLACE TEMP VIEW " + view + " WITH (DEFER_BINDING) AS " + sql);
    }

    /** Its one file lies beside the folder, which is slow to make and to delete. */
    @Override
    public Written write(String sql, Path folder) {
        Path file = folder.resolveSibling(folder.getFileName() + ".parquet");
        try {
            if (!Files.isDirectory(file.resolveSibling(""))) {
                Files.createDirectories(file.resolveSibling(""));
            }
        } catch (IOException e) {
            throw EdkException.io("write to " + folder, e);
        }
        String options = ", USE_TMP_FILE false, ROW_GROUP_SIZE_BYTES " + memory.rowGroupBytes();
        return new Written(List.of(file), executeUnordered(copying(sql, file, options)));
    }

    @Override
    public long hold(String view, String sql, long most, Path folder) {
        return hold(view, most == Long.MAX_VALUE ? sql : "FROM (" + sql + ") LIMIT " + (most + 1));
    }

    /** Holds all of a query's rows, in any order, and counts them. */
    public long hold(String view, String sql) {
        held.add(view);
        return executeUnordered("CREATE OR REPLACE TEMP TABLE " + view + " AS " + sql);
    }

    /** As {@link #hold}, of all rows and in the query's order. */
    public void holdInOrder(String view, String sql) {
        execute("CREATE OR REPLACE TEMP TABLE " + view + " AS " + sql);
        held.add(view);
    }

    @Override
    public void release() {
        if (!cancelled && !held.isEmpty()) {
            update(held.stream().map(table -> "DROP TABLE IF EXISTS " + table).collect(Collectors.joining("; ")));
        }
        held.clear();
    }

    @Override
    public void load(String view, List<Path> files) {
        define(view, "SELECT * FROM " + parquet(files));
    }

    @Override
    public void store(String view, String sql, Path folder) {
        load(view, write(storable(sql), folder).files());
    }

    /** Parquet would hold a sum of integers as a float. */
    @Override
    public String storable(String sql) {
        List<String> sums = columns(sql).stream()
                .filter(column -> column.type().equals("HUGEINT"))
                .map(column -> Sql.fill("CAST($0 AS DECIMAL(38, 0)) AS $0", QUOTING.name(column.name())))
                .toList();
        return sums.isEmpty() ? sql : "SELECT * REPLACE (" + Sql.list(sums) + ") FROM (" + sql + ")";
    }

    private record Column(String name, String type) {}

    /** Plans a query without running it. */
    private List<Column> columns(String sql) {
        List<Column> columns = new ArrayList<>();
        try (PreparedStatement statement = prepare(sql)) {
            ResultSetMetaData found = statement.getMetaData();
            for (int i = 1; i <= found.getColumnCount(); i++) {
                columns.add(new Column(found.getColumnLabel(i), found.getColumnTypeName(i)));
            }
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            running = null;
        }
        return columns;
    }

    /** Writes a query's rows, in its order, to one Parquet file, and counts them. */
    public long copy(String sql, Path file) {
        return copy(sql, file, "");
    }

    /** As {@link #copy(String, Path)}, with further options, which start with a comma. */
    public long copy(String sql, Path file, String options) {
        return copySplit(sql, file, ", USE_TMP_FILE false" + options);
    }

    /** As {@link #copy}, with options that split the rows over the files of a folder. */
    public long copySplit(String sql, Path file, String options) {
        // Rows that keep their order can be grouped only by number.
        String sized = memory.limit().isEmpty()
                ? ""
                : ", ROW_GROUP_SIZE " + memory.rowGroupRows(columns(sql).size());
        return execute(copying(sql, file, options + sized));
    }

    /** The codec is Snappy, which every reader takes. Parquet's Java reader fails on LZ4 dictionaries of more than 8 kB. */
    private static String copying(String sql, Path target, String options) {
        return "COPY (" + sql + ") TO " + QUOTING.text(target.toAbsolutePath().toString())
                + " (FORMAT parquet, DICTIONARY_SIZE_LIMIT 4096, WRITE_BLOOM_FILTER false" + options + ")";
    }

    /**
     * Writes a query's one column of text to a writer, a line for each row, and counts them. It goes through a temporary
     * file, because the engine computes a cursor's rows on one thread and a file's on all.
     */
    public long copyLines(String sql, Writer out) throws IOException {
        try (ScratchFolder scratch = new ScratchFolder(temporary)) {
            Path file = scratch.get();
            long rows = execute("COPY (" + sql + ") TO " + QUOTING.text(file.toString())
                    + " (FORMAT csv, HEADER false, QUOTE '', USE_TMP_FILE false)");
            try (Reader lines = Files.newBufferedReader(file)) {
                lines.transferTo(out);
            }
            return rows;
        }
    }

    long execute(String sql) {
        keepOrder(true);
        return update(sql);
    }

    /** Lets the engine write rows in any order. */
    private long executeUnordered(String sql) {
        keepOrder(false);
        return update(sql);
    }

    private void keepOrder(boolean wanted) {
        if (wanted != ordered) {
            update("SET SESSION preserve_insertion_order = " + wanted);
            ordered = wanted;
        }
    }

    private long update(String sql) {
        return run(() -> {
            try (Statement statement = direct(sql)) {
                return statement.execute(sql) ? -1 : statement.getLargeUpdateCount();
            }
        });
    }

    private <T> T run(Instance.Work<T> statement) {
        try {
            return instance.run(statement);
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            running = null;
        }
    }

    public Cursor open(String sql) {
        keepOrder(true);
        return run(() -> {
            DuckDBPreparedStatement statement = prepare(sql);
            try {
                return new Cursor(this, statement, statement.query());
            } catch (SQLException e) {
                statement.close();
                throw e;
            }
        });
    }

    @Override
    public List<List<@Nullable String>> query(String sql) {
        keepOrder(true);
        return select(sql);
    }

    @Override
    public long count(String from) {
        // With an order to keep, the engine reads the rows of a LIMIT twice.
        keepOrder(false);
        return Long.parseLong(
                requireNonNull(select("SELECT count(*) FROM " + from).get(0).get(0)));
    }

    private List<List<@Nullable String>> select(String sql) {
        return run(() -> {
            try (Statement statement = direct(sql);
                    ResultSet result = statement.executeQuery(sql)) {
                List<List<@Nullable String>> rows = new ArrayList<>();
                int columns = result.getMetaData().getColumnCount();
                while (result.next()) {
                    List<@Nullable String> row = new ArrayList<>(columns);
                    for (int i = 1; i <= columns; i++) {
                        row.add(result.getString(i));
                    }
                    rows.add(row);
                }
                return rows;
            }
        });
    }

    /** The engine plans a prepared query over files twice, and this one once. */
    private Statement direct(String sql) throws SQLException {
        checkCancelled();
        instance.functions.provide(sql);
        DuckDBPreparedStatement statement = (DuckDBPreparedStatement) connection.createStatement();
        running = statement;
        return statement;
    }

    private DuckDBPreparedStatement prepare(String sql) throws SQLException {
        checkCancelled();
        instance.functions.provide(sql);
        DuckDBPreparedStatement statement = (DuckDBPreparedStatement) connection.prepareStatement(sql);
        running = statement;
        return statement;
    }

    @Override
    public void register(String name, TextCode function) {
        registerNullable(name, function::apply);
    }

    /** As {@link #register}, of a function that may give null. It replaces any other of that name. */
    public void registerNullable(String name, Function<String, @Nullable String> function) {
        JavaFunctions.Slot slot = functions.get(name);
        if (slot == null) {
            slot = run(instance.functions::borrow);
            functions.put(name, slot);
            atClose.push(slot::giveBack);
            update("CREATE TEMP MACRO " + name + "(text) AS " + slot.name() + "(text)");
        }
        slot.fill(function);
    }

    /** Gives the session schemas of its own. */
    void useOwnCatalog() {
        update("USE " + attach(":memory:", ""));
    }

    /** Attaches a database until the session ends, and gives its quoted name. All sessions see it, so no other has that name. */
    String attach(String path, String options) {
        String name = QUOTING.name(UUID.randomUUID().toString());
        update("ATTACH " + QUOTING.text(path) + " AS " + name + options);
        atClose.push(() -> instance.detach(name));
        return name;
    }

    @Override
    public void fold(String view, String input, Folding folding, Path folder) {
        load(
                view,
                new ChunkedFold(this, folding, memory.threads())
                        .run(input, folder)
                        .files());
    }

    /** Lets a long loop in Java stop when the engine has been told to. */
    public void checkCancelled() {
        if (cancelled) {
            throw Code.CANCELLED.error("Interrupted. Nothing was changed.");
        }
    }

    EdkException failure(Exception cause) {
        checkCancelled();
        return DuckErrors.translate(cause, instance.spill);
    }

    @Override
    public OptionalDouble progress() {
        DuckDBPreparedStatement statement = running;
        try {
            var progress = statement == null ? null : statement.getQueryProgress();
            return progress == null || progress.getPercentage() < 0
                    ? OptionalDouble.empty()
                    : OptionalDouble.of(progress.getPercentage() / 100);
        } catch (SQLException finished) {
            return OptionalDouble.empty();
        }
    }

    @Override
    public void cancel() {
        cancelled = true;
        DuckDBPreparedStatement statement = running;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException finished) {
            /* There is nothing left to stop. */
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            while (!atClose.isEmpty()) {
                atClose.pop().run();
            }
        }
    }
}
