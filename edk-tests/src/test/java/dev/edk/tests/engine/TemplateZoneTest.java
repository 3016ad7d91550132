package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Groupers.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Report;
import dev.edk.dsl.*;
import dev.edk.dsl.Analytics;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.DateExpr;
import dev.edk.dsl.DateTimeExpr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplateDefinition;
import dev.edk.dsl.TemplatePart;
import dev.edk.dsl.Types;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.graph.GraphJson;
import dev.edk.internal.program.Count;
import dev.edk.internal.template.TemplateJson;
import dev.edk.tests.Care;
import dev.edk.tests.Sandboxed;
import dev.edk.tests.files.ParquetFixtures;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A zone for the whole template, beside java.time. */
@Tag("engine")
class TemplateZoneTest extends Sandboxed {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final ZoneId KATHMANDU = ZoneId.of("Asia/Kathmandu");

    @Schema
    record Zoned(@Nullable Instant time, @Nullable String text) {}

    @Schema
    record Clocked(Instant time) {}

    @Schema
    record Unclocked(LocalDate time) {}

    /** Built before any zone is named. */
    private static final CollectionStream<ZonedFields> MOMENTS = source(
            "Moments",
            ZonedFields.TYPE,
            List.of(
                    new Zoned(Instant.parse("2024-03-30T23:30:15Z"), "2024-07-01 00:10"),
                    new Zoned(Instant.parse("2023-12-31T23:30:00Z"), "2024-01-01 00:10"),
                    new Zoned(null, null)));

    private static Row count(Row rows) {
        return new Row() {
            IntegerExpr moments = Count();
        };
    }

    private Report deploy(ZoneId zone, TemplatePart... parts) {
        return box.deploy(Care.FAST, Template.of(parts).inZone(zone));
    }

    private static List<Object> parts(ZoneId zone, String time, String text) {
        ZonedDateTime local = Instant.parse(time).atZone(zone);
        Instant parsed = java.time.LocalDateTime.parse(text).atZone(zone).toInstant();
        return List.of(
                local.toLocalDate(),
                (long) local.getYear(),
                100L * local.getHour() + local.getMinute(),
                local.format(DateTimeFormatter.ofPattern("dd HH:mm")),
                local.plusDays(1).toInstant(),
                local.toLocalDate().atStartOfDay(zone).toInstant(),
                parsed,
                parsed,
                LocalDate.parse(text.substring(0, 10)),
                local.toLocalDate().toString(),
                (long) local.withZoneSameInstant(ZoneOffset.UTC).getHour());
    }

    @Test
    void everyOperatorWithoutAZoneTakesIt() {
        var parts = from("Parts", MOMENTS).select(f -> new Row() {
            DateExpr date = f.time.toDate();
            IntegerExpr year = f.time.year();
            IntegerExpr clock = f.time.hour().times(100).plus(f.time.minute());
            StringExpr shown = f.time.format("dd HH:mm");
            DateTimeExpr tomorrow = f.time.plusDays(1);
            DateTimeExpr midnight = f.time.toDate().atStartOfDay();
            DateTimeExpr patterned = f.text.parseDateTime("yyyy-MM-dd HH:mm");
            DateTimeExpr standard = f.text.parse(Types.DATE_TIME);
            DateExpr day = f.text.parseDate("yyyy-MM-dd HH:mm");
            StringExpr dayShown = f.time.toDate().format("yyyy-MM-dd");
            IntegerExpr named = f.time.hour(ZoneOffset.UTC);
        });
        var days =
                from("Days", MOMENTS).aggregate(f -> CalendarPeriod(f.time, ChronoUnit.YEARS), TemplateZoneTest::count);
        for (ZoneId zone : List.of(BERLIN, KATHMANDU, ZoneOffset.UTC)) {
            deploy(zone, parts, days);
            assertThat(box.records("Parts").stream()
                            .map(row -> new ArrayList<>(row.values()))
                            .toList())
                    .isEqualTo(List.of(
                            parts(zone, "2024-03-30T23:30:15Z", "2024-07-01T00:10"),
                            parts(zone, "2023-12-31T23:30:00Z", "2024-01-01T00:10"),
                            Collections.nCopies(11, null)));
            assertThat(box.records("Days")).hasSize(zone.equals(ZoneOffset.UTC) ? 3 : 2);
        }
    }

