package dev.edk.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Cancellation;
import dev.edk.deploy.Edk;
import dev.edk.dsl.*;
import dev.edk.tests.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code edk query}, {@code --commit} and {@code workspace export}. */
class QueryCommandTest {
    @Schema
    record Tally(String label, long n) {}

    @TempDir
    Path folder;

    private Shell shell;

    @BeforeEach
    void deployTwice() {
        shell = new Shell(folder);
        for (List<Tally> rows :
                List.of(List.of(new Tally("old", 7)), List.of(new Tally("=a", 1), new Tally("b", 20)))) {
            Edk.open(Sandbox.place(shell.home().resolve("workspaces/w")))
                    .deploy(Template.of(new SourceBuilder("Tallies").value(TallyFields.TYPE, rows)), folder);
        }
    }

    @Test
    void printsEveryFormatAndWritesFiles() {
        String sql = "FROM Tallies ORDER BY n DESC";
        assertThat(shell.ok("query", sql, "-w", "w")).isEqualTo("label   n\n─────  ──\nb      20\n=a      1\n");
        assertThat(shell.ok("query", sql, "-w", "w", "--format", "csv")).isEqualTo("label,n\nb,20\n'=a,1\n");
        assertThat(shell.ok("query", sql, "-w", "w", "--format", "jsonl", "--limit", 1))
                .isEqualTo("{\"label\":\"b\",\"n\":\"20\"}\n");
        assertThat(new Shell(shell.home(), "-- none\nFROM Tallies WHERE n < 0", new Cancellation())
                        .ok("query", "-", "-w", "w", "--json"))
                .isEqualTo("{\"formatVersion\":1,\"data\":[]\n,\"errors\":[],\"warnings\":[]}\n");

        Path csv = folder.resolve("out.csv");
        shell.ok("query", sql, "-w", "w", "-o", csv, "--exact");
        shell.fails(2, "pass --overwrite", "query", "SELECT 1 AS one", "-w", "w", "-o", csv);
        assertThat(csv).hasContent("label,n\nb,20\n=a,1\n");
        shell.fails(2, "not found", "query", "SELECT nope FROM Tallies", "-w", "w", "-o", csv, "--overwrite");
        shell.ok("query", "SELECT 1 AS one", "-w", "w", "-o", csv, "--overwrite");
        assertThat(csv).hasContent("one\n1\n");

        Path database = folder.resolve("w.duckdb");
        assertThat(shell.ok("workspace", "export", "-w", "w", "-o", database))
                .contains("Tallies     2  Writeable.Tallies");
        shell.fails(2, "pass --overwrite", "workspace", "export", "-w", "w", "-o", database);
        shell.fails(2, "End the name in .duckdb", "workspace", "export", "-w", "w", "-o", csv, "--overwrite");
        assertThat(shell.ok("workspace", "export", "-w", "w", "-o", database, "--overwrite", "--commit", 1))
                .contains("Tallies     1");
    }

    @Test
    void eachReaderTakesAnEarlierCommit() throws IOException {
        assertThat(shell.ok("query", "SELECT label FROM Tallies", "-w", "w", "--commit", 1))
                .endsWith("old\n");
        assertThat(shell.ok("stream", "get", "Writeable.Tallies", "-w", "w", "--commit", 1))
                .contains("old");
        assertThat(shell.ok("stream", "describe", "Writeable.Tallies", "-w", "w", "--commit", 1))
                .contains("rows:  1\n");
        shell.ok(
                "stream",
                "materialize",
                "Writeable.Tallies",
                "-w",
                "w",
                "--commit",
                1,
                "-o",
                folder.resolve("old.csv"));
        assertThat(folder.resolve("old.csv")).hasContent("label,n\nold,7\n");
        shell.ok("workspace", "report", "-w", "w", "--commit", 1, "-o", folder.resolve("old.html"));
        assertThat(Files.readString(folder.resolve("old.html"))).contains(">old<");
        shell.fails(2, "keeps no commit 3. It has 1 to 2.", "query", "SELECT 1", "-w", "w", "--commit", 3);
    }

    @Test
    void anAssistantsQueryIsBoundedInRowsAndTimeAndWritesOnlyWithinItsFolder() throws IOException {
        Path out = Files.createDirectories(folder.resolve("out"));
        Path outside = Files.writeString(folder.resolve("mine.csv"), "mine");
        Files.createSymbolicLink(out.resolve("link.csv"), outside);
        List<String> answers = mcp(
                List.of("--output-folder", out.toString()),
                "'query','arguments':{'sql':'SELECT range AS i FROM range(1000000000000)','limit':2}",
                "'query','arguments':{'sql':'SELECT sum(n) AS s FROM Tallies'}",
                "'materialize','arguments':{'sql':'SELECT n FROM Tallies ORDER BY n DESC','file':'n.csv'}",
                "'materialize','arguments':{'sql':'SELECT 1','file':'n.csv'}",
                "'materialize','arguments':{'sql':'SELECT 1','file':'link.csv','overwrite':true}",
                "'materialize','arguments':{'file':'other.csv'}");
        assertThat(answers.get(0)).contains("rows:[{i:0},{i:1}],truncated:true");
        assertThat(answers.get(1)).contains("rows:[{s:21}],truncated:false");
        assertThat(out.resolve("n.csv")).hasContent("n\n20\n1\n");
        assertThat(answers.subList(3, 6)).allMatch(answer -> answer.contains("isError:true"));
        assertThat(outside).hasContent("mine");

        assertThat(mcp(
                                List.of("--query-timeout", "300ms"),
                                "'query','arguments':{'sql':'SELECT max(hash(range)) FROM range(1000000000000000)'}")
                        .get(0))
                .contains("stopped after 300 ms");
        Path profile = Files.writeString(folder.resolve("profile.json"), "{\"tools\": [\"materialize\"]}");
        assertThat(mcp(
                                List.of("--output-folder", out.toString(), "--profile", profile.toString()),
                                "'materialize','arguments':{'sql':'SELECT 1','file':'p.csv'}")
                        .get(0))
                .contains("There is no argument sql");
    }

    private List<String> mcp(List<String> flags, String... calls) {
        String input = Stream.of(calls)
                .map(call -> "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':" + call + "}}\n")
                .collect(Collectors.joining())
                .replace('\'', '"');
        return new Shell(shell.home(), input, new Cancellation())
                .ok(Stream.concat(Stream.of("mcp", "-w", "w"), flags.stream()).toArray())
                .replaceAll("[\\\\\"]", "")
                .lines()
                .toList();
    }
}
