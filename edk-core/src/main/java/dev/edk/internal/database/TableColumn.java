package dev.edk.internal.database;

import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A column of a database table or a query. {@code type} is one of {@link Types}. */
public record TableColumn(String name, int type, String typeName, int precision, int scale) {
    private static final int DIGITS_OF_A_DOUBLE = 17;

    public static TableColumn of(ResultSetMetaData columns, int i) throws SQLException {
        return new TableColumn(
                columns.getColumnLabel(i),
                columns.getColumnType(i),
                columns.getColumnTypeName(i),
                columns.getPrecision(i),
                columns.getScale(i));
    }

    public static List<TableColumn> of(ResultSet rows) throws SQLException {
        List<TableColumn> columns = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            columns.add(of(rows.getMetaData(), i));
        }
        return columns;
    }

    public boolean json() {
        return typeName.matches("(?i)jsonb?");
    }

    /** PostgreSQL's driver reports this as a double. */
    public boolean money() {
        return typeName.equals("money");
    }

    public boolean binary() {
        return Set.of(Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB)
                        .contains(type)
                && !typeName.equalsIgnoreCase("UUID");
    }

    boolean zoned() {
        return type == Types.TIMESTAMP_WITH_TIMEZONE || typeName.equals("timestamptz");
    }

    /** The kind of value that it is meant for, if it holds such values exactly. */
    public Optional<Kind> kind() {
        return Optional.ofNullable(
                switch (type) {
                    case Types.BIT, Types.BOOLEAN -> Kind.BOOLEAN;
                    case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Kind.INTEGER;
                    case Types.DOUBLE -> !money() && (scale == 0 || scale >= DIGITS_OF_A_DOUBLE) ? Kind.FLOAT : null;
                    case Types.NUMERIC, Types.DECIMAL -> Kind.DECIMAL;
                    case Types.DATE -> Kind.DATE;
                    case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> Kind.DATE_TIME;
                    case Types.CHAR,
                            Types.NCHAR,
                            Types.VARCHAR,
                            Types.NVARCHAR,
                            Types.LONGVARCHAR,
                            Types.LONGNVARCHAR,
                            Types.CLOB,
                            Types.NCLOB -> Kind.STRING;
                    default -> null;
                });
    }

    /** Whether it has the type that a new column for these values would have, give or take a length. */
    public boolean suits(Type values) {
        return kind().equals(Optional.of(values.kind().nested() ? Kind.STRING : values.kind()))
                && (values.kind() != Kind.DECIMAL || (precision == values.precision() && scale == values.scale()));
    }

    /** What to bind for a value. Databases do not name the column that a text is too long for. */
    @Nullable
    public Object parameter(@Nullable Object value) {
        if (value instanceof String text
                && kind().equals(Optional.of(Kind.STRING))
                && precision > 0
                && text.codePointCount(0, text.length()) > precision) {
            throw unfit(text, "Widen the column, or shorten the value in the pipeline.");
        }
        if (value instanceof Instant time) {
            return zoned() ? time.atOffset(ZoneOffset.UTC) : LocalDateTime.ofInstant(time, ZoneOffset.UTC);
        }
        return value;
    }

    RuntimeException unfit(String value, String help) {
        return Code.BAD_VALUE.error(
                Text.quote(Text.shorten(value, 80)) + " does not fit column " + Text.quote(name) + ", which is "
                        + described() + ".",
                help);
    }

    public String described() {
        return typeName
                + switch (kind().orElse(Kind.BOOLEAN)) {
                    case DECIMAL -> precision == 0 ? "" : "(" + precision + ", " + scale + ")";
                    case DATE_TIME -> "(" + scale + ")";
                    case STRING -> precision == Integer.MAX_VALUE ? "" : "(" + precision + ")";
                    default -> "";
                };
    }
}
