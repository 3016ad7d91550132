package dev.edk.internal.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.internal.sql.Sql;
import dev.edk.type.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All that differs by database and that JDBC's metadata does not tell. */
@SuppressWarnings("ImmutableEnumChecker") // The maps are immutable.
public enum Vendor {
    POSTGRESQL(Map.ofEntries(
            Map.entry(Phrase.USE_UTC, "SET TIME ZONE 'UTC'"),
            Map.entry(Phrase.PREPARE_WRITER, "SET lock_timeout = '$0s'"),
            Map.entry(
                    Phrase.RESTORE_SETTINGS,
                    "SELECT format('SET TIME ZONE %L; SET lock_timeout = %L', current_setting('TimeZone'), current_setting('lock_timeout'))"),
            Map.entry(Phrase.DATABASE_ID, "SELECT concat_ws(' ', pg_postmaster_start_time(), current_database())"),
            Map.entry(Phrase.CELL_HASH, "quote_nullable(CAST($0 AS text))"),
            Map.entry(Phrase.ROW_HASH, "md5($0)"),
            Map.entry(Phrase.MONEY_SCALE, "SELECT scale(CAST(CAST(0 AS money) AS numeric))"),
            Map.entry(
                    Phrase.SCHEMA_OF,
                    "SELECT nspname FROM pg_namespace n JOIN pg_class c ON relnamespace = n.oid WHERE c.oid = to_regclass(quote_ident(?))"),
            Map.entry(Phrase.TABLE_ID, "SELECT CAST(to_regclass(quote_ident(?) || '.' || quote_ident(?)) AS oid)"),
            Map.entry(Phrase.LOCK_TABLE, "LOCK TABLE $0 IN EXCLUSIVE MODE"),
            Map.entry(Phrase.LOCKING_SUFFIX, " FOR UPDATE"),
            Map.entry(Phrase.RETYPE_SUFFIX, " USING NULL"),
            Map.entry(Phrase.CHECK_DEFERRED, "SET CONSTRAINTS ALL IMMEDIATE"),
            Map.entry(Phrase.CHANGED_TABLES, """
                    SELECT s.schemaname, s.relname, nspname, c.relname, n_tup_ins + n_tup_upd + n_tup_del FROM pg_stat_xact_user_tables s
                    CROSS JOIN LATERAL (SELECT s.relid UNION SELECT relid FROM pg_partition_ancestors(s.relid)) whole
                    JOIN pg_class c ON c.oid = whole.relid
                    JOIN pg_namespace n ON n.oid = relnamespace WHERE n_tup_ins + n_tup_upd + n_tup_del > 0"""),
            Map.entry(Phrase.READ_TABLES, """
                    SELECT nspname, relname FROM pg_locks JOIN pg_class c ON c.oid = relation
                    JOIN pg_namespace n ON n.oid = relnamespace WHERE pid = pg_backend_pid()"""))),
    MARIADB(Map.ofEntries(
            Map.entry(Phrase.USE_UTC, "SET time_zone = '+00:00'"),
            Map.entry(
                    Phrase.PREPARE_WRITER,
                    "SET lock_wait_timeout = $0, innodb_lock_wait_timeout = $0, sql_select_limit = 18446744073709551615,"
                            + " sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'"),
            Map.entry(
                    Phrase.PREPARE_READER,
                    "SET SESSION TRANSACTION READ ONLY; SET sql_select_limit = 18446744073709551615, sql_notes = 0, max_error_count = 64"),
            Map.entry(Phrase.RESTORE_SETTINGS, """
                    SELECT concat('SET time_zone = ', quote(@@time_zone), ', sql_mode = ', quote(@@sql_mode), ', lock_wait_timeout = ', @@lock_wait_timeout,
                      ', innodb_lock_wait_timeout = ', @@innodb_lock_wait_timeout, ', sql_select_limit = ', @@sql_select_limit, ', sql_notes = ', @@sql_notes + 0,
                      ', max_error_count = ', @@max_error_count, ', foreign_key_checks = ', @@foreign_key_checks + 0, ', tx_read_only = ', @@tx_read_only + 0)"""),
            Map.entry(Phrase.SAME_TEXT, "$0 = ? AND CAST(CONVERT($0 USING utf8mb4) AS BINARY) = CAST(? AS BINARY)"),
            Map.entry(Phrase.INDEXED_TEXT, "$0(100)"),
            Map.entry(Phrase.WARNINGS, "SHOW WARNINGS"),
            Map.entry(Phrase.CELL_HASH, "coalesce(md5($0), '')"),
            Map.entry(Phrase.ROW_HASH, "md5($0)"),
            Map.entry(Phrase.DATABASE_ID, "SELECT concat_ws(' ', @@hostname, @@port, @@datadir)"),
            Map.entry(Phrase.LOCKING_SUFFIX, " FOR UPDATE"),
            Map.entry(Phrase.CREATE_SUFFIX, " ENGINE = InnoDB CHARACTER SET utf8mb4"),
            Map.entry(
                    Phrase.WITHOUT_CASCADES,
                    "SAVEPOINT trial; $0; ROLLBACK TO SAVEPOINT trial;"
                            + " SET foreign_key_checks = 0; $0; SET foreign_key_checks = 1"),
            Map.entry(Phrase.OBSTACLES, """
                    SELECT concat('its engine ', engine, ' cannot undo a write that fails')
                    FROM information_schema.tables JOIN information_schema.engines USING (engine)
                    WHERE table_schema = ? AND table_name = ? AND transactions <> 'YES'"""),
            Map.entry(Phrase.TRIGGERS, """
                    SELECT trigger_name, event_manipulation FROM information_schema.triggers
                    WHERE event_object_schema = ? AND event_object_table = ?"""))),
    H2(Map.of(
            Phrase.USE_UTC,
            "SET TIME ZONE 'UTC'",
            Phrase.PREPARE_WRITER,
            "SET LOCK_TIMEOUT $1",
            Phrase.RESTORE_SETTINGS,
            "SELECT 'SET TIME ZONE ''' || SETTING_VALUE || '''; SET LOCK_TIMEOUT ' || LOCK_TIMEOUT() FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'TIME ZONE'",
            Phrase.CELL_HASH,
            "COALESCE(RAWTOHEX(HASH('MD5', CAST($0 AS VARCHAR))), '')",
            Phrase.ROW_HASH,
            "RAWTOHEX(HASH('MD5', $0))",
            Phrase.LOCKING_SUFFIX,
            " FOR UPDATE",
            Phrase.SPELLING,
            """
            SELECT SCHEMA_NAME, COALESCE(TABLE_NAME, ?2) FROM INFORMATION_SCHEMA.SCHEMATA
            LEFT JOIN INFORMATION_SCHEMA.TABLES ON TABLE_SCHEMA = SCHEMA_NAME AND TABLE_NAME IN (?2, ?4)
            WHERE SCHEMA_NAME IN (?1, ?3)""",
            Phrase.TRIGGERS,
            """
            SELECT TRIGGER_NAME, EVENT_MANIPULATION FROM INFORMATION_SCHEMA.TRIGGERS
            WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ? AND EVENT_MANIPULATION IN ('INSERT', 'DELETE', 'UPDATE')""")),
    SQLITE(
            Map.ofEntries(
                    Map.entry(Phrase.PREPARE_READER, "PRAGMA query_only = ON"),
                    Map.entry(Phrase.PREPARE_WRITER, "PRAGMA foreign_keys = ON; PRAGMA busy_timeout = $1"),
                    Map.entry(
                            Phrase.RESTORE_SETTINGS,
                            "SELECT 'PRAGMA query_only = ' || query_only || '; PRAGMA foreign_keys = ' || foreign_keys || '; PRAGMA busy_timeout = ' || timeout FROM pragma_query_only, pragma_foreign_keys, pragma_busy_timeout"),
                    Map.entry(Phrase.SAME_TEXT, "$0 = ? AND $0 = ? COLLATE BINARY"),
                    Map.entry(Phrase.UPDATE, "UPDATE OR ABORT"),
                    Map.entry(
                            Phrase.LEADING_COLUMNS,
                            "SELECT c.name FROM pragma_index_list(?2) i, pragma_index_info(i.name) c WHERE ?1 = '' AND seqno = 0 UNION SELECT name FROM pragma_table_info(?2) WHERE pk = 1"),
                    Map.entry(Phrase.LOCK_DATABASE, "COMMIT; BEGIN EXCLUSIVE"),
                    Map.entry(Phrase.INSERT, "INSERT OR ABORT"),
                    // It has no hash function. It is local, so fetching the whole text instead costs little.
                    Map.entry(Phrase.CELL_HASH, "quote($0)"),
                    Map.entry(Phrase.ROW_HASH, "$0"),
                    Map.entry(
                            Phrase.SPELLING,
                            "SELECT ?1, name FROM sqlite_master WHERE type IN ('table', 'view') AND name COLLATE NOCASE IN (?2, ?4)"),
                    Map.entry(Phrase.KIND, "SELECT upper(type) FROM pragma_table_list WHERE ? = '' AND name = ?"),
                    Map.entry(Phrase.COLUMNS, "SELECT name, type, pk > 0 FROM pragma_table_info(?2) WHERE ?1 = ''"),
                    Map.entry(Phrase.INDEXES, "SELECT name FROM pragma_index_list(?2) WHERE ?1 = ''"),
                    Map.entry(Phrase.REFERENCES, """
                    SELECT t.name, k.id, k."from", (SELECT name FROM pragma_table_info(k."table") WHERE coalesce(name = k."to" COLLATE NOCASE, pk = k.seq + 1)), k.on_delete, k.on_update
                    FROM sqlite_master t, pragma_foreign_key_list(t.name) k
                    WHERE t.type = 'table' AND ? = '' AND k."table" = ? COLLATE NOCASE"""),
                    Map.entry(
                            Phrase.TRIGGERS,
                            "SELECT name, 'ANY' FROM sqlite_master WHERE type = 'trigger' AND ? = '' AND tbl_name = ? COLLATE NOCASE"))),
    OTHER(Map.of());