    private static TemplatePart[] everyStep(Function<DateTimeExpr, DateExpr> day) {
        Function<ZonedFields, DateExpr> date = f -> day.apply(f.time);
        var unnamed = MOMENTS.filter(f -> date.apply(f).isNull().not());
        return new TemplatePart[] {
            from("Kept", MOMENTS)
                    .warnEvery(f -> date.apply(f).isNull(), f -> date.apply(f).format("d"))
                    .latestBy(date, date)
                    .keyBy(date),
            from("Crossed", MOMENTS).crosstab(date, f -> date.apply(f).year(), TemplateZoneTest::count),
            from("Rolled", MOMENTS).rollup(date, TemplateZoneTest::count),
            from("Filled", MOMENTS).fillGaps(date, ChronoUnit.DAYS),
            from("Matched", MOMENTS).semiJoin(unnamed, date, date),
            from("Ranked", MOMENTS).select(f -> new Row() {
                IntegerExpr earlier = Count().where(date.apply(f).isNull()).over(Analytics.PartitionBy(date.apply(f)));
            })
        };
    }

    @Test
    void itReachesEveryStepAsIfNamedThere() {
        Function<Template, String> text = template -> GraphJson.canonical(
                        Templates.graph(template).streams().stream().skip(1).toList())
                .replaceAll("#[0-9a-f]{8}", "");
        assertThat(text.apply(Template.of(everyStep(DateTimeExpr::toDate))
                        .inZone(KATHMANDU)
                        .inZone(BERLIN)))
                .isEqualTo(text.apply(Template.of(everyStep(time -> time.toDate(BERLIN)))));
        assertThat(text.apply(Template.of(everyStep(DateTimeExpr::toDate))))
                .isEqualTo(text.apply(Template.of(everyStep(time -> time.toDate(ZoneId.of("UTC"))))));
    }

    @Test
    void onlyWhatItAffectsIsRebuilt() {
        box.write("times.csv", "time\n2024-07-01 12:00\n");
        box.write("dates.csv", "time\n2024-07-01\n");
        TemplatePart[] parts = {
            from("Local", MOMENTS).filter(f -> f.time.hour().equalTo(0)),
            from("Named", MOMENTS).filter(f -> f.time.hour(KATHMANDU).equalTo(5)),
            from("Elapsed", MOMENTS).aggregate(f -> Tumbling(f.time, Duration.ofDays(1)), TemplateZoneTest::count),
            new SourceBuilder("Times").file(ClockedFields.TYPE, "times.csv"),
            new SourceBuilder("Own").file(ClockedFields.TYPE, "times.csv").zone(ZoneOffset.UTC),
            new SourceBuilder("Dates").file(UnclockedFields.TYPE, "dates.csv")
        };
        box.deploy(parts);
        assertThat(box.records("Local")).isEmpty();
        Path stored = box.write(
                "template.json",
                new TemplateJson(Templates.graph(Template.of(parts).inZone(BERLIN)), ".").text());
        assertThat(box.deploy(Care.FAST, Templates.of(TemplateJson.read(stored).graph()))
                        .streams())
                .filteredOn(change -> change.action() != Action.UNCHANGED)
                .extracting(Report.Change::name)
                .containsExactlyInAnyOrder("Pipeline.Local", "Source.Times");
        assertThat(box.records("Local")).hasSize(2);
        assertThat(time("Source.Times")).isEqualTo("2024-07-01T10:00:00Z");
        assertThat(time("Source.Own")).isEqualTo("2024-07-01T12:00:00Z");
    }

    private String time(String stream) {
        return box.records(stream).get(0).get("time").toString();
    }

