package dev.edk.internal.sink.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.database.DatabaseSession.TableName;
import dev.edk.internal.database.SqliteValues;
import dev.edk.internal.database.TableColumn;
import dev.edk.internal.database.Vendor.Phrase;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Sha256;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a database says of a table, which need not exist. */
public record DatabaseTable(DatabaseSession session, TableName name) {
    private static final Set<String> PLAIN = Set.of("TABLE", "BASE TABLE", "PARTITIONED TABLE");

    /** A foreign key to this table, named by its constraint or its column. It {@code cascades} if deleting a row here changes the child. */
    public record Reference(String named, TableName child, boolean cascades) {}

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
        Set<String> names = new TreeSet<>();
        if (session.has(Phrase.INDEXES)) {
            ask(Phrase.INDEXES).forEach(row -> names.add(row.get(0)));
            return names;
        }
        try (ResultSet indexes = session.metadata().getIndexInfo(catalog(), schema(), name.name(), false, true)) {
            while (indexes.next()) {
                names.add(String.valueOf(indexes.getString("INDEX_NAME")));
            }
        }
        return names;
    }

    public List<Reference> references() {
        return session.run(() -> {
            List<Reference> references = new ArrayList<>();
            if (!exists()) {
                return references;
            }
            if (session.has(Phrase.REFERENCES)) {
                return ask(Phrase.REFERENCES)
                        .map(row -> new Reference(
                                "column " + Text.quote(row.get(0)),
                                new TableName("", row.get(1)),
                                !row.get(2).matches("NO ACTION|RESTRICT")))
                        .toList();
            }
            try (ResultSet keys = session.metadata().getExportedKeys(catalog(), schema(), name.name())) {
                while (keys.next()) {
                    int rule = keys.getInt("DELETE_RULE");
                    references.add(new Reference(
                            "constraint " + Text.quote(String.valueOf(keys.getString("FK_NAME"))),
                            session.name(
                                    keys.getString("FKTABLE_CAT"),
                                    keys.getString("FKTABLE_SCHEM"),
                                    keys.getString("FKTABLE_NAME")),
                            rule != DatabaseMetaData.importedKeyNoAction
                                    && rule != DatabaseMetaData.importedKeyRestrict));
                }
            }
            return references;
        });
    }

    /** Refuses a table whose rows cannot be replaced whole or not at all, and without a change to any table but these. */
    public void refuseSideEffects(Collection<TableName> replaced) {
        session.run(() -> {
            Optional<String> kind = kind().filter(found -> !PLAIN.contains(found));
            if (kind.isPresent()) {
                throw refusal("it is a " + kind.get().toLowerCase(Locale.ROOT), "Give the sink a table of its own.");
            }
            session.first(Phrase.OBSTACLES, name.space(), name.name()).ifPresent(reason -> {
                throw refusal(reason, "Convert the table to an engine with transactions, such as InnoDB.");
            });
            session.first(Phrase.TRIGGERS, name.space(), name.name()).ifPresent(trigger -> {
                throw refusal(
                        "its trigger " + Text.quote(trigger) + " may change other tables",
                        "Drop the trigger, or give the sink a table of its own.");
            });
            return this;
        });
        for (Reference key : references()) {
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

    /** The table's identity and a hash of its rows in any order, if it exists. */
    public Optional<String> state() {
        return session.run(() -> exists() ? Optional.of(state("")) : Optional.<String>empty());
    }

    /** As {@link #state()}, and keeps other writers away until the transaction ends. */
    public Optional<String> lockedState() {
        return session.run(() -> {
            if (!exists()) {
                return Optional.<String>empty();
            }
            session.execute(Phrase.LOCK_TABLE, session.quoted(name));
            return Optional.of(
                    state(session.vendor().phrase(Phrase.LOCKING_SUFFIX).orElse("")));
        });
    }

    /** Whether two states are of one table, as far as the database tells. */
    public static boolean sameTable(String state, String other) {
        return other.startsWith(state.substring(0, state.indexOf(':') + 1));
    }

    private String state(String suffix) throws SQLException {
        BigInteger sum = BigInteger.ZERO;
        MessageDigest digest = Sha256.digest();
        try (Statement statement = session.streaming()) {
            ResultSet rows = statement.executeQuery("SELECT * FROM " + session.quoted(name) + suffix);
            int width = rows.getMetaData().getColumnCount();
            while (rows.next()) {
                for (int i = 1; i <= width; i++) {
                    // Nulls count for nothing, so that a column added without values is no edit.
                    String cell = rows.getString(i);
                    if (cell != null) {
                        digest.update((i + " " + cell.length() + ":" + cell).getBytes(UTF_8));
                    }
                }
                sum = sum.add(new BigInteger(1, digest.digest()));
            }
        }
        return session.first(Phrase.TABLE_ID, name.space(), name.name()).orElse("") + ":" + sum.toString(16);
    }
}
