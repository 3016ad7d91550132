package dev.edk.tests.embedding;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.Transaction;
import dev.edk.tests.Sandbox;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PostgreSqlTest extends SourceCases {
    @Schema
    record Prices(@Decimal(precision = 9, scale = 2) List<BigDecimal> amounts) {}

    @Override
    Server start(Path folder) throws IOException {
        return Server.postgreSql(folder);
    }

    @Test
    void castsAreInUtc() {
        assertThat(
                        query(
                                DayFields.TYPE,
                                "SELECT t::date AS since FROM unnest('{2024-01-01 00:01Z, 2024-01-01 23:59Z}'::timestamptz[]) t"))
                .containsExactly(new Day(LocalDate.of(2024, 1, 1)), new Day(LocalDate.of(2024, 1, 1)));
    }

    @Test
    void moneyIsAnExactDecimal() {
        assertThat(query(
                        PriceFields.TYPE,
                        "SELECT unnest(ARRAY[1234.5, -0.07, 92233720368547758.07, NULL])::money AS amount"))
                .extracting(Price::amount)
                .containsExactly(
                        new BigDecimal("1234.50"),
                        new BigDecimal("-0.07"),
                        new BigDecimal("92233720368547758.07"),
                        null);
    }

    @Test
    void soIsMoneyInAnArray() {
        box.deploy(new SourceBuilder("Rows")
                .query(PricesFields.TYPE, database, "SELECT ARRAY[1234.5, -0.07]::money[] AS amounts"));
        assertThat(box.get("Source.Rows")).contains("[1234.50,-0.07]");
    }

    @Test
    void changedColumnsAreAlteredAndTheTableKeepsWhatItWasGiven() {
        box.deploy(sink("altered", 1));
        server.sql(
                "CREATE ROLE reader",
                "GRANT SELECT ON altered TO reader",
                "ALTER TABLE altered ENABLE ROW LEVEL SECURITY, ADD note text",
                "CREATE POLICY small ON altered USING (id < 10)",
                "CREATE INDEX altered_id ON altered (id)",
                "CREATE INDEX altered_label ON altered (lower(label))");
        var changed = from("Changed", items("Base", 2, 20)).select(f -> new Row() {
            IntegerExpr id = f.id;
            StringExpr half = f.label;
        });
        assertThat(box.failure(sink("altered", changed.outputStream())).message())
                .contains("\"altered_label\"");
        assertThat(rows("altered")).containsExactly("1,n1,null");
        server.sql("DROP INDEX altered_label");
        box.deploy(sink("altered", changed.outputStream()));
        assertThat(rows("altered")).containsExactly("2,null,n2", "20,null,n20");
        var retyped = from("Changed", items("Base", 3, 30)).select(f -> new Row() {
            IntegerExpr id = f.id;
            FloatExpr half = f.id.toFloat().times(0.5);
        });
        box.deploy(sink("altered", retyped.outputStream()));
        assertThat(server.sql("SET ROLE reader", "SELECT id, half + 1 FROM altered"))
                .containsExactly("3,2.5");
        assertThat(server.sql("SELECT indexname FROM pg_indexes WHERE tablename = 'altered'"))
                .containsExactly("altered_id");
    }

    @Test
    void aCopyOfTheTableIsStillAnotherTable() {
        box.deploy(sink("copied", 1));
        server.sql("CREATE TABLE twin AS TABLE copied", "DROP TABLE copied", "ALTER TABLE twin RENAME TO copied");
        assertThat(box.failure(sink("copied", 2)).code()).isEqualTo(Code.FILE_EXISTS);
    }

    @Test
    void aTableFromANoteWithoutStatesStaysOurs() {
        box.deploy(sink("inherited", 1));
        try (Transaction change = box.workspace().begin(new Patience(Duration.ZERO))) {
            Map<String, Object> stateless = Map.of("fingerprint", "0", "hashes", List.of());
            change.note("published", Map.of("files", Map.of("table inherited of " + server.url(), stateless)));
        }
        box.deploy(sink("inherited", 2));
        assertThat(rows("inherited")).containsExactly("2,n2");
        server.sql("DELETE FROM inherited");
        assertThat(box.failure(sink("inherited", 3)).code()).isEqualTo(Code.FILE_EXISTS);
    }

    private TemplatePart column(String table, String name) {
        return sink(
                table,
                from("Named", items("Base", 1))
                        .select(f -> Row.of(Map.of(name, f.id)))
                        .outputStream());
    }

    @Test
    void aNamePast63BytesIsRefused() {
        assertThat(box.failure(column("named", "é".repeat(32))).message()).contains("é".repeat(32), "64 bytes", "63");
        assertThat(box.failure(column("t".repeat(64), "id")).code()).isEqualTo(Code.INVALID_NAME);
        box.deploy(column("named", "é".repeat(31) + "e"));
        assertThat(box.deploy(column("named", "é".repeat(31) + "e")).published())
                .isEmpty();
    }

    @Test
    void triggersAndInheritanceMayChangeNoOtherTableButPartitionsAreItsOwn() {
        server.sql(
                "CREATE TABLE elder (id bigint, label text)",
                "CREATE TABLE heir () INHERITS (elder)",
                "INSERT INTO heir VALUES (1, 'a')",
                "CREATE TABLE wired (id bigint, label text)",
                "CREATE FUNCTION wipe() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN DELETE FROM heir; RETURN NULL; END'",
                "CREATE TRIGGER wipe AFTER INSERT ON wired EXECUTE FUNCTION wipe()",
                "CREATE TABLE split (id bigint, label text) PARTITION BY LIST (id)",
                "CREATE TABLE split_rest PARTITION OF split DEFAULT");
        for (String table : List.of("elder", "wired")) {
            assertThat(refusal(sink(table, 2)).message()).contains("would also change table \"public.heir\"");
        }
        assertThat(rows("heir")).containsExactly("1,a");
        overwrite(sink("split", 2));
        assertThat(rows("split_rest")).containsExactly("2,n2");
        overwrite(sink("split_rest", 3));
        assertThat(rows("split")).containsExactly("3,n3");
    }

    @Test
    void oneDatabaseUnderTwoSpellingsHasOneTransaction() {
        server.sql(
                "CREATE SCHEMA annex",
                "CREATE TABLE makers (id bigint PRIMARY KEY, label text)",
                "CREATE TABLE annex.models (id bigint REFERENCES makers, label text)",
                "CREATE VIEW maker_count AS SELECT count(*) AS id, '' AS label FROM makers");
        Jdbc annex = Server.login(server.url() + "?currentSchema=annex");
        overwrite(new SinkBuilder("Models").table(annex, "models").from(items("M", 1)), sink("makers", 1));
        assertThat(rows("annex.models")).containsExactly("1,n1");
        assertThat(refusal(sink("makers", 1), sink("public.makers", 2)).message())
                .contains("also writes");
        var counted = new SourceBuilder("Counted").query(ItemFields.TYPE, annex, "SELECT * FROM public.maker_count");
        assertThat(refusal(sink("makers", counted.outputStream())).message()).contains("also reads");
    }

    @Test
    void aDeferredConstraintOrALockFailsBeforeTheCommit() throws SQLException {
        server.sql("CREATE TABLE deferred (id bigint UNIQUE DEFERRABLE INITIALLY DEFERRED, label text)");
        overwrite(sink("deferred", 1));
        assertThat(box.failure(sink("deferred", 2, 2)).message()).contains("deferred_id_key");
        try (Connection other = server.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("UPDATE deferred SET label = 'pending'");
            Sandbox impatient = new Sandbox(box.root, Server.settings().withLockTimeout(Duration.ZERO));
            assertThat(impatient.failure(sink("deferred", 3)).message()).contains("lock timeout");
        }
        assertThat(box.edk.history()).hasSize(1);
    }

    @Test
    void aLostConnectionChangesNothing() {
        box.deploy(sink("survivor", 1));
        String quit = "CASE WHEN pg_terminate_backend(pg_backend_pid()) THEN pg_sleep(10)::text = '' END";
        server.sql("ALTER TABLE survivor ADD CHECK (" + quit + ") NOT VALID");
        var source =
                new SourceBuilder("Rows").query(ItemFields.TYPE, database, "SELECT 1 AS id, '' AS label WHERE " + quit);
        for (TemplatePart part : List.of(source, sink("survivor", 2))) {
            assertThat(box.failure(part).toString()).contains(server.url(), "was lost");
        }
        assertThat(box.edk.history()).hasSize(1);
        assertThat(rows("survivor")).containsExactly("1,n1");
    }

    @Test
    void whatItRoundsOrPadsFailsTheDeploy() {
        assertDoesNotReadBack("numeric(5, -2)", Expressions.Const(1234), "1234", "1200");
        assertDoesNotReadBack("char(3)", Expressions.Const("a"), "\"a  \"");
        assertDoesNotReadBack("real", Expressions.Const(1.0 / 3), "0.33333334");
    }
}
