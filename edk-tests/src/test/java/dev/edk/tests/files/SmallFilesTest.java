package dev.edk.tests.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.dsl.Aggregations;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.TemplatePart;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Many small files share stored ones, and each still reads as it would alone. */
@Tag("engine")
class SmallFilesTest extends Sandboxed {
    @Schema
    record Drop(long id, LocalDate day, double amount) {}

    private static final int FILES = 40;
    private static final LocalDate DAY = LocalDate.of(2024, 1, 13);

    /** The rows that each file has, as printed. */
    private final Map<String, List<String>> expected = new TreeMap<>();

    private static TemplatePart[] template() {
        var drops =
                new SourceBuilder("Drops").files(DropFields.TYPE, "in", "*.csv").outputStream();
        return new TemplatePart[] {
            Sandbox.from("Large", drops).filter(f -> f.amount.greaterThan(0)),
            Sandbox.from("Total", drops).aggregate(f -> Aggregations.Sum(f.id))
        };
    }

    /** Every fourth file is in a German spelling, under a title. */
    private void write(int number, int rows, int first) {
        String name = String.format(Locale.ROOT, "%02d.csv", number);
        boolean german = number % 4 == 3;
        StringBuilder text = new StringBuilder(german ? "Umsatz\nid;day;amount\n" : "id,day,amount\n");
        List<String> printed = new ArrayList<>();
        for (int i = 0; i < rows; i++) {
            long id = first + 100L * number + i;
            text.append(
                    german
                            ? id + ";" + (13 + i) + ".01.2024;" + (50 + i) + ",25\n"
                            : id + "," + DAY.plusDays(i) + "," + (50 + i) + ".25\n");
            printed.add("{key:{file:" + name + ",row:" + i + "},value:{id:" + id + ",day:" + DAY.plusDays(i)
                    + ",amount:" + (50 + i) + ".25}}");
        }
        box.write("in/" + name, text.toString());
        expected.put(name, printed);
    }

    private void writeAll() {
        Random random = new Random(3);
        IntStream.range(0, FILES).forEach(number -> write(number, number == 5 ? 0 : 4 + random.nextInt(9), 1000));
    }

    private void deployAndCheck() {
        box.deploy(template());
        String rows = expected.values().stream().flatMap(List::stream).collect(Collectors.joining(",", "[", "]"));
        assertThat(box.get("Source.Drops")).isEqualTo(rows);
        assertThat(box.get("Large")).isEqualTo(rows);
        assertThat(box.values("Total"))
                .containsExactly(Pattern.compile("id:(\\d+)")
                        .matcher(rows)
                        .results()
                        .mapToLong(id -> Long.parseLong(id.group(1)))
                        .sum());
    }

    @Test
    void rowsKeepTheirFilesAndPlacesThroughChanges() throws IOException {
        writeAll();
        deployAndCheck();
        assertThat(box.stored("Source.Drops").files()).hasSize(3);
        assertThat(box.stored("Source.Drops").messages())
                .filteredOn(note -> note.diagnostic().message().contains("decimal comma"))
                .hasSize(FILES / 4);

        var packs = box.stored("Source.Drops").files();
        write(FILES, 6, 1000);
        deployAndCheck();
        assertThat(box.stored("Source.Drops").files()).containsAll(packs).hasSize(4);

        write(7, 9, 50_000);
        Files.delete(box.root.resolve("in/11.csv"));
        expected.remove("11.csv");
        deployAndCheck();
    }

    @Test
    void aBadFileAmongThemIsNamed() {
        writeAll();
        Map.of(
                        "id,day,amount\n1,2024-01-01,1\n2.5,2024-01-01,1\n", "2.5",
                        "id,day,amount\n1,2024-01-01,1\n2,2024-02-30,1\n", "2024-02-30",
                        "id,day,amount\n1,2024-01-01,1\n2,2024-01-01,1,\n", "4 values",
                        "id,day,amount\n1,2024-01-01,1\n2,01/02/2024,1\n", "the month first")
                .forEach((text, cause) -> {
                    box.write("in/20.csv", text);
                    Diagnostic problem = box.failure(template());
                    assertThat(problem.message()).contains(cause);
                    assertThat(problem.location()).hasToString("in/20.csv:3");
                });
    }

    @Test
    void aRowOfSumsAmongThemIsDoubted() {
        writeAll();
        box.write("in/20.csv", "id,day,amount\n1,2024-01-01,3\n1,2024-01-01,10\n1,2024-01-01,4\n1,2024-01-01,17\n");
        assertThat(box.deploy(template()).at(Level.WARNING))
                .singleElement()
                .satisfies(warning -> assertThat(warning.location()).hasToString("in/20.csv:5"));
    }
}
