package dev.edk.internal.sink.database;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.database.Vendor;
import dev.edk.internal.database.Vendor.Phrase;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.type.Kind;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks, deletes and writes some of a table's rows by their keys, and touches only the sink's columns. {@code key} has the places of the key's cells. */
final class KeyedRows {
    private static final int ROWS_AT_ONCE = 100;

    private final TableCells cells;
    private final List<Integer> key;
    private final DatabaseSession session;
    private BigInteger hashesAdded = BigInteger.ZERO;

    /** Some rows, and what the table has under each one's key. */
    private interface Chunk {
        void accept(
                List<List<@Nullable String>> rows, Function<List<@Nullable String>, List<List<@Nullable String>>> found)
                throws SQLException;
    }

    /** SQL, and the place in a row of the cell for each of its parameters. */
    private record Fragment(String sql, List<Integer> places) {}

    KeyedRows(TableCells cells, List<Integer> key) {
        this.cells = cells;
        this.key = key;
        session = cells.table().session();
    }

    /** What the writes so far have added to the table's {@link TableState}. */
    BigInteger hashesAdded() {
        return hashesAdded;
    }

    /** The key of the first of these rows that the table does not have just so. */
    Optional<String> firstUnlike(Cursor rows) throws SQLException {
        return first(
                rows,
                (row, found) ->
                        found.size() != 1 || !cells.canonical(found.get(0)).equals(cells.canonical(row)));
    }

    /** The first of these rows' keys that the table has. */
    Optional<String> firstPresent(Cursor rows) throws SQLException {
        return first(rows, (row, found) -> !found.isEmpty());
    }

    private Optional<String> first(Cursor rows, BiPredicate<List<@Nullable String>, List<List<@Nullable String>>> test)
            throws SQLException {
        List<String> keys = new ArrayList<>();
        inChunks(
                rows,
                (chunk, found) -> chunk.stream()
                        .filter(row -> keys.isEmpty() && test.test(row, found.apply(row)))
                        .forEach(row -> keys.add(shown(row))));
        return keys.stream().findFirst();
    }

    void delete(Cursor rows) throws SQLException {
        inChunks(rows, (chunk, found) -> {
            delete(chunk);
            chunk.forEach(row -> count(found.apply(row), -1));
        });
    }

    /** What some work finds once these rows are deleted with all their cascades. The deletion is then undone. */
    <T> T withoutRows(Cursor rows, Supplier<T> work) throws SQLException {
        Savepoint before = session.connection().setSavepoint();
        inChunks(rows, (chunk, found) -> run(chunk, deletion(), true));
        T result = work.get();
        session.connection().rollback(before);
        return result;
    }

    private Fragment deletion() throws SQLException {
        return new Fragment("DELETE FROM " + session.quoted(cells.table().name()), List.of());
    }

    private void delete(List<List<@Nullable String>> rows) throws SQLException {
        if (!rows.isEmpty()) {
            cells.table().deleteWithoutCascades(() -> run(rows, deletion(), true));
        }
    }

    /** Updates or inserts each row, and refuses a table that does not give it back. */
    void put(Cursor rows) throws SQLException {
        List<Integer> all = IntStream.range(0, cells.columns().size()).boxed().toList();
        List<Integer> values =
                all.stream().filter(place -> !key.contains(place)).toList();
        List<String> assignments = new ArrayList<>();
        for (int place : values) {
            assignments.add(column(place) + " = ?");
        }
        Fragment update = new Fragment(
                session.vendor().phrase(Phrase.UPDATE).orElse("UPDATE") + " "
                        + session.quoted(cells.table().name()) + " SET " + Sql.list(assignments),
                values);
        inChunks(rows, (chunk, before) -> {
            delete(chunk.stream().filter(row -> before.apply(row).size() > 1).toList());
            run(
                    chunk.stream()
                            .filter(row -> before.apply(row).size() == 1 && !values.isEmpty())
                            .toList(),
                    update,
                    true);
            run(
                    chunk.stream().filter(row -> before.apply(row).size() != 1).toList(),
                    new Fragment(cells.insert(), all),
                    false);
            var after = fetch(chunk);
            for (List<@Nullable String> row : chunk) {
                requireReadBack(
                        cells.canonical(row),
                        after.apply(row).stream().map(cells::canonical).findFirst());
                count(before.apply(row), -1);
                count(after.apply(row), 1);
            }
        });
    }

    private void requireReadBack(List<String> sent, Optional<List<String>> found) {
        IntStream.range(0, sent.size())
                .boxed()
                .sorted(Comparator.comparing(place -> !key.contains(place)))
                .filter(place -> found.filter(row -> row.get(place).equals(sent.get(place)))
                        .isEmpty())
                .findFirst()
                .ifPresent(place -> {
                    throw cells.doesNotFit(place, Optional.of(sent.get(place)), found.map(row -> row.get(place)));
                });
    }

