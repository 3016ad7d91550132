package dev.edk.tests.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.tests.Example;
import dev.edk.tests.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a released version stored opens, whole, in this one. The archive is made once, by the script beside it, and the expected rows
 * follow from the four sales in that script.
 */
class FrozenFormatTest {
    private Path project;
    private Shell shell;

    @BeforeEach
    void unpack(@TempDir Path folder) throws IOException {
        project = folder.toRealPath();
        shell = new Shell(project);
        try (ZipInputStream zip = new ZipInputStream(getClass().getResourceAsStream("/frozen/format-1.zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = project.resolve(entry.getName());
                if (entry.isDirectory()) {
                    Files.createDirectories(file);
                    continue;
                }
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
                // Manifests and notes say where the project lies. Data files are checksummed, and say no such thing.
                if (entry.getName().matches("home/.*\\.json")
                        && !entry.getName().contains("/data/")) {
                    Files.writeString(file, Files.readString(file).replace("/srv/ledger", project.toString()));
                }
            }
        }
        Files.setLastModifiedTime(
                project.resolve("archive/old.parquet"), FileTime.from(Instant.parse("2024-01-01T00:00:00Z")));
        Files.writeString(project.resolve("Ledger.java"), Example.resource("frozen/Ledger.java"));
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

    @ParameterizedTest
    @ValueSource(strings = {"duckdb", "spark"})
    void aWorkspaceIsReadWrittenRolledBackAndRedeployed(String workspace) throws IOException {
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
        Files.writeString(
                project.resolve("sales/3.csv"), "id,shop,at,qty,amount,kg\ne,x,2024-01-03T00:00:00Z,4,0.50,0.125\n");
        shell.ok("template", "deploy", project.resolve("template.json"), "-yw", "duckdb");
        assertThat(rows("Pipeline.Totals", "duckdb")).containsExactly("x,3,8,12.00,2.125", "y,2,7,2.30,2.25");
        assertThat(rows("Pipeline.Products", "duckdb")).containsExactly("X," + 3 * 9 * 12, "Y," + 6 * 15);
    }

    @Test
    void aTemplateDeploysToANewWorkspace() throws IOException {
        Files.delete(project.resolve("out/totals.csv"));
        shell.ok("template", "deploy", project.resolve("template.json"), "-ycw", "new");
        Path targets = Files.writeString(project.resolve("v.json"), "{\"x\": {\"qty\": 10}, \"y\": {\"qty\": 20}}");
        shell.ok("stream", "set", "Writeable.Targets", targets, "-w", "new");
        assertEveryStream("new", 2);
    }

    @Test
    void aTemplateWithADatabaseIsReadAsFarAsItsPassword() {
        assertThat(shell.run("template", "deploy", project.resolve("database.json"), "-ycw", "new")
                        .err())
                .contains("Source.Rows", "LEDGER_PASSWORD");
    }
}
