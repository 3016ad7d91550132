package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Groupers.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.internal.program.Count;
import dev.edk.tests.Care;
import dev.edk.tests.Sandboxed;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.Month;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows and watermarks on dates, beside java.time. */
@Tag("engine")
class DateWindowTest extends Sandboxed {
    @Schema
    record Diarised(@Nullable LocalDate day) {}

    private static Row count(Row rows) {
        return new Row() {
            IntegerExpr days = Count();
        };
    }

    private static List<Diarised> days(String... days) {
        return Stream.of(days)
                .map(day -> new Diarised(day.isEmpty() ? null : LocalDate.parse(day)))
                .toList();
    }

    private void assertWindows(
            String pipeline, List<Diarised> rows, Period size, Function<LocalDate, Stream<LocalDate>> starts) {
        List<List<LocalDate>> all = rows.stream()
                .flatMap(row -> row.day() == null
                        ? Stream.of((List<LocalDate>) null)
                        : starts.apply(row.day()).map(start -> List.of(start, start.plus(size))))
                .toList();
        assertThat(box.values(pipeline))
                .as(pipeline)
                .isEqualTo(all.stream()
                        .distinct()
                        .sorted(Reference::compare)
                        .map(key -> Arrays.asList(key, List.of((long) Collections.frequency(all, key))))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {80, 0})
    void eachDateIsInItsWindowsWhateverTheZone(int size) {
        Random random = new Random(3);
        List<Diarised> rows = Stream.generate(
                        () -> new Diarised(maybe(random, LocalDate.ofEpochDay(random.nextInt(300) - 150))))
                .limit(size)
                .toList();
        var source = source("Days", DiarisedFields.TYPE, rows);
        box.deploy(
                Care.FAST,
                Template.of(
                                from("Tumbling", source)
                                        .aggregate(f -> Tumbling(f.day, Period.ofWeeks(1)), DateWindowTest::count),
                                from("Hopping", source)
                                        .aggregate(
                                                f -> Hopping(f.day, Period.ofDays(10), Period.ofDays(4)),
                                                DateWindowTest::count),
                                from("Weeks", source)
                                        .aggregate(f -> CalendarPeriod(f.day, ChronoUnit.WEEKS), DateWindowTest::count),
                                from("Quarters", source)
                                        .aggregate(
                                                f -> CalendarPeriod(f.day, IsoFields.QUARTER_YEARS, Month.FEBRUARY),
                                                DateWindowTest::count))
                        .inZone(ZoneId.of("America/Los_Angeles")));
        assertWindows(
                "Tumbling",
                rows,
                Period.ofDays(7),
                day -> Stream.of(day.minusDays(Math.floorMod(day.toEpochDay(), 7))));
        assertWindows(
                "Hopping",
                rows,
                Period.ofDays(10),
                day -> day.minusDays(9).datesUntil(day.plusDays(1)).filter(start -> start.toEpochDay() % 4 == 0));
        assertWindows("Weeks", rows, Period.ofDays(7), day -> Stream.of(day.with(DayOfWeek.MONDAY)));
        assertWindows(
                "Quarters",
                rows,
                Period.ofMonths(3),
                day -> Stream.of(day.withDayOfMonth(1).minusMonths((day.getMonthValue() + 1) % 3)));
    }

    @Test
    void aSessionIsARunOfDays() {
        var source = source(
                "Days",
                DiarisedFields.TYPE,
                days("2024-03-01", "2024-02-28", "", "2024-02-29", "2024-03-03", "2024-03-03"));
        box.deploy(
                from("Runs", source).aggregate(f -> Session(f.day, Period.ofDays(1)), DateWindowTest::count),
                from("Listed", source)
                        .aggregate(
                                f -> Including(Session(f.day, Period.ofDays(1)), Set.of(LocalDate.of(2024, 3, 3))),
                                DateWindowTest::count));
        assertThat(box.rows("Runs")).containsExactly("2024-02-28,2024-03-02,3", "2024-03-03,2024-03-04,2", ",,1");
        assertThat(box.figures("Runs", "n_by_bucket")).containsExactly("[2024-02-28: 3, 2024-03-03: 2, null: 1]");
        assertThat(box.rows("Listed")).containsExactly("2024-03-03,2024-03-04,2");
    }

    private static CollectionStream<DiarisedFields> marked(Period lateness) {
        return new SourceBuilder("Days")
                .value(
                        DiarisedFields.TYPE,
                        days("2024-02-02", "2024-01-30", "", "2024-02-03", "2024-01-31", "2024-02-01"))
                .watermark(f -> f.day, lateness)
                .outputStream();
    }

    @Test
    void aDateIsLateOnceItsWindowHasClosed() {
        var marked = marked(Period.ofDays(2));
        box.deploy(
                from("Months", marked).aggregate(f -> CalendarPeriod(f.day, ChronoUnit.MONTHS), DateWindowTest::count),
                from("Hops", marked)
                        .aggregate(f -> Hopping(f.day, Period.ofDays(2), Period.ofDays(1)), DateWindowTest::count));
        assertThat(box.rows("Rejected.Months")).containsExactly("2024-01-31");
        assertThat(box.rows("Months")).containsExactly("2024-01-01,2024-02-01,1", "2024-02-01,2024-03-01,3", ",,1");
        assertThat(box.rows("Rejected.Hops")).isEmpty();
    }

    @Test
    void mistakesAreNamed() {
        var source = source("Days", DiarisedFields.TYPE, days("9999-12-31"));
        Map.<String, Function<DiarisedFields, Row>>of(
                        "group months with CalendarPeriod", f -> Tumbling(f.day, Period.ofMonths(1)),
                        "must be positive", f -> Session(f.day, Period.ZERO),
                        "slide is longer", f -> Hopping(f.day, Period.ofDays(1), Period.ofDays(2)),
                        "A date has no hours", f -> CalendarPeriod(f.day, ChronoUnit.HOURS),
                        "outside the years 1 to 9999", f -> CalendarPeriod(f.day, ChronoUnit.DAYS))
                .forEach((message, key) -> assertThat(
                                box.failure(from("Bad", source).aggregate(key, DateWindowTest::count))
                                        .message())
                        .contains(message));
        assertThat(box.failure(from("Bad", marked(Period.ofDays(-1)))).message())
                .contains("not negative");
        assertThat(box.failure(from("Bad", marked(Period.ZERO))
                                .aggregate(
                                        f -> Tumbling(f.day.atStartOfDay(), Duration.ofHours(1)),
                                        DateWindowTest::count))
                        .message())
                .contains("The watermark is on Date");
    }
}
