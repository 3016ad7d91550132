package dev.edk.tests.workspace;

import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.tests.Sandbox.duck;
import static dev.edk.tests.Sandbox.problem;
import static dev.edk.tests.Sandbox.source;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.NullNode;
import dev.edk.deploy.DiffOptions;
import dev.edk.deploy.Exported;
import dev.edk.deploy.QueryResult;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.dsl.Description;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.Types;
import dev.edk.engine.Settings;
import dev.edk.format.Printer;
import dev.edk.internal.duckdb.ConfinedQuery;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.duckdb.ParsedQuery;
import dev.edk.tests.Care;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** SQL over a commit, and a commit as a database. */
class QueryTest extends Sandboxed {
    @Schema
    record Purchase(@Description("Where it was sold") String shop, long qty) {}

    @Schema
    record ShopSum(String shop, long total) {}

    private void deploy(String rows) {
        box.write("a.csv", "shop,qty\n" + rows);
        box.deploy(Care.FAST, shop());
    }

    private static Template shop() {
        var sales =
                new SourceBuilder("Sales").file(PurchaseFields.TYPE, "a.csv").outputStream();
        return Template.of(
                Sandbox.from("Totals", sales).aggregate(f -> f.shop, f -> new Row() {
                    final IntegerExpr qty = Sum(f.qty);
                }),
                new PipelineBuilder("Big ones").view().from(sales).filter(f -> f.qty.greaterThan(1)));
    }

