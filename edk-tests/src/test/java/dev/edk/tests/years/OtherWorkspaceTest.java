package dev.edk.tests.years;

import static dev.edk.dsl.Aggregations.Maximum;
import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Batch;
import dev.edk.deploy.Edk;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.WorkspaceSource;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A stream of another workspace, under a record as the contract. */
@Tag("engine")
class OtherWorkspaceTest extends Sandboxed {
    @Schema
    record Item(String sku, Long cents, @Nullable String note) {}

    @Schema
    record Price(String sku, long cents) {}

    @Schema
    record Wrong(long sku, String colour) {}

    private static final String ITEMS = "Writeable.Items";

    private final WorkspaceSource<PriceFields> keyed = new SourceBuilder("Theirs")
            .workspace(PriceFields.TYPE, "catalog", "Prices")
            .keyBy(f -> f.sku);
    private Edk catalog;

    private void upsert(Item... items) {
        catalog.write(Batch.of().upsert(ITEMS, ItemFields.TYPE, List.of(items)));
    }

    @BeforeEach
    void theOtherTeam() {
        catalog = Edk.open(Sandbox.place(box.root.resolve("catalog")));
        var items = new SourceBuilder("Items")
                .feed(ItemFields.TYPE)
                .keyBy(f -> f.sku)
                .outputStream();
        catalog.deploy(
                Template.of(
                        from("Prices", items).aggregate(f -> f.sku, f -> new Row() {
                            IntegerExpr cents = Maximum(f.cents);
                        }),
                        from("Dearest", items).orderBy(f -> f.cents.descending()),
                        new PipelineBuilder("View").view().from(items)),
                box.root);
        upsert(new Item("a", 1L, null), new Item("b", 2L, null));
    }

    @AfterEach
    void close() {
        catalog.close();
    }

    @Test
    void itFollowsTheCurrentCommitOrATag() {
        catalog.tag("close", 2);
        var dearest = new SourceBuilder("Dearest")
                .workspace(
                        PriceFields.TYPE,
                        Sandbox.BUCKET ? Sandbox.place(box.root.resolve("catalog")) : "./catalog",
                        "Pipeline.Dearest");
        upsert(new Item("c", 3L, null));
        box.deploy(keyed.tag("close"), dearest);
        assertThat(box.rows("Source.Theirs")).containsExactly("a,1", "b,2");
        assertThat(box.rows("Source.Dearest")).containsExactly("c,3", "b,2", "a,1");
        assertThat(box.deploy(keyed.tag("close"), dearest).streams())
                .allMatch(change -> change.action() == Action.UNCHANGED);
        try (Edk trial = box.edk.trial()) {
            trial.deploy(Template.of(keyed), box.root);
            assertThat(new Sandbox(box.root, trial).rows("Source.Theirs")).hasSize(3);
        }
    }

    @Test
    void theRecordIsTheContract() {
        Function<String, SourceBuilder> named = SourceBuilder::new;
        assertThat(problems(() -> box.deployHard(named.apply("S").workspace(WrongFields.TYPE, "catalog", "Prices"))))
                .extracting(Diagnostic::code)
                .containsExactly(Code.TYPE_MISMATCH, Code.MISSING_COLUMN);
        assertThat(box.failure(named.apply("S").workspace(PriceFields.TYPE, "catalog", "View"))
                        .message())
                .contains("is not stored");
        assertThat(box.failure(named.apply("S").workspace(PriceFields.TYPE, "catalog", "Price"))
                        .help())
                .contains("Prices");
        assertThat(box.failure(named.apply("S").workspace(PriceFields.TYPE, "nobody", "Prices"))
                        .code())
                .isEqualTo(Code.FILE_NOT_FOUND);
        assertThat(box.failure(named.apply("S").workspace(PriceFields.TYPE, "workspace", "Prices"))
                        .code())
                .isEqualTo(Code.CYCLE);
        var byCents =
                named.apply("S").workspace(PriceFields.TYPE, "catalog", "Items").keyBy(f -> f.cents);
        box.deploy(byCents);
        upsert(new Item("c", 2L, null));
        assertThat(box.failure(byCents).code()).isEqualTo(Code.DUPLICATE_KEY);
        upsert(new Item("c", null, null));
        assertThat(box.failure(byCents).message()).contains("\"cents\"", "null in 1 row");
    }

    @AlwaysMerging
    @Test
    void aRowThatWasCorrectedMeanwhileBreaksNoContract() {
        var items = new SourceBuilder("Items")
                .workspace(PriceFields.TYPE, "catalog", "Items")
                .keyBy(f -> f.sku);
        box.deploy(items);
        upsert(new Item("c", null, null));
        upsert(new Item("c", 3L, null));
        box.deploy(items);
        assertThat(box.rows("Source.Items")).containsExactly("a,1", "b,2", "c,3");
    }

    /** Their change files serve for some steps, and for others their commit is gone or their files were written anew. */
    @AlwaysMerging
    @Test
    void itsReadersMergeEveryChange() {
        Random random = new Random(5);
        Map<String, Long> model = new TreeMap<>(Map.of("a", 1L, "b", 2L));
        var items = new SourceBuilder("Items")
                .workspace(PriceFields.TYPE, "catalog", "Items")
                .keyBy(f -> f.sku)
                .outputStream();
        var total = from("Total", items).aggregate(f -> Sum(f.cents));
        box.deploy(total, keyed);
        for (int step = 0; step < (SPARK ? 3 : 14); step++) {
            catalog.keep(1 + random.nextInt(5), 0);
            for (int writes = 1 + random.nextInt(3); writes > 0; writes--) {
                String sku = "k" + random.nextInt(6);
                if (random.nextInt(4) == 0) {
                    model.remove(sku);
                    catalog.write(Batch.of().remove(ITEMS, List.of(sku)));
                } else {
                    model.put(sku, (long) random.nextInt(3));
                    upsert(new Item(sku, model.get(sku), "" + step));
                }
            }
            assertThat(box.deploy(total, keyed).action("Pipeline.Total")).isNotEqualTo(Action.BUILT);
            List<String> rows = model.entrySet().stream()
                    .map(each -> each.getKey() + "," + each.getValue())
                    .toList();
            assertThat(List.of(box.rows("Source.Items"), box.rows("Source.Theirs")))
                    .containsOnly(rows);
            assertThat(box.values("Total"))
                    .containsExactly(model.values().stream().mapToLong(n -> n).sum());
        }
    }
}
