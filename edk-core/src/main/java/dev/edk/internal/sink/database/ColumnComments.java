package dev.edk.internal.sink.database;

import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.database.Vendor;
import dev.edk.internal.text.Text;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The comments of the columns that a sink made. One that anyone else has written stays. */
public final class ColumnComments {
    private static final int LONGEST_IN_MARIADB = 1024;
    private static final String LITERAL = "'(?:[^'\\\\]|''|\\\\.)*+'";

    /** What follows a column's name in MariaDB's SHOW CREATE TABLE: the parts before and after its comment. */
    private static final Pattern AROUND_COMMENT =
            Pattern.compile("((?:" + LITERAL + "|[^'])*?)(?: COMMENT " + LITERAL + ")?( CHECK \\(.*\\))?,?");

    private final DatabaseTable table;
    private final DatabaseSession session;
    private final Map<String, String> wanted = new HashMap<>();
    private final Collection<String> earlier;

    /** {@code earlier} has the texts that the sink wrote before. */
    public ColumnComments(
            DatabaseTable table,
            List<String> ownColumns,
            Map<String, String> descriptions,
            Collection<String> earlier) {
        this.table = table;
        this.session = table.session();
        this.earlier = earlier;
        ownColumns.forEach(column -> wanted.put(column, storable(descriptions.getOrDefault(column, ""))));
    }

    /** No database here holds a NUL, and MariaDB's comments hold nothing beyond the Basic Multilingual Plane. */
    private String storable(String text) {
        return session.vendor() == Vendor.MARIADB
                ? Text.shorten(text.replaceAll("[^\\x{1}-\\x{FFFF}]", "\uFFFD"), LONGEST_IN_MARIADB)
                : text.replace('\0', '\uFFFD');
    }

    /** The texts that the sink will have written. */
    public List<String> texts() {
        return wanted.values().stream()
                .filter(text -> !text.isEmpty())
                .distinct()
                .sorted()
                .toList();
    }

    /** Whether writing them would commit the session's transaction, so that it must wait until after that. */
    public boolean commits() {
        return session.run(() -> session.metadata().dataDefinitionCausesTransactionCommit());
    }

    public void write() {
        if (session.vendor() == Vendor.OTHER
                || session.vendor() == Vendor.SQLITE
                || (earlier.isEmpty() && texts().isEmpty())) {
            return;
        }
        session.run(() -> {
            for (Map.Entry<String, String> now : current().entrySet()) {
                String text = wanted.get(now.getKey());
                if (text != null
                        && !text.equals(now.getValue())
                        && (now.getValue().isEmpty() || earlier.contains(now.getValue()))) {
                    set(session.quoted(now.getKey()), text);
                }
            }
            return this;
        });
    }

    private Map<String, String> current() throws SQLException {
        Map<String, String> comments = new HashMap<>();
        String space = table.name().space();
        boolean schemas = session.hasSchemas();
        String schema = schemas ? exactly(space) : null;
        String name = table.name().name();
        try (ResultSet columns = session.metadata().getColumns(schemas ? null : space, schema, exactly(name), null)) {
            while (columns.next()) {
                if (name.equals(columns.getString("TABLE_NAME"))) {
                    comments.put(
                            columns.getString("COLUMN_NAME"),
                            Objects.requireNonNullElse(columns.getString("REMARKS"), ""));
                }
            }
        }
        return comments;
    }

    private String exactly(String name) throws SQLException {
        return name.replaceAll(
                "[\\\\%_]", Matcher.quoteReplacement(session.metadata().getSearchStringEscape()) + "$0");
    }

    private void set(String column, String text) throws SQLException {
        String name = session.quoted(table.name());
        String literal = session.vendor().literal(text);
        if (session.vendor() != Vendor.MARIADB) {
            session.execute("COMMENT ON COLUMN " + name + "." + column + " IS " + (text.isEmpty() ? "NULL" : literal));
            return;
        }
        // MariaDB takes a comment only with the column's whole definition, to which the table's owner may have added.
        String start = "  " + column + " ";
        for (String line :
                definition(name).lines().filter(each -> each.startsWith(start)).toList()) {
            Matcher parts = AROUND_COMMENT.matcher(line.substring(start.length()));
            if (parts.matches()) {
                session.execute("ALTER TABLE " + name + " MODIFY " + column + " " + parts.group(1) + " COMMENT "
                        + literal + Objects.requireNonNullElse(parts.group(2), ""));
            }
        }
    }

    private String definition(String name) throws SQLException {
        try (Statement statement = session.connection().createStatement();
                ResultSet shown = statement.executeQuery("SHOW CREATE TABLE " + name)) {
            return shown.next() ? shown.getString(2) : "";
        }
    }
}