    private void count(List<List<@Nullable String>> rows, int sign) {
        rows.forEach(row -> hashesAdded = hashesAdded.add(TableState.hash(row).multiply(BigInteger.valueOf(sign))));
    }

    private void inChunks(Cursor rows, Chunk work) throws SQLException {
        try (rows) {
            for (boolean more = rows.next(); more; ) {
                List<List<@Nullable String>> chunk = new ArrayList<>();
                for (; more && chunk.size() < ROWS_AT_ONCE; more = rows.next()) {
                    chunk.add(rows.row());
                }
                work.accept(chunk, fetch(chunk));
            }
        }
    }

    List<String> keyOf(List<@Nullable String> row) {
        return key.stream().map(place -> cells.canonical(place, row.get(place))).toList();
    }

    private String shown(List<@Nullable String> row) {
        return Text.printable(Text.shorten(String.join(", ", keyOf(row)), 200));
    }

    /** Locks what it finds. It refuses a table that finds a row under another key than its own, since a write would change that row too. */
    private Function<List<@Nullable String>, List<List<@Nullable String>>> fetch(List<List<@Nullable String>> rows)
            throws SQLException {
        Map<List<String>, List<List<@Nullable String>>> found = new HashMap<>();
        List<Fragment> conditions = new ArrayList<>();
        for (List<@Nullable String> row : rows) {
            found.put(keyOf(row), new ArrayList<>());
            conditions.add(condition(row));
        }
        String lock = session.vendor() == Vendor.POSTGRESQL
                ? " FOR UPDATE"
                : session.vendor().phrase(Phrase.LOCKING_SUFFIX).orElse("");
        try (PreparedStatement query = session.connection()
                .prepareStatement(cells.select() + " WHERE "
                        + conditions.stream().map(Fragment::sql).collect(Collectors.joining(" OR ")) + lock)) {
            for (int i = 0, bound = 0; i < rows.size(); i++) {
                bound = bind(query, bound, conditions.get(i), rows.get(i));
            }
            cells.table()
                    .eachRow(
                            query.executeQuery(),
                            cells.columns(),
                            row -> Optional.ofNullable(found.get(keyOf(row)))
                                    .orElseThrow(
                                            () -> cells.table()
                                                    .refusal(
                                                            "it takes the key " + shown(row) + " for another, such as "
                                                                    + shown(rows.get(0)),
                                                            "Give the key's columns a type and a collation that tell all values apart."))
                                    .add(row));
        }
        return row -> requireNonNull(found.get(keyOf(row)));
    }

    private String column(int place) throws SQLException {
        return session.quoted(cells.columns().get(place).name());
    }

    private Fragment condition(List<@Nullable String> row) throws SQLException {
        List<String> tests = new ArrayList<>(List.of("1 = 1"));
        List<Integer> places = new ArrayList<>();
        for (int place : key) {
            Optional<String> exact = session.vendor()
                    .phrase(Phrase.SAME_TEXT)
                    .filter(any -> cells.columns().get(place).kind().equals(Optional.of(Kind.STRING)));
            tests.add(Sql.fill(row.get(place) == null ? "$0 IS NULL" : exact.orElse("$0 = ?"), column(place)));
            places.addAll(Collections.nCopies(row.get(place) == null ? 0 : exact.isPresent() ? 2 : 1, place));
        }
        return new Fragment(
                "(" + String.join(" AND ", tests.subList(key.isEmpty() ? 0 : 1, tests.size())) + ")", places);
    }

    private int bind(PreparedStatement statement, int bound, Fragment fragment, List<@Nullable String> row)
            throws SQLException {
        for (int i = 0; i < fragment.places().size(); i++) {
            cells.bind(
                    statement,
                    bound + i + 1,
                    fragment.places().get(i),
                    row.get(fragment.places().get(i)));
        }
        return bound + fragment.places().size();
    }

    /** Runs a statement for each row, in one batch for all whose keys have their nulls in the same places. */
    private int run(List<List<@Nullable String>> rows, Fragment start, boolean byKey) throws SQLException {
        Map<Fragment, List<List<@Nullable String>>> batches = new LinkedHashMap<>();
        for (List<@Nullable String> row : rows) {
            Fragment where = condition(row);
            batches.computeIfAbsent(
                            byKey
                                    ? new Fragment(
                                            start.sql() + " WHERE " + where.sql(),
                                            Lists.concat(start.places(), where.places()))
                                    : start,
                            any -> new ArrayList<>())
                    .add(row);
        }
        for (Map.Entry<Fragment, List<List<@Nullable String>>> batch : batches.entrySet()) {
            try (PreparedStatement statement =
                    session.connection().prepareStatement(batch.getKey().sql())) {
                for (List<@Nullable String> row : batch.getValue()) {
                    bind(statement, 0, batch.getKey(), row);
                    statement.addBatch();
                }
                statement.executeBatch();
            }
        }
        return rows.size();
    }
}
