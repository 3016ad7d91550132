package dev.edk.tests.years;

import static dev.edk.dsl.Aggregations.Count;
import static dev.edk.dsl.Analytics.PartitionBy;
import static dev.edk.dsl.Expressions.Const;
import static dev.edk.dsl.Expressions.StringJoin;
import static dev.edk.dsl.Groupers.Tumbling;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.edk.deploy.Action;
import dev.edk.deploy.ImmutableOptions;
import dev.edk.deploy.IncompleteDeploy;
import dev.edk.deploy.PreparedDeploy;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.DateTimeExpr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Template;
import dev.edk.dsl.Types;
import dev.edk.format.Printer;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A deploy that keeps going, and steps that set rows aside. */
@Tag("engine")
class BadNightTest extends Sandboxed {
    @Schema
    record Entry(long id, Long n) {}

    private final CollectionStream<EntryFields> good =
            new SourceBuilder("Good").file(EntryFields.TYPE, "good.csv").outputStream();
    private final CollectionStream<EntryFields> other =
            new SourceBuilder("Other").file(EntryFields.TYPE, "other.csv").outputStream();
    private final CollectionStream<EntryFields> strict = from("Strict", other)
            .rejectEvery(f -> f.n.lessThan(0), "negative")
            .errorEvery(f -> f.n.greaterThan(99), "large")
            .outputStream();
    private final Template template = Template.of(
            new SinkBuilder("GoodOut")
                    .file("good-out.csv")
                    .from(from("Mart", good).outputStream()),
            new SinkBuilder("BothOut")
                    .file("both-out.csv")
                    .from(from("Both", good).union(strict).outputStream()));

    private void save(String name, String... rows) {
        box.write(name + ".csv", "id,n\n" + String.join("\n", rows) + "\n");
    }

    private IncompleteDeploy keepGoing(Template deployed, ImmutableOptions options) {
        return catchThrowableOfType(
                IncompleteDeploy.class, () -> box.edk.deploy(deployed, box.root, options.withKeepGoing(true)));
    }

    private static List<String> stale(IncompleteDeploy failure) {
        return failure.report().streams().stream()
                .filter(change -> change.action() == Action.STALE)
                .map(Report.Change::name)
                .toList();
    }

    @BeforeEach
    void aGoodNight() {
        save("good", "1,1");
        save("other", "2,2");
        box.edk.deploy(template, box.root);
        save("good", "1,5");
    }

    @Test
    void whatDoesNotDependOnAFailureIsCommittedAndPublished() {
        save("other", "2,100", "3,-1");
        IncompleteDeploy failure = keepGoing(template, options());
        assertThat(failure.code()).isEqualTo(Code.CHECK_FAILED);
        assertThat(stale(failure)).containsExactlyInAnyOrder("Pipeline.Strict", "Rejected.Strict", "Pipeline.Both");
        assertThat(box.root.resolve("good-out.csv")).content().contains("1,5");
        assertThat(box.root.resolve("both-out.csv")).content().contains("1,1");
        assertThat(box.rows("Failed.Strict")).singleElement().asString().contains("100");
        assertThat(box.edk.tasks())
                .extracting(task -> task.name() + " " + task.status())
                .contains("Pipeline.Mart SUCCEEDED", "Pipeline.Strict FAILED", "Pipeline.Both STALE");
        assertThat(box.edk.failedRuns())
                .singleElement()
                .satisfies(run -> assertThat(run.commit()).isEqualTo(2));

        keepGoing(template, options());
        assertThat(box.edk.history()).hasSize(2);
        save("other", "2,2");
        box.edk.deploy(template, box.root, options().withKeepGoing(true));
        assertThat(box.workspace().head().streams())
                .allMatch(stream -> stream.stale().isEmpty());
        assertThat(box.root.resolve("both-out.csv")).content().contains("1,5", "2,2");
        assertThat(box.edk.failedRuns()).hasSize(2);
    }

