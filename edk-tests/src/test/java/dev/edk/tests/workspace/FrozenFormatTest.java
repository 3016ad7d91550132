package dev.edk.tests.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.tests.Example;
import dev.edk.tests.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a released version stored opens, whole, in this one. Each archive is made once, by the script beside it, and the expected rows
 * follow from the few rows in that script.
 */
@Tag("disk")
class FrozenFormatTest {
    private Path project;
    private Shell shell;

    @BeforeEach
    void choose(@TempDir Path folder) throws IOException {
        project = folder.toRealPath();
        shell = new Shell(project);
    }

    private void unpack(String format, String template) throws IOException {
        try (ZipInputStream zip =
                new ZipInputStream(getClass().getResourceAsStream("/frozen/format-" + format + ".zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = project.resolve(entry.getName());
                if (entry.isDirectory()) {
                    Files.createDirectories(file);
                    continue;
                }
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
        relocate("/srv/" + template.toLowerCase(Locale.ROOT));
        Files.writeString(project.resolve(template + ".java"), Example.resource("frozen/" + template + ".java"));
    }

    /** A workspace says where its project lies. So does its list of a table's files, which then goes by its new size and no checksum. */
    private void relocate(String from) throws IOException {
        Map<Path, String> texts = new HashMap<>();
        try (Stream<Path> files = Files.walk(project.resolve("home"))) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".json")).toList()) {
                texts.put(file, Files.readString(file));
            }
        }
        for (Path file : List.copyOf(texts.keySet())) {
            if (texts.get(file).contains(from)) {
                String moved = texts.get(file).replace(from, project.toString());
                String name = "\"" + file.getFileName() + "\",\"bytes\":";
                texts.put(file, moved);
                texts.replaceAll((other, text) -> text.replaceAll(
                        name + "\\d+,\"checksum\":\\d+", name + moved.getBytes(UTF_8).length + ",\"checksum\":null"));
            }
        }
        for (Map.Entry<Path, String> each : texts.entrySet()) {
            Files.writeString(each.getKey(), each.getValue());
        }
        for (Path folder : texts.keySet().stream()
                .map(Path::getParent)
                .filter(parent -> parent.endsWith("log"))
                .distinct()
                .toList()) {
            StoredManifests.correctChecksums(folder.getParent());
        }
    }

    private void unpackFormat1() throws IOException {
        unpack("1", "Ledger");
        Files.setLastModifiedTime(
                project.resolve("archive/old.parquet"), FileTime.from(Instant.parse("2024-01-01T00:00:00Z")));
    }

    private static Map<String, List<String>> expected(long rate) {
        Map<String, List<String>> rows = new TreeMap<>();
        rows.put(
                "Source.Sales",
                List.of(
                        "a,x,2024-01-01T10:00:00.000Z,1,1.50,0.5",
                        "b,y,2024-01-02T10:00:00.000Z,2,2.25,0.25",
                        "c,x,2024-01-01T11:00:00.000Z,3,10.00,1.5",
                        "d,y,2024-01-02T11:00:00.000Z,5,0.05,2.0"));
        rows.put("Source.Shops", List.of("x,Corner", "y,Market"));
        rows.put("Source.Archive", List.of("100", "200"));
        rows.put("Writeable.Rate", List.of("" + rate));
        rows.put("Writeable.Targets", List.of("x,10", "y,20"));
        rows.put("Pipeline.Totals", List.of("x,2,4,11.50,2.0", "y,2,7,2.30,2.25"));
        rows.put("Pipeline.Products", List.of("X," + 3 * rate * rate, "Y," + 2 * 5 * rate * rate));
        rows.put("Pipeline.Named", List.of("Market,2", "Corner,3", "Market,7"));
        rows.put(
                "Pipeline.Cross",
                List.of(
                        "x,1,cell,4",
                        "x,,row,4",
                        "y,2,cell,7",
                        "y,,row,7",
                        ",1,column,4",
                        ",2,column,7",
                        ",,grand,11"));
        rows.put("Pipeline.Doubled", List.of("x,0,20", "x,1,2", "y,0,40", "y,1,2"));
        rows.put("Pipeline.Both", List.of("330"));
        rows.put("Pipeline.Latest", List.of("d,5"));
        // Sale c comes after a sale of the next day, so it is late.
        rows.put("Pipeline.Daily", List.of("2024-01-01T00:00:00.000Z,1", "2024-01-02T00:00:00.000Z,2"));
        rows.put("Rejected.Daily", List.of("c,x,2024-01-01T11:00:00.000Z,3,10.00,1.5"));
        return rows;
    }

    private List<String> rows(String stream, String workspace) {
        return shell.ok("stream", "get", stream, "-w", workspace, "--format", "csv")
                .lines()
                .skip(1)
                .toList();
    }

    private void assertEveryStream(String workspace, long rate) {
        expected(rate)
                .forEach((stream, rows) ->
                        assertThat(rows(stream, workspace)).as(stream).isEqualTo(rows));
        assertThat(rows("Rejected.Sales", workspace))
                .singleElement()
                .asString()
                .startsWith("5,")
                .contains("2.6");
        shell.fails(3, "Writeable.Unset", "stream", "get", "Pipeline.Waits", "-w", workspace);
        assertThat(Pattern.compile("(Source|Writeable|Pipeline|Rejected)\\.\\w+")
                        .matcher(shell.ok("stream", "list", "-w", workspace))
                        .results()
                        .map(found -> found.group())
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                expected(rate).keySet().stream(),
                                Stream.of("Rejected.Sales", "Pipeline.Waits", "Writeable.Unset"))
                        .toList());
    }

    /** The meters 10 to 49 each have as many units as their number, and a late file gives the first a thousand more. */
    @Test
    void aRefreshedWorkspaceIsReadRolledBackAndRefreshedAgain() throws IOException {
        unpack("2-refresh", "Meters");
        long units = (10 + 49) * 40 / 2;
        assertThat(rows("Pipeline.Total", "meters")).containsExactly("" + (units + 1000));
        assertThat(shell.ok("stream", "get", "Source.Readings", "-w", "meters").replace("\"", ""))
                .contains("{key:{file:49.csv,row:0},value:{meter:49,revision:1,units:49}}");
        shell.ok("workspace", "rollback", "-w", "meters");
        assertThat(rows("Pipeline.Total", "meters")).containsExactly("" + units);
        Files.writeString(project.resolve("readings/later.csv"), "meter,revision,units\n11,2,0\n");
        shell.ok("template", "deploy", project.resolve("Meters.java"), "-yw", "meters");
        assertThat(rows("Pipeline.Total", "meters")).containsExactly("" + (units + 1000 - 11));
    }

    @ParameterizedTest
    @ValueSource(strings = {"duckdb", "spark"})
    void aWorkspaceIsReadWrittenRolledBackAndRedeployed(String workspace) throws IOException {
        unpackFormat1();
        assertEveryStream(workspace, 3);
        assertThat(shell.ok("workspace", "history", "-w", workspace))
                .contains("set Writeable.Rate", "set Writeable.Targets");
        assertThat(shell.ok("stream", "describe", "Pipeline.Named", "-w", workspace))
                .contains("unmatched_left");
        assertThat(shell.ok("task", "logs", "Named", "-w", workspace)).contains("d is large");
        shell.ok("workspace", "report", "-w", workspace, "-o", project.resolve("report.html"));

        // The custom code runs as it was stored, without its source.
        shell.ok("stream", "set", "Writeable.Rate", Files.writeString(project.resolve("v.json"), "7"), "-w", workspace);
        assertEveryStream(workspace, 7);

        shell.ok("workspace", "rollback", "3", "-w", workspace);
        assertThat(rows("Pipeline.Totals", workspace)).containsExactly("x,2,4,11.50,2.0", "y,1,2,2.25,0.25");
        assertThat(project.resolve("out/totals.csv")).content().contains("y,1,2,2.25,0.25");

        for (String template : List.of("template.json", "Ledger.java")) {
            shell.ok("template", "deploy", project.resolve(template), "-yw", workspace);
            assertEveryStream(workspace, 3);
        }
        assertThat(Files.readAllLines(project.resolve("out/totals.csv")))
                .containsExactly("shop,n,qty,amount,kg", "y,2,7,2.30,2.25", "x,2,4,11.50,2.0");
    }

    @Test
    void storedPartialAggregatesMeetANewFile() throws IOException {
        unpackFormat1();
        Files.writeString(
                project.resolve("sales/3.csv"), "id,shop,at,qty,amount,kg\ne,x,2024-01-03T00:00:00Z,4,0.50,0.125\n");
        shell.ok("template", "deploy", project.resolve("template.json"), "-yw", "duckdb");
        assertThat(rows("Pipeline.Totals", "duckdb")).containsExactly("x,3,8,12.00,2.125", "y,2,7,2.30,2.25");
        assertThat(rows("Pipeline.Products", "duckdb")).containsExactly("X," + 3 * 9 * 12, "Y," + 6 * 15);
    }

    @Test
    void aTemplateDeploysToANewWorkspace() throws IOException {
        unpackFormat1();
        Files.delete(project.resolve("out/totals.csv"));
        shell.ok("template", "deploy", project.resolve("template.json"), "-ycw", "new");
        Path targets = Files.writeString(project.resolve("v.json"), "{\"x\": {\"qty\": 10}, \"y\": {\"qty\": 20}}");
        shell.ok("stream", "set", "Writeable.Targets", targets, "-w", "new");
        assertEveryStream("new", 2);
    }

    @Test
    void aTemplateWithADatabaseIsReadAsFarAsItsPassword() throws IOException {
        unpackFormat1();
        assertThat(shell.run("template", "deploy", project.resolve("database.json"), "-ycw", "new")
                        .err())
                .contains("Source.Rows", "LEDGER_PASSWORD");
    }

    private void assertFormat2(String workspace) {
        assertThat(rows("Pipeline.Tiers", workspace))
                .containsExactly(
                        "ann,basic,2023-12-01,2023-12-01,2024-01-02",
                        "ann,gold,2024-01-02,2024-01-02,",
                        "bob,basic,2023-12-02,2023-12-02,");
        assertThat(rows("Pipeline.Stays", workspace))
                .containsExactly("ann,2024-01-03,30", "bob,2024-01-01,20", "ann,2024-01-01,10");
        assertThat(rows("Pipeline.ByTier", workspace)).containsExactly("basic,0,30", "gold,0,30", ",1,60");
        assertThat(rows("Pipeline.Daily", workspace))
                .containsExactly("2024-01-04,35", "2024-01-01,30", "2024-01-02,30", "2024-01-03,30");
        assertThat(rows("Pipeline.Everyone", workspace))
                .extracting(row -> row.substring(row.lastIndexOf(',') + 1))
                .containsExactly("360", "360", "720");
        assertThat(rows("Pipeline.Longest", workspace)).containsExactly("60");
        assertThat(rows("Source.Guests", workspace)).containsExactly("100", "200");
        assertThat(rows("Source.Days", workspace)).containsExactly("2024-01-01", "2024-01-02");
        assertThat(rows("Pipeline.Short rows", workspace)).containsExactly("ann,2024-01-01,10", "ann,2024-01-04,5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"duckdb", "spark"})
    void aWorkspaceOfFormat2KeepsItsViewsOrdersAndVersions(String workspace) throws IOException {
        unpack("2", "Club");
        assertFormat2(workspace);
        assertThat(shell.ok("stream", "describe", "Pipeline.Stays", "-w", workspace))
                .contains("rows_in 4, rows_out 3");
        assertThat(shell.ok("task", "logs", "Stays", "-w", workspace)).contains("2024-01-01");
        shell.ok("workspace", "report", "-w", workspace, "-o", project.resolve("report.html"));
        shell.fails(2, "drops 1 version", "workspace", "rollback", "-w", workspace);

        // These versions were kept while their pipeline waited.
        shell.ok(
                "stream",
                "set",
                "Writeable.Wanted",
                Files.writeString(project.resolve("v.json"), "\"gold\""),
                "-w",
                workspace);
        assertThat(rows("Pipeline.Paused", workspace)).isEqualTo(rows("Pipeline.Tiers", workspace));

        // These lines have the steps run again, and change no result.
        Files.writeString(project.resolve("visits.csv"), "bob,2024-01-02,0\n", StandardOpenOption.APPEND);
        Files.writeString(project.resolve("members.csv"), "bob,basic,2023-12-02\n", StandardOpenOption.APPEND);
        for (String template : List.of("template.json", "Club.java")) {
            shell.ok("template", "deploy", project.resolve(template), "-yw", workspace);
            assertFormat2(workspace);
        }
    }

    /** The tanks 10 to 49 each hold as many litres as their number, until the first holds 1,010 and then 110. A litre is worth 3. */
    @Test
    void aWorkspaceOfFormat3IsReadMergedAndRolledBack() throws IOException {
        unpack("3", "Tanks");
        long others = (11 + 49) * 39 / 2;
        assertThat(rows("Pipeline.Current", "tanks")).hasSize(40).contains("10,2024-01-03,110");
        assertThat(rows("Pipeline.Worth", "tanks")).containsExactly("" + 3 * (others + 110));
        assertThat(rows("Pipeline.Past", "tanks"))
                .hasSize(42)
                .startsWith(
                        "10,2024-01-01,10,2024-01-01,2024-01-02",
                        "10,2024-01-02,1010,2024-01-02,2024-01-03",
                        "10,2024-01-03,110,2024-01-03,");
        Files.writeString(project.resolve("levels/3.csv"), "tank,day,litres\n11,2024-01-04,0\n");
        shell.ok("template", "deploy", project.resolve("Tanks.java"), "-yw", "tanks");
        assertThat(project.resolve("out/worth.csv")).content().contains("" + 3 * (others + 110 - 11));
        assertThat(rows("Pipeline.Past", "tanks")).hasSize(43);
        shell.ok("workspace", "rollback", "3", "-w", "tanks", "--discard", "Pipeline.Past");
        assertThat(rows("Pipeline.Worth", "tanks")).containsExactly("" + 3 * (others + 1010));
    }

    private List<String> sqlite(String file, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + project.resolve(file));
                Statement statement = connection.createStatement()) {
            List<String> rows = new ArrayList<>();
            if (statement.execute(sql)) {
                for (ResultSet result = statement.getResultSet(); result.next(); ) {
                    rows.add(result.getString(1));
                }
            }
            return rows;
        }
    }

    /** The orders are 0 to 39, less 1 and the multiples of five below 30. Those from 30 on are of the south, with ten times their id. */
    private void assertTables(long factor, long even, long odd) throws SQLException {
        assertThat(rows("Source.Delta", "lake"))
                .hasSize(33)
                .containsExactlyInAnyOrderElementsOf(rows("Source.Iceberg", "lake"));
        assertThat(rows("Pipeline.FromDelta", "lake")).containsExactly("" + factor * (39 * 40 / 2 - 1 - 75));
        assertThat(rows("Pipeline.FromIceberg", "lake")).containsExactly("" + factor * 10 * (30 + 39) * 10 / 2);
        assertThat(rows("Pipeline.Units", "lake")).containsExactly("0," + factor * even, "1," + factor * odd);
        assertThat(sqlite("out.db", "SELECT units FROM units ORDER BY key"))
                .containsExactly("" + factor * even, "" + factor * odd);
    }

    /** No command passes --overwrite, so each also shows that the sinks' tables are still the workspace's own. */
    @Test
    void aWorkspaceOfTablesAndCursorsIsReadWrittenRolledBackAndRedeployed() throws IOException, SQLException {
        unpack("2-tables", "Lake");
        assertThat(rows("Source.Stock", "lake")).containsExactly("1,4,11", "2,2,20", "3,3,30", "4,5,40");
        assertTables(2, 20 + 40, 11 + 30);
        shell.ok("workspace", "report", "-w", "lake", "-o", project.resolve("report.html"));

        shell.ok("stream", "set", "Writeable.Factor", Files.writeString(project.resolve("v.json"), "3"), "-w", "lake");
        assertTables(3, 20 + 40, 11 + 30);

        shell.ok("workspace", "rollback", "1", "-w", "lake", "--discard", "Writeable.Factor");
        assertTables(1, 20, 10 + 30);

        sqlite("stock.db", "DELETE FROM stock WHERE id = 2");
        for (String template : List.of("template.json", "Lake.java")) {
            shell.ok("template", "deploy", project.resolve(template), "-yw", "lake");
            assertTables(1, 40, 11 + 30);
        }
    }

    /** Cash lies under assets, and the till under cash. */
    @Test
    void sqlStepsHierarchiesAndSnakeCaseKeepTheirMeaning() throws IOException {
        unpack("3-sql", "Books");
        assertThat(rows("Pipeline.Top", "books")).containsExactly("assets,111", "cash,110");
        assertThat(rows("Pipeline.Summary", "books")).containsExactly("assets,2024-01-07,1,100");
        shell.ok("template", "deploy", project.resolve("template.json"), "-yw", "books");
        Files.writeString(project.resolve("accounts.csv"), "safe,cash,2024-01-09,1000\n", StandardOpenOption.APPEND);
        shell.ok("template", "deploy", project.resolve("template.json"), "-yw", "books");
        assertThat(Files.readAllLines(project.resolve("top.csv")))
                .containsExactly("account_id,total_cents", "assets,1111", "cash,1110");
        shell.ok("template", "deploy", project.resolve("Books.java"), "-yw", "books");
        assertThat(rows("Pipeline.Summary", "books")).containsExactly("assets,2024-01-07,1,1000");
    }

    /** The shop east has 20,000 sales of one cent. West had as many of two, and its last was removed. */
    @Test
    void feedsKeepTheirRowsNumbersPositionsAndSinks() throws IOException, SQLException {
        unpack("3-feeds", "Till");
        assertThat(rows("Pipeline.Takings", "till")).containsExactly("east,20000", "west,39998");
        shell.ok("template", "deploy", project.resolve("template.json"), "-yw", "till");
        shell.ok("template", "deploy", project.resolve("Till.java"), "-yw", "till");
        Path sale = Files.writeString(project.resolve("sale.csv"), "shop,cents\n" + new UUID(0, 10) + ",7\n");
        for (int sequence : new int[] {2, 3}) {
            shell.ok(
                    "stream",
                    "append",
                    "Writeable.Sales",
                    sale,
                    "--producer",
                    "register",
                    "--sequence",
                    sequence,
                    "-w",
                    "till");
        }
        assertThat(shell.ok("stream", "get", "Writeable.Sales", "-w", "till"))
                .contains("\"40000\"")
                .doesNotContain("\"39999\"");
        Path renamed = Files.writeString(project.resolve("shop.csv"), "id,Shop name\n" + new UUID(0, 11) + ",north\n");
        shell.ok("stream", "upsert", "Writeable.Shops", renamed, "-w", "till");
        assertThat(sqlite("out.db", "SELECT name || cents FROM takings ORDER BY name"))
                .containsExactly("east20007", "north39998");
        assertThat(project.resolve("out").toFile().list()).containsExactlyInAnyOrder("east.csv", "north.csv");
    }

    /** Twenty archived files weigh 1 to 20, and the one in the folder 1,000. The last run failed on a file that is gone. */
    @Test
    void aLandingFolderTagsAndFailedRunsAreKept() throws IOException {
        unpack("3-years", "Depot");
        assertThat(shell.ok("query", "FROM Weight", "-w", "depot", "--commit", "close"))
                .contains("" + 20 * 21 / 2);
        assertThat(shell.ok("workspace", "history", "depot")).contains("close", "BAD_VALUE");
        assertThat(shell.ok("workspace", "keep", "-w", "depot")).contains("last 1 commit");
        shell.fails(3, "NOT_FRESH", "template", "deploy", project.resolve("template.json"), "-yw", "depot");
        Path copy = Files.writeString(project.resolve("in/copy.csv"), "day,kg\n2024-01-01,7\n");
        shell.fails(3, "in/7.csv", "template", "deploy", project.resolve("template.json"), "-yw", "depot");
        Files.move(copy, project.resolve("in/7.csv"));
        for (String template : List.of("template.json", "Depot.java")) {
            shell.ok("template", "deploy", project.resolve(template), "-yw", "depot", "--now", "2024-01-04T00:00:00Z");
            assertThat(rows("Pipeline.Weight", "depot")).containsExactly("" + (20 * 21 / 2 + 1000));
            assertThat(rows("Rejected.Weight", "depot")).containsExactly("2024-01-02,-1,north,impossible");
            assertThat(rows("Pipeline.Fleet", "depot"))
                    .map(row -> row.replaceAll("2024-01-0|T00:00:00.000Z", ""))
                    .containsExactly("a,2,1,2", "a,4,2,", "b,3,1,2");
        }
    }
}
