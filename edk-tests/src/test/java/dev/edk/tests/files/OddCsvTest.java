package dev.edk.tests.files;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.*;
import dev.edk.dsl.FileSource;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.internal.text.Text;
import dev.edk.tests.Sandboxed;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Totals, markers and damage within a CSV file, which the engine's reader and the one in Java must treat alike. */
class OddCsvTest extends Sandboxed {
    @Schema
    record Reading(@Nullable String id, Double x, @Nullable Instant time) {}

    private List<String> readings(String content, UnaryOperator<FileSource<ReadingFields>> options) {
        box.write("in.csv", content);
        box.deploy(options.apply(new SourceBuilder("Readings").file(ReadingFields.TYPE, "in.csv")));
        return box.rows("Source.Readings");
    }

    @Test
    void timesTotalsAndPointsBetweenSemicolons() {
        UnaryOperator<FileSource<ReadingFields>> berlin = source -> source.zone(ZoneId.of("Europe/Berlin"));
        assertThat(readings("id,x,time\n a ,1e3,2024-07-01 12:00\n,NaN,2024-07-01T12:00:00.000001-02:00\n", berlin))
                .containsExactly("\" a \",1000.0,2024-07-01T10:00:00.000Z", ",NaN,2024-07-01T14:00:00.000001Z");
        assertThat(problem(() -> readings("id,x,time\na,1,2024-10-27 02:30\n", berlin))
                        .message())
                .contains("occurs twice in Europe/Berlin");

        for (int copies : List.of(2, 1000)) {
            assertThat(problem(() -> readings(
                                    "id,x,time\n" + "a,1.5,\n".repeat(copies) + "," + 1.5 * copies + ",\n",
                                    source -> source))
                            .message())
                    .contains("looks like a total");
            assertThat(problem(() -> readings("id;x;time\n" + "a;1.234;\n".repeat(copies), source -> source))
                            .help())
                    .contains(".decimalMark(");
        }
    }