    @Test
    void aMissingSourceIsLeftByAnApprovedPlanToo() throws IOException {
        Files.delete(box.root.resolve("other.csv"));
        try (PreparedDeploy prepared =
                box.edk.prepare(template, box.root, options().withKeepGoing(true))) {
            assertThat(prepared.report().at(Level.WARNING))
                    .extracting(Diagnostic::code)
                    .containsExactly(Code.FILE_NOT_FOUND);
            assertThat(stale(catchThrowableOfType(IncompleteDeploy.class, prepared::apply)))
                    .contains("Source.Other", "Pipeline.Both");
        }
        assertThat(box.rows("Mart")).containsExactly("1,5");
        assertThat(box.rows("Source.Other")).containsExactly("2,2");
    }

    @Test
    void aSinkThatFailsHoldsBackNoOther() {
        box.write("both-out.csv", "someone's notes");
        IncompleteDeploy failure = keepGoing(template, options());
        assertThat(failure.code()).isEqualTo(Code.FILE_EXISTS);
        assertThat(stale(failure)).isEmpty();
        assertThat(box.root.resolve("good-out.csv")).content().contains("1,5");
        assertThat(box.root.resolve("both-out.csv")).hasContent("someone's notes");
    }

    @Test
    void aWarningThatFailsLeavesItsReadersThoughTheyHaveRun() {
        save("other", "2,3", "3,-1");
        assertThat(stale(keepGoing(template, options().withFailOnWarning(true))))
                .contains("Pipeline.Strict", "Pipeline.Both");
        assertThat(box.rows("Both")).containsExactly("1,1", "2,2");
    }

    @Test
    void aStreamThatIsTooOldStaysStaleThroughAWrite() {
        Template dated = Template.of(
                from("Old", good).expectFresh(f -> Const(LocalDate.EPOCH), Period.ofDays(1)),
                new SourceBuilder("V").value(1L));
        box.edk.deploy(dated, box.root, options().withNow(Instant.EPOCH));
        assertThat(stale(keepGoing(dated, options()))).containsExactly("Pipeline.Old");
        box.edk.set("Writeable.V", Types.INTEGER, 2L, options());
        assertThat(box.stored("Old").stale()).isPresent();
    }

    @Test
    void severalStepsShareOneStreamOfRejectedRows() {
        save("good", "1,", "2,-2", "3,3", "4,4", "5,6");
        save("other", "3,30", "4,40", "5,50", "5,51", "1,0");
        var unique = other.rejectEvery(
                f -> Count().over(PartitionBy(f.id)).greaterThan(1),
                f -> StringJoin("one of ", Count().over(PartitionBy(f.id))));
        Report report = box.deploy(from("P", good)
                .rejectEvery(f -> f.n.lessThan(0), f -> StringJoin(f.id, " is negative"))
                .innerJoin(unique, f -> f.id, o -> o.id, (f, o) -> new Row() {
                    IntegerExpr id = f.id;
                    StringExpr n = o.n.toText();
                    StringExpr reason = Const("own");
                })
                .rejectEvery(f -> f.n.equalTo("40"), "forty"));
        assertThat(box.rows("P")).containsExactly("1,0,own", "3,30,own");
        assertThat(box.print("Rejected.P", Printer.CSV).lines())
                .containsExactly(
                        "id,n,n_,reason,reason_",
                        "5,50,,,one of 2",
                        "5,51,,,one of 2",
                        "2,-2,,,2 is negative",
                        "4,,40,own,forty");
        assertThat(report.at(Level.WARNING)).hasSize(3);
    }

    @Test
    void lateRowsJoinThem() {
        save("good", "1,500", "2,-2", "3,1");
        Function<EntryFields, DateTimeExpr> time = f -> Const(Instant.EPOCH).plusSeconds(f.n);
        var watched = new SourceBuilder("Good")
                .file(EntryFields.TYPE, "good.csv")
                .watermark(time, Duration.ZERO)
                .outputStream();
        box.deploy(from("P", watched)
                .rejectEvery(f -> f.n.lessThan(0), "negative")
                .aggregate(f -> Tumbling(time.apply(f), Duration.ofMinutes(1)), f -> Row.of(Count())));
        assertThat(box.rows("Rejected.P")).containsExactly("2,-2,negative", "3,1,late");
    }
}
