package dev.edk.tests.engine;

import static dev.edk.dsl.Groupers.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.dsl.ArrayExpr;
import dev.edk.dsl.DateExpr;
import dev.edk.dsl.DateTimeExpr;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.Window;
import dev.edk.tests.Sandboxed;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dates, times and calendar periods, beside java.time. */
@Tag("engine")
class TimeTest extends Sandboxed {
    @Schema
    record Moment(Instant time, LocalDate day, long n) {}

    private static List<Instant> span(ZonedDateTime start, ZonedDateTime end) {
        return List.of(start.toInstant(), end.toInstant());
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "Europe/Berlin", "America/Sao_Paulo", "Asia/Kathmandu", "-03:30"})
    void agreesWithJavaTime(String name) {
        ZoneId zone = ZoneId.of(name);
        Random random = new Random(5);
        List<Moment> moments = new ArrayList<>();
        // Around changes of the clocks, one of which skips midnight, and around the epoch.
        for (String centre : List.of(
                "2024-03-31T01:00:00Z",
                "2024-10-27T01:00:00Z",
                "2017-10-15T03:00:00Z",
                "2018-02-18T02:00:00Z",
                "1970-01-01T00:00:00Z",
                "2021-01-02T00:00:00Z")) {
            for (int step = -54; step <= 54; step += 1 + random.nextInt(2)) {
                moments.add(new Moment(
                        Instant.parse(centre).plusSeconds(1800L * step).minusNanos(1000L * random.nextInt(2)),
                        LocalDate.of(200, 1, 1).plusDays(random.nextInt(3_400_000)),
                        random.nextInt(2000) - 1000));
            }
        }
        box.deploy(from("Out", source("Moments", MomentFields.TYPE, moments)).select(f -> new Row() {
            ArrayExpr<IntegerExpr> parts = Expressions.ArrayOf(
                    f.day.year(),
                    f.day.quarter(),
                    f.day.month(),
                    f.day.dayOfMonth(),
                    f.day.dayOfWeek(),
                    f.day.dayOfYear(),
                    f.day.isoWeek(),
                    f.day.isoWeekYear(),
                    f.time.hour(zone),
                    f.time.minute(zone),
                    f.time.second());
            ArrayExpr<DateExpr> dates = Expressions.ArrayOf(
                    f.time.toDate(zone),
                    f.day.plusDays(f.n),
                    f.day.plusMonths(f.n),
                    f.day.startOfWeek(),
                    f.day.endOfMonth());
            ArrayExpr<DateTimeExpr> times = Expressions.ArrayOf(
                    f.time.plusDays(1, zone),
                    f.time.toDate(zone).atStartOfDay(zone),
                    f.time.plus(Duration.ofMinutes(90)));
            Window hour = CalendarPeriod(f.time, ChronoUnit.HOURS, zone);
            Window day = CalendarPeriod(f.time, ChronoUnit.DAYS, zone);
            Window week = CalendarPeriod(f.time, ChronoUnit.WEEKS, zone);
            Window month = CalendarPeriod(f.time, ChronoUnit.MONTHS, zone);
            Window quarter = CalendarPeriod(f.time, IsoFields.QUARTER_YEARS, zone, Month.FEBRUARY);
            Window year = CalendarPeriod(f.time, ChronoUnit.YEARS, zone, Month.APRIL);
            Window tumbling = Tumbling(f.time, Duration.ofMinutes(7));
        }));
        List<Map<String, Object>> rows = box.records("Out");
        for (int i = 0; i < moments.size(); i++) {
            Moment m = moments.get(i);
            LocalDate d = m.day();
            ZonedDateTime t = m.time().atZone(zone);
            LocalDate today = t.toLocalDate();
            BiFunction<LocalDate, Period, List<Instant>> period = (start, length) ->
                    span(start.atStartOfDay(zone), start.plus(length).atStartOfDay(zone));
            Instant tumbled = Instant.ofEpochSecond(420 * Math.floorDiv(m.time().getEpochSecond(), 420));
            assertThat(rows.get(i))
                    .as("%s", m)
                    .containsEntry(
                            "parts",
                            Stream.of(
                                            d.getYear(),
                                            d.get(IsoFields.QUARTER_OF_YEAR),
                                            d.getMonthValue(),
                                            d.getDayOfMonth(),
                                            d.getDayOfWeek().getValue(),
                                            d.getDayOfYear(),
                                            d.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR),
                                            d.get(IsoFields.WEEK_BASED_YEAR),
                                            t.getHour(),
                                            t.getMinute(),
                                            t.getSecond())
                                    .map(Long::valueOf)
                                    .toList())
                    .containsEntry(
                            "dates",
                            List.of(
                                    today,
                                    d.plusDays(m.n()),
                                    d.plusMonths(m.n()),
                                    d.with(DayOfWeek.MONDAY),
                                    d.withDayOfMonth(d.lengthOfMonth())))
                    .containsEntry(
                            "times",
                            List.of(
                                    t.toLocalDateTime().plusDays(1).atZone(zone).toInstant(),
                                    today.atStartOfDay(zone).toInstant(),
                                    m.time().plusSeconds(5400)))
                    .containsEntry(
                            "hour",
                            span(
                                    t.truncatedTo(ChronoUnit.HOURS),
                                    t.truncatedTo(ChronoUnit.HOURS).plusHours(1)))
                    .containsEntry("day", period.apply(today, Period.ofDays(1)))
                    .containsEntry("week", period.apply(today.with(DayOfWeek.MONDAY), Period.ofDays(7)))
                    .containsEntry("month", period.apply(today.withDayOfMonth(1), Period.ofMonths(1)))
                    .containsEntry(
                            "quarter",
                            period.apply(
                                    today.withDayOfMonth(1).minusMonths(Math.floorMod(today.getMonthValue() - 2, 3)),
                                    Period.ofMonths(3)))
                    .containsEntry(
                            "year",
                            period.apply(
                                    LocalDate.of(today.getYear() - (today.getMonthValue() < 4 ? 1 : 0), 4, 1),
                                    Period.ofYears(1)))
                    .containsEntry("tumbling", List.of(tumbled, tumbled.plusSeconds(420)));
        }
    }

    @Test
    void theLastDayOfAll() {
        box.deploy(from(
                        "Out",
                        source(
                                "Moments",
                                MomentFields.TYPE,
                                List.of(new Moment(
                                        Instant.parse("9999-12-31T00:00:00Z"), LocalDate.of(9999, 12, 5), 0))))
                .select(f -> new Row() {
                    DateExpr last = f.day.endOfMonth();
                    DateTimeExpr end = CalendarPeriod(f.time, ChronoUnit.YEARS, ZoneOffset.UTC).end;
                }));
        assertThat(box.rows("Out")).containsExactly("9999-12-31,10000-01-01T00:00:00.000Z");
    }
}
