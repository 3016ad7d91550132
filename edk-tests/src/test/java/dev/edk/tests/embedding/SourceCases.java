package dev.edk.tests.embedding;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.codegen.inference.QueryInference;
import dev.edk.deploy.Action;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.internal.database.Connections;
import dev.edk.internal.database.Database;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What holds on every database of sources with a cursor, of changed schemas and of generated records. */
abstract class SourceCases extends KeyedSinkCases {
    @Schema
    record Sale(
            String shop,
            long id,
            long cents,
            @Column("changed_at") Instant changed) {}

    @Schema
    record Versioned(long id, long version) {}

    private QuerySource<SaleFields> orders(String table) {
        return new SourceBuilder("Orders")
                .query(SaleFields.TYPE, database, "SELECT * FROM " + table + " ORDER BY id;")
                .incremental(f -> Row.of(f.shop, f.id), f -> f.changed);
    }

    private void createOrders(String table) {
        server.sql("CREATE TABLE " + table + " (shop varchar(20), id bigint, cents bigint, changed_at "
                + (server.url().contains("mariadb") ? "datetime" : "timestamp") + ")");
    }

    private static String at(int minute) {
        return String.format(Locale.ROOT, "'2024-05-01 %02d:%02d:00'", minute / 60, minute % 60);
    }

    private List<String> stored() {
        return box.records("Source.Orders").stream()
                .map(row -> row.get("id") + "," + row.get("cents"))
                .sorted()
                .toList();
    }

    @Test
    void aCursorSourceEqualsItsTableAfterUpdatesDeletesAndLateCommits() {
        createOrders("history");
        Random random = new Random(7);
        // Quotes and a backslash, which the database must find again in a key.
        String shop = server.url().contains("mariadb") ? "'o''k \\\\'" : "'o''k \\'";
        int next = 0;
        box.deploy(orders("history"));
        for (int round = 1; round <= 5; round++) {
            int now = 100 * round;
            List<String> changes = new ArrayList<>();
            for (int minute : new int[] {now, now, now + 1, random.nextInt(now)}) {
                changes.add("INSERT INTO history VALUES (" + shop + ", " + next++ + ", 1, " + at(minute) + ")");
            }
            changes.add("UPDATE history SET cents = cents + 1, changed_at = " + at(now) + " WHERE id = "
                    + random.nextInt(next));
            changes.add("UPDATE history SET cents = cents + 5, changed_at = " + at(round) + " WHERE id = "
                    + random.nextInt(next));
            changes.add("UPDATE history SET cents = cents + 9 WHERE changed_at = " + at(now - 99));
            changes.add("UPDATE history SET cents = cents + 20 WHERE id = " + random.nextInt(next));
            changes.add("DELETE FROM history WHERE id = " + random.nextInt(next));
            server.sql(changes.toArray(String[]::new));
            box.deploy(orders("history"));
            assertThat(stored()).containsExactlyInAnyOrderElementsOf(server.sql("SELECT id, cents FROM history"));
        }
        assertThat(box.deploy(orders("history")).action("Source.Orders")).isEqualTo(Action.UNCHANGED);
        server.sql("DELETE FROM history");
        box.deploy(orders("history"));
        assertThat(stored()).isEmpty();
    }

    @Test
    void aRowWhoseTrustedCursorStaysIsFetchedOnlyByARereading() {
        createOrders("quiet");
        server.sql("INSERT INTO quiet VALUES ('a', 1, 10, " + at(2) + "), ('a', 2, 20, " + at(5) + ")");
        box.deploy(orders("quiet").trustCursor());
        server.sql(
                "UPDATE quiet SET cents = 11 WHERE id = 1",
                "INSERT INTO quiet VALUES ('it''s', 3, 30, " + at(1) + "), ('a', 4, 40, " + at(6) + ")");
        box.deploy(orders("quiet").trustCursor());
        assertThat(stored()).containsExactly("1,10", "2,20", "3,30", "4,40");
        Template template = Template.of(orders("quiet").trustCursor());
        box.edk.deploy(template, box.root, options().withReread(true));
        assertThat(stored()).containsExactly("1,11", "2,20", "3,30", "4,40");
        assertThat(box.edk
                        .deploy(template, box.root, options().withReread(true))
                        .action("Source.Orders"))
                .isEqualTo(Action.UNCHANGED);

        box.edk.rollback(OptionalLong.of(1), options());
        box.deploy(orders("quiet").trustCursor());
        assertThat(stored()).containsExactly("1,10", "2,20", "3,30", "4,40");
        server.sql("INSERT INTO quiet VALUES ('a', 2, 21, " + at(3) + ")");
        assertThat(box.failure(orders("quiet").trustCursor()).message())
                .contains("several rows with the key {\"shop\":\"a\",\"id\":\"2\"}");
    }