    /** A statement or a fragment of SQL that only some databases have. Parameters are a table's schema and name, unless said otherwise. */
    public enum Phrase {
        USE_UTC,
        /** The statements that set all that a session changes to what it is now. */
        RESTORE_SETTINGS,
        /** Whether the column $0 has exactly the text that is both its parameters, whatever its collation. */
        SAME_TEXT,
        /** The column $0 in an index, if its texts are of any length. */
        INDEXED_TEXT,
        /** Refuses writes, where {@link Connection#setReadOnly} is only a hint. */
        PREPARE_READER,
        /** Starts a writer's transaction so that nothing can keep it from its commit. */
        LOCK_DATABASE,
        /** An INSERT and an UPDATE that fail where a table's own rule would skip or replace a row. */
        INSERT,
        UPDATE,
        /** The schema and name of each table that SQL without quotes could mean by these. The parameters come again in capitals. */
        SPELLING,
        /** These stand in for metadata that the driver gets wrong: "TABLE" or "VIEW", and each column's name, its type and 1 if it is of the primary key. */
        KIND,
        COLUMNS,
        INDEXES,
        /** The first column of each index. */
        LEADING_COLUMNS,
        /** For each column of a foreign key to a table: its table, the key's number, its name, the column that it refers to, and the rules on delete and on update. */
        REFERENCES,
        /** Refuses values that do not fit, and waits for a lock for $0 seconds or $1 milliseconds at most. */
        PREPARE_WRITER,
        /** Text that is equal for one database, however the URL spells it. */
        DATABASE_ID,
        /** The level, the code and the text of the last query's warnings, where those may mean a wrong result. */
        WARNINGS,
        /** Text that is never null and tells the values of $0 apart, and the hash of such texts when they are joined as $0. */
        CELL_HASH,
        ROW_HASH,
        /**
         * Runs the deletion or update $0 where a foreign key to its table may be hidden from the user. A first try, which is undone, meets any key that
         * forbids that. The second changes no other table.
         */
        WITHOUT_CASCADES,
        /** The decimal places of the type money. */
        MONEY_SCALE,
        /** The schema in which a bare name, the one parameter, is found. */
        SCHEMA_OF,
        /** What a table that is dropped and made anew does not keep. */
        TABLE_ID,
        /** Keeps other writers from the table $0. */
        LOCK_TABLE,
        /** Makes a query keep other writers from its rows. */
        LOCKING_SUFFIX,
        CREATE_SUFFIX,
        /** Lets a column of an empty table take any other type. */
        RETYPE_SUFFIX,
        CHECK_DEFERRED,
        /** Why a table cannot be replaced whole or not at all. */
        OBSTACLES,
        /** The name and the event of each trigger, where {@link #CHANGED_TABLES} cannot tell what they did. */
        TRIGGERS,
        /** The schema and name of each table that this transaction has changed, beside its own again or those of a table that it is a partition of, and the number of its changes. */
        CHANGED_TABLES,
        /** The schema and name of each table that this transaction has read. */
        READ_TABLES
    }