    private static List<String> ask(Snapshot snapshot, String sql) {
        try (QueryResult result = snapshot.query(sql)) {
            StringWriter text = new StringWriter();
            result.print(Printer.JSONL, text);
            return text.toString().replace("\"", "").lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<String> ask(String sql) {
        try (Snapshot snapshot = box.edk.snapshot()) {
            return ask(snapshot, sql);
        }
    }

    @Test
    void aStreamGoesByItsFullOrItsBareNameAndAViewIsComputed() {
        deploy("x,1\nx,2\ny,5\n");
        assertThat(ask("""
                        WITH Totals AS (SELECT shop, qty + 100 AS qty FROM totals) -- shadows the stream
                        SELECT t.shop, t.qty, Pipeline.Totals.qty, b.qty, (SELECT count(*) FROM "Source.Sales") AS n
                        FROM Totals t JOIN Pipeline.Totals USING (shop) JOIN "Big ones" b USING (shop) ORDER BY 1 DESC;"""))
                .containsExactly("{shop:y,qty:105,qty_1:5,qty_2:5,n:3}", "{shop:x,qty:103,qty_1:3,qty_2:2,n:3}");
        assertThat(
                        ask(
                                "WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 4) SELECT sum(n) s FROM up"))
                .containsExactly("{s:10}");
        assertThat(ask("PIVOT Sales ON shop IN ('x', 'y') USING sum(qty)")).containsExactly("{x:3,y:5}");
        assertThat(problem(() -> ask("PIVOT Sales ON shop USING sum(qty)")).help())
                .startsWith("List them");
        assertThat(problem(() -> ask("FROM Totls")).help()).isEqualTo("Did you mean \"Pipeline.Totals\"?");
        assertThat(problem(() -> ask("SELECT qt FROM Totals")).message()).contains("\"qt\"", "\"qty\"");
        assertThat(problem(() -> ask("SELECT 'é',\n  shop FORM Totals")).message())
                .contains("line 2, column 13");
    }

    @Test
    void namesThatDifferOnlyInCaseAreNeverMixedUp() {
        box.deploy(
                Sandbox.from("ab", source("One", PurchaseFields.TYPE, List.of(new Purchase("x", 1)))),
                Sandbox.from("AB", source("Two", PurchaseFields.TYPE, List.of(new Purchase("x", 2)))));
        assertThat(ask("SELECT a.qty a, b.qty b FROM ab a, Pipeline.AB b")).containsExactly("{a:1,b:2}");
        assertThat(problem(() -> ask("FROM Ab")).message()).contains("may mean any of");
        assertThat(problem(() -> ask("FROM ab a, AB b")).message()).contains("for one table");
        try (Snapshot snapshot = box.edk.snapshot()) {
            assertThat(snapshot.export(List.of("ab", "AB"), box.root.resolve("x.duckdb"))
                            .tables())
                    .extracting(Exported.Table::name)
                    .containsExactly("ab", "AB_2");
        }
    }

    @Test
    void anExternalFolderIsReadWhereItLiesAndOnlyAsItWasChecked() throws IOException {
        Path part = Files.createDirectories(box.root.resolve("lake/shop=x")).resolve("p.parquet");
        String copy = "COPY (SELECT range AS qty FROM range(%d)) TO '"
                + part.toString().replace("'", "''").replace("%", "%%") + "'";
        var lake = new SourceBuilder("Lake").external(PurchaseFields.TYPE, "lake");
        duck(copy.formatted(5));
        box.deploy(lake);
        assertThat(ask("SELECT shop, sum(qty) s FROM Lake GROUP BY ALL")).containsExactly("{shop:x,s:10}");
        duck(copy.formatted(6));
        box.deploy(lake);
        try (Snapshot first = box.edk.snapshot(1)) {
            assertThat(problem(() -> ask(first, "FROM Lake")).help())
                    .contains("commit 1 can be read only with the files that it had");
        }
    }

    @Test
    void whateverReadsAStaleStreamSaysSo() {
        deploy("x,1\n");
        box.write("a.csv", "shop,qty\nx,2\n");
        box.edk.deploy(shop(), box.root, Sandbox.options().withSelect("Sales"));
        try (Snapshot first = box.edk.snapshot(1);
                Snapshot snapshot = box.edk.snapshot();
                QueryResult fresh = snapshot.query("FROM Sales");
                QueryResult stale = snapshot.query("FROM Sales JOIN Totals USING (shop)")) {
            assertThat(fresh.warnings()).isEmpty();
            assertThat(stale.warnings()).extracting(Diagnostic::code).containsExactly(Code.STALE_STREAM);
            assertThat(snapshot.export(List.of(), box.root.resolve("x.duckdb")).warnings())
                    .containsAll(stale.warnings());
            assertThat(first.diff(snapshot, DiffOptions.defaults().withStreams("Totals"))
                            .warnings())
                    .extracting(Diagnostic::code)
                    .containsExactly(Code.STALE_STREAM);
        }
    }

    @Test
    void resultsAreExact() throws IOException {
        deploy("x,9223372036854775807\ny,9223372036854775807\nz,1\n");
        assertThat(ask("""
                        SELECT sum(qty) AS wide, 0.10::DECIMAL(2, 2) AS cents, 18446744073709551615::UBIGINT AS unsigned,
                          TIMESTAMPTZ '2024-03-31 03:30:00.000001+02' AS instant,
                          TIMESTAMPTZ '2024-03-31 01:30:00Z' AT TIME ZONE 'Europe/Berlin' AS clock,
                          INTERVAL 90 MINUTE AS span, NULL AS nothing, 'nan'::DOUBLE AS odd, 1 AS filename,
                          {'a "b", c': [sum(qty), NULL], 'm': MAP {'k)': [DATE '2024-02-29']}, 'z': NULL::STRUCT(i INT)} AS nested
                        FROM Sales"""))
                .containsExactly("{wide:18446744073709551615,cents:0.10,unsigned:18446744073709551615,"
                        + "instant:2024-03-31T01:30:00.000001Z,clock:2024-03-31 03:30:00,span:01:30:00,nothing:null,odd:NaN,filename:1,"
                        + "nested:{a \\b\\, c:[18446744073709551615,null],m:[{key:k),value:[2024-02-29]}],z:null}}");
        for (String unfit : List.of(
                "170141183460469231731687303715884105727::HUGEINT",
                "'infinity'::TIMESTAMPTZ",
                "[DATE '10000-01-01']")) {
            assertThat(problem(() -> ask("SELECT " + unfit)).help()).isEqualTo("Cast that column to VARCHAR.");
        }
        Path file = Files.createTempFile(box.root.getParent(), "sum", ".parquet");
        try (Snapshot snapshot = box.edk.snapshot();
                QueryResult result = snapshot.query("SELECT sum(qty) AS total FROM Sales")) {
            assertThat(problem(() -> result.materialize(file, Printer.CSV)).code())
                    .isEqualTo(Code.FILE_EXISTS);
            assertThat(file).isEmptyFile();
            result.materialize(file, Printer.CSV, REPLACE_EXISTING);
            assertThat(problem(() -> result.materialize(box.root.resolve("a.csv"), Printer.CSV, REPLACE_EXISTING))
                            .message())
                    .contains("also reads");
        }
        assertThat(duck("SELECT total::VARCHAR FROM '" + file + "'")).containsExactly("18446744073709551615");
    }

    private static List<ShopSum> sums(Snapshot snapshot) {
        try (QueryResult sums =
                        snapshot.query("SELECT shop, sum(qty) AS total FROM Sales GROUP BY shop ORDER BY total DESC");
                Stream<ShopSum> records = sums.read(ShopSumFields.TYPE)) {
            return records.toList();
        }
    }

    @Test
    void rowsKeepTheQuerysOrderAndAreReadAsRecords() {
        deploy("x,1\nx,2\ny,5\n");
        try (Snapshot snapshot = box.edk.snapshot();
                QueryResult many = snapshot.query("SELECT range FROM range(300000) ORDER BY range DESC");
                Stream<List<?>> values = many.values()) {
            assertThat(sums(snapshot)).containsExactly(new ShopSum("y", 5), new ShopSum("x", 3));
            assertThat(values.mapToLong(row -> (Long) row.get(0)).toArray())
                    .isEqualTo(
                            LongStream.range(0, 300_000).map(i -> 299_999 - i).toArray());
            assertThat(problem(() -> many.read(PurchaseFields.TYPE)).code()).isEqualTo(Code.UNKNOWN_COLUMN);
        }
    }

    @Test
    @Tag("disk")
    void aQueryReadsNothingElseAndWritesNothing() {
        deploy("x,1\n");
        String earlier =
                "'" + box.path(box.stored("Totals").files().get(0)).toString().replace("'", "''") + "'";
        deploy("x,2\n");
        Path out = box.root.resolveSibling("out.csv");
        for (String sql : List.of(
                "FROM read_parquet(" + earlier + ")",
                "FROM " + earlier,
                "SELECT (SELECT count(*) FROM glob('*'))",
                "FROM query('FROM Sales')",
                "FROM duckdb_settings()",
                "FROM information_schema.tables",
                "SELECT current_setting('threads')",
                "SHOW TABLES",
                "SET threads = 1",
                "LOAD json",
                "ATTACH ':memory:' AS other",
                "COPY Sales TO '" + out + "'",
                "SELECT 1; SELECT 2",
                "WITH gone AS (DELETE FROM Sales RETURNING *) FROM gone",
                "SELECT ?",
                " -- nothing")) {
            assertThat(problem(() -> ask(sql)).code()).as(sql).isIn(Code.INVALID_QUERY, Code.UNKNOWN_STREAM);
        }
        assertThat(out).doesNotExist();
        assertThat(problem(() -> ask("SELECT qty // 0 FROM Sales")).message())
                .contains("Division by zero")
                .doesNotContain("SET");

        // The engine's own lock, without the check of the syntax before it.
        EmbeddedEngine embedded = EmbeddedEngine.cold(Settings.defaults());
        try (DuckDb engine = embedded.connect();
                DuckDb confined = embedded.connectConfined()) {
            var unchecked = new ConfinedQuery(
                    engine,
                    confined,
                    new ParsedQuery("FROM read_parquet(" + earlier + ")", List.of(), NullNode.instance),
                    name -> name,
                    name -> null);
            assertThat(problem(() -> unchecked.run(OptionalLong.empty(), out)).message())
                    .contains("disabled by configuration");
        }
    }

    @Test
    void anEarlierCommitStaysWholeWhileItIsOpen() {
        deploy("x,1\n");
        deploy("x,2\n");
        try (Snapshot first = box.edk.snapshot(1)) {
            IntStream.rangeClosed(3, 11)
                    .forEach(n -> box.deploy(new SourceBuilder("N").value(Types.INTEGER, (long) n)));
            assertThat(ask(first, "FROM Totals")).containsExactly("{shop:x,qty:1}");
            assertThat(problem(() -> box.edk.snapshot(1)).message()).endsWith("keeps no commit 1. It has 2 to 11.");
        }
        assertThat(ask("FROM N")).containsExactly("{value:11}");
    }

    @Test
    void anExportHasATableForEachStreamAndReplacesNothingUnasked() throws IOException, SQLException {
        deploy("x,1\nx,2\ny,9007199254740993\n");
        Path file = box.root.resolve("out/shop.duckdb");
        try (Snapshot snapshot = box.edk.snapshot()) {
            assertThat(snapshot.export(List.of(), file).tables())
                    .containsExactlyInAnyOrder(
                            new Exported.Table("Sales", "Source.Sales", 3),
                            new Exported.Table("Totals", "Pipeline.Totals", 2),
                            new Exported.Table("Big ones", "Pipeline.Big ones", 2));
            assertThat(problem(() -> snapshot.export(List.of("Sales"), file)).code())
                    .isEqualTo(Code.FILE_EXISTS);
            Path log = box.write("out/shop.duckdb.wal", "");
            assertThat(problem(() -> snapshot.export(List.of("Sales"), file, REPLACE_EXISTING))
                            .help())
                    .startsWith("Close the program");
            Files.delete(log);
        }
        assertThat(file.getParent().toFile().list()).containsExactly("shop.duckdb");
        Path plain = Files.copy(file, box.root.resolveSibling("plain.duckdb"));
        try (Connection database = DriverManager.getConnection("jdbc:duckdb:" + plain);
                Statement statement = database.createStatement();
                ResultSet row = statement.executeQuery("""
                        SELECT string_agg(shop || qty, ' '), (SELECT comment FROM duckdb_columns() WHERE table_name = 'Sales' AND column_name = 'shop')
                        FROM Totals""")) {
            row.next();
            assertThat(List.of(row.getString(1), row.getString(2)))
                    .containsExactly("x3 y9007199254740993", "Where it was sold");
        }
    }
}
