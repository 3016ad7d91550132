package dev.edk.tests.refresh;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.dsl.Aggregations;
import dev.edk.internal.program.Count;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.tests.*;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a small change costs. Each of twelve days has the invoices "day-0" and "day-1", of 10 and 20. */
class RefreshTest extends Sandboxed {
    @Schema
    record Bill(String id, long revision, String shop, long cents) {}

    @Schema
    record Branch(String shop, String region) {}

    private static final String HEADER = "id,revision,shop,cents\n";
    private static final CollectionStream<BillFields> BILLS =
            new SourceBuilder("Bills").files(BillFields.TYPE, "in", "*.csv").outputStream();
    private static final CollectionStream<BranchFields> SHOPS =
            new SourceBuilder("Shops").file(BranchFields.TYPE, "shops.csv").outputStream();

    @BeforeEach
    void twelveDays() {
        box.write("shops.csv", "shop,region\nx,north\ny,south\n");
        for (int day = 0; day < 12; day++) {
            box.write("in/" + day + ".csv", HEADER + day + "-0,1,x,10\n" + day + "-1,1,y,20\n");
        }
    }

    private static CollectionStream<BillFields> current(String name) {
        return from(name, BILLS)
                .lookup(SHOPS, f -> f.shop, s -> s.shop, (f, s) -> new BillFields(f.id, f.revision, s.region, f.cents))
                .latestBy(f -> f.id, f -> f.revision)
                .warnEvery(f -> f.cents.greaterThan(100), f -> f.id)
                .outputStream();
    }

    private static TemplatePart totals(String of) {
        return from("Totals", current(of)).aggregate(f -> f.shop, f -> new Row() {
            IntegerExpr cents = Sum(f.cents);
        });
    }

    private List<Action> deploy(TemplatePart part, String... pipelines) {
        Report report = box.deploy(part);
        return Stream.of(pipelines)
                .map(name -> report.action("Pipeline." + name))
                .toList();
    }

    @Test
    @Tag("engine")
    void aCorrectionRewritesOnlyTheFileThatItCorrects() throws IOException {
        box.deploy(totals("Current"));
        List<Segment> before = box.stored("Current").segments();
        Path late = box.write("in/late.csv", HEADER + "3-0,2,y,500\n7-0,0,y,900\n");
        assertThat(deploy(totals("Current"), "Current", "Totals")).containsOnly(Action.MERGED);
        assertThat(box.rows("Totals")).containsExactly("north,110", "south,740");
        assertThat(box.stored("Current").segments())
                .filteredOn(before::contains)
                .hasSize(11);
        assertThat(box.stored("Current").messages()).singleElement().asString().contains("fired on 1 row", "3-0");
        assertThat(box.figures("Totals", "files_read")).containsExactly("2");
        assertThat(box.figures("Current", "rows_in")).containsExactly("26", "26", "24");

        Files.delete(late);
        assertThat(deploy(totals("Current"), "Current", "Totals")).containsOnly(Action.MERGED);
        assertThat(box.rows("Totals")).containsExactly("north,120", "south,240");
        assertThat(box.stored("Current").messages()).isEmpty();
    }

    /** A run that had to change to the exact form of the moments would start afresh. */
    @Test
    void aFirstOutlierAmongManyEqualValuesMerges() {
        IntStream.range(0, 12).forEach(day -> box.write("in/" + day + ".csv", HEADER + "a,1,x,10\n".repeat(10_000)));
        var spread = from("Spread", BILLS).aggregate(f -> Aggregations.PopulationVariance(f.cents));
        box.deploy(spread);
        box.write("in/late.csv", HEADER + "b,1,x,25\n");
        assertThat(deploy(spread, "Spread")).containsOnly(Action.MERGED);
        assertThat((Double) box.values("Spread").get(0))
                .isCloseTo(15.0 * 15 * 120_000 / 120_001 / 120_001, Assertions.withinPercentage(1e-7));
    }

    @Test
    void aTieAcrossFilesFailsAsInAFreshBuild() {
        box.deploy(totals("Current"));
        box.write("in/late.csv", HEADER + "3-0,1,x,11\n");
        assertThat(box.failure(totals("Current")).code()).isEqualTo(Code.NO_LATEST);
        assertThat(box.rows("Totals")).containsExactly("north,120", "south,240");
    }

    @Test
    void aCheckThatIsAddedSeesTheOldFiles() {
        box.deploy(from("Kept", BILLS).filter(f -> f.revision.equalTo(1)));
        box.write("in/late.csv", HEADER + "z,1,x,1\n");
        assertThat(box.failure(from("Kept", BILLS)
                                .errorEvery(f -> f.cents.equalTo(20), f -> f.id)
                                .filter(f -> f.revision.equalTo(1)))
                        .message())
                .contains("12 rows");
    }

