package dev.edk.tests.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.tests.cli.Shell;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The page of a template of forty pipelines, before and after a deploy fails, as Chromium shows it. */
class LargeReportTest {
    private static final List<String> REGIONS =
            List.of("North", "South", "East", "West", "Coast", "Hills", "Lakes", "Islands");
    private static final String REMARK = "remarkThatTheCustomerLeftAtTheCheckoutIfThereWasOne";
    private static final String WINDOWS =
            "Pipeline.Orders-in-each-window-of-six-hours_2c_-whatever-the-region-or-the-product";

    @TempDir
    static Path folder;

    private static Browser browser;
    private static Path good;
    private static Path failed;

    @BeforeAll
    static void deployAndThenFail() throws IOException {
        browser = new Browser(folder);
        Path template = folder.resolve("Retail.java");
        try (InputStream source = LargeReportTest.class.getResourceAsStream("/report/Retail.java")) {
            Files.copy(source, template);
        }
        orders("january.csv", IntStream.range(0, 100), 1);
        orders("later.csv", IntStream.range(100, 160), 1);
        Files.writeString(folder.resolve("products.csv"), "sku,Unit Price\ntea,2.50\njam,4.00\nrye,1.25\n");
        Files.writeString(folder.resolve("returns.csv"), "order,units\n3,1\n17,9\n");
        Path channel = Files.writeString(folder.resolve("prod.properties"), "most=7\n");
        Shell shell = new Shell(folder);
        shell.ok("template", "deploy", template, "-ycw", "retail", "--channel", channel);
        good = folder.resolve("good.html");
        shell.ok("workspace", "report", "-w", "retail", "-o", good);

        orders("wrong.csv", IntStream.range(200, 231), -1);
        Files.writeString(folder.resolve("returns.csv"), "order,units\n3,0\n");
        shell.fails(3, "returns nothing", "template", "deploy", template, "-yw", "retail", "--channel", channel);
        failed = folder.resolve("failed.html");
        shell.ok("workspace", "report", "-w", "retail", "-o", failed);
    }

