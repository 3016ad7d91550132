package dev.edk.internal.run;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.change.Change;
import dev.edk.internal.change.ChangeStore;
import dev.edk.internal.change.Signature;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.QueryFailure;
import dev.edk.internal.engine.Table;
import dev.edk.internal.program.Program;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.stored.StoredRows;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Origin;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.ScanInput;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.record.ChangeFiles;
import dev.edk.internal.workspace.record.Kept;
import dev.edk.internal.workspace.record.KeptTable;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;

/** Gives the derivation of changes its rows: those of the inputs, those that it holds on the way, and those that are kept between runs. */
final class RefreshStore implements ChangeStore, Statements.Keeper {
    /** A table that a query will store. */
    private record Planned(List<String> columns, List<String> keys, long most) {}

    private final Refresh refresh;
    private final String own;
    private final Engine engine;
    private final Statements statements;
    private final StoredRows stored;
    private final String context;
    private final Kept earlier;

    /** By their signatures in the last run, its result among them. */
    private final Map<String, KeptTable> earlierTables;

    private final Map<String, KeptTable> tables = new TreeMap<>();
    private final List<Signature> quiet = new ArrayList<>();
    private final Map<String, Planned> planned = new HashMap<>();
    private final Map<Object, ScanInput.View> views = new HashMap<>();
    /** Numbers its views, whose names start with an underscore so that none is a scan's. */
    private int serial;

    RefreshStore(Refresh refresh, String own, Engine engine, Program program, Statements statements) {
        this.refresh = refresh;
        this.own = own;
        this.engine = engine;
        this.statements = statements;
        stored = new StoredRows(refresh.workspace(), engine);
        context = engine.version() + program.functions().values();
        earlier = refresh.before().flatMap(StoredStream::kept).orElse(Kept.NOTHING);
        earlierTables = new HashMap<>(earlier.tables());
        refresh.before()
                .filter(stream -> stream.storage() instanceof Storage.InFiles)
                .ifPresent(stream -> earlierTables.put(earlier.result(), StoredRows.table(stream)));
        statements.keepWith(this);
    }

    /** Versions that are added to themselves stay as they are, so a pipeline's own count as the same in every run. */
    private String now(Signature signature) {
        return signature.at(
                context,
                stream -> isOwn(stream) ? "" : refresh.inputs().now(stream).version());
    }

    private String before(Signature signature) {
        return signature.at(
                context,
                stream -> isOwn(stream)
                        ? ""
                        : refresh.inputs()
                                .before(stream)
                                .map(StoredStream::version)
                                .orElse("unknown"));
    }

    boolean wasQuiet(Signature count) {
        return !earlier.quiet().isEmpty() && earlier.quiet().contains(before(count));
    }

    void noteQuiet(Signature count) {
        quiet.add(count);
    }

    /** The rows of a result that was merged. They are the stream's own, and no kept table. */
    Storage.InFiles takeResult(Signature result) {
        return requireNonNull(tables.remove(now(result))).rows();
    }

    Kept kept(Optional<Signature> result) {
        return new Kept(
                result.map(this::now).orElse(""),
                quiet.stream().map(this::now).distinct().toList(),
                tables);
    }

    @Override
    public long rows(String stream) {
        return refresh.inputs().now(stream).rows().orElseThrow();
    }

    @Override
    public int files(String stream) {
        return refresh.inputs().now(stream).segments().size();
    }

    @Override
    public boolean isOwn(String stream) {
        return stream.equals(own);
    }

    @Override
    public Optional<Change> changeOf(Relation scan) {
        Operation.Scan operation = (Operation.Scan) scan.operation();
        String stream = operation.input().streamName().orElseThrow();
        if (isOwn(stream)) {
            return Optional.of(Change.NONE);
        }
        Map<Field, String> columns = new LinkedHashMap<>(operation.stored());
        columns.keySet().removeIf(column -> !scan.columns().contains(column.name()));
        Layout layout = refresh.inputs().now(stream).layout();
        return refresh.inputs()
                .before(stream)
                .filter(before -> hasAll(before.layout(), columns))
                .flatMap(any -> refresh.inputs().difference(stream))
                .map(difference -> {
                    List<ChangeFiles> changes = difference.changes();
                    if (changes.isEmpty()) {
                        Function<StoredStream, Relation> read = part -> scan(
                                view(
                                        List.of(stream, part),
                                        part.rows().orElseThrow(),
                                        name -> refresh.inputs().scan(engine, name, stream, part)),
                                columns);
                        return new Change(
                                difference.left().map(read), difference.came().map(read));
                    }
                    String all = view(changes, 0, name -> stored.scanChanges(name, changes, layout))
                            .name();
                    columns.put(Layout.CHANGE, Layout.CHANGE.name());
                    LongFunction<Optional<Change>> halves = rows -> Optional.of(rows)
                            .filter(count -> count > 0)
                            .map(count -> Change.ofSigned(scan(new ScanInput.View(all, count), columns)));
                    return new Change(
                            halves.apply(changes.stream()
                                            .mapToLong(ChangeFiles::left)
                                            .sum())
                                    .flatMap(Change::left),
                            halves.apply(changes.stream()
                                            .mapToLong(ChangeFiles::came)
                                            .sum())
                                    .flatMap(Change::came));
                });
    }