    @Test
    void onlyTheTimesWithoutAnOffsetMoveInAFile() throws java.io.IOException {
        Map<String, String> expected = new TreeMap<>();
        List<TemplatePart> parts = new ArrayList<>();
        for (String kind : List.of("local", "instant", "int96", "partitioned")) {
            String folder = kind + (kind.equals("partitioned") ? "/time=2024-07-01 12%3A00%3A00" : "");
            box.write(
                    folder + "/part.parquet",
                    java.nio.file.Files.readAllBytes(
                            ParquetFixtures.bring(box, "noon-" + (kind.equals("partitioned") ? "instant" : kind))));
            parts.add(new SourceBuilder(kind).external(ClockedFields.TYPE, kind));
            expected.put(kind, kind.startsWith("in") ? "12" : "10");
        }
        for (String kind : List.of("local", "instant", "int96")) {
            parts.add(new SourceBuilder(kind + " file").file(ClockedFields.TYPE, kind + "/part.parquet"));
            // A marker has the file read value by value.
            parts.add(new SourceBuilder(kind + " marked")
                    .file(ClockedFields.TYPE, kind + "/part.parquet")
                    .nullMarkers("NA"));
            expected.put(kind + " file", expected.get(kind));
            expected.put(kind + " marked", expected.get(kind));
        }
        box.write("offset.jsonl", "{\"time\": \"2024-07-01T12:00Z\"}\n");
        box.write("offset.csv", "time\n2024-07-01T13:00:00+01:00\n");
        box.write("mixed.csv", "time\n2024-07-01T12:00:00\n2024-07-01T12:00:00Z\n");
        parts.add(new SourceBuilder("csv").file(ClockedFields.TYPE, "offset.csv"));
        parts.add(new SourceBuilder("mixed").file(ClockedFields.TYPE, "mixed.csv"));
        box.write("local.jsonl", "{\"time\": \"2024-07-01T12:00\"}\n");
        parts.add(new SourceBuilder("offset").file(ClockedFields.TYPE, "offset.jsonl"));
        parts.add(new SourceBuilder("json").file(ClockedFields.TYPE, "local.jsonl"));
        parts.add(new SourceBuilder("named")
                .file(ClockedFields.TYPE, "int96/part.parquet")
                .zone(ZoneOffset.ofHours(5)));
        expected.putAll(Map.of("offset", "12", "json", "10", "named", "07", "csv", "12", "mixed", "10"));
        deploy(BERLIN, parts.toArray(TemplatePart[]::new));
        expected.forEach((name, hour) ->
                assertThat(time("Source." + name)).as(name).isEqualTo("2024-07-01T" + hour + ":00:00Z"));
    }

    @Test
    void aWrittenFileTakesIt() {
        deploy(BERLIN, new SourceBuilder("Set").writeable(Types.INTEGER, ClockedFields.TYPE));
        box.edk.set("Writeable.Set", box.write("set.csv", "key,time\n0,2024-07-01 12:00\n"), options());
        assertThat(time("Writeable.Set")).isEqualTo("2024-07-01T10:00:00Z");
        box.edk.set("Writeable.Set", box.write("set.json", "{\"0\": {\"time\": \"2024-01-01T12:00\"}}"), options());
        assertThat(time("Writeable.Set")).isEqualTo("2024-01-01T11:00:00Z");
    }

    @Test
    void aTimeThatNamesNoInstantIsRefused() {
        var skipped = source("Skipped", ZonedFields.TYPE, List.of(new Zoned(null, "2024-03-31 02:30")));
        assertThat(problem(() -> box.edk.deploy(
                                Template.of(from("Parsed", skipped)
                                                .filter(f -> f.text.parse(Types.DATE_TIME)
                                                        .isNull()))
                                        .inZone(BERLIN),
                                box.root))
                        .message())
                .contains("2024-03-31 02:30", "is not one time in Europe/Berlin");
        deploy(
                BERLIN,
                from("Lenient", skipped)
                        .filter(f -> f.text.parseOrNull(Types.DATE_TIME)
                                .isNull()
                                .and(f.text.parseDateTimeOrNull(KATHMANDU)
                                        .isNull()
                                        .not())));
        assertThat(box.records("Lenient")).hasSize(1);

        TemplateDefinition since = vars -> {
            Instant first = vars.dateTime("since");
            return Template.of(from("Since", MOMENTS).filter(f -> f.time.greaterThan(first)))
                    .inZone(BERLIN);
        };
        assertThat(problem(() -> Template.define(since, Map.of("since", "2024-01-01T00:00")))
                        .message())
                .contains("has no offset", "Europe/Berlin");
        box.deploy(Care.FAST, Template.define(since, Map.of("since", "2024-01-01T00:00+01:00")));
        assertThat(box.records("Since")).hasSize(2);
    }
}
