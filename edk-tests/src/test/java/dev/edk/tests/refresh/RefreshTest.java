package dev.edk.tests.refresh;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.Sandbox.duck;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Report;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.dsl.Aggregations;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.internal.change.Rule;
import dev.edk.internal.program.Count;
import dev.edk.internal.workspace.record.ChangeFiles;
import dev.edk.internal.workspace.record.KeptTable;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.tests.*;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a small change costs. Each of twelve days has the invoices "day-0" and "day-1", of 10 and 20. */
@AlwaysMerging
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
    void aCorrectionStoresOnlyTheRowsThatLeftAndCame() throws IOException {
        box.deploy(totals("Current"));
        List<Segment> before = box.stored("Current").segments();
        Path late = box.write("in/late.csv", HEADER + "3-0,2,y,500\n7-0,0,y,900\n");
        assertThat(deploy(totals("Current"), "Current", "Totals")).containsOnly(Action.MERGED);
        assertThat(box.rows("Totals")).containsExactly("north,110", "south,740");
        assertThat(box.stored("Current").segments()).isEqualTo(before);
        assertThat(box.stored("Current").changes())
                .singleElement()
                .extracting(ChangeFiles::left, ChangeFiles::came)
                .containsExactly(1L, 1L);
        assertThat(box.stored("Current").messages()).singleElement().asString().contains("fired on 1 row", "3-0");

        assertThat(box.figures("Current", "rows_in")).containsExactly("26", "26", "24");

        Files.delete(late);
        assertThat(deploy(totals("Current"), "Current", "Totals")).containsOnly(Action.MERGED);
        assertThat(box.rows("Totals")).containsExactly("north,120", "south,240");
        assertThat(box.stored("Current").messages()).isEmpty();
    }

    /** The mean and the variance of the rows that came merge with those that are kept. */
    @Test
    void aVarianceMerges() {

        var spread = from("Spread", BILLS).aggregate(f -> Aggregations.PopulationVariance(f.cents));
        box.deploy(spread);
        box.write("in/late.csv", HEADER + "b,1,x,45\nc,1,x,55\n");
        assertThat(deploy(spread, "Spread")).containsOnly(Action.MERGED);
        assertThat((Double) box.values("Spread").get(0))
                .isCloseTo(
                        (12 * 500 + 45 * 45 + 55 * 55) / 26.0 - Math.pow(460 / 26.0, 2),
                        Assertions.withinPercentage(1e-7));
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
        assertThat(deploy(totals("Current"), "Current", "Totals")).containsOnly(Action.MERGED);
        assertThat(box.rows("Totals")).containsExactly("north,240", "south,121");
    }

    @Test
    void theSameValuesInOtherRowsAreAChange() {
        TemplatePart copy = from("Copy", SHOPS).filter(f -> f.shop.notEqualTo(""));
        box.deploy(copy);
        box.write("shops.csv", "shop,region\ny,south\nx,north\n");
        assertThat(deploy(copy, "Copy")).containsExactly(Action.MERGED);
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
        TemplatePart total = from("Total", BILLS).aggregate(f -> Sum(f.cents));
        box.deploy(total);
        KeptTable state = box.stored("Total")
                .kept()
                .orElseThrow()
                .tables()
                .values()
                .iterator()
                .next();
        box.damage(state.rows().files().findFirst().orElseThrow());
        box.write("in/late.csv", HEADER + "0-0,2,x,11\n");
        assertThat(deploy(total, "Total")).containsExactly(Action.BUILT);
        assertThat(box.values("Total")).containsExactly(371L);
    }

    @Test
    void aRowAtTheTopIsOneRowToAReaderThatSeesNoPositions() {
        TemplatePart totals = totals("Current");
        box.deploy(totals);
        box.write("shops.csv", "shop,region\nz,east\nx,north\ny,south\n");
        assertThat(deploy(totals, "Current", "Totals")).containsExactly(Action.MERGED, Action.UNCHANGED);
        assertThat(box.stored("Current").changes()).isEmpty();
    }

    @Test
    void aColumnThatIsAddedOrEditedLeavesOtherReadersUnchanged() {
        Function<Long, TemplatePart[]> taxed = rate -> {
            var rows = from("Taxed", BILLS)
                    .select(f -> new BillFields(f) {
                        IntegerExpr tax = f.cents.times(rate);
                    })
                    .outputStream();
            return new TemplatePart[] {
                from("Cents", rows).aggregate(f -> Sum(f.cents)),
                from("Tax", rows).aggregate(f -> Sum(f.tax))
            };
        };
        box.deploy(from("Cents", from("Taxed", BILLS).select(f -> f).outputStream())
                .aggregate(f -> Sum(f.cents)));
        assertThat(box.deploy(taxed.apply(2L)).action("Pipeline.Cents")).isEqualTo(Action.UNCHANGED);
        assertThat(box.deploy(taxed.apply(3L)).action("Pipeline.Cents")).isEqualTo(Action.UNCHANGED);
        assertThat(box.values("Tax")).containsExactly(3 * 360L);
    }

    @Test
    void theChecksOfAViewLookOnlyAtWhatCame() {
        TemplatePart view = new PipelineBuilder("Seen").view().from(BILLS).latestBy(f -> f.id, f -> f.revision);
        box.deploy(view);
        box.write("in/late.csv", HEADER + "3-0,2,x,11\n");
        assertThat(queriesOf(() -> box.deploy(view))).isNotEmpty().noneMatch(sql -> sql.contains("hash of partition"));
        box.write("in/tie.csv", HEADER + "4-0,1,x,11\n");
        assertThat(box.failure(view).code()).isEqualTo(Code.NO_LATEST);
    }

    @Test
    @Tag("disk")
    void otherToolsGetPlainFilesWhichGoWithTheirCommit() throws IOException {
        box.deploy(totals("Current"));
        box.write("in/late.csv", HEADER + "3-0,2,x,11\n");
        box.deploy(totals("Current"));
        Path file;
        try (Snapshot snapshot = box.edk.snapshot()) {
            file = assertThat(snapshot.files("Pipeline.Current"))
                    .singleElement()
                    .actual();
        }
        Path copy = Files.copy(
                file, Files.createTempDirectory(box.root.getParent(), "plain").resolve("rows.parquet"));
        assertThat(duck("SELECT count(*) || ' ' || sum(cents) FROM '" + copy + "'"))
                .containsExactly("24 361");
        for (int revision = 3; revision <= 12; revision++) {
            assertThat(file).exists();
            box.write("in/late.csv", HEADER + "3-0," + revision + ",x,11\n");
            box.deploy(totals("Current"));
        }
        assertThat(file).doesNotExist();
    }

    /** The rows that left an external folder cannot be read. */
    @Test
    void aReplacedExternalFileRebuildsItsReaderAndNoMore() throws IOException {
        Path file = Files.createDirectories(box.root.resolve("lake")).resolve("a.parquet");
        Path written = box.root.resolveSibling("written.parquet");
        var copy = from(
                        "Copy",
                        new SourceBuilder("Lake")
                                .external(BranchFields.TYPE, "lake")
                                .outputStream())
                .filter(f -> f.shop.notEqualTo(""))
                .outputStream();
        TemplatePart regions = from("Regions", copy).aggregate(f -> Aggregations.Maximum(f.region));
        for (String region : List.of("east", "west")) {
            duck("COPY (SELECT 'x' AS shop, '" + region + "' AS region) TO '" + written + "'");
            Files.write(file, Files.readAllBytes(written));
            assertThat(deploy(regions, "Copy", "Regions"))
                    .containsExactly(Action.BUILT, region.equals("east") ? Action.BUILT : Action.MERGED);
        }
        assertThat(box.values("Regions")).containsExactly("west");
    }

    @Test
    void explainTellsTheRuleOfEachStep() {
        Template template = Template.of(
                totals("Current"),
                from("Top", BILLS).topBy(f -> f.cents, 3),
                from("Largest", BILLS).aggregate(f -> f.shop, f -> new Row() {
                    IntegerExpr cents = Aggregations.Maximum(f.cents);
                }),
                from("Middle", BILLS).aggregate(f -> Median(f.cents)));
        Map<String, List<String>> rules = new TreeMap<>();
        for (Report.Change stream :
                box.edk.plan(template, box.root, options().withExplain(true)).streams()) {
            rules.put(
                    stream.name(),
                    stream.explanation().stream()
                            .dropWhile(line -> !line.equals("refresh:"))
                            .skip(1)
                            .takeWhile(line -> line.startsWith(" "))
                            .map(line -> line.strip().replaceAll(" at RefreshTest.java:\\d+", ""))
                            .toList());
        }
        assertThat(rules.get("Pipeline.Current"))
                .containsExactly(
                        "lookup " + Rule.MATCHES.words(), "latestBy " + Rule.KEYS.words(), "warn " + Rule.ROWS.words());
        assertThat(rules.get("Pipeline.Totals")).containsExactly("aggregate " + Rule.TOTALS.words());
        assertThat(rules.get("Pipeline.Top")).containsExactly("topBy " + Rule.FIRST_ROWS.words());
        assertThat(rules.get("Pipeline.Largest")).containsExactly("aggregate " + Rule.MERGE.words());
        assertThat(rules.get("Pipeline.Middle")).containsExactly("aggregate " + Rule.WHOLE.words());
    }

    @Test
    void columnsThatSwapNamesInAViewAreAChange() {
        Function<Boolean, TemplatePart> reader = swapped -> from(
                        "Reader",
                        new PipelineBuilder("Named")
                                .view()
                                .from(SHOPS)
                                .select(f -> {
                                    Map<String, Expr<?>> columns = new LinkedHashMap<>();
                                    columns.put(swapped ? "b" : "a", f.shop);
                                    columns.put(swapped ? "a" : "b", f.region);
                                    return Row.of(columns);
                                })
                                .outputStream())
                .distinct(f -> Const(1));
        box.deploy(reader.apply(false));
        box.deploy(reader.apply(true));
        assertThat(box.records("Reader")).containsExactly(Map.of("b", "x", "a", "north"));
    }

    @Test
    void aLostStateLosesNoVersions() throws IOException {
        TemplatePart past = from("Past", BILLS)
                .topBy(f -> f.revision.descending(), 1)
                .versions(f -> Const("all"), f -> Const(LocalDate.EPOCH).plusDays(f.revision));
        box.deploy(past);
        box.write("in/late.csv", HEADER + "0-0,2,x,11\n");
        box.deploy(past);
        for (KeptTable state : box.stored("Past").kept().orElseThrow().tables().values()) {
            box.lose(state.rows().files().findFirst().orElseThrow());
        }
        assertThat(deploy(past, "Past")).containsExactly(Action.BUILT);
        assertThat(box.records("Past")).extracting(row -> row.get("revision")).containsExactly(1L, 2L);
    }

    @Test
    void streamsMayBeNamedLikeTheViewsOfAMerge() {
        var changed = from("Changed", SHOPS).filter(f -> f.shop.notEqualTo("")).outputStream();
        var held = from("Held", BILLS).filter(f -> f.cents.greaterThan(0)).outputStream();
        TemplatePart north = from("North", held)
                .lookup(
                        changed,
                        f -> f.shop,
                        s -> s.shop,
                        (f, s) -> new BillFields(f.id, f.revision, s.region, f.cents))
                .filter(f -> f.shop.equalTo("north"))
                .aggregate(f -> Sum(f.cents));
        box.deploy(north);
        box.write("shops.csv", "shop,region\nx,north\ny,north\n");
        box.write("in/late.csv", HEADER + "z,1,x,1\n");
        assertThat(deploy(north, "North")).containsExactly(Action.MERGED);
        assertThat(box.values("North")).containsExactly(361L);
    }
}
