package dev.edk.internal.sink.database;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.database.DatabaseSession.TableName;
import dev.edk.internal.database.ResultValues;
import dev.edk.internal.database.SqliteValues;
import dev.edk.internal.database.TableColumn;
import dev.edk.internal.database.Vendor.Phrase;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.ScalarText;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a database says of a table, which need not exist. */
public record DatabaseTable(DatabaseSession session, TableName name) {
    private static final Set<String> PLAIN = Set.of("TABLE", "BASE TABLE", "PARTITIONED TABLE");

    /**
     * A foreign key to this table, named by its constraint or its column. {@code columns} gives for each of the child's the one that it refers to.
     * It {@code cascades} if deleting a row here changes the child, and {@code follows} if updating one does.
     */
    public record Reference(
            String named, TableName child, Map<String, String> columns, boolean cascades, boolean follows) {
        private Reference and(Reference more) {
            Map<String, String> all = new LinkedHashMap<>(columns);
            all.putAll(more.columns);
            return new Reference(named, child, all, cascades, follows);
        }
    }

    private @Nullable String catalog() throws SQLException {
        return session.hasSchemas() || name.space().isEmpty() ? null : name.space();
    }

    private @Nullable String schema() throws SQLException {
        return session.hasSchemas() ? name.space() : null;
    }

    /** A pattern that matches the name, among others, however the driver escapes. */
    private static @Nullable String pattern(@Nullable String name) {
        return name == null ? null : name.replace('\\', '_');
    }

    private Stream<List<String>> ask(Phrase phrase) throws SQLException {
        return session.rows(phrase, name.space(), name.name()).stream();
    }

    /** As in "TABLE" or "VIEW". */
    private Optional<String> kind() throws SQLException {
        if (session.has(Phrase.KIND)) {
            return session.first(Phrase.KIND, name.space(), name.name());
        }
        try (ResultSet tables =
                session.metadata().getTables(catalog(), pattern(schema()), pattern(name.name()), null)) {
            while (tables.next()) {
                if (name.equals(session.name(
                        tables.getString("TABLE_CAT"),
                        tables.getString("TABLE_SCHEM"),
                        tables.getString("TABLE_NAME")))) {
                    return Optional.of(String.valueOf(tables.getString("TABLE_TYPE")));
                }
            }
            return Optional.empty();
        }
    }

    boolean exists() throws SQLException {
        return kind().isPresent();
    }

