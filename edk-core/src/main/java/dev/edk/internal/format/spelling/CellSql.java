package dev.edk.internal.format.spelling;

import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.ScalarText;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Converts cells of text within the engine. SQL reads the commonest spellings, and hands any other to the reader in Java, which
 * remembers its answers. A cell that this refuses fails the query.
 */
public record CellSql(Sql sql, ZoneId zone) {
    private static final String FUNCTION = "edk_cell";
    private static final int REMEMBERED = 100_000;

    /** No type but String reads this. */
    private static final String REFUSED = "!";

    /** Reads a cell that is no String, or throws {@link BadValue}. */
    public interface Reader {
        @Nullable
        Object read(int file, int column, String text);
    }

    /** Sets the reader for an engine's next queries. Files count by their place in the scan. */
    public static void readBy(DuckDb engine, Reader reader) {
        Map<String, Optional<String>> known = new ConcurrentHashMap<>();
        engine.registerNullable(FUNCTION, call -> {
            Optional<String> value = known.get(call);
            if (value == null) {
                value = read(reader, call.split(" ", 3));
                if (known.size() >= REMEMBERED) {
                    known.clear();
                }
                known.put(call, value);
            }
            return value.orElse(null);
        });
    }

    private static Optional<String> read(Reader reader, String[] call) {
        try {
            return Optional.ofNullable(reader.read(Integer.parseInt(call[0]), Integer.parseInt(call[1]), call[2]))
                    .map(ScalarText::print);
        } catch (BadValue e) {
            return Optional.of(REFUSED);
        }
    }

    /** Declares columns of text, named t0, t1 and so on, to the engine's CSV reader. */
    public static String textColumns(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "'t" + i + "': 'VARCHAR'")
                .collect(Collectors.joining(", "));
    }

    /** Fails the query, which leaves the file to the reader in Java. */
    public String unusual() {
        return sql.of(Idiom.FAIL, "'unusual'");
    }

    public String inJava(int column, Type type, String cell) {
        return sql.cast(FUNCTION + "(CAST(file_index AS VARCHAR) || ' " + column + " ' || " + cell + ")", type);
    }

    /** Null unless the cell has the standard spelling. The engine takes a time without an offset for UTC. */
    public String standard(Type type, String cell) {
        String value = new TextSql(sql).quickParse(type, cell);
        return type.kind() == Kind.DATE_TIME && !inUtc()
                ? Sql.when("regexp_matches(" + cell + ", '(Z|[+-][0-9]{2}:[0-9]{2})$')", value)
                : value;
    }

    public boolean inUtc() {
        return zone.normalized().equals(ZoneOffset.UTC);
    }

    /** The reader in Java gives no -0.0. */
    public String stored(Type type, String value) {
        return sql.oneZero(new Term(value, type)).sql();
    }

    /** The first of some readings that is not null. If none is, that must be allowed. */
    public String first(Type type, List<String> readings) {
        return "coalesce(" + Sql.list(readings) + (type.nullable() ? "" : ", " + unusual()) + ")";
    }
}