    @Test
    void equalRowsSpareTheirReadersAndLaterMerges() {
        box.deploy(totals("Current"));
        box.write("shops.csv", "shop,region,note\nx,north,new\ny,south,\n");
        box.write("in/5.csv", HEADER + "5-0,1,x,10\r\n5-1,1,y,20\r\n");
        assertThat(deploy(totals("Current"), "Current", "Totals")).containsOnly(Action.UNCHANGED);
        assertThat(box.edk
                        .plan(Template.of(totals("Current")), box.root, options())
                        .streams())
                .extracting(Report.Change::action)
                .containsOnly(Action.UNCHANGED);
        box.write("in/12.csv", HEADER + "12-0,1,x,1\n");
        assertThat(deploy(totals("Current"), "Current", "Totals")).containsOnly(Action.MERGED);
        box.write("shops.csv", "shop,region\nx,south\ny,north\n");
        assertThat(deploy(totals("Current"), "Current", "Totals")).containsOnly(Action.BUILT);
        assertThat(box.rows("Totals")).containsExactly("north,240", "south,121");
    }

    @Test
    void theSameValuesInOtherRowsAreAChange() {
        TemplatePart copy = from("Copy", SHOPS).filter(f -> f.shop.notEqualTo(""));
        box.deploy(copy);
        box.write("shops.csv", "shop,region\ny,south\nx,north\n");
        assertThat(deploy(copy, "Copy")).containsExactly(Action.BUILT);
        assertThat(box.rows("Copy")).containsExactly("y,south", "x,north");
    }

    @Test
    void aRenameComputesNothingNowOrLater() {
        box.write("in/late.csv", HEADER + "3-0,2,y,500\n");
        box.deploy(totals("Current"));
        assertThat(queriesOf(() ->
                        assertThat(deploy(totals("Latest"), "Latest", "Totals")).containsOnly(Action.UNCHANGED)))
                .isEmpty();
        assertThat(box.stored("Latest").messages().get(0).diagnostic().message())
                .startsWith("Pipeline.Latest: ");
        box.write("in/12.csv", HEADER + "12-0,1,x,1\n");
        assertThat(deploy(totals("Newest"), "Newest", "Totals")).containsOnly(Action.MERGED);
        assertThat(box.rows("Totals")).containsExactly("north,111", "south,740");
    }

    @Test
    void aTextThatLooksLikeAStreamIsPartOfTheDefinition() {
        Function<String, TemplatePart> labelled =
                text -> from("Labelled", SHOPS).select(f -> new BranchFields(f.shop, Const(text)));
        box.deploy(labelled.apply("Source.Shops"));
        assertThat(deploy(labelled.apply("Source.Other"), "Labelled")).containsExactly(Action.BUILT);
    }

    @Test
    void inputsThatSwapPlacesAreAChange() {
        var one = new SourceBuilder("One").value(1L).outputStream();
        var five = new SourceBuilder("Five").value(5L).outputStream();
        box.deploy(from("Gap", SHOPS).aggregate(f -> Count().plus(five.value()).minus(one.value())));
        box.deploy(from("Gap", SHOPS).aggregate(f -> Count().plus(one.value()).minus(five.value())));
        assertThat(box.values("Gap")).containsExactly(-2L);
    }

    @Test
    void aDamagedKeptFileIsNotBuiltUpon() throws IOException {
        box.deploy(totals("Current"));
        Files.writeString(box.workspace().path(box.stored("Current").files().get(0)), "damaged");
        box.write("in/late.csv", HEADER + "0-0,2,x,11\n");
        assertThat(deploy(totals("Current"), "Current")).containsExactly(Action.BUILT);
        assertThat(box.rows("Totals")).containsExactly("north,121", "south,240");
    }

    @Test
    void explainSaysHowEachPipelineRefreshes() {
        var top = from("Top", current("Current")).topBy(f -> f.cents, 3).outputStream();
        Template template = Template.of(
                totals("Current"),
                from("After", top).filter(f -> f.cents.greaterThan(0)),
                from("Middle", BILLS).aggregate(f -> f.shop, f -> new Row() {
                    IntegerExpr cents = Median(f.cents);
                }),
                from("Used", SHOPS).semiJoin(BILLS, f -> f.shop, r -> r.shop));
        Map<String, String> notes = new TreeMap<>();
        box.edk
                .plan(template, box.root, options().withExplain(true))
                .streams()
                .forEach(stream -> stream.explanation().stream()
                        .filter(line -> line.startsWith("refresh: "))
                        .forEach(line -> notes.put(
                                stream.name().substring(9),
                                line.substring(9).replaceAll(" at RefreshTest.java:\\d+", ""))));
        assertThat(notes)
                .isEqualTo(
                        Map.of(
                                "Current", "by merging: the changed files, then the affected keys for the latestBy",
                                "Totals",
                                        "by merging: the changed files, then a merge of partial results for the aggregate",
                                "Middle", "by merging: the changed files, then the affected groups for the aggregate",
                                "Top", "in full, because the topBy compares the rows of all files",
                                "After", "in full, because no input of it changes file by file",
                                "Used",
                                        "in full, because what changes file by file is the right side of a join, or is read as one value"));
    }
}
