package dev.edk.tests.workspace;

import static dev.edk.dsl.Aggregations.Count;
import static dev.edk.dsl.Aggregations.LinearRegression;
import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.dsl.Expressions.StringJoin;
import static dev.edk.tests.Sandbox.duck;
import static dev.edk.tests.Sandbox.options;
import static dev.edk.tests.Sandbox.problems;
import static dev.edk.tests.Sandbox.source;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.edk.codegen.TemplateLoader;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.Column;
import dev.edk.dsl.Description;
import dev.edk.dsl.FloatExpr;
import dev.edk.dsl.Include;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Template;
import dev.edk.internal.describe.Descriptions;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.GraphJson;
import dev.edk.internal.template.TemplateJson;
import dev.edk.tests.Sandboxed;
import dev.edk.tests.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Descriptions follow their columns, reach what is written, and rebuild nothing. */
class DescriptionTest extends Sandboxed {
    private static final String PAID = "What the customer paid, in cents";
    private static final String TILL = "The till that rang it up";
    private static final String TOWN = "The town of the till";

    @Schema
    record Receipt(
            @Description(TILL) String till,
            @Column("Paid") @Description(PAID) long cents,
            long items) {}

    @Schema
    record TippedReceipt(
            @Include Receipt receipt,
            @Description("What was left on top") long tip) {}

    @Schema
    record TillSite(@Description("The street and number") String street) {}

    @Schema
    @Value.Immutable
    interface TillRecord {
        String till();

        @Description(TOWN)
        String town();

        TillSite site();
    }

    @Schema
    record Takings(
            @Description("The till, as the ledger names it") String till, long cents) {}

    private final CollectionStream<ReceiptFields> receipts =
            source("Receipts", ReceiptFields.TYPE, List.of(new Receipt("a", 250, 2)));

    /** By way of template.json. */
    private Map<String, String> described(CollectionStream<?> steps) {
        Path file = box.write(
                "template.json",
                new TemplateJson(Templates.graph(Template.of(new PipelineBuilder("P").from(steps))), ".").text());
        return new Descriptions(TemplateJson.read(file).graph()).of("Pipeline.P");
    }

    @Test
    void followsRenamesFiltersViewsAndJoins() {
        var tills = source("Tills", TillRecordFields.TYPE, List.of());
        var large = new PipelineBuilder("Large")
                .view()
                .from(receipts)
                .filter(f -> f.cents.greaterThan(0))
                .select(f -> new Row() {
                    StringExpr register = f.till;
                    IntegerExpr amount = f.cents;
                    IntegerExpr count = f.items;
                });
        assertThat(described(large.outputStream()
                        .lookup(tills, f -> f.register, other -> other.till)
                        .select(f -> new Row(f) {
                            StringExpr place = tills.of(f).town;
                            StringExpr street = tills.of(f).site.street;
                        })))
                .containsExactly(
                        entry("register", TILL),
                        entry("amount", PAID),
                        entry("place", TOWN),
                        entry("street", "The street and number"));
    }

    @Test
    void followsGroupKeysAndIsReplacedWhereAValueIsComputed() {
        assertThat(described(receipts.aggregate(
                        f -> f.till,
                        f -> new Row() {
                            IntegerExpr cents = Sum(f.cents);

                            @Description("How many receipts it printed")
                            IntegerExpr printed = Count();
                        }.with(Row.of(f.till)))))
                .containsOnly(
                        entry("till", TILL),
                        entry(
                                "cents",
                                "Sum(cents) for each group of till, in Pipeline.P over Writeable.Receipts; cents: "
                                        + PAID),
                        entry("printed", "How many receipts it printed"));
        assertThat(described(receipts.rollup(
                        f -> new Row() {
                            StringExpr till = f.till;

                            @Description("Whole euros, rounded down")
                            IntegerExpr euros = f.cents.quotient(100);
                        },
                        f -> Row.of(Map.of("n", Count())))))
                .contains(entry("till", TILL), entry("euros", "Whole euros, rounded down"))
                .containsKeys("level", "n");
    }