    /** A title above the header sends a file to the reader in Java. */
    @Test
    void theEnginesReaderAndJavasAgreeOnDamagedFiles() {
        Random random = new Random(14);
        String clean = "a,1.5,2024-01-01T10:00:00Z\n\"b,\"\"c\",-2,\n";
        Function<String, Object> outcome = content -> {
            try {
                return readings(content, source -> source);
            } catch (EdkException e) {
                return e.code();
            }
        };
        for (int round = 0; round < 120; round++) {
            StringBuilder damaged = new StringBuilder(clean);
            for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
                int at = random.nextInt(damaged.length());
                damaged.replace(
                        at,
                        at + random.nextInt(2),
                        pick(
                                random,
                                List.of(
                                        "", "\"", ",", "\n", "\r", " ", "\t", "0", "e", ".", "-", "\\", "#", "\0", "é",
                                        " \"", "\" ")));
            }
            String file = "id,x,time\n" + clean.repeat(110) + damaged + clean.repeat(3);
            assertThat(outcome.apply(file))
                    .as(Text.quote(damaged.toString()))
                    .isEqualTo(outcome.apply("Title\n" + file));
        }
    }

    @Schema
    record Numbers(Long n, Double x) {}

    @Test
    void theEnginesReaderAndJavasAgreeOnNumbers() {
        Random random = new Random(15);
        Function<String, Object> outcome = content -> {
            box.write("in.csv", content);
            try {
                box.deploy(new SourceBuilder("Numbers").file(NumbersFields.TYPE, "in.csv"));
                return box.rows("Source.Numbers");
            } catch (EdkException e) {
                return e.code();
            }
        };
        for (int round = 0; round < 80; round++) {
            String number = Stream.generate(
                            () -> pick(random, List.of("1", "0", "25", "7", "-", "+", ".", "e", "_", "0x", " ")))
                    .limit(1 + random.nextInt(4))
                    .collect(Collectors.joining());
            String cell = random.nextInt(4) == 0 ? '"' + number + '"' : number;
            String clean = "a+b,-12,1.5e+3\n".repeat(150);
            String file = "id,n,x\n" + clean + (round % 2 == 0 ? "c," + cell + ",1\n" : "c,1," + cell + "\n") + clean;
            assertThat(outcome.apply(file)).as(cell).isEqualTo(outcome.apply("Title\n" + file));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 1000})
    void anOddRowInTheMiddleIsSeenAtAnySize(int copies) {
        UnaryOperator<String> amid =
                rows -> "id,x,time\n" + "a,2,\n".repeat(copies) + rows + "b,1,\n".repeat(copies + 9);
        for (String label : List.of(
                "Subtotal", "North Total", "Total", "Nord Ergebnis", "ИТОГО", "小計", "\"Grand total (EUR, net)\"")) {
            assertThat(problem(() -> readings(amid.apply(label + "," + 2 * copies + ",\n"), source -> source))
                            .message())
                    .contains("looks like a total");
        }
        Map.of(
                        "c,1,,\n",
                        "4 values for 3 columns",
                        "c,+-1,\n",
                        "is not a Float",
                        "\"c\" \"d\",1,\n",
                        "closing quote",
                        "c,1.234,\nd,\"1,5\",\n",
                        "mixes two spellings")
                .forEach((rows, words) -> assertThat(problem(() -> readings(amid.apply(rows), source -> source))
                                .message())
                        .contains(words));
        assertThat(readings(amid.apply("  \"c\",1,\nTotal Energy,7,\n"), source -> source))
                .contains("c,1.0,", "Total Energy,7.0,");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 40_000})
    void aTotalIsSeenInAColumnThatIsNotRead(int copies) {
        String rows = "a,tea,2,\n".repeat(copies);
        assertThat(problem(() -> readings(
                                "id,product,x,time\n" + rows + "a,Subtotal," + 2 * copies + ",\n" + rows.repeat(5),
                                source -> source))
                        .location()
                        .line())
                .isEqualTo(copies + 2);
    }

    @Test
    void namesAndCodesAreNotTakenForTotalsOrNulls() {
        box.write("in.csv", "n,id,x\n2024,Rent,500\n2024,Total Energy,0\n2024,Lump sum,500\n2024,Tea,1\n");
        box.deploy(
                new SourceBuilder("Numbers").file(NumbersFields.TYPE, "in.csv").nullMarkers("00000000"));
        assertThat(box.rows("Source.Numbers")).containsExactly("2024,500.0", "2024,0.0", "2024,500.0", "2024,1.0");
        assertThat(readings("id;x;time\n ;-999,90;2024-01-01\nb;1,5;\n", source -> source.nullMarkers("-999,9", " ")))
                .containsExactly(",,2024-01-01T00:00:00.000Z", "b,1.5,");
    }

    @Test
    void skippingTheLastTotalDoesNotHideAnother() {
        String file = "id,x,time\na,10,\na,20,\nTotal,30,\n" + "b,1,\n".repeat(9) + "Total,9,\n";
        assertThat(problem(() -> readings(file, source -> source.skipBelow(1)))
                        .location()
                        .line())
                .isEqualTo(4);
    }

    @Test
    void rowsAboveTheHeaderAreNotTakenForTitles() {
        String file = "id,y,time\na,1,2024-01-01\nid,x,time\nb,2,\n";
        Diagnostic problem = problem(() -> readings(file, source -> source));
        assertThat(problem.location().line()).isEqualTo(2);
        assertThat(problem.help()).contains(".skipAbove(2)");
        assertThat(readings(file, source -> source.skipAbove(2))).containsExactly("b,2.0,");
        assertThat(readings("Made,by,hand\nid,x,time\nb,2,\n", source -> source))
                .containsExactly("b,2.0,");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1000})
    void aNullMarkerIsSeenInAnySpelling(int copies) {
        for (String row : List.of("NA,-999,", "NA,-999.0,", "\tNA,\t-999,", "NA\u00A0,-9.99e2,")) {
            assertThat(readings(
                            "id,x,time\n" + "a,1,\n".repeat(copies) + row + "2024-01-01 00:00:00\n",
                            source -> source.nullMarkers("NA", "-999")))
                    .endsWith("a,1.0,", ",,2024-01-01T00:00:00.000Z");
        }
    }

    @Test
    void aKeyIsUniqueAcrossTheFilesOfAFolder() {
        box.write("in/1.csv", "id,x,time\na,1,\n");
        box.write("in/2.csv", "id,x,time\nb,1,\n");
        var keyed = new SourceBuilder("Readings")
                .files(ReadingFields.TYPE, "in", "*.csv")
                .keyBy(f -> f.id);
        box.deploy(keyed);
        box.write("in/3.csv", "id,x,time\na,2,\n");
        assertThat(box.failure(keyed).message()).contains("The key \"a\" is in both 1.csv and 3.csv");
    }
}
