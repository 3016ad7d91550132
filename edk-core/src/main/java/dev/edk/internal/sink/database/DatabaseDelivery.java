package dev.edk.internal.sink.database;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.database.Database;
import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.database.DatabaseSession.TableName;
import dev.edk.internal.sink.Delivery;
import dev.edk.internal.sink.Inspection;
import dev.edk.internal.sink.Publications;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The sinks of one database. Their tables are written in one transaction before the workspace's commit, and committed after it. */
final class DatabaseDelivery implements Delivery {
    private final Inspection at;
    private final Database database;
    private final Publications publications;
    private final Map<Database, DatabaseSession> inspecting = new HashMap<>();

    private final Map<TableName, TableTarget> targets = new LinkedHashMap<>();
    private final Map<TableName, List<DatabaseTable.Reference>> references = new HashMap<>();
    /** Each table comes before those that it refers to. */
    private final List<TableName> due = new ArrayList<>();

    private final List<Runnable> completions = new ArrayList<>();
    private final Map<TableName, TableUpdate> updates = new HashMap<>();
    private @Nullable DatabaseSession writer;
    private @Nullable TableName failed;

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
        if (targets.containsKey(table.name())) {
            throw sink.shared("writes");
        }
        Publications.Target unread = new Publications.Target(
                sink, noted, "table " + sink.path() + " of " + sink.database().shown(), Optional.empty(), fingerprint);
        targets.put(table.name(), session.run(() -> TableTarget.inspect(table, unread, at)));
    }

    private TableTarget target(TableName table) {
        return requireNonNull(targets.get(table));
    }

    /** Finds the tables that are due, and refuses one that cannot be replaced. */
    @Override
    public void finishInspection() {
        DatabaseSession session = requireNonNull(inspecting.get(database));
        try {
            Set<TableName> seen = new HashSet<>();
            targets.forEach((table, target) -> {
                if (!publications.isCurrent(target.target())) {
                    addDue(session, table, seen);
                }
            });
            each(due, session, table -> {
                new DatabaseTable(session, table).refuseSideEffects(references(table), due);
                target(table).write(new DatabaseTable(session, table));
            });
        } finally {
            inspecting.values().forEach(DatabaseSession::close);
        }
    }

    /** What is deleted from a table may concern the rows of another sink that refer to it, so that one is written too. */
    private void addDue(DatabaseSession session, TableName table, Set<TableName> seen) {
        if (targets.containsKey(table) && seen.add(table)) {
            references.put(table, new DatabaseTable(session, table).references());
            references(table).forEach(key -> addDue(session, key.child(), seen));
            due.add(table);
        }
    }

    private List<DatabaseTable.Reference> references(TableName table) {
        return requireNonNull(references.get(table));
    }

    private interface Step {
        void on(TableName table) throws SQLException;
    }

    private void each(List<TableName> tables, DatabaseSession session, Step step) {
        for (TableName table : tables) {
            try {
                session.run(() -> {
                    step.on(table);
                    return table;
                });
            } catch (EdkException e) {
                failed = table;
                throw e.at(target(table).sink().at());
            }
        }
    }

    @Override
    public List<Publications.Target> due() {
        return targets.keySet().stream()
                .filter(due::contains)
                .map(table -> target(table).target())
                .toList();
    }

    @Override
    public void prepare(Content content) {
        DatabaseSession session = at.command()
                .connections()
                .writing(database, at.command().settings().lockTimeout());
        writer = session;
        each(due, session, table -> {
            updates.put(
                    table, new TableUpdate(new DatabaseTable(session, table), target(table), references(table), at));
            update(table).create();
        });
        eachEmptiedOrNot(session, Set.of(), (table, emptied) -> update(table).plan(content, emptied));
        writeOrReplace(session, content);
        each(due.subList(0, 1), session, first -> session.verify(due));
        each(due, session, table -> completions.add(update(table).finish(content)));
    }

    private TableUpdate update(TableName table) {
        return requireNonNull(updates.get(table));
    }

    private List<TableName> parentsFirst() {
        List<TableName> tables = new ArrayList<>(due);
        Collections.reverse(tables);
        return tables;
    }

    private interface Planning {
        void of(TableName table, boolean emptied) throws SQLException;
    }

    /** A table must be emptied if it is among the {@code first}, or refers to one that is not written by key. */
    private void eachEmptiedOrNot(DatabaseSession session, Set<TableName> first, Planning planning) {
        Set<TableName> emptied = new HashSet<>(first);
        each(parentsFirst(), session, table -> {
            planning.of(table, emptied.contains(table));
            if (!update(table).writesByKey()) {
                references(table).forEach(key -> emptied.add(key.child()));
            }
        });
    }

    /** Rows that are written by key may break a constraint on the way, as two that swap a unique value do. All rows of that table are then replaced. */
    private void writeOrReplace(DatabaseSession session, Content content) {
        Optional<Savepoint> before = session.run(() -> updates.values().stream().anyMatch(TableUpdate::writesByKey)
                        && session.metadata().supportsSavepoints()
                ? Optional.of(session.connection().setSavepoint())
                : Optional.empty());
        try {
            write(session, content);
        } catch (EdkException failure) {
            TableName table = requireNonNull(failed);
            if (before.isEmpty()
                    || failure.code() != Code.CONSTRAINT_VIOLATED
                    || !update(table).writesByKey()) {
                throw failure;
            }
            try {
                each(List.of(table), session, any -> session.connection().rollback(before.get()));
                eachEmptiedOrNot(
                        session, Set.of(table), (each, emptied) -> update(each).startAgain(emptied));
                writeOrReplace(session, content);
            } catch (EdkException again) {
                throw failure;
            }
        }
    }

    private void write(DatabaseSession session, Content content) {
        // Rows that others refer to can go only once those refer to their successors.
        Predicate<TableName> removesLast = table ->
                update(table).writesByKey() && references(table).stream().anyMatch(key -> due.contains(key.child()));
        each(
                due.stream().filter(removesLast.negate()).toList(),
                session,
                table -> update(table).remove());
        each(parentsFirst(), session, table -> update(table).add(content));
        each(
                due.stream().filter(removesLast).toList(),
                session,
                table -> update(table).remove());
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
