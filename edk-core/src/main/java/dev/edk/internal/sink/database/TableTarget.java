package dev.edk.internal.sink.database;

import dev.edk.internal.database.TableColumn;
import dev.edk.internal.graph.SinkDefinition;
import dev.edk.internal.sink.Inspection;
import dev.edk.internal.sink.Publications;
import dev.edk.internal.sink.Sink;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.value.Sha256;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * A sink's table as it was found. {@code key} has the places of the key's columns, if rows can be written by key. A table that is {@code trusted}
 * was not read: it is taken to be in its noted state, and only the rows that a change touches are checked.
 */
record TableTarget(
        Publications.Target target,
        List<Field> fields,
        Optional<List<Integer>> key,
        boolean trusted,
        Optional<Publications.Published> last) {
    /** Refuses a table that holds anyone else's work. {@code unread} has no state yet. */
    static TableTarget inspect(DatabaseTable table, Publications.Target unread, Inspection at) throws SQLException {
        SinkDefinition.Sheet sheet = unread.sink().sheets().get(0);
        StreamType type = at.command().graph().type(sheet.stream());
        List<Field> fields = type.flatColumns(sheet.headers());
        if (!table.exists()) {
            return new TableTarget(unread, fields, keyOf(type), false, Optional.empty());
        }
        Optional<List<Integer>> key = table.hasTriggers() ? Optional.empty() : keyOf(type);
        Publications publications = at.publications();
        String id = TableState.idOf(table);
        List<TableState> noted = publications.last(unread.name()).stream()
                .flatMap(entry -> entry.hashes().stream())
                .map(TableState::of)
                .toList();
        Optional<Publications.Published> last = publications
                .last(unread.name())
                .filter(any -> noted.stream().allMatch(state -> state.id().equals(id)));
        List<TableColumn> columns = table.columns();
        boolean trusted = key.isPresent()
                && !publications.overwrites()
                && noted.size() == 1
                && noted.get(0)
                        .columns()
                        .equals(fields.stream()
                                .map(field -> TableWrite.find(columns, field)
                                        .map(TableColumn::name)
                                        .orElse(""))
                                .toList())
                && last.filter(entry ->
                                entry.fingerprint().equals(unread.fingerprint()) || follows(entry, unread.sink(), at))
                        .isPresent()
                && table.hasRow("1 = 1");
        Publications.Target target = unread.in(Optional.of(
                trusted ? noted.get(0).text() : stateAmong(noted, table).text()));
        // An empty table that is new to the workspace, as a migration makes, holds nothing to lose.
        if (!noted.isEmpty() || table.hasRow("1 = 1")) {
            publications.requireOwn(target);
        }
        return new TableTarget(target, fields, key, trusted, last);
    }

    /** The table's state, over the columns of the noted one that it matches, if any. */
    private static TableState stateAmong(List<TableState> noted, DatabaseTable table) {
        List<List<String>> forms = noted.isEmpty()
                ? List.of(List.of())
                : noted.stream().map(TableState::columns).distinct().toList();
        List<TableState> states =
                forms.stream().map(columns -> TableState.read(table, columns)).toList();
        return states.stream().filter(noted::contains).findFirst().orElse(states.get(0));
    }

    private static Optional<List<Integer>> keyOf(StreamType type) {
        List<String> names = type.flatColumns().stream().map(Field::name).toList();
        return Layout.computed(type)
                .namedKey()
                .filter(parts -> parts.size() == type.flatKey().size()
                        && parts.stream().noneMatch(part -> part.type().kind().nested()))
                .map(any ->
                        type.flatKey().stream().map(names::indexOf).distinct().toList());
    }

    /** Names a version of a stream as a sink writes it. */
    static String version(Sink sink, String stream) {
        return Sha256.of(sink.sheets().get(0).headers().toString(), stream);
    }

    /** Whether the table was written from the last commit's rows. */
    static boolean follows(Publications.Published entry, Sink sink, Inspection at) {
        return entry.version().isPresent()
                && entry.version()
                        .equals(at.versions()
                                .apply(sink.sheets().get(0).stream())
                                .map(stream -> version(sink, stream)));
    }

    Sink sink() {
        return target.sink();
    }

    Optional<TableState> state() {
        return target.state().map(TableState::of);
    }

    /** Refuses columns that the table can neither take nor be given. An entry that lists no columns claims them all. */
    TableWrite write(DatabaseTable table) {
        return new TableWrite(
                table,
                fields,
                column -> last.filter(entry ->
                                entry.columns().map(own -> own.contains(column)).orElse(true))
                        .isPresent());
    }
}
