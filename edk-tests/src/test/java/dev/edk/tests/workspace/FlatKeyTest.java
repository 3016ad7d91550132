package dev.edk.tests.workspace;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Snapshot;
import dev.edk.dsl.*;
import dev.edk.dsl.CollectionPipeline;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.Column;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.TemplatePart;
import dev.edk.format.Printer;
import dev.edk.internal.describe.Lineage;
import dev.edk.internal.program.Count;
import dev.edk.internal.template.TemplateJson;
import dev.edk.internal.workspace.Workspace;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Flat output leaves a key out only when a column holds it. */
class FlatKeyTest extends Sandboxed {
    @Schema
    record Order(long size, long cents) {}

    @Schema
    record Both(@Column("key.size") long keySize, long size) {}

    private static final CollectionStream<OrderFields> ORDERS =
            source("Orders", OrderFields.TYPE, List.of(new Order(2, 100), new Order(3, 7), new Order(2, 1)));

    private static CollectionPipeline<OrderFields> held(String name) {
        return from(name, ORDERS).aggregate(f -> f.size, f -> new OrderFields(f) {
            IntegerExpr cents = Sum(f.cents);
        });
    }

    private static CollectionPipeline<Row> clashing() {
        return from("P", ORDERS).aggregate(f -> f.size, f -> Row.of(Map.of("size", Sum(f.cents))));
    }

    private String csv(TemplatePart pipeline) {
        box.deploy(pipeline);
        return box.print("Pipeline.P", Printer.CSV).replace('\n', ' ').strip();
    }

    @Test
    void theKeyIsFollowedThroughEachStep() {
        assertThat(csv(held("P").filter(f -> f.cents.greaterThan(0)).topBy(f -> f.size, 9)))
                .isEqualTo("size,cents 2,101 3,7");
        assertThat(csv(from("P", ORDERS).aggregate(f -> f.size, f -> Row.of(Map.of("size", Unique(f.size))))))
                .isEqualTo("size 2 3");
        assertThat(csv(held("P").select(f -> Row.of(Map.of("SIZE", f.cents))))).isEqualTo("key.size,SIZE 2,101 3,7");
        assertThat(csv(held("P").select(f -> new OrderFields(f) {
                    IntegerExpr size = f.size.times(10);
                })))
                .isEqualTo("key.size,size,cents 2,20,101 3,30,7");
        assertThat(csv(from("P", ORDERS).keyBy(f -> f.cents).select(f -> new Row() {
                    IntegerExpr cents = f.size;
                    IntegerExpr other = f.cents;
                })))
                .isEqualTo("key.cents,cents,other 1,2,1 7,3,7 100,2,100");
        assertThat(csv(from("P", ORDERS).aggregate(f -> Row.of(f.size, f.cents), f -> new OrderFields(f) {
                    IntegerExpr cents = Count();
                })))
                .isEqualTo("key.cents,size,cents 1,2,1 100,2,1 7,3,1");
        assertThat(csv(from("P", ORDERS)
                        .crosstab(f -> f.size, f -> f.size, f -> Row.of(Map.of("margin", Sum(f.cents))))))
                .startsWith("row,column,key.margin,margin 2,2,cell,101");
        assertThat(csv(held("P")
                        .concatenate("source", "a", Map.of("b", held("Q").outputStream()))))
                .startsWith("key,size,cents,source 2,2,101,a");
    }

    @Test
    void aJoinsOtherSideHoldsTheKeyOnlyIfItAlwaysMatches() {
        var small = held("Small").filter(f -> f.size.equalTo(2)).outputStream();
        assertThat(csv(held("P").innerJoin(small, l -> l.size, r -> r.size, (l, r) -> r)))
                .isEqualTo("size,cents 2,101");
        assertThat(csv(held("P").leftJoin(small, l -> l.size, r -> r.size, (l, r) -> new OrderFields(r))))
                .isEqualTo("key.size,size,cents 2,2,101 3,,");
        assertThat(csv(from("P", ORDERS)
                        .filter(f -> f.cents.equalTo(1))
                        .rightJoin(held("All").outputStream(), l -> l.size, r -> r.size, (l, r) -> new OrderFields(l))))
                .isEqualTo("key.size,size,cents 2,2,1 3,,");
    }

