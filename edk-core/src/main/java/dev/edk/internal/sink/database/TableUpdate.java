package dev.edk.internal.sink.database;

import dev.edk.diagnostic.Code;
import dev.edk.internal.database.TableColumn;
import dev.edk.internal.export.RowChanges;
import dev.edk.internal.graph.SinkDefinition;
import dev.edk.internal.sink.Delivery;
import dev.edk.internal.sink.Inspection;
import dev.edk.internal.sink.Publications;
import dev.edk.internal.text.Text;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings one table up to date, in steps that the tables of a database take together: by key where it can, and else by replacing all its rows. */
final class TableUpdate {
    private final DatabaseTable table;
    private final TableTarget found;
    private final List<DatabaseTable.Reference> references;
    private final Inspection at;
    private final TableWrite write;
    private boolean created;
    private @Nullable TableCells cells;
    private Optional<ByKey> byKey = Optional.empty();

    /** {@code before} is the state that the edits start from, if the table's columns stay. */
    private record ByKey(KeyedRows rows, TableEdits edits, Optional<TableState> before) {}

    TableUpdate(DatabaseTable table, TableTarget found, List<DatabaseTable.Reference> references, Inspection at) {
        this.references = references;
        this.table = table;
        this.found = found;
        this.at = at;
        write = found.write(table);
    }

    /** This may commit, so it comes before any other work of the session. */
    void create() {
        created = write.create();
    }

    boolean writesByKey() {
        return byKey.isPresent();
    }

    /** Finds what to write, and refuses a table whose rows are not the sink's. A table is emptied if one that it refers to is. */
    void plan(Delivery.Content content, boolean parentIsEmptied) throws SQLException {
        if (created) {
            return;
        }
        boolean keyed = !parentIsEmptied && suitsKey();
        boolean follows = keyed
                && found.trusted()
                && !write.alters()
                && TableTarget.follows(found.last().orElseThrow(), found.sink(), at);
        if (!follows) {
            requireAsFound();
        }
        if (!keyed) {
            refuseLosingOtherColumns();
            return;
        }
        TableCells own = cells();
        KeyedRows rows = new KeyedRows(own, found.key().orElseThrow(), references);
        byKey = Optional.of(
                follows
                        ? new ByKey(rows, checked(rows, content.changes(found.sink())), found.state())
                        : new ByKey(
                                rows,
                                TableEdits.comparing(
                                        own,
                                        found.key().orElseThrow(),
                                        content.of(found.sink()).get(0).getValue(),
                                        at.command()::scratchPath),
                                Optional.empty()));
    }

    private void requireAsFound() {
        Optional<String> now = Optional.of(
                TableState.locked(table, found.state().map(TableState::columns).orElse(List.of()))
                        .text());
        if (found.trusted()) {
            at.publications().requireOwn(found.target().in(now));
        }
        found.target().requireStill(now);
    }

    /** For when its writes have been undone. If it is to be {@code emptied}, it gives up writing by key. */
    void startAgain(boolean emptied) throws SQLException {
        byKey.ifPresent(edit -> edit.rows().forgetWrites());
        if (emptied && byKey.isPresent()) {
            if (byKey.get().before().isPresent()) {
                requireAsFound();
            }
            refuseLosingOtherColumns();
            byKey = Optional.empty();
        }
    }

    /** Without an index each row would cost a scan, so that is done only to keep other columns. */
    private boolean suitsKey() throws SQLException {
        if (found.key().isEmpty()
                || found.key().get().stream().map(found.fields()::get).anyMatch(write::empties)
                || !table.hasRow("1 = 1")) {
            return false;
        }
        return !write.otherColumns().isEmpty()
                || (!write.alters()
                        && (found.key().get().isEmpty()
                                || table.hasIndexOnOneOf(
                                        key().stream().map(TableColumn::name).toList())));
    }

    private TableCells cells() throws SQLException {
        if (cells == null) {
            cells = write.alter();
        }
        return cells;
    }

    private List<TableColumn> key() throws SQLException {
        return found.key().orElse(List.of()).stream()
                .map(cells().columns()::get)
                .toList();
    }

