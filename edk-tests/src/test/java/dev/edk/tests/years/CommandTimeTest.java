package dev.edk.tests.years;

import static dev.edk.dsl.Expressions.Now;
import static dev.edk.dsl.Expressions.Today;
import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.Sandbox.options;
import static dev.edk.tests.Sandbox.problem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Batch;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.Types;
import dev.edk.tests.Sandboxed;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What depends on the time of the command: its readers, freshness, and versions. */
@Tag("engine")
class CommandTimeTest extends Sandboxed {
    @Schema
    record Seen(@Nullable String id, Instant at, LocalDate day) {}

    @Schema
    record Cost(@Nullable String sku, Long cents) {}

    private static final ZoneId AUCKLAND = ZoneId.of("Pacific/Auckland");

    private final CollectionStream<SeenFields> seen =
            new SourceBuilder("Seen").file(SeenFields.TYPE, "seen.csv").outputStream();
    private final CollectionStream<CostFields> prices =
            new SourceBuilder("Prices").file(CostFields.TYPE, "prices.csv").outputStream();

    private static Instant may(int day, int hour) {
        return Instant.parse("2024-05-01T00:00:00Z")
                .plus(Duration.ofDays(day - 1L).plusHours(hour));
    }

    private Report deploy(Template template, Instant now) {
        return box.edk.deploy(template, box.root, options().withNow(now));
    }

    /** With each time as its day of May. */
    private List<String> versions() {
        return box.rows("History").stream()
                .map(row -> row.replaceAll("2024-05-0(\\d)(T00:00:00.000Z)?", "$1"))
                .toList();
    }

    @BeforeEach
    void oneRow() {
        box.write("seen.csv", "id,at,day\na,2024-05-01T06:00:00Z,2024-05-01\n");
    }

    @Test
    void onlyItsReadersDependOnTheTime() {
        Template daily = Template.of(
                        from("Today", seen).select(f -> Row.of(f.day.daysUntil(Today()))), from("Other", seen))
                .inZone(AUCKLAND);
        deploy(daily, may(3, 1));
        deploy(daily, may(3, 11));
        assertThat(box.edk.history()).hasSize(1);
        // Midnight in Auckland.
        assertThat(deploy(daily, may(3, 12)).action("Pipeline.Other")).isEqualTo(Action.UNCHANGED);
        assertThat(box.rows("Today")).containsExactly("3");

        var feed = new SourceBuilder("Feed").feed(CostFields.TYPE);
        deploy(
                Template.of(
                        feed,
                        new PipelineBuilder("Age")
                                .view()
                                .from(seen)
                                .select(f -> Row.of(f.at.until(Now(), ChronoUnit.HOURS)))),
                may(1, 8));
        assertThat(box.rows("Age")).containsExactly("2");
        Batch batch = Batch.from("p", 1).append("Writeable.Feed", CostFields.TYPE, List.of(new Cost("a", 1L)));
        box.edk.write(batch, options().withNow(may(1, 9)));
        box.edk.write(batch, options().withNow(may(1, 10)));
        assertThat(box.rows("Age")).containsExactly("3");
    }

    @Test
    void freshnessIsCheckedByEveryDeployAndRunsNothing() {
        Template template = Template.of(
                from("P", seen).expectFresh(f -> f.at, Duration.ofMinutes(90)), new SourceBuilder("Other").value(1L));
        deploy(template, may(1, 7));
        assertThat(queriesOf(() -> deploy(template, may(1, 7).plusSeconds(1800))))
                .isEmpty();
        assertThat(problem(() -> deploy(template, may(1, 8))).render("error"))
                .contains(
                        "NOT_FRESH", "Pipeline.P", "2024-05-01T06:00:00", "1 hour 30 minutes", "CommandTimeTest.java");
        assertThat(box.edk.history()).hasSize(1);
        box.edk.deploy(template, box.root, options().withSelect("Other"));
        box.edk.set("Writeable.Other", Types.INTEGER, 2L, options());
        box.write("seen.csv", "id,at,day\n");
        assertThat(problem(() -> deploy(template, may(1, 7))).message()).contains("No row has a value for at");
    }

    @Test
    void aDateIsFreshInTheTemplatesZone() {
        Template template = Template.of(
                        new PipelineBuilder("P").view().from(seen).warnUnlessFresh(f -> f.day, Period.ofDays(1)))
                .inZone(AUCKLAND);
        assertThat(deploy(template, may(2, 11)).at(Level.WARNING)).isEmpty();
        assertThat(deploy(template, may(2, 12)).at(Level.WARNING))
                .singleElement()
                .extracting(Diagnostic::code)
                .isEqualTo(Code.NOT_FRESH);
        assertThat(problem(() -> box.edk.deploy(template, box.root, options().withFailOnWarning(true)))
                        .code())
                .isEqualTo(Code.NOT_FRESH);
    }

