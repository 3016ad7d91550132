package dev.edk.tests.embedding;

import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.embedding.Server.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Report;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.dsl.Column;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.Jdbc;
import dev.edk.dsl.RowType;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.engine.Settings;
import dev.edk.tests.Sandbox;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** JDBC sources and sinks, against a PostgreSQL that this class starts on loopback. */
class JdbcTest {
    @Schema
    record Account(
            long id,
            @Column("Owner \"Name\"") @Nullable String owner,
            @Decimal(precision = 30, scale = 4) BigDecimal balance,
            double score,
            boolean open,
            LocalDate since,
            Instant seen,
            @Nullable List<Long> codes) {}

    @Schema
    record Id(long id) {}

    private static Server server;
    private static String url;
    private static Jdbc database;

    @TempDir
    Path folder;

    private Sandbox box;

    @BeforeAll
    static void startServer(@TempDir Path data) throws IOException {
        server = Server.postgreSql(data);
        url = server.url();
        database = Jdbc.at(url).user("edk").passwordFrom("TEST_PASSWORD");
    }

    @AfterAll
    static void stopServer() throws IOException {
        if (server != null) {
            server.stop().run();
        }
    }

    @BeforeEach
    void open() {
        box = new Sandbox(folder, Server.settings());
    }

    private <T> List<T> read(RowType<?, T> type) {
        try (Snapshot snapshot = box.edk.snapshot();
                Stream<T> rows = snapshot.read("Source.Rows", type)) {
            return rows.toList();
        }
    }

    @Test
    void everyTypeComesInAndGoesOutExactly() throws IOException {
        server.sql("""
            CREATE TABLE accounts (id int8, "Owner ""Name""\" text, balance numeric, score float8, open bool, since date, seen timestamptz, codes int4[], other bytea);
            INSERT INTO accounts VALUES (9007199254740993, 'it''s', 12345678901234567890.1234, 'NaN', true, '1582-10-10', '2024-03-31 01:30:00.000001+00', '{1,2}'), (2, NULL, -0.5, 0.1, false, '2024-02-29', '1969-12-31 23:00-01', NULL)""");
        List<Account> expected = List.of(
                new Account(
                        2, null, new BigDecimal("-0.5000"), 0.1, false, LocalDate.of(2024, 2, 29), Instant.EPOCH, null),
                new Account(
                        9007199254740993L,
                        "it's",
                        new BigDecimal("12345678901234567890.1234"),
                        Double.NaN,
                        true,
                        LocalDate.of(1582, 10, 10),
                        Instant.parse("2024-03-31T01:30:00.000001Z"),
                        List.of(1L, 2L)));
        var accounts =
                new SourceBuilder("Rows").query(AccountFields.TYPE, database, "SELECT * FROM accounts ORDER BY id");
        var copy = new SinkBuilder("Copy")
                .table(database, "public.Copy\"; DROP TABLE accounts; --")
                .from(accounts.outputStream());
        box.deploy(copy);
        assertThat(box.rows("Source.Rows")).hasSize(2);
        assertThat(read(AccountFields.TYPE)).isEqualTo(expected);
        Report again = box.deploy(copy);
        assertThat(again.action("Source.Rows")).isEqualTo(Action.UNCHANGED);
        assertThat(again.published()).isEmpty();
        box.deploy(new SourceBuilder("Rows")
                .query(
                        AccountFields.TYPE,
                        database,
                        "SELECT * FROM \"Copy\"\"; DROP TABLE accounts; --\" ORDER BY id"));
        assertThat(read(AccountFields.TYPE)).isEqualTo(expected);
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain(PASSWORD);
            }
        }
    }

    private TemplatePart ids(String query) {
        return new SinkBuilder("Ids")
                .table(database, "ids")
                .from(new SourceBuilder("Rows")
                        .query(IdFields.TYPE, database, query)
                        .outputStream());
    }

    @Test
    void aSinkReplacesItsTableWholeOrNotAtAll() {
        server.sql(
                "CREATE TABLE ids (id int8 CHECK (id < 20000)); INSERT INTO ids VALUES (7); CREATE VIEW total AS SELECT sum(id) FROM ids");
        assertThat(box.failure(ids("SELECT 1 AS id")).code()).isEqualTo(Code.FILE_EXISTS);
        box.edk.deploy(
                Template.of(ids("SELECT generate_series(1, 12000) AS id")),
                folder,
                options().withOverwrite(true));
        assertThat(server.sql("SELECT * FROM total")).containsExactly("" + 12000L * 12001 / 2);
        assertThat(box.failure(ids("SELECT generate_series(1, 20000) AS id")).message())
                .contains("check constraint");
        assertThat(server.sql("SELECT count(*) FROM ids")).containsExactly("12000");
        assertThat(read(IdFields.TYPE)).hasSize(12000);
        assertThat(box.failure(ids("SELECT 2.6 AS id")).message()).contains("\"2.6\" is not an Integer");
        assertThat(box.failure(ids("DELETE FROM ids RETURNING id")).message()).contains("read-only");
    }

    @Test
    void aPasswordComesOnlyFromTheEnvironment() {
        assertThat(problem(() -> Jdbc.at(url + "?password=" + PASSWORD)).toString())
                .contains("holds a password")
                .doesNotContain(PASSWORD);
        var source = new SourceBuilder("Rows").query(IdFields.TYPE, database, "SELECT 1 AS id");
        assertThat(new Sandbox(folder, Settings.defaults().withEnvironment(name -> null))
                        .failure(source)
                        .message())
                .contains("TEST_PASSWORD is not set");
        assertThat(new Sandbox(folder, Settings.defaults().withEnvironment(name -> "wrong-one"))
                        .failure(source)
                        .message())
                .contains("authentication failed")
                .doesNotContain("wrong-one");
    }
}