    private static boolean hasAll(Layout layout, Map<Field, String> columns) {
        List<Field> held = Lists.concat(layout.fields(), layout.keyFields());
        return columns.entrySet().stream()
                .allMatch(each ->
                        held.contains(new Field(each.getValue(), each.getKey().type())));
    }

    private ScanInput.View view(Object content, long rows, Consumer<String> define) {
        return views.computeIfAbsent(content, any -> {
            String name = "_changed_" + ++serial;
            define.accept(name);
            return new ScanInput.View(name, rows);
        });
    }

    private static Relation scan(ScanInput.View view, Map<Field, String> columns) {
        return Relation.scan(view, columns, List.of(), Origin.NONE);
    }

    /** Of a view that has the columns of some rows, in their order, under other names. */
    private static Relation scan(ScanInput.View view, Relation shape, Collection<String> names) {
        return scan(view, named(shape, names));
    }

    private static Map<Field, String> named(Relation shape, Collection<String> names) {
        Map<Field, String> columns = new LinkedHashMap<>();
        Iterator<String> next = names.iterator();
        shape.fields().forEachOrdered(column -> columns.put(column, next.next()));
        return columns;
    }

    private String prepared(Relation rows) {
        return statements.prepared(statements.finished(rows));
    }

    @Override
    public Relation hold(Relation rows, long most) {
        String name = "_held_" + ++serial;
        return scan(
                new ScanInput.View(
                        name,
                        engine.hold(
                                name,
                                prepared(rows),
                                most,
                                refresh.transaction().scratchPath())),
                rows,
                rows.columns());
    }

    @Override
    public OptionalLong estimate(Relation rows) {
        String query = prepared(rows);
        try {
            return OptionalLong.of(engine.count("(" + query + ") t"));
        } catch (QueryFailure e) {
            return OptionalLong.empty();
        }
    }

    @Override
    public Optional<Table> earlier(Signature signature, Relation shape) {
        return refresh.before()
                .map(any -> earlierTables.get(before(signature)))
                .map(table -> new Table(() -> read(table, shape), table.rows().rows(), table.partial()));
    }

    private Relation read(KeptTable table, Relation shape) {
        return scan(view(table, table.rows().rows(), name -> stored.load(name, table)), shape, table.columns());
    }

    @Override
    public void carry(Signature signature) {
        tables.put(now(signature), requireNonNull(earlierTables.get(before(signature))));
    }

    @Override
    public Optional<Relation> append(Signature signature, Relation shape, Relation signed, boolean partial) {
        KeptTable table = requireNonNull(earlierTables.get(before(signature)));
        List<ChangeFiles> changes = table.rows().changes();
        long number = table.rows().nextChange();
        Map<Field, Scalar> values = asStored(shape, table);
        Map<Field, String> columns = named(shape, table.columns());
        values.put(
                Layout.CHANGE,
                Scalar.of(Scalar.hole(Layout.CHANGE.name()) + " * " + new Sql(engine.dialect()).integer(number)));
        columns.put(Layout.CHANGE, Layout.CHANGE.name());
        String view = "_changed_" + ++serial;
        Optional<ChangeFiles> change = stored.write(
                view,
                engine.storable(prepared(signed.then(new Operation.Output(values)))),
                number,
                true,
                refresh.transaction());
        tables.put(
                now(signature),
                new KeptTable(
                        table.columns(),
                        table.keys(),
                        partial,
                        table.rows().with(Lists.concat(changes, change.stream().toList()))));
        return change.map(files -> scan(new ScanInput.View(view, files.rows()), columns));
    }

    @Override
    public void replace(Signature signature, Relation shape, Relation rows) {
        KeptTable table = requireNonNull(earlierTables.get(before(signature)));
        tables.put(
                now(signature), table.with(written(prepared(rows.then(new Operation.Output(asStored(shape, table)))))));
    }

    /** The columns of some rows, under the names that a table has for them. */
    private static Map<Field, Scalar> asStored(Relation shape, KeptTable table) {
        Map<Field, Scalar> values = new LinkedHashMap<>();
        named(shape, table.columns())
                .forEach((column, name) -> values.put(new Field(name, column.type()), Scalar.column(column.name())));
        return values;
    }

    private Storage.InFiles written(String sql) {
        return Storage.InFiles.computed(List.of(stored.store(engine.storable(sql), refresh.transaction())));
    }

    @Override
    public Relation current(Signature signature, Relation shape) {
        return read(requireNonNull(tables.get(now(signature))), shape);
    }

    @Override
    public Operation.Store keep(Signature signature, List<String> columns, List<String> keys, long most) {
        planned.putIfAbsent(now(signature), new Planned(columns, keys, most));
        return new Operation.Store(Optional.of(now(signature)));
    }

    @Override
    public void keep(String signature, String view, String sql) {
        Planned table = requireNonNull(planned.get(signature));
        Storage.InFiles files = written(sql);
        engine.load(view, stored.pathsOf(files.segments()));
        tables.putIfAbsent(
                signature, new KeptTable(table.columns(), table.keys(), files.rows() == table.most(), files));
    }
}
