package dev.edk.tests.report;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.dsl.Groupers.Tumbling;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Edk;
import dev.edk.dsl.*;
import dev.edk.tests.Sandbox;
import dev.edk.tests.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A page with a warning, a stale stream and a database sink, as someone sees it who reads no Java. */
class PlainReportTest {
    @Schema
    record Booking(
            long id,
            @Nullable String region,
            String tier,
            String status,
            Instant at,
            @Column("USD per unit") long price) {}

    @Schema
    record KnownTier(String tier) {}

    @Schema
    record Placed(String region) {}

    @TempDir
    static Path folder;

    private static Browser browser;
    private static Path page;

    private static Template template(long least) {
        var source = new SourceBuilder("Bookings")
                .describedAs("What the till has sold")
                .file(BookingFields.TYPE, "bookings.csv");
        var all = source.outputStream();
        var tiers = source(
                "Tiers", KnownTierFields.TYPE, List.of(new KnownTier("t0"), new KnownTier("t1"), new KnownTier("t2")));
        var lines = from("Lines", all)
                .expectUnique(f -> f.id)
                .filter(f -> f.status.notEqualTo("cancelled"))
                .innerJoin(tiers, f -> f.tier, t -> t.tier)
                .outputStream();
        var revenue = new PipelineBuilder("Revenue")
                .describedAs("Dollars by region and tier")
                .from(lines)
                .rollup(f -> Row.of(f.region, f.tier), f -> Row.of(Map.of("revenue", Sum(f.price))))
                .outputStream();
        return Template.of(
                new SinkBuilder("Board")
                        .table(Jdbc.at("jdbc:sqlite:board.db"), "revenue")
                        .from(revenue),
                from("Cube", lines).cube(f -> Row.of(f.region, f.tier), f -> Row.of(Map.of("sales", Count()))),
                from("Cross", lines).crosstab(f -> f.region, f -> f.tier, f -> Row.of(Map.of("sales", Count()))),
                from("Hourly", source.watermark(f -> f.at, Duration.ZERO).outputStream())
                        .aggregate(f -> Tumbling(f.at, Duration.ofHours(1)), f -> Row.of(Map.of("sales", Count()))),
                from("Both", lines).union(all).warnEvery(f -> f.id.equalTo(5), f -> Const("five is odd")),
                from("Top", all)
                        .latestBy(f -> f.tier, f -> f.id)
                        .topBy(f -> f.price.descending(), 2)
                        .filter(f -> f.region.isNotNull())
                        .as(PlacedFields.TYPE),
                from("History", all).versions(f -> f.id, f -> f.at),
                from("Dear", all).filter(f -> f.price.greaterThan(least)));
    }

    /** Of 48 bookings, the 6 whose id is a multiple of 8 are cancelled, and the 12 of tier t3 have no known tier. The last is late. */
    @BeforeAll
    static void deploy() throws IOException {
        browser = new Browser(folder);
        Sandbox box = new Sandbox(folder, Edk.open(folder.resolve("home/workspaces/w")));
        box.write(
                "bookings.csv",
                "id,region,tier,status,at,USD per unit\n"
                        + IntStream.rangeClosed(1, 48)
                                .mapToObj(i ->
                                        i + "," + List.of("North", "South", "").get(i % 3) + ",t" + i % 4 + ","
                                                + (i % 8 == 0 ? "cancelled" : "paid") + ","
                                                + Instant.EPOCH.plusSeconds(600L * (i % 48)) + "," + i + "\n")
                                .collect(Collectors.joining()));
        box.edk.deploy(template(1), folder);
        box.edk.deploy(template(2), folder, options().withSelect("Revenue"));
        page = folder.resolve("page.html");
        new Shell(folder).ok("workspace", "report", "-w", "w", "-o", page);
    }

    @AfterAll
    static void close() throws IOException {
        if (browser != null) {
            browser.close();
        }
    }

    private static String text(String id, String within) throws IOException {
        return String.join(" | ", browser.texts("[id='" + id + "'] " + within));
    }

    @ParameterizedTest
    @ValueSource(ints = {Browser.DESKTOP, Browser.PHONE})
    void aStreamSaysWhatARowIsAndWhatWasLeftOut(int width) throws IOException {
        browser.open(page, width);
        browser.screenshot("plain");
        assertThat(text("status", "li"))
                .contains("Pipeline.Dear", "Rejected.Hourly: Holds 1 rejected row", "five is odd");
        assertThat(text("Pipeline.Revenue", ":is(.description, .about-stream)"))
                .contains(
                        "Dollars by region and tier",
                        "One row for each region and tier, and rows of subtotals and of the total.");
        // Three regions by three tiers, three subtotals and a total: 13 rows. The prices 1 to 48 add up to 1176, less
        // 168 and 300.
        assertThat(text("Pipeline.Revenue", ".more")).isEqualTo("… 4 more rows not shown");
        assertThat(browser.each(
                        "[id='Pipeline.Revenue'] .subtotal",
                        "e => e.querySelectorAll('.all').length + ' ' + e.querySelectorAll('.null').length"))
                .containsExactly("1 0", "1 0", "2 0");
        assertThat(text("Pipeline.Revenue", ".subtotal:last-child")).endsWith("708");
        for (String stream : List.of("Pipeline.Cube", "Pipeline.Cross")) {
            assertThat(browser.each(
                            "[id='" + stream + "'] .subtotal:last-child",
                            "e => e.querySelectorAll('.all').length + ' ' + e.lastElementChild.innerText"))
                    .containsExactly("2 30");
        }
        assertThat(browser.texts("[id='Pipeline.Revenue'] .drops p"))
                .containsExactly(
                        "6 rows in Pipeline.Lines, by the step that keeps the rows where status is not \"cancelled\".",
                        "12 rows in Pipeline.Lines, by the step that adds the row of Writeable.Tiers that has the same tier, and drops the rows that have none.");
        browser.click("[id='Pipeline.Revenue'] .drops li:first-child summary");
        assertThat(text("Pipeline.Revenue", ".drops td:first-child")).isEqualTo("8 | 16 | 24");
        assertThat(text("Pipeline.Hourly", ".drops p"))
                .startsWith("1 row in this stream, by the step that drops the rows that came too late");
        assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
                .isLessThanOrEqualTo(width);
        for (String stream : List.of("Pipeline.Revenue", "Pipeline.Lines", "Pipeline.Dear", "Sink.Board")) {
            browser.scrollTo("[id='" + stream + "']");
            browser.screenshot("plain-" + stream);
        }
    }

