package dev.edk.tests.service;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.*;
import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SinkPart;
import dev.edk.dsl.Template;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A sink whose path has a column in it. */
class FilePerValueTest extends Sandboxed {
    @Schema
    record Line(@Nullable String tenant, long n) {}

    private static SinkPart sink(String path, Line... lines) {
        return new SinkBuilder("Out")
                .file(path)
                .from(source("Lines", LineFields.TYPE, List.of(lines)), f -> f.n.descending());
    }

    private Map<String, String> files() throws IOException {
        Map<String, String> found = new TreeMap<>();
        try (Stream<Path> all = Files.walk(box.root.resolve("out"))) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                found.put(
                        box.root.resolve("out").relativize(file).toString(),
                        Files.readString(file).strip().replaceAll("\\s+", " "));
            }
        }
        return found;
    }

    @Test
    void onlyChangedFilesAreWrittenAndOnlyOwnOnesGo() throws IOException {
        box.deploy(sink("out/{tenant}.csv", new Line("a", 1), new Line("b", 2), new Line("c", 3), new Line("a", 4)));
        Object untouched = Files.getAttribute(box.root.resolve("out/a.csv"), "fileKey");
        box.write("out/mine.csv", "mine");
        SinkPart next = sink("out/{tenant}.csv", new Line("b", 5), new Line("a", 1), new Line("a", 4));
        box.deploy(next);
        assertThat(files()).isEqualTo(Map.of("a.csv", "tenant,n a,4 a,1", "b.csv", "tenant,n b,5", "mine.csv", "mine"));
        assertThat(Files.getAttribute(box.root.resolve("out/a.csv"), "fileKey")).isEqualTo(untouched);
        assertThat(box.deploy(next).published()).isEmpty();
        Files.delete(box.root.resolve("out/b.csv"));
        box.deploy(next);
        assertThat(files()).containsEntry("b.csv", "tenant,n b,5");
    }

    @Test
    void aFileOfSomeoneElseIsNeitherReplacedNorDeleted() throws IOException {
        box.deploy(sink("out/{tenant}.csv", new Line("a", 1), new Line("b", 1)));
        box.write("out/b.csv", "edited");
        box.write("out/c.csv", "mine");
        assertThat(box.failure(sink("out/{tenant}.csv", new Line("a", 2))).message())
                .contains("b.csv", "edited");
        assertThat(box.failure(sink("out/{tenant}.csv", new Line("a", 2), new Line("b", 1), new Line("c", 1)))
                        .message())
                .contains("c.csv", "did not write");
        assertThat(files()).isEqualTo(Map.of("a.csv", "tenant,n a,1", "b.csv", "edited", "c.csv", "mine"));
    }

    @Test
    void noValueLeavesTheFolder() throws IOException {
        box.deploy(sink(
                "out/{tenant}/rows.jsonl",
                Stream.of("..", "../x", "/etc", "a\\b", "", null, "%null", "CON", "x.", "$1 é", "{n}")
                        .map(name -> new Line(name, 1))
                        .toArray(Line[]::new)));
        assertThat(files().keySet())
                .map(name -> name.replace("/rows.jsonl", ""))
                .containsExactlyInAnyOrder(
                        "%2E%2E",
                        "%2E.%2Fx", "%2Fetc", "a%5Cb", "%empty", "%null", "%25null", "%43ON", "x%2E", "$1 é", "{n}");
    }

    @Test
    void valuesThatAFileSystemWouldConfuseAreRefused() {
        assertThat(box.failure(sink("out/{tenant}.csv", new Line("Acme", 1), new Line("ACME", 1)))
                        .message())
                .contains("Acme", "ACME");
        assertThat(box.failure(sink("out/{tenant}.csv", new Line("\u00e9", 1), new Line("e\u0301", 1)))
                        .code())
                .isEqualTo(Code.DUPLICATE_KEY);
        assertThat(box.failure(sink("out/{tenant}{n}.csv", new Line("a1", 1), new Line("a", 11)))
                        .code())
                .isEqualTo(Code.DUPLICATE_KEY);
        assertThat(problem(() -> Template.of(sink("out/{tennant}.csv"))).toString())
                .contains("Did you mean \"tenant\"");
    }

    @Test
    void longValuesGetShortNamesOfTheirOwn() throws IOException {
        String start = "\u20ac".repeat(300);
        box.deploy(sink("out/{tenant}.csv", new Line(start + "a", 1), new Line(start + "b", 2)));
        assertThat(files().values())
                .containsExactlyInAnyOrder("tenant,n " + start + "a,1", "tenant,n " + start + "b,2");
    }

    @Test
    void aValueMovesBetweenTwoSinksOfOneFolder() throws IOException {
        for (long n : new long[] {1, 2, 1}) {
            var lines = source("Lines", LineFields.TYPE, List.of(new Line("2", n)));
            box.deploy(
                    new SinkBuilder("Ones").file("out/{tenant}.csv").from(lines.filter(f -> f.n.lessThan(2))),
                    new SinkBuilder("Twos").file("out/{n}.csv").from(lines.filter(f -> f.n.greaterThan(1))));
            assertThat(files()).isEqualTo(Map.of("2.csv", "tenant,n 2," + n));
        }
    }
}