    @Test
    void everyFormatAndReaderHasTheKey() {
        var sums = clashing().outputStream();
        List<String> formats = List.of("csv", "jsonl", "json", "parquet", "xlsx");
        box.deploy(formats.stream()
                .map(format ->
                        new SinkBuilder(format).file("out/sums." + format).from(sums))
                .toArray(TemplatePart[]::new));
        assertThat(box.root.resolve("out/sums.csv")).hasContent("key.size,size\n2,101\n3,7\n");
        assertThat(box.print("Pipeline.P", Printer.TABLE)).startsWith("key.size  size");
        try (Snapshot snapshot = box.edk.snapshot();
                Stream<Both> rows = snapshot.read("Pipeline.P", BothFields.TYPE)) {
            assertThat(rows).containsExactly(new Both(2, 101), new Both(3, 7));
            Path sorted = box.root.resolve("sorted.csv");
            for (String term : List.of("key.size:desc", "size")) {
                snapshot.materialize(List.of("Pipeline.P"), sorted, List.of(term), Printer.CSV);
                assertThat(sorted).hasContent("key.size,size\n3,7\n2,101\n");
            }
            Lineage lineage;
            try (Workspace.Pinned now = box.workspace().peek()) {
                lineage = new Lineage(TemplateJson.graphOf(now.workspace(), now.commit()));
            }
            assertThat(lineage.of("Pipeline.P", "key.size")).containsExactly("Writeable.Orders.size");
            assertThat(lineage.of("Pipeline.P", "size")).containsExactly("Writeable.Orders.cents");
        }
        for (String format : formats) {
            box.deploy(new SourceBuilder("Back").file(BothFields.TYPE, "out/sums." + format));
            assertThat(box.rows("Source.Back")).as(format).containsExactly("2,101", "3,7");
        }
    }

    @Test
    void aSinksHeaderDoesNotHideTheKey() {
        var totals = from("P", ORDERS).aggregate(f -> f.size, f -> new Row() {
            @Column("size")
            IntegerExpr total = Sum(f.cents);
        });
        box.deploy(new SinkBuilder("Out").file("out.csv").from(totals.outputStream()));
        assertThat(box.root.resolve("out.csv")).hasContent("key.size,size\n2,101\n3,7\n");
    }

    @Test
    @Tag("disk")
    void aManifestThatDoesNotSayWhatHoldsTheKeyReadsAlike() throws IOException {
        box.deploy(held("Held"), clashing());
        StoredManifests.edit(box.workspace(), ",\"keyCopies\":\\{[^}]*}", "");
        assertThat(box.rows("Held")).containsExactly("2,101", "3,7");
        assertThat(box.rows("P")).containsExactly("2,101", "3,7");
    }

    @Test
    void aWriteableStreamTakesItsOwnCsvOrOneColumnForBoth() {
        box.deploy(new SourceBuilder("W")
                .value(OrderFields.TYPE, OrderFields.TYPE, Map.of(new Order(1, 2), new Order(3, 4))));
        assertThat(box.print("Writeable.W", Printer.CSV)).isEqualTo("key.size,key.cents,size,cents\n1,2,3,4\n");
        box.edk.set("Writeable.W", box.write("w.csv", "key.size,key.cents,size,cents\n5,6,7,8\n"), options());
        assertThat(box.rows("Writeable.W")).containsExactly("5,6,7,8");
        box.edk.set("Writeable.W", box.write("w.csv", "size,cents\n7,8\n"), options());
        assertThat(box.rows("Writeable.W")).containsExactly("7,8,7,8");
        box.edk.set("Writeable.W", box.write("w.jsonl", "{\"key.cents\":1,\"size\":2,\"cents\":3}\n"), options());
        assertThat(box.rows("Writeable.W")).containsExactly("2,1,2,3");
        assertThat(problem(() -> box.edk.set(
                                "Writeable.W", box.write("w.csv", "key.size,size,cents\n,7,8\n"), options()))
                        .help())
                .contains("Fill the key");
    }
}
