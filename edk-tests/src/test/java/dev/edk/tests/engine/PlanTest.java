package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.Const;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Figure;
import dev.edk.dsl.*;
import dev.edk.internal.program.Count;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a good run asks of its engine, and the figures that it leaves for later. */
class PlanTest extends Sandboxed {
    @Schema
    record Purchase(long item, long shop, long cents) {}

    @Schema
    record Label(long id, String name) {}

    private static final CollectionStream<PurchaseFields> PURCHASES = new SourceBuilder("Purchases")
            .file(PurchaseFields.TYPE, "purchases.csv")
            .outputStream();
    private static final CollectionStream<LabelFields> ITEMS =
            new SourceBuilder("Items").file(LabelFields.TYPE, "items.csv").outputStream();
    private static final CollectionStream<LabelFields> SHOPS = new SourceBuilder("Shops")
            .file(LabelFields.TYPE, "shops.csv")
            .keyBy(f -> f.id)
            .outputStream();

    @BeforeEach
    void writeFiles() {
        box.write("purchases.csv", "item,shop,cents\n1,1,10\n2,1,20\n3,1,40\n1,2,-1\n");
        box.write("items.csv", "id,name\n1,tea\n2,jam\n9,salt\n");
        box.write("shops.csv", "id,name\n1,Corner\n2,Market\n");
    }

    private static TemplatePart revenue(long least) {
        return from("Revenue", PURCHASES)
                .filter(f -> f.cents.greaterThan(least))
                .innerJoin(ITEMS, f -> f.item, item -> item.id, (f, item) -> f)
                .lookup(SHOPS, f -> f.shop, shop -> shop.id, (f, place) -> new PurchaseFields(f) {
                    StringExpr name = place.name;
                })
                .aggregate(f -> f.name, f -> new Row() {
                    IntegerExpr cents = Sum(f.cents);
                });
    }

    /** How often the queries of some work read each stream. */
    private static Map<String, Long> scans(Runnable work) {
        return Sandbox.queriesOf(work).stream()
                .flatMap(sql -> Pattern.compile("FROM (?:aside_)?(purchases|items|shops)_\\d+")
                        .matcher(sql)
                        .results())
                .collect(Collectors.groupingBy(found -> found.group(1), Collectors.counting()));
    }

    @Test
    void eachInputIsScannedOnceApartFromAFirstCheckOfAKey() {
        box.deploy(from("Keyed", SHOPS));
        assertThat(scans(() -> box.deploy(revenue(0)))).isEqualTo(Map.of("purchases", 1L, "items", 2L, "shops", 1L));
        assertThat(box.rows("Revenue")).containsExactly("Corner,30");
        assertThat(scans(() -> box.deploy(revenue(10)))).isEqualTo(Map.of("purchases", 1L, "items", 1L, "shops", 1L));

        box.write("items.csv", "id,name\n1,tea\n2,jam\n2,marmalade\n");
        assertThat(box.failure(revenue(10)).code()).isEqualTo(Code.FAN_OUT);
    }

    @Test
    void groupsNeedNoCheckWhenJoinedByAllPartsOfTheirKey() {
        var groups = PURCHASES.aggregate(f -> Row.of(f.item, f.shop), f -> new Row() {
            IntegerExpr total = Sum(f.cents);
        });
        var joined = from("Out", SHOPS)
                .innerJoin(groups, f -> Row.of(Const(1), f.id), g -> Row.of(PURCHASES.of(g).item, PURCHASES.of(g).shop))
                .aggregate(f -> Sum(groups.of(f).total));
        assertThat(scans(() -> box.deploy(joined))).containsEntry("purchases", 1L);
        assertThat(box.rows("Out")).containsExactly("9");
        assertThat(box.failure(from("Out", SHOPS).innerJoin(groups, f -> f.id, g -> PURCHASES.of(g).shop))
                        .code())
                .isEqualTo(Code.FAN_OUT);
    }

    @Test
    void figuresAreCountedWhenFirstAskedForAndThenKept() {
        box.deploy(revenue(0));
        assertThat(scans(() ->
                        assertThat(box.figures("Revenue", "unmatched_left")).containsExactly("1", "0")))
                .isNotEmpty();
        assertThat(scans(() -> assertThat(box.figures("Revenue", "rows_out")).containsExactly("3", "2", "2", "1")))
                .isEmpty();

        box.edk.deploy(Template.of(revenue(10)), box.root, options().withAudit(true));
        assertThat(scans(() ->
                        assertThat(box.figures("Revenue", "unmatched_right")).containsExactly("2", "1")))
                .isEmpty();
    }

    @Test
    void figuresAreGoneOnceAnExternalInputHasChanged() throws IOException {
        Files.createDirectories(box.root.resolve("in"));
        String copy = "COPY (SELECT i AS id, 'x' AS name FROM range(%d) t(i)) TO '"
                + box.root.resolve("in/a.parquet").toString().replace("'", "''").replace("%", "%%") + "'";
        duck(String.format(Locale.ROOT, copy, 5));
        box.deploy(from(
                        "Some",
                        new SourceBuilder("Labels")
                                .external(LabelFields.TYPE, "in")
                                .outputStream())
                .filter(f -> f.id.lessThan(2))
                .aggregate(f -> Count()));
        duck(String.format(Locale.ROOT, copy, 50));
        assertThat(box.figures("Some", "rows_out")).containsExactly("gone", "1");
    }

    @Test
    void theExplanationIsATreeWithTheAuthorsLines() {
        List<String> lines = box.edk
                .plan(Template.of(revenue(0)), box.root, options().withExplain(true))
                .streams()
                .get(3)
                .explanation();
        assertThat(lines.subList(lines.indexOf("plan:"), lines.indexOf("SQL:")).stream()
                        .map(line -> line.replaceAll(":\\d+", "")))
                .containsExactly(
                        "plan:",
                        "  write _key, cents",
                        "  aggregate by shops_name  (aggregate at PlanTest.java)",
                        "  check shops_id  (lookup at PlanTest.java)",
                        "  left join on shop = shops_id  (lookup at PlanTest.java)",
                        "  ├ inner join on item = id  (innerJoin at PlanTest.java)",
                        "  │ ├ filter on cents  (filter at PlanTest.java)",
                        "  │ │ scan Source.Purchases: item, shop, cents",
                        "  │ └ scan Source.Items: id",
                        "  └ scan Source.Shops: id, name",
                        "  once for its content: that the key of Source.Items is unique  (PlanTest.java)");
    }

    @Test
    void aRetryIsForOneOperatorAndIsRememberedForItsDefinition() {
        var sums = from("Sums", PURCHASES).aggregate(f -> Sum(f.cents.toFloat().times(1e-15)));
        box.deployHard(sums);
        assertThat(box.stored("Sums").run().figures())
                .contains(new Figure(1, "run", "float sums", "retry", "exact arithmetic"));
        box.write("purchases.csv", "item,shop,cents\n1,1,1\n");
        box.deploy(sums);
        assertThat(box.values("Sums")).containsExactly(1e-15);
    }
}
