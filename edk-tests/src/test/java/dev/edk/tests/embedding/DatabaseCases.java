package dev.edk.tests.embedding;

import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.edk.deploy.Listener;
import dev.edk.deploy.Report;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.Column;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.Description;
import dev.edk.dsl.Expr;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Jdbc;
import dev.edk.dsl.Row;
import dev.edk.dsl.RowType;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.template.TemplateJson;
import dev.edk.tests.Sandbox;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What holds of sources and sinks on every database. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DatabaseCases {
    @Schema
    record Item(long id, String label) {}

    @Schema
    record Everything(
            long id,
            @Column("Odd \"`Name") @Nullable String text,
            @Decimal(precision = 30, scale = 4) BigDecimal amount,
            double score,
            boolean flag,
            LocalDate since,
            Instant seen,
            @Nullable List<Long> codes) {}

    @Schema
    record Price(
            @Decimal(precision = 19, scale = 2) @Nullable BigDecimal amount) {}

    @Schema
    record Moment(Instant seen) {}

    @Schema
    record Day(LocalDate since) {}

    Server server;
    Jdbc database;
    Sandbox box;

    abstract Server start(Path folder) throws IOException;

    @BeforeAll
    void startServer(@TempDir Path folder) throws IOException {
        server = start(folder);
        database = Server.login(server.url());
    }

    @AfterAll
    void stopServer() throws IOException {
        if (server != null) {
            server.stop().run();
        }
    }

    @BeforeEach
    void open(@TempDir Path folder) {
        box = new Sandbox(folder, Server.settings());
    }

    static CollectionStream<ItemFields> items(String name, long... ids) {
        return source(
                name,
                ItemFields.TYPE,
                LongStream.of(ids).mapToObj(id -> new Item(id, "n" + id)).toList());
    }

    TemplatePart sink(String table, CollectionStream<?> rows) {
        return new SinkBuilder("To " + table).table(database, table).from(rows);
    }

    TemplatePart sink(String table, long... ids) {
        return sink(table, items(table, ids));
    }

    Report overwrite(TemplatePart... parts) {
        return box.edk.deploy(Template.of(parts), box.root, options().withOverwrite(true));
    }

    Diagnostic refusal(TemplatePart... parts) {
        return problem(() -> overwrite(parts));
    }

    List<String> rows(String table) {
        return server.sql("SELECT * FROM " + table + " ORDER BY 1");
    }

    <T> List<T> query(RowType<?, T> type, String sql) {
        box.deploy(new SourceBuilder("Rows").query(type, database, sql));
        try (Snapshot snapshot = box.edk.snapshot();
                Stream<T> rows = snapshot.read("Source.Rows", type)) {
            return rows.toList();
        }
    }

    private boolean sqlite() {
        return server.url().startsWith("jdbc:sqlite:");
    }

    private List<String> comments(String table) throws SQLException {
        try (Connection connection = server.connect();
                ResultSet columns = connection.getMetaData().getColumns(connection.getCatalog(), null, table, null)) {
            List<String> comments = new ArrayList<>();
            while (columns.next()) {
                comments.add(Objects.requireNonNullElse(columns.getString("REMARKS"), ""));
            }
            return comments;
        }
    }

    @Test
    void aCommentHoldsAsMuchOfADescriptionAsItsDatabaseCan() throws SQLException {
        assumeFalse(sqlite(), "SQLite has no comments");
        String text = "😀" + "é".repeat(1100);
        var rows = from("P", items("Items", 1)).select(f -> new Row() {
            @Description("TEXT")
            IntegerExpr id = f.id;
        });
        String json = new TemplateJson(Templates.graph(Template.of(sink("wordy", rows))), ".")
                .text()
                .replace("TEXT", text);
        box.edk.deploy(
                Templates.of(TemplateJson.read(box.write("template.json", json)).graph()), box.root, options());
        assertThat(comments("wordy"))
                .containsExactly(server.url().contains("mariadb") ? "\uFFFD" + "é".repeat(1022) + "…" : text);
    }

    @Test
    void descriptionsBecomeCommentsAndLeaveThoseOfOthersAlone() throws SQLException {
        assumeFalse(sqlite(), "SQLite has no comments");
        String odd = "It's \\' \"odd\"; -- {fn x} ? $0 é\nand ends in \\";
        var items = items("Items", 1);
        box.deploy(sink("commented", from("P", items).select(f -> new Row() {
            @Description("The first text")
            IntegerExpr id = f.id;

            @Description("To be taken away")
            StringExpr label = f.label;

            @Description("To be replaced by hand")
            IntegerExpr again = f.id;
        })));
        assertThat(comments("commented"))
                .containsExactly("The first text", "To be taken away", "To be replaced by hand");
        boolean modifies = server.url().contains("mariadb");
        server.sql(
                modifies
                        ? "ALTER TABLE commented MODIFY again BIGINT COMMENT 'By hand', MODIFY id BIGINT NOT NULL DEFAULT 7 COMMENT 'The first text' CHECK (id > 0)"
                        : "COMMENT ON COLUMN commented.again IS 'By hand'");
        box.deploy(sink("commented", from("P", items).select(f -> new Row() {
            @Description("It's \\' \"odd\"; -- {fn x} ? $0 é\nand ends in \\")
            IntegerExpr id = f.id;

            StringExpr label = f.label;

            @Description("Another text of the sink")
            IntegerExpr again = f.id;
        })));
        assertThat(comments("commented")).containsExactly(odd, "", "By hand");
        assertThat(rows("commented")).hasSize(1);
        if (modifies) {
            assertThat(server.sql("SHOW CREATE TABLE commented").get(0))
                    .contains("NOT NULL DEFAULT 7", "CHECK (`id` > 0)");
        }
    }

    @Test
    void everyTypeGoesOutAndComesBackEvenInAGapOfTheMachinesZone() {
        List<Everything> rows = List.of(
                new Everything(
                        -1,
                        null,
                        new BigDecimal("-0.5000"),
                        0.1,
                        false,
                        LocalDate.of(1582, 10, 10),
                        Instant.EPOCH,
                        null),
                new Everything(
                        9007199254740993L,
                        "it's \\ 東京 😀 ",
                        new BigDecimal("12345678901234567890.1234"),
                        1.0 / 3,
                        true,
                        LocalDate.of(2024, 2, 29),
                        Instant.parse("2024-03-31T02:30:00.000001Z"),
                        List.of(1L, 2L)));
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
        try {
            TemplatePart sink = sink("everything", source("All", EverythingFields.TYPE, rows));
            box.deploy(sink);
            assertThat(box.deploy(sink).published()).isEmpty();
            assertThat(query(EverythingFields.TYPE, "SELECT * FROM everything ORDER BY id"))
                    .isEqualTo(rows);
        } finally {
            TimeZone.setDefault(before);
        }
    }

    @Test
    void aTableThatWasMadeAnewOrEditedNeedsOverwrite() {
        box.deploy(sink("remade", 1));
        server.sql(
                "DROP TABLE remade",
                "CREATE TABLE remade (id bigint, label text)",
                "INSERT INTO remade VALUES (7, 'mine')");
        for (long id : new long[] {1, 2}) {
            assertThat(box.failure(sink("remade", id)).toString()).contains("made anew", "Options.withOverwrite(true)");
        }
        assertThat(rows("remade")).containsExactly("7,mine");
        overwrite(sink("remade", 2));
        box.deploy(sink("remade", 3));
        server.sql("INSERT INTO remade VALUES (8, 'added')");
        assertThat(box.failure(sink("remade", 4)).code()).isEqualTo(Code.FILE_EXISTS);
        assertThat(rows("remade")).containsExactly("3,n3", "8,added");
        server.sql("DROP TABLE remade");
        box.deploy(sink("remade", 3));
        assertThat(rows("remade")).containsExactly("3,n3");
    }

    @Test
    void aTableThatIsEditedWhileTheDeployRunsIsSpared() {
        box.deploy(sink("raced", 1));
        Listener editor = new Listener() {
            @Override
            public void finished(String stream) {
                server.sql("UPDATE raced SET label = 'mine'");
            }
        };
        assertThat(problem(() -> box.edk.deploy(
                                Template.of(sink("raced", 2)),
                                box.root,
                                options().withListener(editor)))
                        .message())
                .contains("changed while this command ran");
        assertThat(rows("raced")).containsExactly("1,mine");
    }

    @Test
    void aParentWhoseKeyCascadesIsRefusedByTheConstraintsName() {
        for (String rule : List.of("CASCADE", "SET NULL")) {
            server.sql(
                    "CREATE TABLE parent (id bigint PRIMARY KEY, label text)",
                    "CREATE TABLE child (id bigint, CONSTRAINT child_of_parent FOREIGN KEY (id) REFERENCES parent (id) ON DELETE "
                            + rule + ")",
                    "INSERT INTO parent VALUES (1, 'a')",
                    "INSERT INTO child VALUES (1)");
            assertThat(refusal(sink("parent", 1)).message())
                    .contains(sqlite() ? "column \"id\"" : "\"child_of_parent\"", "child\"");
            assertThat(rows("child")).containsExactly("1");
            server.sql("DROP TABLE child", "DROP TABLE parent");
        }
    }

    @Test
    void sinksLinkedByAKeyAreWrittenTogetherOrNotAtAll() {
        server.sql(
                "CREATE TABLE heads (id bigint PRIMARY KEY, label text)",
                "CREATE TABLE tails (id bigint, label text, FOREIGN KEY (id) REFERENCES heads (id) ON DELETE CASCADE)",
                "CREATE TABLE tips (id bigint, label text, FOREIGN KEY (id) REFERENCES heads (id))");
        overwrite(sink("tails", 1), sink("heads", 1, 2), sink("tips", 2));
        box.deploy(sink("tails", 1), sink("heads", 1, 2, 3), sink("tips", 2));
        assertThat(box.failure(sink("tails", 4), sink("heads", 4), sink("tips", 5))
                        .code())
                .isEqualTo(Code.CONSTRAINT_VIOLATED);
        assertThat(rows("heads")).containsExactly("1,n1", "2,n2", "3,n3");
        assertThat(rows("tails")).containsExactly("1,n1");
        assertThat(rows("tips")).containsExactly("2,n2");
    }

    @Test
    void overwriteWritesIntoCompatibleColumnsAndKeepsTheTable() {
        server.sql(
                "CREATE TABLE narrow (label varchar(3), origin varchar(9) DEFAULT 'edk', id integer)",
                "CREATE UNIQUE INDEX narrow_id ON narrow (id)",
                "INSERT INTO narrow VALUES ('old', NULL, 0)");
        assertThat(refusal(sink("narrow", 1, 1)).code()).isEqualTo(Code.CONSTRAINT_VIOLATED);
        assertThat(box.failure(sink("narrow", 1)).code())
                .as("a failed overwrite claims nothing")
                .isEqualTo(Code.FILE_EXISTS);
        overwrite(sink("narrow", 1, 2));
        assertThat(box.failure(sink("narrow", 3, 3)).message())
                .containsIgnoringCase(sqlite() ? "narrow.id" : "narrow_id");
        assertThat(box.failure(sink("narrow", 100)).message()).contains("\"n100\" does not fit column \"label\"");
        // Any integer of SQLite has 64 bits.
        if (!sqlite()) {
            assertThat(box.failure(sink("narrow", source("Big", ItemFields.TYPE, List.of(new Item(1L << 40, "")))))
                            .code())
                    .isEqualTo(Code.DATABASE_FAILURE);
        }
        assertThat(rows("narrow")).containsExactly("n1,edk,1", "n2,edk,2");
    }

    @Test
    void aColumnThatWouldRoundOrIsMissingIsRefused() {
        assumeFalse(sqlite(), "SQLite rounds by no declared size");
        server.sql(
                "CREATE TABLE coarse (amount decimal(19, 1), seen timestamp(0) NULL)",
                "INSERT INTO coarse VALUES (1.5, NULL)");
        assertThat(refusal(sink("coarse", source("P", PriceFields.TYPE, List.of(new Price(new BigDecimal("0.25"))))))
                        .message())
                .contains("\"amount\"", "(19, 1)");
        server.sql("CREATE TABLE seconds_only (seen timestamp(0) NULL)");
        assertThat(refusal(sink(
                                "seconds_only",
                                source("M", MomentFields.TYPE, List.of(new Moment(Instant.ofEpochMilli(1500))))))
                        .message())
                .contains("does not fit column \"seen\"");
        assertThat(refusal(sink("coarse", 1)).message()).contains("no column \"id\"");
        assertThat(rows("coarse")).containsExactly("1.5,null");
    }

    @Test
    void aFailedDeployKeepsOldRowsAndLeavesNoNewTable() {
        box.deploy(sink("steady", 1));
        server.sql("CREATE TABLE picky (id bigint CHECK (id < 0), label text)");
        var wider = from("Wider", items("Base", 2)).select(f -> new ItemFields(f) {
            IntegerExpr twice = f.id.times(2);
        });
        refusal(sink("steady", wider.outputStream()), sink("picky", 1));
        refusal(sink("fresh", 1), sink("steady", 2), sink("picky", 1));
        assertThat(rows("steady")).containsExactly("1,n1");
        box.deploy(sink("fresh", 1));
        assertThat(rows("fresh")).containsExactly("1,n1");
    }

    @Test
    void aViewOrATableThatTheTemplateAlsoUsesIsRefused() {
        server.sql(
                "CREATE TABLE ledger (id bigint, label text)",
                "INSERT INTO ledger VALUES (1, 'a')",
                "CREATE VIEW ledger_view AS SELECT * FROM ledger");
        assertThat(refusal(sink("ledger_view", 2)).message()).contains("it is a view");
        var read = new SourceBuilder("Read").query(ItemFields.TYPE, database, "SELECT * FROM ledger");
        assertThat(refusal(sink("ledger", read.outputStream())).message()).contains("also reads");
        assertThat(refusal(
                                sink("ledger", 2),
                                new SinkBuilder("Again")
                                        .table(database, "ledger")
                                        .from(items("More", 3)))
                        .message())
                .contains("also writes");
        assertThat(rows("ledger")).containsExactly("1,a");
    }

    @Test
    void aKeyThatNoColumnHoldsIsWritten() {
        var sums = from("Sums", items("Base", 2, 2)).aggregate(f -> f.id, f -> Row.of(Map.of("id", Sum(f.id))));
        box.deploy(sink("keyed", sums.outputStream()));
        assertThat(rows("keyed")).containsExactly("2,4");
    }

    @Schema
    record Texts(String id, String body, String opens, List<Long> codes) {}

    @Test
    void textGoesIntoColumnsOfUuidsJsonAndTimesOfDay() {
        String json = server.url().contains("postgresql") ? "jsonb" : "json";
        server.sql("CREATE TABLE special (id uuid, body " + json + ", opens time(3), codes " + json + ")");
        String id = "f79c3e09-677c-4bbd-a479-3f349cb785e7";
        overwrite(sink(
                "special",
                source(
                        "T",
                        TextsFields.TYPE,
                        List.of(new Texts(id, "{\"b\": 1.50, \"a\":[]}", "09:30:00.5", List.of(7L))))));

        assertThat(query(TextsFields.TYPE, "SELECT * FROM special"))
                .singleElement()
                .satisfies(row -> {
                    assertThat(row.id()).isEqualTo(id);
                    assertThat(row.body().replace(" ", "")).contains("\"a\":[]", "\"b\":1.5");
                    assertThat(row.opens()).startsWith("09:30:00.5");
                    assertThat(row.codes()).containsExactly(7L);
                });
    }

    /** The table stays as it was, and the message has what it would have held. */
    void assertDoesNotReadBack(String column, Expr<?> value, String... words) {
        server.sql("DROP TABLE IF EXISTS lossy_one", "CREATE TABLE lossy_one (v " + column + ")");
        Diagnostic refused =
                refusal(sink("lossy_one", from("P", items("Base", 1)).select(f -> Row.of(Map.of("v", value)))));
        assertThat(refused.message())
                .as(column)
                .contains("does not fit column \"v\"")
                .contains(words);
        assertThat(rows("lossy_one")).isEmpty();
    }

    @Test
    void aValueThatDoesNotReadBackFailsTheDeploy() {
        assertDoesNotReadBack("integer", Expressions.Const("007"), "\"007\"", "\"7\"");
        assertDoesNotReadBack("double precision", Expressions.Const(9007199254740993L), "9007199254740993");
    }

    @Test
    void noUrlIsShownWithItsParameters() {
        assumeFalse(
                sqlite() || server.url().contains(":h2:"), "These drivers refuse a parameter that they do not know");
        Jdbc secret = Server.login(server.url() + "?token=k9x2m7q4&password2=h5w8");
        TemplatePart sink = new SinkBuilder("Out").table(secret, "discreet").from(items("Items", 1));
        List<Object> shown = new ArrayList<>(List.of(box.deploy(sink)));
        server.sql("DELETE FROM discreet");
        shown.add(box.failure(sink));
        for (String sql : List.of("SELECT 1 AS other", "SELECT * FROM nowhere")) {
            shown.add(box.failure(new SourceBuilder("Rows").query(ItemFields.TYPE, secret, sql)));
        }
        for (String url : List.of(
                "jdbc:unknown://127.0.0.1/a;token=k9x2m7q4",
                "jdbc:unknown://127.0.0.1/a:token=k9x2m7q4;",
                server.url() + "?token=k9x2m7q4%&sslmode=odd&sslMode=odd")) {
            shown.add(box.failure(new SourceBuilder("Rows").query(ItemFields.TYPE, Jdbc.at(url), "SELECT 1")));
        }
        assertThat(shown.toString()).contains(server.url()).doesNotContain("k9x2m7q4", "h5w8");
    }
}
