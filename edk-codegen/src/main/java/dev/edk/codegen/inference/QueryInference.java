package dev.edk.codegen.inference;

import dev.edk.internal.database.Connections;
import dev.edk.internal.database.Database;
import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.database.SqliteValues;
import dev.edk.internal.database.TableColumn;
import dev.edk.internal.database.Vendor;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.ScalarText;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns of a table or a query: their types as the database declares them, and as their values show where it does not. */
public final class QueryInference {
    private final List<String> notes = new ArrayList<>();
    private final DatabaseSession session;

    /** SQLite's driver takes the columns of a primary key for nullable. */
    private final Set<String> primary = new HashSet<>();

    /** What the values of one column were. */
    private static final class Seen {
        final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
        boolean nulls;
        boolean bytes;
        boolean beyondOneBit;
        int scale;

        void add(@Nullable Object value) {
            nulls |= value == null;
            bytes |= value instanceof byte[];
            if (value instanceof Number number) {
                beyondOneBit |= number.doubleValue() != 0 && number.doubleValue() != 1;
                kinds.add(number instanceof Double || number instanceof Float ? Kind.FLOAT : Kind.INTEGER);
                if (Double.isFinite(number.doubleValue())) {
                    BigDecimal exact = new BigDecimal(ScalarText.print(number)).stripTrailingZeros();
                    scale = Math.max(scale, exact.scale());
                }
            } else if (value != null) {
                kinds.add(Kind.STRING);
            }
        }
    }

    private QueryInference(DatabaseSession session) {
        this.session = session;
    }

    public static SchemaInference ofQuery(Connections connections, Database database, String sql) {
        try (DatabaseSession session = connections.reading(database)) {
            return session.run(() -> new QueryInference(session).infer(sql));
        }
    }

    /** {@code table} is "name" or "schema.name". */
    public static SchemaInference ofTable(Connections connections, Database database, String table) {
        try (DatabaseSession session = connections.reading(database)) {
            return session.run(() -> {
                DatabaseSession.TableName name = session.locate(table);
                String sql = "SELECT * FROM " + session.quoted(name);
                QueryInference inference = new QueryInference(session);
                session.rows(Vendor.Phrase.COLUMNS, name.space(), name.name()).stream()
                        .filter(column -> column.get(2).equals("1"))
                        .forEach(column -> inference.primary.add(column.get(0)));
                inference.notes.add("Read it with the query: " + Text.printable(sql));
                return inference.infer(sql);
            });
        }
    }

    private SchemaInference infer(String sql) throws SQLException {
        try (Statement statement = session.streaming()) {
            ResultSet rows = statement.executeQuery(sql);
            ResultSetMetaData described = rows.getMetaData();
            List<TableColumn> columns = new ArrayList<>();
            List<Seen> seen = new ArrayList<>();
            for (int i = 1; i <= described.getColumnCount(); i++) {
                columns.add(session.vendor() == Vendor.SQLITE ? declared(described, i) : TableColumn.of(described, i));
                seen.add(new Seen());
                seen.get(i - 1).nulls = described.isNullable(i) != ResultSetMetaData.columnNoNulls
                        && !primary.contains(described.getColumnLabel(i));
            }
            // An outer join gives nulls in columns that are declared without.
            while (rows.next()) {
                for (int i = 0; i < columns.size(); i++) {
                    seen.get(i).add(columns.get(i).money() ? rows.getString(i + 1) : rows.getObject(i + 1));
                }
            }
            List<Field> fields = new ArrayList<>();
            for (int i = 0; i < columns.size(); i++) {
                if (seen.get(i).bytes || columns.get(i).binary()) {
                    notes.add("Column " + Text.quote(columns.get(i).name())
                            + " holds bytes, and is left out. Turn them into text in the query to read it.");
                } else {
                    fields.add(new Field(
                            columns.get(i).name(),
                            type(columns.get(i), seen.get(i)).orNullIf(seen.get(i).nulls)));
                }
            }
            return new SchemaInference(SchemaInference.struct(fields), notes);
        }
    }