    @Schema
    record Joined(
            long id,
            long version,
            @Nullable String a,
            @Nullable String b,
            @Nullable Double weight) {}

    /** No cursor moves, and each change is one that a careless hash would miss. */
    @Test
    void aChangeOfAJoinedTableIsSeen() {
        server.sql(
                "CREATE TABLE parcels (id bigint, version bigint)",
                "CREATE TABLE labels (id bigint, a varchar(9), b varchar(9), weight float(10))",
                "INSERT INTO parcels VALUES (1, 1), (2, 2)",
                "INSERT INTO labels VALUES (1, 'x,', 'y', 1234567), (2, 'z', 'z', 0)");
        var parcels = new SourceBuilder("Parcels")
                .query(
                        JoinedFields.TYPE,
                        database,
                        "SELECT p.id, version, a, b, weight FROM parcels p JOIN labels l ON l.id = p.id")
                .incremental(f -> f.id, f -> f.version);
        box.deploy(parcels);
        for (List<String> change : List.of(
                List.of("a = 'x', b = ',y'", "x|,y|1234567.0"),
                List.of("a = 'X'", "X|,y|1234567.0"),
                List.of("a = '', b = NULL", "|null|1234567.0"),
                List.of("a = NULL, b = ''", "null||1234567.0"),
                List.of("weight = 1234568", "null||1234568.0"))) {
            server.sql("UPDATE labels SET " + change.get(0) + " WHERE id = 1");
            box.deploy(parcels);
            Map<String, Object> row = box.records("Source.Parcels").get(0);
            assertThat(row.get("a") + "|" + row.get("b") + "|" + row.get("weight"))
                    .isEqualTo(change.get(1));
        }
        assertThat(box.deploy(parcels).action("Source.Parcels")).isEqualTo(Action.UNCHANGED);
    }

    @Test
    void aChangedSchemaNamesTheColumnAndLeavesTheWorkspaceAsItWas() {
        createOrders("drifting");
        server.sql("INSERT INTO drifting VALUES ('a', 1, 10, " + at(1) + ")");
        box.deploy(orders("drifting"));
        server.sql("ALTER TABLE drifting RENAME COLUMN cents TO amount");
        for (TemplatePart source : List.of(
                orders("drifting"),
                new SourceBuilder("Orders").query(SaleFields.TYPE, database, "SELECT * FROM drifting"))) {
            Diagnostic problem = box.failure(source);
            assertThat(problem.message())
                    .contains(
                            "Source.Orders", server.url().replaceFirst(";.*", ""), "no column \"cents\"", "\"amount\"");
            assertThat(problem.location().file()).endsWith("SourceCases.java");
        }
        server.sql("DROP TABLE drifting");
        assertThat(box.failure(orders("drifting")).help()).contains("edk codegen");
        assertThat(stored()).containsExactly("1,10");
    }

    @Test
    void aQueryCannotWrite() {
        server.sql("CREATE TABLE guarded (id bigint, label text)", "INSERT INTO guarded VALUES (1, 'a')");
        box.failure(
                new SourceBuilder("Rows").query(ItemFields.TYPE, database, "DELETE FROM guarded RETURNING id, label"));
        assertThat(rows("guarded")).containsExactly("1,a");
    }

    @Test
    void aTablesColumnsAreInferredForItsRecord() {
        server.sql(
                "CREATE TABLE typed (id bigint NOT NULL, label varchar(9), price decimal(9, 2) NOT NULL, score double precision,"
                        + " sold boolean, since date, seen timestamp NULL)",
                "INSERT INTO typed VALUES (1, '007', 2.50, 0.5, true, '2024-02-29', " + at(1) + ")");
        Connections connections = new Connections(Server.settings(), box.root);
        Database login = new Database(server.url(), Optional.of("edk"), Optional.of("TEST_PASSWORD"));
        assertThat(QueryInference.ofTable(connections, login, "typed").row().fields())
                .containsExactly(
                        new Field("id", Type.INTEGER),
                        new Field("label", Type.STRING.orNull()),
                        new Field("price", Type.decimal(9, 2)),
                        new Field("score", Type.FLOAT.orNull()),
                        new Field("sold", Type.BOOLEAN.orNull()),
                        new Field("since", Type.DATE.orNull()),
                        new Field("seen", Type.DATE_TIME.orNull()));
        assertThat(QueryInference.ofQuery(
                                connections, login, "SELECT b.id FROM typed a LEFT JOIN typed b ON a.id < b.id")
                        .row()
                        .fields())
                .containsExactly(new Field("id", Type.INTEGER.orNull()));
    }
}
