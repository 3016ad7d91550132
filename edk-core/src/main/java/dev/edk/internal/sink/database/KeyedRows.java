package dev.edk.internal.sink.database;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.database.Vendor.Phrase;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.type.Kind;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    private final List<DatabaseTable.Reference> references;
    private final DatabaseSession session;
    private BigInteger hashesAdded = BigInteger.ZERO;

    private interface Chunk {
        void accept(List<List<@Nullable String>> rows) throws SQLException;
    }

    /** SQL, and the place in a row of the cell for each of its parameters. */
    private record Fragment(String sql, List<Integer> places) {}

    KeyedRows(TableCells cells, List<Integer> key, List<DatabaseTable.Reference> references) {
        this.references = references;
        this.cells = cells;
        this.key = key;
        session = cells.table().session();
    }

    /** What the writes so far have added to the table's {@link TableState}. */
    BigInteger hashesAdded() {
        return hashesAdded;
    }

    /** For when its writes have been undone. */
    void forgetWrites() {
        hashesAdded = BigInteger.ZERO;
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
        inChunks(rows, chunk -> {
            var found = fetch(chunk);
            chunk.stream()
                    .filter(row -> keys.isEmpty() && test.test(row, found.apply(row)))
                    .forEach(row -> keys.add(shown(row)));
        });
        return keys.stream().findFirst();
    }

    /** It refuses to set off a cascade, unless that reaches only rows that go anyway. */
    void delete(Supplier<Cursor> rows) throws SQLException {
        List<DatabaseTable.Reference> cascades =
                references.stream().filter(DatabaseTable.Reference::cascades).toList();
        Set<List<String>> gone = new HashSet<>();
        inChunks(rows.get(), chunk -> {
            var found = fetch(chunk);
            chunk.forEach(row -> count(found.apply(row), -1));
            if (cascades.isEmpty()) {
                delete(chunk);
            } else if (cascades.stream().anyMatch(this::isOwn)) {
                chunk.forEach(row -> gone.add(keyOf(row)));
            }
        });
        for (DatabaseTable.Reference reference : cascades) {
            inChunks(rows.get(), chunk -> {
                if (isReferredTo(chunk, reference, gone)) {
                    throw Code.CONSTRAINT_VIOLATED.error(
                            "Rows of " + reference.child() + " still refer to one of "
                                    + cells.table().name() + " that is gone, by " + reference.named() + ".",
                            "Keep that row in its stream, or drop those that refer to it from theirs.");
                }
            });
        }
        if (!cascades.isEmpty()) {
            inChunks(rows.get(), this::delete);
        }
    }

    private boolean isOwn(DatabaseTable.Reference reference) {
        return reference.child().equals(cells.table().name());
    }

    /** Whether a foreign key leads to one of these rows, from any row but those of this table with the {@code excepted} keys. */
    private boolean isReferredTo(
            List<List<@Nullable String>> rows, DatabaseTable.Reference reference, Set<List<String>> excepted)
            throws SQLException {
        List<String> from = new ArrayList<>();
        List<String> to = new ArrayList<>();
        for (Map.Entry<String, String> pair : reference.columns().entrySet()) {
            from.add(session.quoted(pair.getKey()));
            to.add(session.quoted(pair.getValue()));
        }
        String start = Sql.fill(
                "$0 WHERE ($1) IN (SELECT $2 FROM $3 WHERE ",
                isOwn(reference) ? cells.select() : "SELECT 1 FROM " + session.quoted(reference.child()),
                Sql.list(from),
                Sql.list(to),
                session.quoted(cells.table().name()));
        List<List<@Nullable String>> found = new ArrayList<>();
        try (PreparedStatement query = byKeys(start, rows, ")")) {
            query.setMaxRows(isOwn(reference) ? 0 : 1);
            cells.table().eachRow(query.executeQuery(), isOwn(reference) ? cells.columns() : List.of(), found::add);
        }
        return found.stream().anyMatch(row -> !isOwn(reference) || !excepted.contains(keyOf(row)));
    }

    /** Refuses to update a value that a foreign key would follow. */
    private void refuseFollowing(
            List<List<@Nullable String>> rows, Function<List<@Nullable String>, List<List<@Nullable String>>> before)
            throws SQLException {
        for (DatabaseTable.Reference reference : references) {
            List<List<@Nullable String>> moved = rows.stream()
                    .filter(row -> reference.follows()
                            && differsIn(
                                    reference.columns().values(),
                                    row,
                                    before.apply(row).get(0)))
                    .toList();
            if (!moved.isEmpty() && isReferredTo(moved, reference, Set.of())) {
                throw Code.CONSTRAINT_VIOLATED.error(
                        "Writing " + cells.table().name() + " would change table " + reference.child()
                                + ", by the ON UPDATE rule of " + reference.named() + ".",
                        "A sink changes no other table. Let the foreign key refer to the stream's key, or keep the value that it refers to.");
            }
        }
    }

    private boolean differsIn(Collection<String> columns, List<@Nullable String> row, List<@Nullable String> other) {
        return IntStream.range(0, row.size())
                .filter(place -> columns.contains(cells.columns().get(place).name()))
                .anyMatch(place ->
                        !cells.canonical(place, row.get(place)).equals(cells.canonical(place, other.get(place))));
    }

    private Fragment deletion() throws SQLException {
        return new Fragment("DELETE FROM " + session.quoted(cells.table().name()), List.of());
    }

    private void delete(List<List<@Nullable String>> rows) throws SQLException {
        if (!rows.isEmpty()) {
            cells.table().withoutCascades(() -> run(rows, deletion(), true));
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
        // A foreign key needs an index on the columns that it refers to.
        boolean mayCascade = session.has(Phrase.WITHOUT_CASCADES)
                && cells.table()
                        .hasIndexOnOneOf(values.stream()
                                .map(place -> cells.columns().get(place).name())
                                .toList());
        inChunks(rows, chunk -> {
            var before = fetch(chunk);
            delete(chunk.stream().filter(row -> before.apply(row).size() > 1).toList());
            List<List<@Nullable String>> updated = chunk.stream()
                    .filter(row -> before.apply(row).size() == 1 && !values.isEmpty())
                    .toList();
            refuseFollowing(updated, before);
            if (mayCascade) {
                cells.table().withoutCascades(() -> run(updated, update, true));
            } else {
                run(updated, update, true);
            }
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
                work.accept(chunk);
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
        rows.forEach(row -> found.put(keyOf(row), new ArrayList<>()));
        try (PreparedStatement query = byKeys(
                cells.select() + " WHERE ",
                rows,
                session.vendor().phrase(Phrase.LOCKING_SUFFIX).orElse(""))) {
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

    /** A query with the condition that finds some rows in its middle. */
    private PreparedStatement byKeys(String start, List<List<@Nullable String>> rows, String end) throws SQLException {
        List<Fragment> conditions = new ArrayList<>();
        for (List<@Nullable String> row : rows) {
            conditions.add(condition(row));
        }
        PreparedStatement query = session.connection()
                .prepareStatement(
                        conditions.stream().map(Fragment::sql).collect(Collectors.joining(" OR ", start, end)));
        for (int i = 0, bound = 0; i < rows.size(); i++) {
            bound = bind(query, bound, conditions.get(i), rows.get(i));
        }
        return query;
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
