package dev.edk.tests.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.dsl.FileSource;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.tests.Sandboxed;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rows are totals, which are doubtful, and which are plainly data. The larger files go to the engine's reader. */
class TotalsTest extends Sandboxed {
    @Schema
    record RemarkedLine(long id, double amount) {}

    private FileSource<RemarkedLineFields> file(String rows) {
        box.write("in.csv", "id,amount,remark\n" + rows);
        return new SourceBuilder("S").file(RemarkedLineFields.TYPE, "in.csv");
    }

    private List<Diagnostic> messages(FileSource<RemarkedLineFields> source) {
        box.deploy(source);
        return box.stored("Source.S").messages().stream()
                .map(message -> message.diagnostic())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Subtotal was wrong on my invoice",
                "Total Energy",
                "a total loss",
                "requests_total",
                "totally fine"
            })
    void aWordWithinOtherTextIsNeverEnough(String remark) {
        for (int first : List.of(0, 1)) {
            for (int place = 0; place < 6; place++) {
                int odd = first + place;
                String rows = IntStream.range(first, first + 6)
                        .mapToObj(i -> i + ",1.5," + (i == odd ? remark : "fine") + "\n")
                        .collect(Collectors.joining());
                assertThat(messages(file(rows))).as(rows).isEmpty();
                assertThat(box.rows("Source.S")).hasSize(6);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 2000})
    void sumsUnderAnUnknownLabelGiveAWarning(int copies) {
        String rows = "7,2.5,land\n".repeat(copies);
        String world = "7," + 2.5 * copies + ",World\n";
        assertThat(messages(file(rows + world))).singleElement().satisfies(warning -> {
            assertThat(warning.message()).contains("may be a total", "World");
            assertThat(warning.help()).contains(".skipBelow(1)", ".keepTotals()");
            assertThat(warning.location().line()).isEqualTo(copies + 2);
        });
        assertThat(box.stored("Source.S").messages().get(0).level()).isEqualTo(Level.WARNING);
        assertThat(box.rows("Source.S")).hasSize(copies + 1);
        assertThat(messages(file(rows + world).keepTotals())).isEmpty();
        assertThat(messages(file(world + rows)))
                .extracting(warning -> warning.location().line())
                .containsExactly(2L);
        assertThat(messages(file(rows))).isEmpty();
    }

    @Test
    void aSumOfGainsAndLossesIsSeenInALargeFile() {
        String rows = "7,-5,loss\n".repeat(1000) + "7,6,gain\n".repeat(835);
        assertThat(messages(file(rows + "7," + (6 * 835 - 5 * 1000) + ",World\n")))
                .hasSize(1);
    }

    @Test
    void evenStepsAreNoSum() {
        assertThat(messages(file("1,10,a\n2,20,b\n3,30,c\n"))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {6, 2000})
    void aSubtotalWithoutTheSumsIsDoubtfulInTheMiddleAndATotalNearTheEnd(int copies) {
        String rows = "7,2.5,tea\n".repeat(copies);
        String subtotal = "7,1,Subtotal\n";
        assertThat(messages(file(rows + subtotal + rows)))
                .singleElement()
                .satisfies(warning -> assertThat(warning.help()).contains(".skipTotals()"));
        assertThat(messages(file(rows + subtotal + rows).skipTotals()))
                .singleElement()
                .satisfies(note -> assertThat(note.message()).contains("Skipped 1 row"));
        assertThat(box.rows("Source.S")).hasSize(2 * copies);
        assertThat(box.failure(file(rows + subtotal)).message()).contains("looks like a total");
    }

    @Test
    void totalsCanBeDataAboveNotesThatAreSkipped() {
        box.deploy(file("1,2,a\n2,9,Total\nA note\n").skipBelow(1).keepTotals());
        assertThat(box.rows("Source.S")).containsExactly("1,2.0", "2,9.0");
        box.deploy(file("1,2,a\n2,9,Total\n").skipBelow(0));
        assertThat(box.rows("Source.S")).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 2000})
    void aLastRowWithOnlyALabelIsATotalWhateverItsNumbers(int copies) {
        String rows = "7,2.5,tea\n".repeat(copies);
        for (String last : List.of("7,500,Transactions Total", "7,500,GRAND_TOTAL", "7,500,(Total)")) {
            assertThat(box.failure(file(rows + last + "\n")).message()).contains("looks like a total");
            assertThat(box.failure(file(rows + last + "\nMade by the shop\n").rejectBadRows(0.5))
                            .message())
                    .contains("looks like a total");
        }
        assertThat(messages(file(rows + "7,500,Transactions Total\n" + rows))).isEmpty();
    }

    @Test
    void aRowWithoutALabelIsATotalOnlyIfAllItsNumbersAreSums() {
        String rows = "11,4,a\n12,2,b\n13,3,c\n";
        assertThat(box.failure(file(rows + "36,9,\n")).message()).contains("looks like a total");
        assertThat(messages(file(rows + "14,9,\n")))
                .singleElement()
                .satisfies(doubt -> assertThat(doubt.message()).contains("may be a total"));
        assertThat(box.rows("Source.S")).hasSize(4);
    }
}