    private void prices(Template template, int day, String... rows) {
        box.write("prices.csv", "sku,cents\n" + String.join("\n", rows) + "\n");
        deploy(template, may(day, 0));
    }

    @Test
    void versionsStartAndEndAtTheDeploy() {
        Template template =
                Template.of(from("History", prices).versions(f -> f.sku).endingDeleted());
        prices(template, 1, "a,1", "b,");
        prices(template, 2, "a,1", "b,");
        assertThat(box.edk.history()).hasSize(1);
        prices(template, 3, "b,", "a,2");
        prices(template, 4, "a,1");
        assertThat(problem(() -> prices(template, 3, "a,9")).render("error"))
                .contains("before the last change", "--now");
        assertThat(problem(() -> prices(template, 3)).message()).contains("before the last change");
        assertThat(problem(() -> prices(template, 5, "a,1", "a,9")).code()).isEqualTo(Code.DUPLICATE_KEY);
        assertThat(problem(() -> prices(template, 5, ",1")).code()).isEqualTo(Code.MISSING_VALUE);
        prices(template, 6, "a,1", "b,");
        prices(template, 7, "b,");
        assertThat(problem(() -> box.edk.rollback(OptionalLong.empty(), options()))
                        .message())
                .contains("drops 1 version");
        assertThat(box.failure(from("History", prices).versions(f -> f.cents)).message())
                .contains("{sku, validFrom: Now()}");
        // The ends stay when the step no longer makes any.
        prices(Template.of(from("History", prices).versions(f -> f.sku)), 8);
        assertThat(versions()).containsExactly("a,1,1,3", "a,2,3,4", "a,1,4,7", "b,,1,4", "b,,6,");
    }

    @Test
    void aDeletedRowWithItsOwnTimeEndsOnTheDayAndMayReturn() {
        Template template = Template.of(from("History", seen)
                        .select(f -> Row.of(f.id, f.day))
                        .versions(f -> f.column("id", Types.STRING.nullable()), f -> f.column("day", Types.DATE))
                        .endingDeleted())
                .inZone(AUCKLAND);
        BiConsumer<Instant, String> night = (now, days) -> {
            box.write("seen.csv", "id,at,day\n" + days.replaceAll("(\\d)", "a,2024-05-01T00:00:00Z,2024-05-0$1\n"));
            deploy(template, now);
        };
        night.accept(may(1, 0), "1");
        night.accept(may(2, 13), "");
        assertThat(versions()).containsExactly("a,1,1,3");
        night.accept(may(4, 0), "1");
        assertThat(versions()).containsExactly("a,1,1,");
        night.accept(may(5, 0), "");
        night.accept(may(8, 0), "17");
        assertThat(versions()).containsExactly("a,1,1,5", "a,7,7,");
        assertThat(box.failure(from("Other", prices)
                                .versions(f -> f.sku, f -> f.cents)
                                .endingDeleted())
                        .code())
                .isEqualTo(Code.TYPE_MISMATCH);
    }

    @Test
    void aHistoryOfAnotherToolIsLoadedAndGoneOnWith() {
        Template template =
                Template.of(from("History", prices).versions(f -> f.sku).endingDeleted());
        prices(template, 5, "a,2", "b,9");
        String header = "sku,cents,dbt_scd_id,dbt_valid_from,dbt_valid_to\n";
        Path snapshot = box.write(
                "snapshot.csv",
                header
                        + "a,1,x,2024-05-01 00:00:00,2024-05-02 00:00:00\na,2,y,2024-05-02 00:00:00,\nc,3,z,2024-05-01 00:00:00,2024-05-03 00:00:00\n");
        box.edk.set("Pipeline.History", snapshot, options().withNow(may(6, 0)));
        assertThat(versions()).containsExactly("a,1,1,2", "a,2,2,", "b,9,6,", "c,3,1,3");
        assertThat(deploy(template, may(7, 0)).action("Pipeline.History")).isEqualTo(Action.UNCHANGED);

        Map.of(
                        "before it starts",
                        "2024-04-01 00:00:00\n",
                        "in the future",
                        "9999-12-31 00:00:00\n",
                        "after the next",
                        "2024-05-04 00:00:00\na,2,y,2024-05-03 00:00:00,\n")
                .forEach((words, end) -> assertThat(problem(() -> box.edk.set(
                                        "Pipeline.History",
                                        box.write("odd.csv", header + "a,1,x,2024-05-02 00:00:00," + end),
                                        options()))
                                .message())
                        .contains(words));
        Path empty = box.write("empty.csv", header);
        assertThat(problem(() -> box.edk.set("Pipeline.History", empty, options()))
                        .message())
                .contains("drops 2 versions");
        box.edk.set(
                "Pipeline.History",
                empty,
                options().withDiscard("Pipeline.History").withNow(may(8, 0)));
        assertThat(versions()).containsExactly("a,2,8,", "b,9,8,");
    }
}
