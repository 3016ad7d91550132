package dev.edk.tests.workspace;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Level;
import dev.edk.format.Printer;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.template.TemplateJson;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A template.json of each release deploys, with every operator and every step that the release had. freeze-templates made the archives. */
class FrozenTemplateTest extends Sandboxed {
    /** The rows of each pipeline of Steps.java, without their keys. */
    private static final Map<String, String> STEPS = Map.ofEntries(
            entry("elements", "15; 1"),
            entry("value", "10; 8; 14; 13"),
            entry("aggregate", "12; 1; 2"),
            entry("crosstab", "8; 6; 1; 12; 12; 7; 6; 0"),
            entry("pivot", "false,5,1; true,7,0"),
            entry("unpivot", "id,1; qty,5; id,2; qty,7; id,3; qty,1"),
            entry("disaggregate", "1; 5; 2; 7; 3; 1"),
            entry("concatenate", "Corner; Market; Kiosk; Corner; Market; Kiosk"),
            entry("offset", "-; 2; -; -"),
            entry("later", "false,2; true,-; true,-; true,-"),
            entry("distinct", "1; 3; 4"),
            entry("topBy", "3; 4"),
            entry("latestBy", "2,a; 3,b; 4,z"),
            entry("keyBy", "3; 4; 1; 2"),
            entry("checks", "1; 2; 3; 4"),
            entry("watermark", "5; 7; 2"),
            entry("innerJoin", "1,Corner; 2,Corner; 3,Market"),
            entry("leftJoin", "Corner,false; Corner,false; Market,false; -,true"),
            entry("lookup", "1,Corner; 2,Corner; 3,Market"),
            entry("rightJoin", "1,Corner; 2,Corner; 3,Market; 4,-"),
            entry("outerJoin", "2,Corner; 3,Market; -,Kiosk; 4,-"),
            entry("innerJoinMany", "1,Corner; 2,Corner; 3,Market"),
            entry("leftJoinMany", "1,Corner; 2,Corner; 3,Market; -,Kiosk"),
            entry("asOfJoin", "1,10; 2,20; 3,30"),
            entry("leftAsOfJoin", "1,10; 2,20; 3,30; 4,-"),
            entry("semiJoin", "a,Corner; b,Market"),
            entry("antiJoin", "c,Kiosk"),
            // The builders refuse these forms now, and a stored template keeps what they meant.
            entry("meanings", "12,3,5; 12,-,-; 1,1,4; 2,-,-"));

    /** Those that LaterSteps.java adds. */
    private static final Map<String, String> LATER_STEPS = Map.ofEntries(
            entry("view", "1; 2"),
            entry("union", "1; 2; 4"),
            entry("rollup", "12; 1; 13"),
            entry("cube", "12; 1; 13"),
            entry("fillGaps", "a,2024-01-01,5; a,2024-01-02,-; a,2024-01-03,7; b,2024-01-02,1"),
            entry("limit", "2; 1"),
            entry("as", "Corner; Market; Kiosk"),
            entry("crossJoin", "a,2024-01-01; a,2024-01-02; b,2024-01-01; b,2024-01-02; c,2024-01-01; c,2024-01-02"),
            entry("of", "Corner,false; Corner,false; Market,false; -,true"),
            entry("condition", "ab; ac; bc"),
            entry("validAt", "1,10; 2,20; 3,30"),
            entry("expect", "1; 2; 3"),
            entry("range", "5,6,5,5; 8,9,13,12; 6,8,6,8; 9,2,15,3"),
            entry("zone", "1; 1; 1; 1"),
            entry("dateWindow", "15"));

    private Report deploy(int format, String template) throws IOException {
        try (var zip = new ZipInputStream(getClass().getResourceAsStream("/frozen/templates-" + format + ".zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                box.write(entry.getName(), zip.readAllBytes());
            }
        }
        assertThat(box.root.resolve(template)).content().contains("\"formatVersion\" : " + format);
        return box.edk.deploy(
                Templates.of(TemplateJson.read(box.root.resolve(template)).graph()), box.root, Sandbox.options());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void everyStepGivesItsRows(int format) throws IOException {
        Report report = deploy(format, "steps.json");

        Map<String, String> expected = new HashMap<>(STEPS);
        expected.putAll(format == 1 ? Map.of() : LATER_STEPS);
        var softly = new SoftAssertions();
        expected.forEach((pipeline, rows) -> softly.assertThat(box.records(pipeline).stream()
                        .map(row -> row.values().stream()
                                .map(cell -> Objects.toString(cell, "-"))
                                .collect(Collectors.joining(",")))
                        .collect(Collectors.joining("; ")))
                .as(pipeline)
                .isEqualTo(rows));
        softly.assertAll();
        assertThat(box.get("transform")).isEqualTo("30");
        assertThat(box.records("Rejected.watermark"))
                .extracting(row -> row.get("id"))
                .containsExactly(3L);
        assertThat(report.at(Level.WARNING).toString()).contains("2 is large");
        assertThat(report.at(Level.LOG).toString()).contains("3 is small", "4 rows", "the total is 15");
        assertThat(Files.readAllLines(box.root.resolve("out/shops.csv")))
                .containsExactly("shop,name", "a,Corner", "c,Kiosk", "b,Market");
    }

    /** The results are those that the release's manual gave. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void everyOperatorGivesWhatItsExampleShowed(int format) throws IOException {
        deploy(format, "operators.json");

        Map<String, String> kinds = new HashMap<>();
        new ObjectMapper()
                .readTree(box.root.resolve("manifest.json").toFile())
                .at("/data/operators")
                .forEach(each ->
                        kinds.put(each.get("name").asText(), each.get("kind").asText()));
        List<String[]> examples = Files.readAllLines(box.root.resolve("examples.txt")).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" :: ", -1))
                .toList();
        assertThat(examples).extracting(cells -> cells[0]).containsAll(kinds.keySet());
        Map<String, JsonNode> results = new HashMap<>();
        var softly = new SoftAssertions();
        for (int i = 0; i < examples.size(); i++) {
            String[] cells = examples.get(i);
            String id = "e" + i;
            String kind = kinds.getOrDefault(cells[0], "analytic");
            String pipeline = kind.equals("grouper") ? id : kind;
            if (!results.containsKey(pipeline)) {
                results.put(pipeline, new ObjectMapper().readTree(box.print("Pipeline." + pipeline, Printer.JSON)));
            }
            JsonNode result = results.get(pipeline);
            String actual = result.isObject()
                    ? result.get(id).toString()
                    : StreamSupport.stream(result.spliterator(), false)
                            .map(entry -> kind.equals("grouper")
                                    ? entry.get("key") + ": " + entry.at("/value/rows")
                                    : entry.get("value").get(id).toString())
                            .collect(Collectors.joining(", "));
            softly.assertThat(actual.replace("\"", ""))
                    .as(cells[1])
                    .isEqualTo(
                            cells[2] + (kind.equals("function") ? ", " + (cells.length > 3 ? cells[3] : "null") : ""));
        }
        softly.assertAll();
    }
}