    /** One an hour. The first has no remark, and the second has the remark "null". */
    private static void orders(String file, IntStream ids, int sign) throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("orders")).resolve(file),
                ids.mapToObj(id -> String.join(
                                ",",
                                "" + id,
                                Instant.parse("2024-01-01T00:30:00Z")
                                        .plus(Duration.ofHours(id))
                                        .toString(),
                                REGIONS.get(id % 8),
                                List.of("tea", "jam", "rye").get(id % 3),
                                "" + sign * (1 + id % 10),
                                id == 1 ? "\"null\"" : id % 4 == 2 ? "Leave it with the neighbour" : ""))
                        .collect(Collectors.joining("\n", "id,placed,region,sku,quantity," + REMARK + "\n", "\n")));
    }

    @AfterAll
    static void close() throws IOException {
        if (browser != null) {
            browser.close();
        }
    }

    private static String at(String id) {
        return "[id='" + id + "']";
    }

    private static List<String> inView(String selector) throws IOException {
        return browser.each(
                selector,
                "e => { const box = e.getBoundingClientRect(); return box.top >= 0 && box.bottom <= innerHeight ? e.innerText : null }");
    }

    @ParameterizedTest
    @ValueSource(ints = {Browser.DESKTOP, Browser.PHONE})
    void aWarningShowsAtTheTopAndNothingIsCut(int width) throws IOException {
        browser.open(good, width);
        browser.screenshot("large");
        assertThat(inView(".badge")).containsExactly("1 warning");
        assertThat(inView("#status li"))
                .singleElement()
                .asString()
                .contains("Pipeline.Returned", "order 17 returns 9 units");
        assertThat(browser.texts("#status .facts"))
                .singleElement()
                .asString()
                .contains("Template Retail", "Channel prod.properties", "most = 7");
        assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
                .isLessThanOrEqualTo(width);
        assertThat(browser.each(
                        ".column > *, .ends span, .count span, h2, h4, nav a",
                        "e => e.scrollWidth > e.clientWidth + 1 ? e.innerText : null"))
                .isEmpty();
        assertThat(browser.texts(at("Source.Orders/placed") + " .ends span"))
                .containsExactly("2024-01-01 00:30:00 UTC", "2024-01-07 15:30:00 UTC");
        assertThat(browser.texts(at("Source.Orders") + " h4")).contains(REMARK);
        assertThat(browser.requests()).containsExactly(good.toUri().toString());
        for (String stream : List.of(
                "Source.Orders",
                "Pipeline.Priced",
                "Pipeline.Total",
                "Pipeline.Change",
                "Pipeline.Subtotals",
                "Sink.Board")) {
            browser.scrollTo(at(stream));
            browser.screenshot(stream);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {Browser.DESKTOP, Browser.PHONE})
    void aFailedDeployShowsWithAllItsFailuresWhereverTheReaderIs(int width) throws IOException {
        browser.open(failed, width);
        browser.screenshot("failed");
        assertThat(inView(".verdict"))
                .singleElement()
                .asString()
                .contains("The last deploy failed, with 2 errors", "from before it");
        assertThat(browser.texts("#status .notice.failed"))
                .satisfiesExactlyInAnyOrder(
                        clean -> assertThat(clean)
                                .contains(
                                        "Pipeline.Clean",
                                        "order 200 has a negative quantity",
                                        "Retail.java:",
                                        "Failed.Clean"),
                        returned -> assertThat(returned).contains("Pipeline.Returned", "order 3 returns nothing"));
        assertThat(browser.each(".node.failed", "e => e.dataset.id"))
                .containsExactlyInAnyOrder("Pipeline.Clean", "Pipeline.Returned");
        assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
                .isLessThanOrEqualTo(width);

        browser.click("#status .notice.failed a[href='#Pipeline.Clean']");
        browser.screenshot("failed-stream");
        assertThat(inView(".badge")).containsExactly("Last deploy failed");
        assertThat(browser.texts(":target")).singleElement().asString().contains("failed here", "160 rows");
    }

    @Test
    void noEdgeRunsBehindABoxAndEachBoxHoldsItsWholeName() throws IOException {
        browser.open(good, Browser.DESKTOP);
        assertThat(browser.each(".node.Pipeline, .node.View", "e => e.dataset.id"))
                .hasSize(40);
        // Six in each region, and eleven others.
        assertThat(browser.each(".edge", "e => e.dataset.to")).hasSize(8 * 6 + 11);
        assertThat(browser.each(".edge", """
                edge => {
                  window.boxes ??= [...document.querySelectorAll('.node')].map(node => [node.dataset.id, node.querySelector('rect').getBoundingClientRect()]);
                  const screen = edge.getScreenCTM();
                  const near = (length, margin) => {
                    const {x, y} = edge.getPointAtLength(length).matrixTransform(screen);
                    return boxes.find(([, box]) => x > box.left - margin && x < box.right + margin && y > box.top - margin && y < box.bottom + margin)?.[0];
                  };
                  const end = edge.getTotalLength();
                  if (near(0, 1) !== edge.dataset.from || near(end, 6) !== edge.dataset.to) return 'loose: ' + edge.dataset.to;
                  for (let length = 0; length < end; length += 8) if (near(length, -2)) return edge.dataset.to + ' behind ' + near(length, -2);
                }""")).isEmpty();
        assertThat(
                        browser.each(
                                ".node text",
                                "e => e.getBBox().x + e.getBBox().width > e.parentNode.firstChild.getBBox().width ? e.textContent : null"))
                .isEmpty();
        assertThat(String.join(" ", browser.each("[data-id='" + WINDOWS + "'] .name", "e => e.textContent")))
                .isEqualTo("Orders in each window of six hours, whatever the region or the product");
    }

    @ParameterizedTest
    @ValueSource(ints = {Browser.DESKTOP, Browser.PHONE})
    void choosingABoxHighlightsItsInputsAndItsReaders(int width) throws IOException {
        browser.open(good, width);
        browser.click("[data-id='Pipeline.By-Product']");
        browser.screenshot("chosen");
        assertThat(browser.each(".node.input", "e => e.dataset.id"))
                .containsExactlyInAnyOrder("Pipeline.Priced", "Pipeline.Clean", "Source.Orders", "Source.Products");
        assertThat(browser.each(".node.reader", "e => e.dataset.id"))
                .containsExactlyInAnyOrder("Pipeline.Subtotals", "Sink.Board");
        assertThat(browser.each(".edge.input, .edge.reader", "e => e.dataset.to"))
                .hasSize(6);
        assertThat(browser.each(".node", "e => getComputedStyle(e).opacity == 1 ? 1 : null"))
                .hasSize(7);
        assertThat(browser.texts("#chosen .input")).containsExactly("Inputs: Pipeline.Priced, and 3 more beyond");

        browser.click("[data-id='Pipeline.By-Product']");
        assertThat(inView(":target h2")).containsExactly("Pipeline By Product");
        browser.click(at("Sink.Board") + " [data-choose]");
        assertThat(browser.each(".node.chosen", "e => e.dataset.id")).containsExactly("Sink.Board");
    }

    @ParameterizedTest
    @ValueSource(ints = {Browser.DESKTOP, Browser.PHONE})
    void searchLeadsToANumberAndTheNumberToItsFiles(int width) throws IOException {
        browser.open(good, width);
        browser.click("#search");
        browser.type("LAKES share");
        browser.screenshot("search");
        assertThat(browser.each("#found a", "e => e.hash"))
                .containsExactlyInAnyOrder(
                        "#Pipeline.Lakes-Share", "#Pipeline.Lakes-Share/sku", "#Pipeline.Lakes-Share/share");
        browser.click("#found a[href$='/share']");
        assertThat(browser.texts(":target .origin"))
                .containsExactly("From products.csv, column Unit Price", "From orders/*.csv, column quantity");

        browser.click(":target summary");
        assertThat(browser.texts(":target .trail li"))
                .anySatisfy(step -> assertThat(step)
                        .startsWith("Pipeline.Lakes Products.revenue revenue = Sum(gross) for each sku"))
                .anySatisfy(step ->
                        assertThat(step).startsWith("Pipeline.Total.revenue revenue = Sum(gross) over all rows"))
                .anySatisfy(step -> assertThat(step)
                        .startsWith(
                                "Pipeline.Priced.gross gross = right.price * quantity where right is Source.Products"))
                .anySatisfy(
                        step -> assertThat(step).contains("Source.Orders.quantity", "Units that the customer paid for"))
                .anySatisfy(
                        step -> assertThat(step)
                                .startsWith(
                                        "Pipeline.Lakes Kept.gross Keeps the rows for which there is no row of Pipeline.Returned"))
                .hasSize(8);
        browser.scrollTo(at("Pipeline.Lakes-Share"));
        browser.screenshot("way-back");
    }

    @ParameterizedTest
    @CsvSource({
        "later.csv, Source.Orders",
        "before returns, Pipeline.Total/revenue",
        "subtotals.csv, Sink.Board",
        "PartitionBy(region), Pipeline.Change/more"
    })
    void searchFindsFilesDescriptionsAndFormulas(String words, String id) throws IOException {
        browser.open(good, Browser.DESKTOP);
        browser.press("/");
        browser.type(words);
        browser.press("Enter");
        assertThat(browser.each(":target", "e => e.id")).containsExactly(id);
    }

    @Test
    void valuesAreShownAsWhatTheyAre() throws IOException {
        browser.open(good, Browser.DESKTOP);
        long cents = IntStream.range(0, 160)
                .mapToLong(id -> (1 + id % 10) * List.of(250L, 400L, 125L).get(id % 3))
                .sum();
        assertThat(browser.texts(at("Pipeline.Total/revenue") + " .chart"))
                .containsExactly(BigDecimal.valueOf(cents, 2).toPlainString());
        assertThat(browser.texts(at("Pipeline.North-Sales/region") + " .chart"))
                .containsExactly("North in all 20 rows");
        assertThat(browser.texts(
                        at("Pipeline.Total") + " .chart i, " + at("Pipeline.North-Sales/region") + " .chart i"))
                .isEmpty();
        assertThat(browser.each(at("Source.Orders/quantity") + " .steps i", "e => e.title"))
                .hasSize(10)
                .containsOnly("16 rows");
        assertThat(browser.each(
                        at("Source.Orders") + " > .scroll td:last-child > *", "e => e.className + ' ' + e.textContent"))
                .startsWith("null ", "value null");
        assertThat(browser.texts(".formula code"))
                .anyMatch(text -> text.contains("Tumbling(placed, Duration.ofHours(6))"))
                .contains("due = Maximum(placed.plus(Duration.ofDays(14)))");
        assertThat(browser.texts("main").get(0)).doesNotContain("21600000000", "1209600000000");
        assertThat(browser.texts(at("Source.Orders") + " .files td:not(:last-child)"))
                .containsExactly("orders/january.csv", "100", "orders/later.csv", "60");
        assertThat(browser.texts(at("Pipeline.North-Sales") + " .rows")).containsExactly("160 → 20 rows");
        assertThat(browser.texts(at("Pipeline.Change/more") + " .origin"))
                .containsExactly("From orders/*.csv, column quantity");
        assertThat(
                        browser.each(
                                "a[href]",
                                "e => document.getElementById(e.getAttribute('href').slice(1)) ? null : e.getAttribute('href')"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {Browser.DESKTOP, Browser.PHONE})
    void fitShowsTheWholeGraphAndBackReturnsToThePlace(int width) throws IOException {
        browser.open(good, width);
        browser.click("[data-zoom='0']");
        assertThat(browser.each(
                        "#canvas", "e => e.scrollWidth <= e.clientWidth + 4 && e.scrollHeight <= e.clientHeight + 4"))
                .containsExactly("true");
        String link = at("Pipeline.Total") + " [data-choose]";
        browser.click(link);
        assertThat(inView(link)).isEmpty();
        browser.evaluate(
                "new Promise(done => { addEventListener('popstate', () => setTimeout(done, 300)); history.back(); })");
        assertThat(inView(link)).containsExactly("Show in the graph");
    }
}