    /** The driver calls a column without a type NUMERIC, or after its first value. */
    private static TableColumn declared(ResultSetMetaData described, int i) throws SQLException {
        String size = described.getPrecision(i) > 0
                ? "(" + described.getPrecision(i) + ", " + described.getScale(i) + ")"
                : "";
        return SqliteValues.column(described.getColumnLabel(i), described.getColumnTypeName(i) + size);
    }

    private Type type(TableColumn column, Seen seen) throws SQLException {
        if (column.money()) {
            return Type.decimal(
                    Type.MAX_PRECISION,
                    Integer.parseInt(session.first(Vendor.Phrase.MONEY_SCALE).orElse("2")));
        }
        if (column.type() == Types.ARRAY) {
            return Type.array(element(column).orNull());
        }
        boolean approximate = Set.of(Types.REAL, Types.FLOAT, Types.DOUBLE).contains(column.type());
        Kind kind = column.kind().orElse(approximate ? Kind.FLOAT : Kind.STRING);
        if (session.vendor() == Vendor.SQLITE) {
            kind = sqliteKind(column, kind, seen);
        }
        // That is what MariaDB makes of a BOOLEAN.
        if (column.type() == Types.TINYINT && column.precision() == 1 && !seen.beyondOneBit) {
            return Type.BOOLEAN;
        }
        if (kind == Kind.INTEGER && column.typeName().equalsIgnoreCase("BIGINT UNSIGNED")) {
            return Type.decimal(20, 0);
        }
        if (kind != Kind.DECIMAL) {
            return Type.plain(kind);
        }
        boolean sized = column.precision() > 0
                && column.precision() <= Type.MAX_PRECISION
                && column.scale() >= seen.scale
                && column.scale() <= column.precision();
        if (sized) {
            return Type.decimal(column.precision(), column.scale());
        }
        int scale = Math.min(Type.MAX_PRECISION, seen.scale);
        notes.add("The decimal places of column " + Text.quote(column.name())
                + " are the most that its values have now.");
        return Type.decimal(Type.MAX_PRECISION, scale);
    }

    /** Any column of SQLite may hold anything. */
    private Kind sqliteKind(TableColumn column, Kind declared, Seen seen) {
        boolean text = seen.kinds.contains(Kind.STRING);
        if (declared == Kind.DATE || declared == Kind.DATE_TIME) {
            if (seen.kinds.stream().allMatch(Kind.STRING::equals)) {
                return declared;
            }
            notes.add("Column " + Text.quote(column.name())
                    + " holds numbers. Convert them in the query, as with datetime(x, 'unixepoch').");
        } else if (declared != Kind.INTEGER && !text && (declared != Kind.DECIMAL || column.precision() > 0)) {
            return declared;
        }
        return text
                ? Kind.STRING
                : seen.kinds.contains(Kind.FLOAT)
                        ? Kind.FLOAT
                        : seen.kinds.isEmpty() && declared != Kind.INTEGER ? Kind.STRING : Kind.INTEGER;
    }

    /** PostgreSQL names an array's type as in "_int4", and H2 as in "INTEGER ARRAY". */
    private static Type element(TableColumn array) {
        String name = array.typeName().toLowerCase(Locale.ROOT).replaceAll("^_| array.*", "");
        return switch (name) {
            case "int2", "int4", "int8", "tinyint", "smallint", "integer", "bigint" -> Type.INTEGER;
            case "float4", "float8", "real", "double precision" -> Type.FLOAT;
            case "bool", "boolean" -> Type.BOOLEAN;
            case "date" -> Type.DATE;
            case "timestamp", "timestamptz", "timestamp with time zone" -> Type.DATE_TIME;
            default -> Type.STRING;
        };
    }
}