    @Test
    void aCopiedRowKeepsOnlyTheDescriptionsOfWhatItLeavesAlone() {
        Map<String, String> changed = described(receipts.select(f -> new ReceiptFields(f) {
                    @Description("The till, in capitals")
                    StringExpr till = f.till.toUpperCase();
                })
                .select(f -> new ReceiptFields(f) {
                    {
                        cents = f.cents.times(2);
                    }
                }));
        assertThat(changed).containsEntry("till", "The till, in capitals");
        assertThat(changed.get("cents")).startsWith("cents.times(2), in Pipeline.P");
    }

    @Test
    void aRecordDescribesTheRowsThatAreMadeOfItOrHeldToIt() {
        Map<String, String> tipped = Map.of("till", TILL, "cents", PAID, "tip", "What was left on top");
        assertThat(described(source("Tips", TippedReceiptFields.TYPE, List.of())))
                .isEqualTo(tipped);
        assertThat(described(receipts.select(
                        f -> new TippedReceiptFields(new ReceiptFields(f.till, f.cents.abs(), f.items), f.items))))
                .isEqualTo(tipped);
        assertThat(described(receipts.as(TakingsFields.TYPE)))
                .containsExactly(entry("till", "The till, as the ledger names it"), entry("cents", PAID));
    }

    @Test
    void aUnionKeepsWhatItsInputsAgreeOn() {
        var own = receipts.select(f -> new Row(Row.of(f.till, f.cents)));
        assertThat(described(own.union(receipts.as(TakingsFields.TYPE).select(f -> new Row(f)))))
                .containsExactly(entry("cents", PAID));
    }

    @Test
    void aGeneratedOneReadsAsJavaWithinAThousandBytes() {
        assertThat(described(receipts.aggregate(f -> f.till, f -> new Row() {
                            FloatExpr slope = LinearRegression(f.items, f.items.times(2))
                                    .coefficients
                                    .get(0);
                        }))
                        .get("slope"))
                .isEqualTo(
                        "LinearRegression(items, items.times(2)).coefficients.get(0) for each group of till, in Pipeline.P over Writeable.Receipts");
        String text = described(receipts.select(f -> Row.of(Map.of(
                                "long",
                                StringJoin(
                                        f.till,
                                        StringJoin(Collections.nCopies(30, "😀".repeat(9))
                                                .toArray())))))
                        .select(f -> Row.of(Map.of(
                                "longer",
                                StringJoin(
                                        f.string("long"),
                                        StringJoin(Collections.nCopies(30, "é".repeat(19))
                                                .toArray()))))))
                .get("longer");
        assertThat(text.getBytes(UTF_8).length).isBetween(990, 1000);
        assertThat(text).contains(", in Pipeline.P").endsWith("…").isEqualTo(new String(text.getBytes(UTF_8), UTF_8));
    }

    private String withCustomCode(String text) {
        Path source = box.write("Coded.java", """
        import dev.edk.dsl.*;
        import java.util.List;

        public class Coded implements TemplateDefinition {
            @Schema record Coin(@Description("TEXT") long cents) {}

            record Worth() implements Bucketer<CoinFields, Coin, IntegerExpr, Long> {
                public DataType<CoinFields, Coin> input() { return CoinFields.TYPE; }
                public DataType<IntegerExpr, Long> output() { return Types.INTEGER; }
                public List<Long> keys(Coin coin) { return List.of(coin.cents()); }
            }

            public Template define(Variables vars) {
                return Template.of(new PipelineBuilder("P").from(new SourceBuilder("S").file(CoinFields.TYPE, "a.csv").outputStream())
                        .select(f -> Row.of(java.util.Map.of("worth", Groupers.Buckets(new Worth(), f)))));
            }
        }
        """.replace("TEXT", text));
        return GraphJson.canonical(Templates.graph(new TemplateLoader(box.root.resolve("cache"))
                        .load(source, Optional.empty(), Map.of())
                        .template())
                .streams());
    }

    @Test
    void aChangeIsNoneToCustomCodeThatReadsTheRecord() {
        assertThat(withCustomCode(PAID)).isEqualTo(withCustomCode(TILL));
    }

