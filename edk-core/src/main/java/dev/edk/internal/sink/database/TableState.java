package dev.edk.internal.sink.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.database.TableColumn;
import dev.edk.internal.database.Vendor.Phrase;
import dev.edk.internal.value.Lists;
import dev.edk.internal.value.Sha256;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A table's identity, and the sum of the hashes of its rows. For a sink that writes by key it covers only the sink's {@code columns}, so that
 * others may write theirs. With no columns it covers all that the table has.
 */
record TableState(String id, BigInteger sum, List<String> columns) {
    private static final String SEPARATOR = "\0";

    /** From {@link #text}. */
    static TableState of(String text) {
        List<String> parts = List.of(text.split(SEPARATOR, -1));
        int colon = parts.get(0).indexOf(':');
        return new TableState(
                text.substring(0, colon),
                new BigInteger(parts.get(0).substring(colon + 1), 16),
                parts.subList(1, parts.size()));
    }

    /** As the workspace notes it. */
    String text() {
        return String.join(SEPARATOR, Lists.concat(List.of(id + ":" + sum.toString(16)), columns));
    }

    static String idOf(DatabaseTable table) throws SQLException {
        return table.session()
                .first(Phrase.TABLE_ID, table.name().space(), table.name().name())
                .orElse("");
    }

    /** Reads all rows of a table that exists. */
    static TableState read(DatabaseTable table, List<String> columns) {
        return table.session().run(() -> read(table, columns, ""));
    }

    /** As {@link #read}, and keeps other writers away until the transaction ends. */
    static TableState locked(DatabaseTable table, List<String> columns) {
        DatabaseSession session = table.session();
        return session.run(() -> {
            session.execute(Phrase.LOCK_TABLE, session.quoted(table.name()));
            return read(
                    table,
                    columns,
                    session.vendor()
                            .phrase(Phrase.LOCKING_SUFFIX)
                            .filter(any -> !session.has(Phrase.LOCK_TABLE))
                            .orElse(""));
        });
    }

    private static TableState read(DatabaseTable table, List<String> names, String suffix) throws SQLException {
        List<TableColumn> all = table.columns();
        List<TableColumn> columns = names.stream()
                .flatMap(name -> all.stream().filter(column -> column.name().equals(name)))
                .toList();
        AtomicReference<BigInteger> sum = new AtomicReference<>(BigInteger.ZERO);
        Consumer<List<@Nullable String>> add = row -> sum.accumulateAndGet(hash(row), BigInteger::add);
        if (!columns.isEmpty()) {
            table.eachRow(columns, suffix, add);
            return new TableState(idOf(table), requireNonNull(sum.get()), names);
        }
        try (Statement statement = table.session().streaming()) {
            ResultSet rows =
                    statement.executeQuery("SELECT * FROM " + table.session().quoted(table.name()) + suffix);
            while (rows.next()) {
                List<@Nullable String> row = new ArrayList<>();
                while (row.size() < all.size()) {
                    row.add(rows.getString(row.size() + 1));
                }
                add.accept(row);
            }
        }
        return new TableState(idOf(table), requireNonNull(sum.get()), names);
    }

    /** Nulls count for nothing, so that a column added without values is no edit. */
    static BigInteger hash(List<@Nullable String> row) {
        MessageDigest digest = Sha256.digest();
        for (int i = 0; i < row.size(); i++) {
            String cell = row.get(i);
            if (cell != null) {
                digest.update(((i + 1) + " " + cell.length() + ":" + cell).getBytes(UTF_8));
            }
        }
        return new BigInteger(1, digest.digest());
    }

    TableState plus(BigInteger change) {
        return new TableState(id, sum.add(change), columns);
    }
}
