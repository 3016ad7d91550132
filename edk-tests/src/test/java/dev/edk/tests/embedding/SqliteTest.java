package dev.edk.tests.embedding;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.tests.Sandbox;
import dev.edk.tests.cli.Shell;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A database in a file, whose columns hold anything. */
class SqliteTest extends SourceCases {
    @Schema
    record Wide(@Decimal(precision = 38, scale = 2) BigDecimal amount) {}

    @Schema
    record Ratio(double score) {}

    @Override
    Server start(Path folder) {
        return new Server("jdbc:sqlite:" + folder.resolve("shop.db"), () -> {});
    }

    @Test
    void aRelativeFileIsInTheProjectAndOnlyADeployOfASinkMakesIt() {
        Jdbc local = Jdbc.at("jdbc:sqlite:out/local.db");
        var source = new SourceBuilder("Rows").query(ItemFields.TYPE, local, "SELECT * FROM items");
        assertThat(box.failure(source).message()).contains("There is no database " + box.root.resolve("out/local.db"));
        TemplatePart sink = new SinkBuilder("Out").table(local, "Items").from(items("Items", 1));
        box.edk.plan(Template.of(sink), box.root, options());
        assertThat(box.root.resolve("out")).doesNotExist();
        box.deploy(sink);
        box.deploy(source);
        assertThat(box.rows("Source.Rows")).containsExactly("1,n1");
        assertThat(refusal(new SinkBuilder("Out")
                                .table(Jdbc.at("jdbc:sqlite:./out/local.db"), "ITEMS")
                                .from(source.outputStream()))
                        .message())
                .contains("also reads");
    }

    @Test
    void numbersCompareAsNumbersAndNoneLosesADigit() {
        var wide = source(
                "W",
                WideFields.TYPE,
                Stream.of("9.50", "100.00", "1234567890123456.78")
                        .map(text -> new Wide(new BigDecimal(text)))
                        .toList());
        box.deploy(sink("wide", wide));
        assertThat(server.sql("SELECT amount FROM wide WHERE amount > 10 ORDER BY amount"))
                .containsExactly("100.0", "1234567890123456.78");
        server.sql("CREATE TABLE lossy (amount decimal(38, 2))");
        assertThat(refusal(sink("lossy", wide)).toString()).contains("1234567890123456.78", "15 digits");
        assertThat(refusal(sink("nan", source("S", RatioFields.TYPE, List.of(new Ratio(Double.NaN)))))
                        .message())
                .contains("NaN");
    }

    @Test
    void aTableCannotDropRowsByItsOwnRuleOrChangeAnother() {
        server.sql(
                "CREATE TABLE lax (id integer UNIQUE ON CONFLICT IGNORE, label text)",
                "CREATE TABLE wired (id integer, label text)",
                "CREATE TRIGGER wipe AFTER INSERT ON WIRED BEGIN DELETE FROM lax; END");
        assertThat(refusal(sink("lax", 1, 1)).message()).contains("UNIQUE");
        assertThat(refusal(sink("wired", 1)).message()).contains("\"wipe\"");
    }

    @Test
    void changedColumnsAreAltered() {
        box.deploy(sink("altered", 1));
        box.deploy(sink("altered", from("Changed", items("Base", 3)).select(f -> new Row() {
            FloatExpr id = f.id.toFloat().times(0.5);
            BooleanExpr big = f.id.greaterThan(2);
        })));
        assertThat(server.sql("SELECT * FROM altered")).containsExactly("1.5,1");
    }

    @Test
    void aLockedDatabaseFailsBeforeTheCommit() throws SQLException {
        box.deploy(sink("locked", 1));
        try (Connection other = server.connect()) {
            other.setAutoCommit(false);
            other.createStatement().executeQuery("SELECT * FROM locked").next();
            Sandbox impatient = new Sandbox(box.root, Server.settings().withLockTimeout(Duration.ZERO));
            assertThat(impatient.failure(sink("locked", 2)).help()).contains("holds a lock");
        }
        assertThat(box.edk.history()).hasSize(1);
    }

    @Test
    void onlyTheSegmentsOfChangedRowsAreWrittenAnew() {
        server.sql(
                "CREATE TABLE many (id integer PRIMARY KEY, version integer)",
                "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30000) INSERT INTO many SELECT i, i FROM n");
        var many = new SourceBuilder("Many")
                .query(VersionedFields.TYPE, database, "SELECT * FROM many")
                .incremental(f -> f.id, f -> f.version);
        var total = from("Total", many.outputStream()).aggregate(f -> Sum(f.version));
        box.deploy(total);
        List<Segment> before = box.stored("Source.Many").segments();
        server.sql("UPDATE many SET version = 40000 WHERE id = 15000", "DELETE FROM many WHERE id = 15001");
        box.deploy(total);
        long sum = 30000L * 30001 / 2 + 25000 - 15001;
        assertThat(box.values("Total")).containsExactly(sum);
        assertThat(box.stored("Source.Many").segments()).hasSize(3).contains(before.get(0), before.get(2));

        server.sql("UPDATE many SET version = version + 1 WHERE id <= 6000");
        box.deploy(total);
        assertThat(box.values("Total")).containsExactly(sum + 6000);
    }

    @Test
    void timesThatDoNotSortAsTextAreStillAllFetched() {
        server.sql(
                "CREATE TABLE mixed (shop, id, cents, changed_at)",
                "INSERT INTO mixed VALUES ('a', 1, 1, '2024-05-01T10:00:00')");
        var orders = new SourceBuilder("Orders")
                .query(SaleFields.TYPE, database, "SELECT * FROM mixed")
                .incremental(f -> f.id, f -> f.changed);
        box.deploy(orders);
        server.sql("INSERT INTO mixed VALUES ('a', 2, 2, '2024-05-01 11:00:00')");
        box.deploy(orders);
        assertThat(box.rows("Source.Orders")).hasSize(2);
        server.sql("INSERT INTO mixed VALUES ('a', 3, 'n/a', '2024-05-02T00:00:00')");
        assertThat(box.failure(orders).message()).contains("\"n/a\" is not an Integer", "\"id\":3");
        server.sql("INSERT INTO mixed VALUES ('a', 4, 4, NULL)");
        assertThat(box.failure(orders).message()).contains("changed_at", "\"id\":\"4\"");
    }

    @Test
    void aKeyOrACursorThatTheDatabaseCannotKnowIsRefused() {
        var rows = new SourceBuilder("Rows").query(SaleFields.TYPE, database, "SELECT 1");
        assertThat(problem(() -> Template.of(rows.incremental(f -> f.id.plus(1), f -> f.changed)))
                        .message())
                .contains("must be a column");
        assertThat(problem(() -> Template.of(rows.incremental(f -> f.id, f -> f.shop)))
                        .message())
                .contains("\"shop\" is String");
    }

    @Test
    void codegenWritesTheRecordOfATable() {
        server.sql(
                "CREATE TABLE \"line items\" (item_id integer PRIMARY KEY, loose, photo blob)",
                "INSERT INTO \"line items\" VALUES (1, 2, x'00'), (2, 2.5, NULL)");
        assertThat(new Shell(box.root).ok("codegen", server.url(), "--table", "line items"))
                .contains(
                        "record LineItems",
                        "long itemId",
                        "Double loose",
                        "\"photo\" holds bytes",
                        "SELECT * FROM \"line items\"");
    }
}
