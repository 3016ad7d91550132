package dev.edk.internal.sink.database;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.database.Database;
import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.database.DatabaseSession.TableName;
import dev.edk.internal.graph.SinkDefinition;
import dev.edk.internal.sink.Delivery;
import dev.edk.internal.sink.Inspection;
import dev.edk.internal.sink.Publications;
import dev.edk.internal.sink.Sink;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sinks of one database. Their tables are filled in one transaction before the workspace's commit, and committed after it. */
final class DatabaseDelivery implements Delivery {
    private final Inspection at;
    private final Database database;
    private final Publications publications;
    private final Map<Database, DatabaseSession> inspecting = new HashMap<>();

    private final Map<TableName, Publications.Target> targets = new LinkedHashMap<>();
    /** Each table comes before those that it refers to. */
    private final List<TableName> due = new ArrayList<>();

    private final List<Runnable> completions = new ArrayList<>();
    private @Nullable DatabaseSession writer;

    private DatabaseDelivery(Inspection at, Database database) {
        this.at = at;
        this.database = database;
        publications = at.publications();
    }

    /** The one delivery for all sinks that reach a database as one user, by whatever URL. */
    static DatabaseDelivery of(Database database, Inspection at) {
        if (!at.deliveries().containsKey(database)) {
            DatabaseSession session = at.command()
                    .connections()
                    .inspecting(database, at.command().settings().lockTimeout());
            try {
                DatabaseDelivery shared = (DatabaseDelivery)
                        at.deliveries().computeIfAbsent(session.login(), login -> new DatabaseDelivery(at, database));
                shared.inspecting.put(database, session);
                at.deliveries().put(database, shared);
            } catch (EdkException e) {
                session.close();
                throw e;
            }
        }
        return (DatabaseDelivery) requireNonNull(at.deliveries().get(database));
    }

    @Override
    public boolean goesFirst() {
        return true;
    }

    void add(DatabaseSink sink, String noted, String fingerprint) {
        DatabaseSession session = requireNonNull(inspecting.get(sink.database()));
        DatabaseTable table = new DatabaseTable(session, session.locate(sink.path()));
        if (table.session().wasRead(table.name())) {
            throw sink.shared("reads");
        }
        Publications.Target target = new Publications.Target(
                sink, noted, "table " + sink.path() + " of " + sink.database().shown(), table.state(), fingerprint);
        if (targets.putIfAbsent(table.name(), target) != null) {
            throw sink.shared("writes");
        }
        publications.requireOwn(target);
    }

    private Sink sink(TableName table) {
        return target(table).sink();
    }

    private Publications.Target target(TableName table) {
        return requireNonNull(targets.get(table));
    }

    /** Finds the tables that are due, and refuses one that cannot be replaced. */
    @Override
    public void finishInspection() {
        DatabaseSession session = requireNonNull(inspecting.get(database));
        try {
            Set<TableName> seen = new HashSet<>();
            targets.forEach((table, target) -> {
                if (!publications.isCurrent(target)) {
                    addDue(session, table, seen);
                }
            });
            each(due, table -> write(session, table));
        } finally {
            inspecting.values().forEach(DatabaseSession::close);
        }
    }

    /** A table cannot be emptied while another sink's rows refer to it, so that one is written anew too. */
    private void addDue(DatabaseSession session, TableName table, Set<TableName> seen) {
        if (targets.containsKey(table) && seen.add(table)) {
            new DatabaseTable(session, table).references().forEach(key -> addDue(session, key.child(), seen));
            due.add(table);
        }
    }

    private void each(List<TableName> tables, Consumer<TableName> work) {
        for (TableName table : tables) {
            try {
                work.accept(table);
            } catch (EdkException e) {
                throw e.at(sink(table).at());
            }
        }
    }

    private TableWrite write(DatabaseSession session, TableName name) {
        DatabaseTable table = new DatabaseTable(session, name);
        table.refuseSideEffects(due);
        SinkDefinition.Sheet sheet = sink(name).sheets().get(0);
        return new TableWrite(
                table, at.command().graph().type(sheet.stream()).flatColumns(sheet.headers()), made(target(name)));
    }

    /** The last entry for the very table that is there now. */
    private Optional<Publications.Published> last(Publications.Target target) {
        return target.state()
                .flatMap(now -> publications
                        .last(target.name())
                        .filter(last -> last.hashes().stream().allMatch(state -> DatabaseTable.sameTable(state, now))));
    }

    /** An entry that lists no columns claims them all. */
    private Predicate<String> made(Publications.Target target) {
        return column -> last(target)
                .filter(last -> last.columns().map(own -> own.contains(column)).orElse(true))
                .isPresent();
    }

    @Override
    public List<Publications.Target> due() {
        return targets.keySet().stream().filter(due::contains).map(this::target).toList();
    }

    @Override
    public void prepare(Sheets sheets) {
        DatabaseSession session = at.command()
                .connections()
                .writing(database, at.command().settings().lockTimeout());
        writer = session;
        List<TableName> parentsFirst = new ArrayList<>(due);
        Collections.reverse(parentsFirst);
        Map<TableName, TableWrite> writes = new LinkedHashMap<>();
        Set<TableName> created = new HashSet<>();
        each(due, table -> {
            writes.put(table, write(session, table));
            if (requireNonNull(writes.get(table)).create()) {
                created.add(table);
            }
        });
        each(due, table -> {
            if (!created.contains(table)) {
                target(table).requireStill(new DatabaseTable(session, table).lockedState());
            }
        });
        each(due, table -> requireNonNull(writes.get(table)).clear());
        each(
                parentsFirst,
                table -> requireNonNull(writes.get(table))
                        .fill(sheets.of(sink(table)).get(0).getValue()));
        each(due.subList(0, 1), first -> session.verify(due));
        each(due, table -> recordWrite(new DatabaseTable(session, table), requireNonNull(writes.get(table))));
    }

    /** Notes a filled table as pending, and writes its comments unless that would commit the transaction. */
    private void recordWrite(DatabaseTable table, TableWrite write) {
        Publications.Target target = target(table.name());
        String state = table.lockedState().orElseThrow();
        List<String> own = write.ownColumns();
        List<String> ownBefore =
                last(target).flatMap(Publications.Published::columns).orElse(List.of());
        List<String> commented =
                last(target).flatMap(Publications.Published::comments).orElse(List.of());
        Map<String, String> descriptions =
                at.descriptions().apply(target.sink().sheets().get(0));
        ColumnComments comments = new ColumnComments(table, own, descriptions, commented);
        if (comments.commits()) {
            completions.add(comments::write);
        } else {
            comments.write();
        }
        publications.begin(target, state, union(ownBefore, own), union(commented, comments.texts()));
        completions.add(() -> publications.complete(target, state, Optional.of(own), Optional.of(comments.texts())));
    }

    private static Optional<List<String>> union(List<String> first, List<String> second) {
        return Optional.of(
                Stream.concat(first.stream(), second.stream()).distinct().toList());
    }

    @Override
    public void publish() {
        requireNonNull(writer).commit();
        completions.forEach(Runnable::run);
    }

    @Override
    public void close() {
        if (writer != null) {
            writer.close();
        }
    }
}