    private final Map<Phrase, String> phrases;

    Vendor(Map<Phrase, String> phrases) {
        this.phrases = phrases;
    }

    static Vendor of(Connection connection) throws SQLException {
        return switch (connection.getMetaData().getDatabaseProductName()) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MariaDB", "MySQL" -> MARIADB;
            case "H2" -> H2;
            case "SQLite" -> SQLITE;
            default -> OTHER;
        };
    }

    public Optional<String> phrase(Phrase phrase) {
        return Optional.ofNullable(phrases.get(phrase));
    }

    /** The SQL of a text that changes with any of these values. Empty if the database is not known to have one. */
    public Optional<String> rowHash(List<String> values) {
        return phrase(Phrase.CELL_HASH).flatMap(cell -> {
            List<String> cells =
                    values.stream().map(value -> Sql.fill(cell, value)).toList();
            String joined = this == MARIADB ? "concat_ws(',', " + Sql.list(cells) + ")" : Sql.chain("|| ',' ||", cells);
            return phrase(Phrase.ROW_HASH).map(hash -> Sql.fill(hash, joined));
        });
    }

    /** In the unit of JDBC's limits on names. */
    int length(String name) {
        return this == POSTGRESQL ? name.getBytes(UTF_8).length : name.length();
    }

    String lengthUnit() {
        return this == POSTGRESQL ? "bytes" : "characters";
    }

    /** Text for a statement that takes no parameters. PostgreSQL's E reads backslashes whatever its settings, as a writer's mode in MariaDB does. */
    public String literal(String text) {
        String escaped = this == POSTGRESQL || this == MARIADB ? text.replace("\\", "\\\\") : text;
        return (this == POSTGRESQL ? "E'" : "'") + escaped.replace("'", "''") + "'";
    }

    /** A value for a reader's query. MariaDB reads a backslash there as the server's mode says. */
    public String value(String text) {
        return this == MARIADB && text.contains("\\")
                ? "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'"
                : literal(text);
    }

    /** The type of a new column. In SQLite a DECIMAL is a float, so a wider one gets no type, and holds as text what no float can. */
    public String columnType(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case INTEGER -> "BIGINT";
            case FLOAT -> "DOUBLE PRECISION";
            case DECIMAL ->
                this == SQLITE && type.precision() > SqliteValues.FLOAT_DIGITS
                        ? ""
                        : "DECIMAL(" + type.precision() + ", " + type.scale() + ")";
            case DATE -> "DATE";
            case DATE_TIME ->
                this == MARIADB ? "DATETIME(6)" : this == SQLITE ? "DATETIME" : "TIMESTAMP WITH TIME ZONE";
            case STRING, ARRAY, SET, DICT, STRUCT, VARIANT ->
                this == MARIADB ? "LONGTEXT" : this == H2 ? "CHARACTER VARYING" : "TEXT";
        };
    }
}
