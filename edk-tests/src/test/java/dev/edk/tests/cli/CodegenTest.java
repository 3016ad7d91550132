package dev.edk.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A generated record compiles, and reads the file that it was made from. */
class CodegenTest extends Sandboxed {
    private Shell shell;

    private String generate(Object... input) {
        shell = new Shell(box.root);
        shell.ok(Stream.concat(
                        Stream.of("codegen", "--overwrite", "-o", box.root.resolve("project/Data.java")),
                        Stream.of(input))
                .toArray());
        try {
            return Files.readString(box.root.resolve("project/Data.java")).replaceAll("\\s+", " ");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String read(String file) {
        box.write(
                "project/T.java",
                "import dev.edk.dsl.*; public class T implements TemplateDefinition { public Template define(Variables vars) { return Template.of(new SourceBuilder(\"S\").file(DataFields.TYPE, \""
                        + file + "\")); } }");
        shell.ok("template", "deploy", box.root.resolve("project"), "-ycw", "w");
        return shell.ok("stream", "get", "Source.S", "-w", "w", "--format", "jsonl", "--limit", "1")
                .replace("\"", "")
                .strip();
    }

    @Test
    void typesComeFromTheWholeFileAndNamesFromAnyHeader() {
        String header = "Report\nPost Code;2024 €;class;\"a\"\"); \\u000a */\";Cost $;COST %;when;ok;;名前;toString\n";
        Path file = box.write(
                "project/in.csv",
                header + "12345;1;x;1;1,50;1,5;13.01.2024;yes;;a;1\n".repeat(5000)
                        + "01067;2,5;;2;2,00;2;01.02.2024;no;;b;\n");
        assertThat(generate(file))
                .contains(
                        "String postCode",
                        "double column2024",
                        "@Nullable String classValue",
                        "@Decimal(precision = 18, scale = 2) BigDecimal cost",
                        "double cost2",
                        "LocalDate when",
                        "boolean ok",
                        "Long toStringValue");
        String row =
                "{postCode:12345,column2024:1.0,classValue:x,aU000a:1,cost:1.50,cost2:1.5,when:2024-01-13,ok:true,名前:a,toStringValue:1}";
        assertThat(read("in.csv")).isEqualTo(row);
        for (String other : List.of("in.parquet", "in.xlsx")) {
            shell.ok("stream", "materialize", "Source.S", "-w", "w", "-o", box.root.resolve("project/" + other));
            assertThat(generate(box.root.resolve("project/" + other)))
                    .contains(
                            "String postCode",
                            "double column2024",
                            "LocalDate when",
                            "boolean ok",
                            "Long toStringValue");
            assertThat(read(other)).startsWith("{postCode:12345,column2024:1.0,classValue:x");
        }
    }

    @Test
    void nestedJsonAndADeployedStream() {
        Path file = box.write("project/in.jsonl", """
                {"id": 1, "zip": "01067", "at": "2024-01-01T10:00:00Z", "tags": ["a", null], "owner": {"full name": "x"}, "odd": 1}
                {"id": 2, "zip": "10115", "at": "2024-01-01", "tags": [], "odd": [1]}
                """);
        assertThat(generate(file))
                .contains(
                        "long id",
                        "String zip",
                        "Instant at",
                        "List<@Nullable String> tags",
                        "@Nullable Owner owner",
                        "\"odd\" is left out");
        String row = read("in.jsonl");
        assertThat(row).isEqualTo("{id:1,zip:01067,at:2024-01-01T10:00:00.000Z,tags:[a,null],owner:{fullName:x}}");
        generate("Source.S", "-w", "w");
        assertThat(read("in.jsonl")).isEqualTo(row);
    }

    @Test
    void aVeryWideFileBecomesAnInterface() {
        generate(box.write(
                "project/in.csv",
                IntStream.range(0, 500).mapToObj(i -> "c" + i).collect(Collectors.joining(",", "", "\n"))
                        + IntStream.range(0, 500).mapToObj(i -> "" + i).collect(Collectors.joining(",", "", "\n"))));
        assertThat(read("in.csv")).startsWith("{c0:0,c1:1,").endsWith("c499:499}");
    }

    @Test
    void aTotalDoesNotWidenTypesAndADoubtfulNumberFitsEitherReading() {
        assertThat(generate(box.write(
                        "project/in.csv",
                        "id,day,amount\n1,2024-01-31,\"1,234\"\n2,2024-02-01,\"2,500\"\nTotal,,\"3,734\"\n")))
                .contains("long id", "double amount", "Line 4 looks like a total", ".decimalMark(")
                .doesNotContain("@Nullable");
    }

    @Test
    void wordsForNullAndRaggedRowsAreNamed() {
        assertThat(generate(box.write("project/in.csv", "id,country,units\n1,NA,3\n2,DE,n/a\n3,FR\n4,a,b,5\n5,IT,7\n")))
                .contains("long id", "String country", "String units", "Line 4", "2 values for 3 columns")
                .containsOnlyOnce("is text only because")
                .contains(".nullMarkers(\"n/a\")")
                .doesNotContain("@Nullable");
    }
}
