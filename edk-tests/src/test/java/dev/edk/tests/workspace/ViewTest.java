package dev.edk.tests.workspace;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.dsl.*;
import dev.edk.dsl.CollectionPipeline;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.dsl.Types;
import dev.edk.internal.describe.Descriptions;
import dev.edk.internal.describe.Lineage;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.program.Count;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.util.OptionalLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Views are named and never stored, and steps without a name are neither. */
@Tag("engine")
class ViewTest extends Sandboxed {
    @Schema
    record Parcel(String id, String depot, long kg) {}

    private final CollectionStream<ParcelFields> parcels =
            new SourceBuilder("Parcels").file(ParcelFields.TYPE, "parcels.csv").outputStream();

    private void save(String... rows) {
        box.write("parcels.csv", "id,depot,kg\n" + String.join("\n", rows) + "\n");
    }

    private CollectionPipeline<ParcelFields> heavy() {
        return new PipelineBuilder("Heavy").view().from(parcels).filter(f -> f.kg.greaterThan(2));
    }

    @Test
    void readersAndSinksComputeAViewOfAView() {
        save("a,x,2", "b,x,3", "c,y,10", "d,y,4");
        var sorted = new PipelineBuilder("Sorted").view().from(heavy()).orderBy(f -> f.kg.descending());
        TemplatePart[] parts = {
            from("Total", sorted).aggregate(f -> Sum(f.kg)),
            new SinkBuilder("Out").file("out.csv").from(sorted),
            new SinkBuilder("Light").file("light.csv").from(parcels.filter(f -> f.kg.lessThan(3)))
        };
        Report report = box.deploy(parts);
        assertThat(report.action("Pipeline.Heavy")).isEqualTo(Action.VIEW);
        assertThat(box.stored("Sorted").allFiles()).isEmpty();
        assertThat(box.values("Total")).containsExactly(17L);
        assertThat(box.rows("Sorted")).containsExactly("c,y,10", "d,y,4", "b,x,3");
        assertThat(box.root.resolve("out.csv")).hasContent("id,depot,kg\nc,y,10\nd,y,4\nb,x,3\n");
        assertThat(box.root.resolve("light.csv")).hasContent("id,depot,kg\na,x,2\n");
        assertThat(box.figures("Heavy", "rows_out")).containsExactly("3");

        assertThat(queriesOf(() -> assertThat(box.deploy(parts).published()).isEmpty()))
                .isEmpty();
        assertThat(box.edk.history()).hasSize(1);
        assertThat(queriesOf(() -> box.figures("Heavy", "rows_out"))).isEmpty();

        save("a,x,1");
        assertThat(box.deploy(parts).action("Pipeline.Total")).isEqualTo(Action.BUILT);
        assertThat(box.rows("Sorted")).isEmpty();
        assertThat(box.figures("Heavy", "rows_out")).containsExactly("0");
        assertThat(box.edk.rollback(OptionalLong.empty(), options()).action("Pipeline.Heavy"))
                .isEqualTo(Action.VIEW);
        assertThat(box.root.resolve("out.csv")).content().contains("c,y,10");
    }

    @Test
    void itsChecksRunWhenItOrItsInputChangesAndNotForItsReaders() {
        var checked = heavy().warnEvery(f -> f.kg.greaterThan(9), f -> f.id)
                .logEvery(f -> f.kg.equalTo(3), f -> f.id)
                .expectUnique(f -> f.id);
        var reader = from("Count", checked).aggregate(f -> Count());
        save("a,x,3", "big,x,10");
        Report first = box.deploy(reader);
        assertThat(first.at(Level.WARNING))
                .singleElement()
                .extracting(Diagnostic::message)
                .asString()
                .startsWith("Pipeline.Heavy")
                .contains("big");
        assertThat(first.at(Level.LOG)).hasSize(1);
        assertThat(box.deploy(reader).at(Level.LOG)).isEmpty();

        save("twin,x,3", "twin,y,4");
        assertThat(box.failure(checked).message()).startsWith("Pipeline.Heavy").contains("twin");
        assertThat(box.rows("Heavy")).containsExactly("a,x,3", "big,x,10");
    }

    @Test
    void aViewWaitsAndFollowsAWrittenValue() {
        save("a,x,2", "b,x,3");
        var least = new SourceBuilder("Least").writeable(Types.INTEGER).outputStream();
        var enough = parcels.filter(f -> f.kg.greaterThan(least.value()));
        var view = new PipelineBuilder("Kept").view().from(parcels).semiJoin(enough, f -> f.id, other -> other.id);
        Report report = box.deploy(from("Count", view).aggregate(f -> Count()));
        assertThat(report.streams())
                .extracting(Report.Change::name)
                .containsExactlyInAnyOrder("Source.Parcels", "Writeable.Least", "Pipeline.Kept", "Pipeline.Count");
        assertThat(report.action("Pipeline.Count")).isEqualTo(Action.WAITING);
        assertThat(problem(() -> box.rows("Kept")).code()).isEqualTo(Code.STREAM_WAITING);
        box.edk.set("Writeable.Least", Types.INTEGER, 2L, options());
        assertThat(box.rows("Kept")).containsExactly("b,x,3");
        assertThat(box.values("Count")).containsExactly(1L);
    }