    @Test
    void stepsAndFiguresAreInWords() throws IOException {
        browser.open(page, Browser.DESKTOP);
        assertThat(text("Pipeline.Top", ".step").replaceAll(" \\w+ at \\w+\\.java:\\d+", ""))
                .isEqualTo(
                        "Keeps, for each tier, the row with the greatest id. | Keeps the first 2 rows by price, greatest first. | Keeps the rows where region has a value. | Keeps the columns region.");
        assertThat(text("Pipeline.Lines", ".step")).startsWith("Fails the deploy unless id is unique.");
        assertThat(text("Pipeline.History/validTo", ".formula"))
                .startsWith("validTo = the next version's validFrom")
                .doesNotContain("validFrom = ");
        assertThat(browser.texts("main").get(0)).doesNotContain("\"part\"", "n_null", "rows_in", "unmatched_");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "USD per unit:Source.Bookings/price",
                "five is odd:Pipeline.Both",
                "latestBy:Pipeline.Top",
                "till sold:Source.Bookings"
            })
    void searchFindsAllThatThePageSays(String wordsAndPlace) throws IOException {
        browser.open(page, Browser.PHONE);
        browser.click("#search");
        browser.type(wordsAndPlace.substring(0, wordsAndPlace.indexOf(':')));
        assertThat(browser.each("#found a", "e => e.hash.slice(1)"))
                .contains(wordsAndPlace.substring(wordsAndPlace.indexOf(':') + 1));
    }

    @Test
    void aWideTableSaysSoOnAPhoneAndIsWholeOnPaper() throws IOException {
        String cut =
                "e => e.checkVisibility() && e.scrollWidth > e.clientWidth + 1 ? getComputedStyle(e, '::before').content : null";
        browser.open(page, Browser.PHONE);
        assertThat(browser.each(".scroll", cut)).isNotEmpty().allMatch(hint -> hint.contains("Scroll sideways"));
        browser.print();
        assertThat(browser.each(".scroll", cut)).isEmpty();
    }

    @Test
    void aHiddenVariableAndAPrivateFieldShowNowhere(@TempDir Path own) throws IOException {
        Sandbox box = new Sandbox(own, Edk.open(own.resolve("home/workspaces/w")));
        String secret = "k9'x2<m7q4" + "z".repeat(70);
        TemplateDefinition salted = vars -> Template.of(new SinkBuilder("Out")
                .file("out.csv")
                .from(from(
                                "P",
                                new SourceBuilder("S")
                                        .file(KnownTierFields.TYPE, vars.string("token") + ".csv")
                                        .outputStream())
                        .filter(f -> f.string(vars.string("sortKey")).length().lessThan(vars.integer("pin")))
                        .warnEvery(
                                f -> f.tier.notEqualTo(vars.string("salt")),
                                f -> Const("is not " + vars.string("salt")))
                        .select(f -> new Row() {
                            private final StringExpr joined = f.tier.concat(vars.string("salt"));
                            StringExpr alias = Hash(joined);
                        })
                        .outputStream()));
        Template template =
                Template.define(salted, Map.of("salt", secret, "pin", "073519", "sortKey", "tier", "token", "w8rv3n"));
        Shell shell = new Shell(own);
        String failure = problem(() -> box.edk.deploy(template, own)).toString();
        box.write("w8rv3n.csv", "tier\ngold\n");
        String shown = failure
                + box.edk.plan(template, own, options().withExplain(true))
                + box.edk.deploy(template, own)
                + shell.ok("stream", "describe", "Pipeline.P", "-w", "w")
                + shell.ok("task", "logs", "--all", "-w", "w")
                + shell.ok("workspace", "report", "-w", "w", "-o", own.resolve("page.html"))
                + Files.readString(own.resolve("page.html"));
        assertThat(shown).contains("(hidden)", "Source.S/tier").doesNotContain("m7q4", "73519", "w8rv3n");
        assertThat(Files.readAllLines(own.resolve("out.csv")).get(0)).isEqualTo("alias");
    }

    @Test
    void aFailedDeployShowsNoParameterOfAUrl(@TempDir Path own) throws IOException {
        Sandbox box = new Sandbox(own, Edk.open(own.resolve("home/workspaces/w")));
        box.deploy(source("Tiers", KnownTierFields.TYPE, List.of()));
        String failure = box.failure(new SinkBuilder("Out")
                        .table(Jdbc.at("jdbc:h2:" + own.resolve("db") + ";IFEXISTS=TRUE;CACHE_SIZE=73519"), "t")
                        .from(source("Tiers", KnownTierFields.TYPE, List.of())))
                .toString();
        new Shell(own).ok("workspace", "report", "-w", "w", "-o", own.resolve("page.html"));
        assertThat(List.of(failure, Files.readString(own.resolve("page.html"))))
                .allMatch(text -> text.contains("jdbc:h2:") && !text.contains("73519"));
    }
}