    List<TableColumn> columns() throws SQLException {
        if (session.has(Phrase.COLUMNS)) {
            return ask(Phrase.COLUMNS)
                    .map(row -> SqliteValues.column(row.get(0), row.get(1)))
                    .toList();
        }
        try (Statement statement = session.connection().createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + session.quoted(name) + " WHERE 1 = 0")) {
            return TableColumn.of(none);
        }
    }

    Set<String> indexes() throws SQLException {
        return ofIndexes(Phrase.INDEXES, "INDEX_NAME");
    }

    /** One fact about each index, from a vendor's query or else from the metadata of the index's first column. */
    private Set<String> ofIndexes(Phrase query, String fact) throws SQLException {
        Set<String> facts = new TreeSet<>();
        if (session.has(query)) {
            ask(query).forEach(row -> facts.add(String.valueOf(row.get(0))));
            return facts;
        }
        try (ResultSet indexes = session.metadata().getIndexInfo(catalog(), schema(), name.name(), false, true)) {
            while (indexes.next()) {
                if (indexes.getInt("ORDINAL_POSITION") == 1) {
                    facts.add(String.valueOf(indexes.getString(fact)));
                }
            }
        }
        return facts;
    }

    public List<Reference> references() {
        return session.run(() -> {
            Map<List<?>, Reference> keys = new LinkedHashMap<>();
            if (!exists()) {
                return List.of();
            }
            if (session.has(Phrase.REFERENCES)) {
                Predicate<String> changes = rule -> !rule.matches("NO ACTION|RESTRICT");
                ask(Phrase.REFERENCES)
                        .forEach(row -> keys.merge(
                                row.subList(0, 2),
                                new Reference(
                                        "column " + Text.quote(row.get(2)),
                                        new TableName("", row.get(0)),
                                        Map.of(row.get(2), row.get(3)),
                                        changes.test(row.get(4)),
                                        changes.test(row.get(5))),
                                Reference::and));
                return List.copyOf(keys.values());
            }
            IntPredicate changes = rule ->
                    rule != DatabaseMetaData.importedKeyNoAction && rule != DatabaseMetaData.importedKeyRestrict;
            try (ResultSet rows = session.metadata().getExportedKeys(catalog(), schema(), name.name())) {
                while (rows.next()) {
                    Reference key = new Reference(
                            "constraint " + Text.quote(String.valueOf(rows.getString("FK_NAME"))),
                            session.name(
                                    rows.getString("FKTABLE_CAT"),
                                    rows.getString("FKTABLE_SCHEM"),
                                    rows.getString("FKTABLE_NAME")),
                            Map.of(rows.getString("FKCOLUMN_NAME"), rows.getString("PKCOLUMN_NAME")),
                            changes.test(rows.getInt("DELETE_RULE")),
                            changes.test(rows.getInt("UPDATE_RULE")));
                    keys.merge(List.of(key.child(), key.named()), key, Reference::and);
                }
            }
            return List.copyOf(keys.values());
        });
    }

    /** Refuses a table whose rows cannot be replaced whole or not at all, and without a change to any table but these. */
    public void refuseSideEffects(List<Reference> references, Collection<TableName> replaced) {
        session.run(() -> {
            Optional<String> kind = kind().filter(found -> !PLAIN.contains(found));
            if (kind.isPresent()) {
                throw refusal("it is a " + kind.get().toLowerCase(Locale.ROOT), "Give the sink a table of its own.");
            }
            session.first(Phrase.OBSTACLES, name.space(), name.name()).ifPresent(reason -> {
                throw refusal(reason, "Convert the table to an engine with transactions, such as InnoDB.");
            });
            triggers()
                    .filter(trigger -> !trigger.get(1).equals("UPDATE"))
                    .findFirst()
                    .ifPresent(trigger -> {
                        throw refusal(
                                "its trigger " + Text.quote(trigger.get(0)) + " may change other tables",
                                "Drop the trigger, or give the sink a table of its own.");
                    });
            return this;
        });
        for (Reference key : references) {
            if (key.cascades() && !replaced.contains(key.child())) {
                throw refusal(
                        "the ON DELETE rule of " + key.named() + " would change table " + key.child(),
                        "A sink changes no other table. Give it a table of its own, or write both tables with sinks.");
            }
        }
    }

    EdkException refusal(String reason, String help) {
        return Code.DATABASE_FAILURE.error("The rows of " + name + " cannot be replaced: " + reason + ".", help);
    }

    private Stream<List<String>> triggers() throws SQLException {
        return ask(Phrase.TRIGGERS);
    }

    /** Whether an update may change other tables, where the database cannot tell afterwards. */
    boolean hasTriggers() throws SQLException {
        return triggers().findAny().isPresent();
    }

    boolean hasIndexOnOneOf(Collection<String> columns) throws SQLException {
        return !Collections.disjoint(ofIndexes(Phrase.LEADING_COLUMNS, "COLUMN_NAME"), columns);
    }

    boolean hasRow(String condition) throws SQLException {
        try (Statement statement = session.connection().createStatement()) {
            statement.setMaxRows(1);
            try (ResultSet rows =
                    statement.executeQuery("SELECT 1 FROM " + session.quoted(name) + " WHERE " + condition)) {
                return rows.next();
            }
        }
    }

    String select(List<TableColumn> columns) throws SQLException {
        return "SELECT " + session.quoted(columns) + " FROM " + session.quoted(name);
    }

    /** Hands over some columns of all rows. {@code suffix} ends the query. */
    void eachRow(List<TableColumn> columns, String suffix, Consumer<List<@Nullable String>> each) throws SQLException {
        try (ResultSet rows = session.query(select(columns) + suffix)) {
            eachRow(rows, columns, each);
        }
    }

    /** The text of a cell does not depend on the query that fetched it. */
    void eachRow(ResultSet rows, List<TableColumn> columns, Consumer<List<@Nullable String>> each) throws SQLException {
        ResultValues values = new ResultValues(session);
        while (rows.next()) {
            List<@Nullable String> row = new ArrayList<>(columns.size());
            for (TableColumn column : columns) {
                Object value = values.fetch(rows, row.size() + 1, column);
                boolean plain = value instanceof Number
                        || value instanceof Boolean
                        || value instanceof Temporal
                        || value instanceof String;
                row.add(value == null ? null : plain ? ScalarText.print(value) : rows.getString(row.size() + 1));
            }
            each.accept(row);
        }
    }

    /** Runs a deletion or an update so that it sets off no cascade of a foreign key that is hidden from the user. */
    void withoutCascades(DatabaseSession.Work<?> change) throws SQLException {
        // A foreign key needs an index on the table that it refers to.
        String steps = session.has(Phrase.WITHOUT_CASCADES) && !indexes().isEmpty()
                ? session.vendor().phrase(Phrase.WITHOUT_CASCADES).orElseThrow()
                : "$0";
        for (String step : steps.split("; ", -1)) {
            Object unused = step.equals("$0") ? change.run() : session.execute(step);
        }
    }
}
