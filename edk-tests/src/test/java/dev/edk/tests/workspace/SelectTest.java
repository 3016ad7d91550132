package dev.edk.tests.workspace;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Report;
import dev.edk.deploy.Snapshot;
import dev.edk.deploy.TaskState;
import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.internal.program.Count;
import dev.edk.tests.Sandboxed;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A deploy of some streams keeps the rest, and says which of those are out of date. */
class SelectTest extends Sandboxed {
    @Schema
    record Crate(String id, long kg) {}

    private final CollectionStream<CrateFields> crates =
            new SourceBuilder("Crates").file(CrateFields.TYPE, "crates.csv").outputStream();
    private final CollectionStream<CrateFields> spares =
            new SourceBuilder("Spares").file(CrateFields.TYPE, "spares.csv").outputStream();
    private final CollectionPipeline<CrateFields> heavy = from("Heavy", crates).filter(f -> f.kg.greaterThan(2));
    private final TemplatePart[] parts = {
        from("Total", heavy).aggregate(f -> Sum(f.kg)),
        new SinkBuilder("Out").file("out.csv").from(from("Light", crates).filter(f -> f.kg.lessThan(3))),
        from("Spare", spares).aggregate(f -> Count())
    };

    @BeforeEach
    void save() {
        box.write("crates.csv", "id,kg\na,1\nb,5\n");
        box.write("spares.csv", "id,kg\ns,1\n");
    }

    private Report select(String term, TemplatePart... template) {
        return box.edk.deploy(Template.of(template), box.root, options().withSelect(term));
    }

    private static List<String> with(Action action, Report report) {
        return report.streams().stream()
                .filter(change -> change.action() == action)
                .map(Report.Change::name)
                .sorted()
                .toList();
    }

    @Test
    void theRestKeepsItsRowsAndNoSinkPublishesThem() {
        box.deploy(parts);
        box.write("crates.csv", "id,kg\na,2\nb,7\n");
        Report report = select("Heavy", parts);
        assertThat(with(Action.BUILT, report)).containsExactly("Pipeline.Heavy", "Source.Crates");
        assertThat(with(Action.STALE, report)).containsExactly("Pipeline.Light", "Pipeline.Total");
        assertThat(with(Action.UNCHANGED, report)).containsExactly("Pipeline.Spare", "Source.Spares");
        assertThat(box.values("Total")).containsExactly(5L);
        assertThat(box.figures("Light", "rows_in")).doesNotContain("1");
        try (Snapshot snapshot = box.edk.snapshot()) {
            assertThat(snapshot.stale("Pipeline.Total")).contains("Pipeline.Heavy changed");
            assertThat(snapshot.stale("Pipeline.Heavy")).isEmpty();
        }
        assertThat(box.edk.tasks()).extracting(TaskState::status).contains(TaskState.Status.STALE);

        assertThat(box.root.resolve("out.csv").toFile().delete()).isTrue();
        assertThat(select("Total", parts).published()).isEmpty();
        assertThat(box.edk.rollback(OptionalLong.empty(), options()).published())
                .isEmpty();
        assertThat(box.root.resolve("out.csv")).doesNotExist();

        assertThat(with(Action.BUILT, box.deploy(parts))).containsExactly("Pipeline.Light", "Pipeline.Total");
        assertThat(box.values("Total")).containsExactly(7L);
        assertThat(box.stored("Total").stale()).isEmpty();
        assertThat(box.root.resolve("out.csv")).hasContent("id,kg\na,2\n");
    }

    @Test
    void aPlusAddsReadersAndASinkStandsForItsStreams() {
        assertThat(with(Action.BUILT, select("Heavy+", parts)))
                .containsExactly("Pipeline.Heavy", "Pipeline.Total", "Source.Crates");
        assertThat(problem(() -> box.rows("Light")).code()).isEqualTo(Code.STALE_STREAM);
        assertThat(with(Action.BUILT, select("Out", parts))).containsExactly("Pipeline.Light");
        assertThat(box.root.resolve("out.csv")).hasContent("id,kg\na,1\n");
        assertThat(problem(() -> select("Pipeline.Heavyy+", parts)).help()).contains("\"Heavy\"");
    }

    @Test
    void anUnselectedSourceMayBeBrokenAndIsCurrentAgainOnceItIsAsItWas() {
        box.deploy(parts);
        assertThat(box.root.resolve("spares.csv").toFile().delete()).isTrue();
        assertThat(with(Action.STALE, select("Total", parts))).containsExactly("Pipeline.Spare", "Source.Spares");
        save();
        assertThat(with(Action.UNCHANGED, select("Total", parts))).hasSize(6);
        assertThat(box.stored("Spare").stale()).isEmpty();
    }

    @Test
    void aViewHasNoValueOverRowsThatItsChecksHaveNotSeen() {
        var view = new PipelineBuilder("Unique").view().from(crates).expectUnique(f -> f.id);
        box.deploy(view, heavy, parts[2]);
        box.write("crates.csv", "id,kg\na,1\na,5\n");
        select("Spare", view, heavy, parts[2]);
        assertThat(box.rows("Unique")).containsExactly("a,1", "b,5");
        select("Heavy", view, heavy, parts[2]);
        assertThat(problem(() -> box.rows("Unique")).code()).isEqualTo(Code.STALE_STREAM);
    }

    @Test
    void aChangedTypeKeepsTheOldRowsAndSettingAValueLeavesThemStale() {
        var least = new SourceBuilder("Least").writeable(Types.INTEGER).outputStream();
        var enough = from("Enough", crates).filter(f -> f.kg.greaterThan(least.value()));
        box.deploy(heavy, enough);
        var ids = from("Heavy", crates).select(f -> new Row() {
            StringExpr id = f.id;
        });
        select("Enough", ids, enough);
        Report set = box.edk.set("Writeable.Least", Types.INTEGER, 0L, options());
        assertThat(with(Action.STALE, set)).containsExactly("Pipeline.Heavy");
        assertThat(box.rows("Enough")).hasSize(2);
        assertThat(box.rows("Heavy")).containsExactly("b,5");
    }

    @Test
    void allIndependentFailuresAreReportedAndNothingIsCommitted() {
        TemplatePart[] checked = {
            from("After", from("First", crates).errorEvery(f -> f.kg.greaterThan(8), f -> f.id))
                    .aggregate(f -> Count()),
            from("Second", crates).errorEvery(f -> f.kg.lessThan(0), f -> f.id),
            heavy,
            parts[2]
        };
        box.deploy(checked);
        box.write("crates.csv", "id,kg\na,-1\nb,9\n");
        assertThat(box.root.resolve("spares.csv").toFile().delete()).isTrue();
        assertThat(problems(() -> box.deployHard(checked)))
                .extracting(problem -> problem.details().get("stream"))
                .containsExactly("Source.Spares", "Pipeline.First", "Pipeline.Second");
        assertThat(box.edk.tasks())
                .extracting(task -> task.name() + " " + task.status().label())
                .contains("Pipeline.After not run", "Pipeline.Spare not run", "Pipeline.Heavy not committed");
        assertThat(box.edk.history()).hasSize(1);
        assertThat(box.rows("Heavy")).containsExactly("b,5");
    }
}