    private TableEdits checked(KeyedRows rows, RowChanges changes) throws SQLException {
        Optional<String> edited = rows.firstUnlike(changes.left().cells());
        Optional<String> key =
                edited.isPresent() ? edited : rows.firstPresent(changes.added().cells());
        if (key.isPresent()) {
            throw Code.FILE_EXISTS.error(
                    "Sink " + Text.quote(found.sink().name()) + " would write the row " + key.get() + " of "
                            + found.target().shown() + ", which was "
                            + (edited.isPresent()
                                    ? "edited or deleted after it was published."
                                    : "inserted by someone else."),
                    "Undo that, or pass --overwrite to give the table just the stream's rows. That deletes any other row, and leaves other columns alone.");
        }
        return TableEdits.of(changes);
    }

    /** Their values are mere defaults only if the table is just as the sink left it, in all its columns. */
    private void refuseLosingOtherColumns() throws SQLException {
        if (found.state()
                .filter(state -> state.columns().isEmpty() && at.publications().isOwn(found.target(), state.text()))
                .isPresent()) {
            return;
        }
        for (TableColumn column : write.otherColumns()) {
            if (table.hasRow(table.session().quoted(column.name()) + " IS NOT NULL")) {
                throw table.refusal(
                        "that would lose the values of column " + Text.quote(column.name())
                                + ", which is not the sink's",
                        (found.key().isPresent()
                                        ? "Keep the key of the stream, and of those whose tables this one refers to."
                                        : table.hasTriggers()
                                                ? "Drop the table's trigger, and rows are written by key."
                                                : "Give the stream a key with keyBy, and rows are written by that.")
                                + " Or delete the table's rows yourself, and deploy with --overwrite.");
            }
        }
    }

    /** Takes out all rows, or by key those that are gone. */
    void remove() throws SQLException {
        if (byKey.isPresent()) {
            byKey.get().rows().delete(byKey.get().edits().gone());
        } else {
            write.clear();
        }
    }

    void add(Delivery.Content content) throws SQLException {
        if (byKey.isPresent()) {
            byKey.get().rows().put(byKey.get().edits().came().get());
        } else {
            write.fill(cells(), content.of(found.sink()).get(0).getValue());
        }
    }

    /** Notes the table as pending, and gives what is left to do after the database's commit. */
    Runnable finish(Delivery.Content content) throws SQLException {
        Publications.Target target = found.target();
        List<String> covered = found.key().isEmpty()
                ? List.of()
                : cells().columns().stream().map(TableColumn::name).toList();
        String state = byKey.flatMap(done ->
                        done.before().map(before -> before.plus(done.rows().hashesAdded())))
                .orElseGet(() -> TableState.locked(table, covered))
                .text();
        List<String> own = write.ownColumns();
        List<String> commented =
                found.last().flatMap(Publications.Published::comments).orElse(List.of());
        SinkDefinition.Sheet sheet = found.sink().sheets().get(0);
        ColumnComments comments =
                new ColumnComments(table, own, at.descriptions().apply(sheet), commented);
        // An index that someone has dropped is not made again.
        boolean needsIndex = write.alters()
                || found.state()
                        .filter(before -> before.columns().equals(covered))
                        .isEmpty();
        List<TableColumn> key = needsIndex ? key() : List.of();
        Runnable define = () -> table.session().run(() -> {
            write.index(key);
            comments.write();
            return this;
        });
        boolean later = comments.commits();
        if (!later) {
            define.run();
        }
        at.publications()
                .begin(
                        target,
                        state,
                        union(
                                found.last()
                                        .flatMap(Publications.Published::columns)
                                        .orElse(List.of()),
                                own),
                        union(commented, comments.texts()));
        String version = TableTarget.version(found.sink(), content.version(sheet.stream()));
        return () -> {
            if (later) {
                define.run();
            }
            at.publications()
                    .complete(target, state, Optional.of(own), Optional.of(comments.texts()), Optional.of(version));
        };
    }

    private static Optional<List<String>> union(List<String> first, List<String> second) {
        return Optional.of(
                Stream.concat(first.stream(), second.stream()).distinct().toList());
    }
}
