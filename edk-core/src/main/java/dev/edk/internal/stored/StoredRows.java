package dev.edk.internal.stored;

import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Table;
import dev.edk.internal.engine.Written;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.ChangeFiles;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.KeptTable;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads tables that are stored as segments and changes. A row counts unless a later change says that its key left. */
public record StoredRows(Workspace workspace, Engine engine) {
    /** Names a view of the rows of a stream that is in the workspace's own files. */
    public void scan(String view, StoredStream stream) {
        List<Field> fields = stream.fieldsOf(stream.segments());
        if (stream.segments().isEmpty()) {
            engine.define(
                    view,
                    new Sql(engine.dialect())
                            .noRows(Lists.concat(
                                    List.of(
                                            new Field(Table.POSITION, Type.INTEGER),
                                            new Field(Table.PATH, Type.STRING)),
                                    fields)));
            return;
        }
        engine.scan(stream.changes().isEmpty() ? view : view + "_base", new Table(pathsOf(stream.segments()), fields));
        if (!stream.changes().isEmpty()) {
            scanChanges(view + "_changes", stream.changes(), stream.layout());
            apply(view, table(stream));
        }
    }

    /** Names a view of the rows that left or came in some changes of a stream. */
    public void scanChanges(String view, List<ChangeFiles> changes, Layout layout) {
        engine.scan(view, new Table(paths(changes), Lists.append(layout.fields(), Layout.CHANGE)));
    }

    /** Names a view of a table that this kind of engine has written. */
    public void load(String view, KeptTable table) {
        List<ChangeFiles> changes = table.rows().changes();
        engine.load(
                changes.isEmpty() ? view : view + "_base", pathsOf(table.rows().segments()));
        if (!changes.isEmpty()) {
            engine.load(view + "_changes", paths(changes));
            apply(view, table);
        }
    }

    /** A pipeline's own rows, as one more of its tables. */
    public static KeptTable table(StoredStream stream) {
        Layout layout = stream.layout();
        return new KeptTable(
                layout.fields().stream().map(Field::name).toList(),
                layout.keyFields().stream().map(Field::name).toList(),
                false,
                (Storage.InFiles) stream.storage());
    }

    private List<Path> paths(List<ChangeFiles> changes) {
        return reach(changes.stream().flatMap(change -> change.files().stream()).toList());
    }

    /** The paths by which the engine reads the files of some segments. */
    public List<Path> pathsOf(Collection<Segment> segments) {
        return reach(Segment.filesOf(segments));
    }

    private List<Path> reach(List<DataFile> files) {
        return engine.worksInBuckets() && workspace.address().isRemote()
                ? engine.reach(workspace.data().objects(files))
                : workspace.data().paths(files);
    }

    /** Makes what an engine has written the segment of a whole table. */
    public static Segment adopt(Written rows, Transaction transaction) {
        return transaction.adopt(rows.files(), rows.uploaded(), rows.rows());
    }

    /** Stores a query's rows as the segment of a whole table. */
    public Segment store(String query, Transaction transaction) {
        return adopt(engine.writeStored(query, transaction.scratchPath()), transaction);
    }

    private void apply(String view, KeptTable table) {
        String changes = view + "_changes";
        boolean anyLeft = table.rows().changes().stream().anyMatch(change -> change.left() > 0);
        String base = anyLeft ? unless(changes, table, "r.$0 < 0") : "";
        String later =
                anyLeft ? unless(changes, table, "r.$0 < 0 AND - r.$0 > l.$0") + " WHERE l." + number() + " > 0" : "";
        engine.define(
                view,
                Sql.fill(
                        "SELECT $0 FROM $1_base l$2 UNION ALL SELECT $0 FROM $1_changes l$3",
                        columns(table),
                        view,
                        base,
                        later));
    }

    /** The query of one change that does what some changes in a row do, under the number of the last. */
    String combined(String view, KeptTable table, List<ChangeFiles> changes) {
        engine.load(view, paths(changes));
        Sql sql = new Sql(engine.dialect());
        long last = changes.get(changes.size() - 1).number();
        if (changes.stream().allMatch(change -> change.left() == 0)) {
            return Sql.fill("SELECT $0, $1 AS $2 FROM $3 l", columns(table), sql.integer(last), number(), view);
        }
        return Sql.fill(
                "SELECT $0, $1 AS $2 FROM $3 l$4 WHERE l.$2 > 0 UNION ALL SELECT $0, $5 AS $2 FROM $3 l$6 WHERE l.$2 < 0",
                columns(table),
                sql.integer(last),
                number(),
                view,
                unless(view, table, "r.$0 < 0 AND - r.$0 > l.$0"),
                sql.integer(-last),
                unless(view, table, "r.$0 > 0 AND r.$0 < - l.$0"));
    }

    /** Drops the rows "l" whose key a row "r" of some changes has, where a condition on their numbers holds. */
    private String unless(String changes, KeptTable table, String numbers) {
        Stream<String> same = table.keys().stream().map(key -> Sql.fill("l.$0 IS NOT DISTINCT FROM r.$0", name(key)));
        return " ANTI JOIN " + changes + " r ON "
                + Sql.chain(
                        "AND",
                        Stream.concat(same, Stream.of(Sql.fill(numbers, number())))
                                .toList());
    }

    private String columns(KeptTable table) {
        return Sql.list(table.columns(), column -> "l." + name(column));
    }

    private String number() {
        return name(Layout.CHANGE.name());
    }

    private String name(String column) {
        return engine.dialect().quoting().name(column);
    }

    /** Stores a query's rows, which have {@link Layout#CHANGE}, as a change of this number. Empty if there are none. Counting those that left, if any {@code mayLeave}, takes a query, which leaves them as a view. */
    public Optional<ChangeFiles> write(
            String view, String query, long number, boolean mayLeave, Transaction transaction) {
        Written written = engine.writeStored(query, transaction.scratchPath());
        if (written.rows() == 0) {
            // What is in the data folder already goes with the transaction.
            written.uploaded().forEach(transaction::adopt);
            return Optional.empty();
        }
        List<DataFile> files = adopt(written, transaction).files();
        long left = 0;
        if (mayLeave) {
            engine.load(view, reach(files));
            left = engine.count(view + " WHERE " + number() + " < 0");
        }
        return Optional.of(new ChangeFiles(number, files, left, written.rows() - left));
    }
}