    @Test
    @Tag("disk")
    void aReadRefusesAnInputThatIsDamagedOrHasChanged() throws IOException {
        save("a,x,3");
        Files.createDirectories(box.root.resolve("in"));
        String target = box.root.resolve("in/a.parquet").toString().replace("'", "''");
        duck("COPY (SELECT 'p' AS id, 'x' AS depot, 5::BIGINT AS kg) TO '" + target + "'");
        box.deploy(
                heavy(),
                new PipelineBuilder("Outside")
                        .view()
                        .from(new SourceBuilder("Folder")
                                .external(ParcelFields.TYPE, "in")
                                .outputStream())
                        .filter(f -> f.kg.greaterThan(0)));
        assertThat(box.rows("Outside")).containsExactly("p,x,5");

        duck("COPY (SELECT 'q' AS id, 'x' AS depot, 6::BIGINT AS kg) TO '" + target + "'");
        assertThat(problem(() -> box.rows("Outside")).code()).isEqualTo(Code.FILE_CHANGED);
        Files.writeString(box.path(box.stored("Source.Parcels").files().get(0)), "torn");
        assertThat(problem(() -> box.rows("Heavy")).message())
                .startsWith("Source.Parcels")
                .contains("damaged");
    }

    @Test
    @AlwaysMerging
    void aMergeNoticesAChangeBehindStepsWithoutAName() {
        var folder = new SourceBuilder("Days")
                .files(ParcelFields.TYPE, "days", "*.csv")
                .outputStream();
        var lightest = parcels.aggregate(f -> Minimum(f.kg)).outputStream();
        var count = from("Above", folder)
                .filter(f -> f.kg.greaterThan(lightest.value()))
                .aggregate(f -> Count());
        box.write("days/1.csv", "id,depot,kg\na,x,2\nb,x,5\n");
        save("z,x,1");
        box.deploy(count);
        box.write("days/2.csv", "id,depot,kg\nc,x,7\n");
        assertThat(box.deploy(count).action("Pipeline.Above")).isEqualTo(Action.MERGED);
        assertThat(box.values("Above")).containsExactly(3L);
        save("z,x,4");
        box.deploy(count);
        assertThat(box.values("Above")).containsExactly(2L);
    }

    @Test
    void lineageDescriptionsAndExplanationsSeeThroughStepsWithoutAName() {
        save("a,x,3");
        var loads = parcels.aggregate(f -> f.depot, f -> new Row() {
            StringExpr depot = f.depot;
            IntegerExpr load = Sum(f.kg);
        });
        var doubled = heavy().select(f -> new ParcelFields(f) {
            IntegerExpr twice = f.kg.times(2);
        });
        var shares = from("Shares", doubled)
                .lookup(loads, f -> f.depot, other -> other.depot)
                .select(f -> new Row() {
                    IntegerExpr rest = loads.of(f).load.minus(f.twice);
                    StringExpr depot = loads.of(f).depot;
                });
        Lineage lineage = new Lineage(Templates.graph(Template.of(shares)));
        assertThat(lineage.of("Pipeline.Shares", "rest")).containsExactly("Source.Parcels.kg");
        assertThat(lineage.of("Pipeline.Shares", "depot")).containsExactly("Source.Parcels.depot");
        assertThat(new Descriptions(Templates.graph(Template.of(shares)))
                        .of("Pipeline.Shares")
                        .get("rest"))
                .contains(
                        "load.minus(twice)",
                        "load = Sum(kg) for each group of depot",
                        "twice = kg.times(2), in Pipeline.Heavy")
                .doesNotContain("#");
        assertThat(String.join(
                        "\n",
                        box.edk
                                .plan(Template.of(shares), box.root, options().withExplain(true))
                                .streams()
                                .get(2)
                                .explanation()))
                .contains("(steps on Source.Parcels):", "  aggregate by depot", "lookup (steps on Source.Parcels) on")
                .doesNotContainPattern("#[0-9a-f]{8}");

        var names = from("Names", parcels.select(f -> new Row() {
                    StringExpr name = f.id;
                }))
                .union(parcels.select(f -> new Row() {
                    StringExpr name = f.depot;
                }));
        assertThat(new Lineage(Templates.graph(Template.of(names))).of("Pipeline.Names", "name"))
                .containsExactly("Source.Parcels.depot", "Source.Parcels.id");
    }
}