    private Graph withSinks(String paid) {
        var rows = new PipelineBuilder("P")
                .from(receipts)
                .select(f -> new ReceiptFields(f.till, f.cents, f.items.plus(1)))
                .outputStream();
        String json = new TemplateJson(
                        Templates.graph(Template.of(
                                new SinkBuilder("Parquet").file("p.parquet").from(rows),
                                new SinkBuilder("Csv").file("p.csv").from(rows))),
                        ".")
                .text();
        return TemplateJson.read(box.write("template.json", json.replace(PAID, paid)))
                .graph();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"' tbd '", "Nine long", "''", "To be determined.", "TODO: ask finance", "PLACEHOLDER"})
    void strictRefusesAWeakOneBeforeAWorkspaceIsMade(String text) {
        Graph graph = withSinks(text);
        assertThat(problems(() ->
                        box.edk.deploy(Templates.of(graph), box.root, options().withStrict(true))))
                .singleElement()
                .satisfies(problem -> {
                    assertThat(problem.code()).isEqualTo(Code.WEAK_DESCRIPTION);
                    assertThat(problem.message()).startsWith("Column \"cents\" of Pipeline.P has ");
                });
        assertThat(box.root.toFile().list()).containsExactly("template.json");
    }

    @Test
    void strictRefusesAColumnThatIsOnlyRenamed() {
        var sink = new SinkBuilder("Out")
                .file("p.csv")
                .from(new PipelineBuilder("P").from(receipts).select(f -> Row.of(Map.of("count", f.items))));
        assertThat(problems(() ->
                        box.edk.plan(Template.of(sink), box.root, options().withStrict(true))))
                .extracting(Diagnostic::message)
                .containsExactly("Column \"count\" of Pipeline.P has no description.");
    }

    private JsonNode inParquet(String file) throws IOException {
        return new ObjectMapper()
                .readTree(duck("SELECT decode(value) FROM parquet_kv_metadata('"
                                + box.root
                                        .resolve(file)
                                        .toString()
                                        .replace("'", "''")
                                        .replaceAll("[\\[*?{]", "[$0]") + "') WHERE decode(key) = 'edk.descriptions'")
                        .get(0));
    }

    @Test
    void aChangeRebuildsNothingAndReachesAllThatShowsIt() throws IOException {
        Shell edk = new Shell(box.root);
        Path template = box.root.resolve("template.json");
        withSinks("Ten letter");
        edk.ok("template", "deploy", template, "-w", "w", "-c", "-y", "--strict");
        assertThat(inParquet("p.parquet").get("Paid").asText()).isEqualTo("Ten letter");
        var csvWritten = Files.getLastModifiedTime(box.root.resolve("p.csv"));

        String odd = "It's <b>paid</b> \\ in €";
        withSinks(odd.replace("\\", "\\\\"));
        JsonNode deployed =
                new ObjectMapper().readTree(edk.ok("template", "deploy", template, "-w", "w", "-y", "--json"));
        assertThat(deployed.at("/data/streams").findValuesAsText("action")).containsExactly("unchanged", "unchanged");
        assertThat(inParquet("p.parquet").get("Paid").asText()).isEqualTo(odd);
        assertThat(Files.getLastModifiedTime(box.root.resolve("p.csv"))).isEqualTo(csvWritten);
        assertThat(edk.ok("stream", "describe", "Pipeline.P", "-w", "w"))
                .contains("cents  Integer  " + odd, "items  Integer  items.plus(1), in Pipeline.P");
        edk.ok("workspace", "report", "-w", "w", "-o", box.root.resolve("r.html"));
        assertThat(Files.readString(box.root.resolve("r.html")))
                .contains("&lt;b&gt;paid")
                .doesNotContain("<b>paid");
        edk.ok("stream", "materialize", "Pipeline.P", "-w", "w", "-o", box.root.resolve("m.parquet"), "--strict");
        assertThat(inParquet("m.parquet").get("cents").asText()).isEqualTo(odd);

        edk.fails(
                1,
                "\"items\" of Writeable.Receipts has no description",
                "stream",
                "materialize",
                "Writeable.Receipts",
                "-w",
                "w",
                "-o",
                box.root.resolve("n.parquet"),
                "--strict");
        assertThat(box.root.resolve("n.parquet")).doesNotExist();
    }
}
