package dev.edk.internal.duckdb;

import dev.edk.internal.numeric.FloatTotals;
import dev.edk.internal.sql.Helper;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** The functions in Java that the SQL of one DuckDB can call. The engine has one name space for them, whatever the connection. */
final class JavaFunctions {
    private final Connection connection;
    private final Set<String> registered = new HashSet<>();
    private final Queue<Slot> free = new ConcurrentLinkedQueue<>();
    private int slots;
    private boolean roundsFloats;

    JavaFunctions(Connection connection) {
        this.connection = connection;
    }

    /** Registers the product's own functions that a statement names. */
    synchronized void provide(String sql) throws SQLException {
        for (Helper helper : Helper.values()) {
            if (sql.contains(helper.sqlName())) {
                register(helper.sqlName(), helper.arity(), helper::apply);
            }
        }
        if (!roundsFloats && sql.contains(FloatTotals.SQL_NAME)) {
            roundsFloats = true;
            try (var function = DuckDBFunctions.scalarFunction();
                    var integer = DuckDBLogicalType.of(DuckDBColumnType.BIGINT)) {
                function.withName(FloatTotals.SQL_NAME)
                        .withVarArgs(integer)
                        .withReturnType(DuckDBColumnType.DOUBLE)
                        .withVectorizedFunction(JavaFunctions::roundFloats)
                        .register(connection);
            }
        }
    }

    /** A function of one text that a session has to itself, until it gives it back. */
    final class Slot {
        private final String name = "edk_slot_" + slots++;
        private volatile Function<String, @Nullable String> body = text -> null;

        String name() {
            return name;
        }

        /** Null gives null. */
        void fill(Function<String, @Nullable String> function) {
            body = function;
        }

        void giveBack() {
            fill(text -> null);
            free.add(this);
        }
    }

    synchronized Slot borrow() throws SQLException {
        Slot slot = Optional.ofNullable(free.poll()).orElseGet(Slot::new);
        register(slot.name, 1, arguments -> arguments.get(0) == null ? null : slot.body.apply(arguments.get(0)));
        return slot;
    }

    /** A function from texts to text, unless there is one of that name. */
    private void register(String name, int arity, Function<List<@Nullable String>, @Nullable String> body)
            throws SQLException {
        if (!registered.add(name)) {
            return;
        }
        try (var function = DuckDBFunctions.scalarFunction()) {
            function.withName(name)
                    .withParameters(
                            Collections.nCopies(arity, DuckDBColumnType.VARCHAR).toArray(DuckDBColumnType[]::new))
                    .withReturnType(DuckDBColumnType.VARCHAR)
                    .withVectorizedFunction((in, out) -> apply(body, in, out))
                    .register(connection);
        }
    }

    private static DuckDBReadableVector[] vectors(DuckDBDataChunkReader in) {
        return LongStream.range(0, in.columnCount()).mapToObj(in::vector).toArray(DuckDBReadableVector[]::new);
    }

    private static void apply(
            Function<List<@Nullable String>, @Nullable String> body,
            DuckDBDataChunkReader in,
            DuckDBWritableVector out) {
        DuckDBReadableVector[] vectors = vectors(in);
        String[] results = new String[(int) in.rowCount()];
        for (int row = 0; row < results.length; row++) {
            List<@Nullable String> arguments = new ArrayList<>(vectors.length);
            for (DuckDBReadableVector vector : vectors) {
                arguments.add(vector.isNull(row) ? null : vector.getString(row));
            }
            results[row] = body.apply(arguments);
        }
        out.setStrings(0, results);
    }

    /** The totals of one sum are null together. */
    private static void roundFloats(DuckDBDataChunkReader in, DuckDBWritableVector out) {
        DuckDBReadableVector[] vectors = vectors(in);
        long[] arguments = new long[vectors.length];
        for (long row = 0, rows = in.rowCount(); row < rows; row++) {
            if (vectors[1].isNull(row)) {
                out.setNull(row);
            } else {
                for (int i = 0; i < arguments.length; i++) {
                    arguments[i] = vectors[i].getLong(row);
                }
                out.setDouble(row, FloatTotals.nearest(arguments));
            }
        }
    }
}
