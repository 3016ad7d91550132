package dev.edk.internal.format.database;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Text;
import dev.edk.internal.value.ScalarText;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A column of a database table or a query. {@code type} is one of {@link Types}. */
public record TableColumn(String name, int type, String typeName, int precision, int scale) {
    private static final int DIGITS_OF_A_DOUBLE = 17;
    private static final int DIGITS_OF_NANOS = 9;

    static TableColumn of(ResultSetMetaData columns, int i) throws SQLException {
        return new TableColumn(
                columns.getColumnLabel(i),
                columns.getColumnType(i),
                columns.getColumnTypeName(i),
                columns.getPrecision(i),
                columns.getScale(i));
    }

    /** PostgreSQL's driver reports this as a double. */
    boolean money() {
        return typeName.equals("money");
    }

    boolean binary() {
        return Set.of(Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB)
                        .contains(type)
                && !typeName.equalsIgnoreCase("UUID");
    }

    boolean zoned() {
        return type == Types.TIMESTAMP_WITH_TIMEZONE || typeName.equals("timestamptz");
    }

    /** The kind of value that it is meant for, if it holds such values exactly. */
    Optional<Kind> kind() {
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
    boolean suits(Type values) {
        return kind().equals(Optional.of(values.kind().nested() ? Kind.STRING : values.kind()))
                && (values.kind() != Kind.DECIMAL || (precision == values.precision() && scale == values.scale()));
    }

    /** Whether each value either goes in exactly or fails. */
    boolean takes(Type values) {
        boolean exact = values.kind() == Kind.INTEGER || values.kind() == Kind.DECIMAL;
        return suits(values)
                || (exact && kind().equals(Optional.of(Kind.DECIMAL)) && (precision == 0 || scale >= values.scale()))
                || (exact && kind().equals(Optional.of(Kind.INTEGER)) && values.scale() == 0);
    }

    /** What to bind for a cell. Databases round times and trim spaces without a word, so those are checked here. */
    @Nullable
    Object parameter(Type values, @Nullable String cell) {
        Object value = cell == null || values.kind().nested() ? cell : ScalarText.parse(values, cell, ZoneOffset.UTC);
        if (value instanceof String text && precision > 0 && text.codePointCount(0, text.length()) > precision) {
            throw unfit(text);
        }
        if (value instanceof Instant time) {
            if ((type == Types.TIMESTAMP || zoned())
                    && time.get(ChronoField.NANO_OF_SECOND) % (long) Math.pow(10, Math.max(0, DIGITS_OF_NANOS - scale))
                            != 0) {
                throw unfit(ScalarText.print(time));
            }
            return zoned() ? time.atOffset(ZoneOffset.UTC) : LocalDateTime.ofInstant(time, ZoneOffset.UTC);
        }
        return value;
    }

    private RuntimeException unfit(String value) {
        return unfit(value, "Widen the column, or shorten or round the value in the pipeline.");
    }

    RuntimeException unfit(String value, String help) {
        return Code.BAD_VALUE
                .because(Text.quote(Text.shorten(value, 80)) + " does not fit column " + Text.quote(name)
                        + ", which is " + described() + ".")
                .withHelp(help)
                .error();
    }

    String described() {
        return typeName
                + switch (kind().orElse(Kind.BOOLEAN)) {
                    case DECIMAL -> precision == 0 ? "" : "(" + precision + ", " + scale + ")";
                    case DATE_TIME -> "(" + scale + ")";
                    case STRING -> precision == Integer.MAX_VALUE ? "" : "(" + precision + ")";
                    default -> "";
                };
    }
}
