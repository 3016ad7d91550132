package dev.edk.internal.database;

import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** Fetches values as they are stored, for a source and for a sink that reads its rows back. */
public final class ResultValues {
    private final DatabaseSession session;
    private @Nullable Integer moneyScale;

    public ResultValues(DatabaseSession session) {
        this.session = session;
    }

    /** Times are fetched as java.time values, which the machine's zone cannot shift. */
    @Nullable
    public Object fetch(ResultSet rows, int position, TableColumn column) throws SQLException {
        if (column.money() && session.has(Vendor.Phrase.MONEY_SCALE)) {
            String text = rows.getString(position);
            return text == null ? null : money(text);
        }
        if (session.vendor() == Vendor.SQLITE) {
            // Its times are text, and a column's type says nothing of its values.
            return rows.getObject(position);
        }
        if (column.zoned()) {
            return rows.getObject(position, OffsetDateTime.class);
        }
        if (session.vendor() == Vendor.MARIADB && column.typeName().equals("YEAR")) {
            // In the reply to a prepared statement, the driver misreads it as an object.
            int year = rows.getInt(position);
            return rows.wasNull() ? null : year;
        }
        return switch (column.type()) {
            case Types.TIMESTAMP -> calendar(rows, position, LocalDateTime.class);
            case Types.DATE -> calendar(rows, position, LocalDate.class);
            default -> rows.getObject(position);
        };
    }

    /** MariaDB holds dates such as 0000-00-00 and 2024-02-00, which its driver gives as null or not at all. The first comes as text. */
    private static @Nullable Object calendar(ResultSet rows, int position, Class<?> kind) throws SQLException {
        try {
            Object value = rows.getObject(position, kind);
            return value != null ? value : rows.getString(position);
        } catch (SQLDataException | DateTimeException e) {
            throw Code.BAD_VALUE.error(
                    "Column " + Text.quote(rows.getMetaData().getColumnLabel(position))
                            + " holds no day of the calendar: " + e.getMessage(),
                    "Correct the row, or turn the value into text or null in the query's SQL.");
        }
    }

    /** The server prints money as its locale does, but always with all its decimal places. */
    private BigDecimal money(String text) throws SQLException {
        if (moneyScale == null) {
            moneyScale =
                    Integer.valueOf(session.first(Vendor.Phrase.MONEY_SCALE).orElseThrow());
        }
        BigDecimal amount = new BigDecimal(new BigInteger(text.replaceAll("[^0-9]", "")), moneyScale);
        return text.contains("-") || text.contains("(") ? amount.negate() : amount;
    }
}
