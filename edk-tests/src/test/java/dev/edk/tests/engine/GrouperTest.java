package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Groupers.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.FloatExpr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Window;
import dev.edk.internal.program.Count;
import dev.edk.tests.Care;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Groupers, watermarks and crosstabs, beside plain loops. */
@Tag("engine")
class GrouperTest extends Sandboxed {
    @Schema
    record Event(@Nullable String user, @Nullable Instant time, Long n) {}

    private static Instant minute(long minute) {
        return Instant.ofEpochSecond(60 * minute);
    }

    private static List<Event> events(int count) {
        Random random = new Random(8);
        return Stream.generate(() -> new Event(
                        maybe(random, pick(random, List.of("u1", "u2"))),
                        maybe(random, minute(random.nextInt(400) - 200)),
                        maybe(random, (long) random.nextInt(20) - 10)))
                .limit(count)
                .toList();
    }

    private static Row count(Row rows) {
        return new Row() {
            IntegerExpr events = Count();
        };
    }

    private void assertCounts(String pipeline, Stream<?> keys) {
        List<?> all = keys.toList();
        assertThat(box.values(pipeline))
                .as(pipeline)
                .isEqualTo(all.stream()
                        .distinct()
                        .sorted(Reference::compare)
                        .map(key -> Arrays.asList(key, List.of((long) Collections.frequency(all, key))))
                        .toList());
    }

    private static List<Instant> session(List<Event> events, Event event, long gap) {
        Predicate<Instant> reached = time -> events.stream()
                .anyMatch(other -> Objects.equals(other.user(), event.user()) && time.equals(other.time()));
        IntFunction<Instant> edge = direction -> {
            Instant last = event.time();
            for (int step = 1; step <= gap; step++) {
                if (reached.test(last.plusSeconds(60L * step * direction))) {
                    last = last.plusSeconds(60L * step * direction);
                    step = 0;
                }
            }
            return last;
        };
        return event.time() == null
                ? null
                : List.of(edge.apply(-1), edge.apply(1).plusSeconds(60 * gap));
    }

    @ParameterizedTest
    @ValueSource(ints = {150, 0})
    void noRowVanishes(int size) {
        List<Event> events = events(size);
        var source = source("Events", EventFields.TYPE, events);
        box.deploy(
                from("Hopping", source)
                        .aggregate(
                                f -> Hopping(f.time, Duration.ofMinutes(50), Duration.ofMinutes(20)),
                                GrouperTest::count),
                from("Session", source)
                        .aggregate(
                                f -> new Row() {
                                    StringExpr user = f.user;
                                    Window window = Session(f.time, Duration.ofMinutes(6));
                                },
                                GrouperTest::count),
                from("Bins", source).aggregate(f -> Bins(f.n, 3), GrouperTest::count),
                from("Tenths", source).aggregate(f -> Bins(f.n.dividedBy(10), 0.1).start, GrouperTest::count),
                from("Cents", source)
                        .aggregate(f -> Bins(f.n.toDecimal(), new BigDecimal("2.5")).start, GrouperTest::count),
                from("Quantiles", source).aggregate(f -> Quantiles(f.n, 4), GrouperTest::count),
                from("Listed", source)
                        .aggregate(f -> Including(Bins(f.n, 5), List.of(-5L, 5L)).start, GrouperTest::count));
        assertCounts(
                "Hopping",
                events.stream()
                        .flatMap(e -> e.time() == null
                                ? Stream.of((Object) null)
                                : LongStream.range(-20, 20)
                                        .mapToObj(i -> List.of(minute(20 * i), minute(20 * i + 50)))
                                        .filter(w -> !e.time().isBefore(w.get(0))
                                                && e.time().isBefore(w.get(1)))));
        assertCounts("Session", events.stream().map(e -> Arrays.asList(e.user(), session(events, e, 6))));
        assertCounts(
                "Bins",
                events.stream()
                        .map(e -> e.n() == null
                                ? null
                                : List.of(3 * Math.floorDiv(e.n(), 3), 3 * Math.floorDiv(e.n(), 3) + 3)));
        assertCounts("Tenths", events.stream().map(e -> e.n() == null ? null : e.n() / 10.0));
        assertCounts(
                "Cents",
                events.stream()
                        .map(e -> e.n() == null ? null : BigDecimal.valueOf(25 * Math.floorDiv(10 * e.n(), 25), 1)));
        List<Long> values = Reference.sorted(events.stream().map(Event::n).toList());
        assertCounts(
                "Quantiles",
                events.stream().map(e -> e.n() == null ? null : 4L * values.indexOf(e.n()) / values.size() + 1));
        assertCounts("Listed", values.stream().map(n -> 5 * Math.floorDiv(n, 5)).filter(start -> Math.abs(start) == 5));
        assertThat(box.figures("Quantiles", "total_n")).containsExactly("" + size);
        assertThat(box.figures("Quantiles", "n_null")).startsWith("" + (size - values.size()));
        assertThat(box.figures("Quantiles", "edges"))
                .containsExactly(values.stream()
                        .collect(Collectors.toMap(
                                n -> 4 * values.indexOf(n) / values.size(),
                                n -> "\"" + n + "\"",
                                (a, b) -> a,
                                TreeMap::new))
                        .values()
                        .stream()
                        .collect(Collectors.joining(",", "[", "]")));
        assertThat(box.figures("Listed", "n_excluded"))
                .containsExactly(""
                        + (size
                                - values.stream()
                                        .filter(n -> Math.abs(Math.floorDiv(n, 5)) == 1)
                                        .count()));
    }

    @Test
    void lateRowsGoToTheirOwnStream() {
        // The first row moves the clock on, although the filter drops it.
        List<Event> events = Stream.of(
                        new long[] {75, 0},
                        new long[] {59, 1},
                        new long[] {61, 2},
                        new long[] {129, 3},
                        new long[] {100, 4},
                        new long[] {130, 5},
                        new long[] {119, 6})
                .map(e -> new Event("u", minute(e[0]), e[1]))
                .collect(Collectors.toCollection(ArrayList::new));
        events.add(new Event("u", null, 7L));
        var marked = from(
                        "Kept",
                        new SourceBuilder("Events")
                                .value(EventFields.TYPE, events)
                                .watermark(f -> f.time, Duration.ofMinutes(10))
                                .outputStream())
                .filter(f -> f.n.greaterThan(0))
                .outputStream();
        box.deploy(
                from("Hourly", marked).aggregate(f -> Tumbling(f.time, Duration.ofHours(1)), f -> new Row() {
                    IntegerExpr total = Sum(f.n);
                }),
                from("Hops", marked)
                        .aggregate(
                                f -> Hopping(f.time, Duration.ofHours(1), Duration.ofMinutes(30)), GrouperTest::count),
                from("Visits", marked).aggregate(f -> Session(f.time, Duration.ofMinutes(5)), GrouperTest::count),
                from("Users", marked).aggregate(f -> f.user, GrouperTest::count),
                from("Other Time", marked)
                        .aggregate(
                                f -> Tumbling(Expressions.FromEpochMicros(f.n), Duration.ofMinutes(1)),
                                GrouperTest::count));
        assertThat(box.records("Other Time")).containsExactly(Map.of("events", 7L));
        assertThat(box.records("Rejected.Hourly"))
                .extracting(row -> row.get("n"))
                .containsExactly(1L, 6L);
        assertThat(box.records("Hourly")).extracting(row -> row.get("total")).containsExactly(6L, 8L, 7L);
        assertThat(box.figures("Hourly", "late")).containsExactly("2");
        assertThat(box.records("Rejected.Hops")).isEmpty();
        assertThat(box.records("Rejected.Visits"))
                .extracting(row -> row.get("n"))
                .containsExactly(4L);
        assertThat(box.rows("Users")).containsExactly("u,7");
    }

    @Test
    void marginsComeFromTheRows() {
        var events = source(
                "Events",
                EventFields.TYPE,
                List.of(
                        new Event("a", null, 1L),
                        new Event("a", null, 2L),
                        new Event("a", null, 3L),
                        new Event("a", null, 50L),
                        new Event(null, null, 60L)));
        box.deploy(
                from("Table", events)
                        .crosstab(
                                f -> f.user,
                                f -> f.n.greaterThan(9),
                                f -> new Row() {
                                    IntegerExpr median = Median(f.n);
                                    IntegerExpr n = Count();
                                },
                                (cell, margins) -> new Row(cell) {
                                    FloatExpr ofRow = cell.n.dividedBy(margins.row().n);
                                    FloatExpr ofColumn = cell.n.dividedBy(margins.column().n);
                                    FloatExpr ofAll = cell.n.dividedBy(margins.grand().n);
                                }),
                from("Small", events).crosstab(f -> f.user, f -> Including(f.n, List.of(1L, 2L)), GrouperTest::count),
                from("Empty", events).filter(f -> f.n.lessThan(0)).crosstab(f -> f.user, f -> f.n, GrouperTest::count));
        assertThat(box.rows("Table"))
                .containsExactly(
                        "a,false,cell,2,3,0.75,1.0,0.6",
                        "a,true,cell,50,1,0.25,0.5,0.2",
                        "a,,row,3,4,1.0,0.8,0.8",
                        ",false,column,2,3,0.6,1.0,0.6",
                        ",true,cell,60,1,1.0,0.5,0.2",
                        ",true,column,60,2,0.4,1.0,0.4",
                        ",,grand,3,5,1.0,1.0,1.0",
                        ",,row,60,1,1.0,0.2,0.2");
        assertThat(box.rows("Small"))
                .containsExactly("a,1,cell,1", "a,2,cell,1", "a,,row,2", ",1,column,1", ",2,column,1", ",,grand,2");
        assertThat(box.rows("Empty")).containsExactly(",,grand,0");
    }

    @Test
    void aRowCountsOnceInAGroupThatSeveralOfItsBucketsGive() {
        var source = source(
                "Events",
                EventFields.TYPE,
                List.of(new Event("Sale", minute(300), 1L), new Event("x", minute(30), 1L)));
        box.deploy(
                from("Tags", source)
                        .aggregate(
                                f -> PerElement(Expressions.ArrayOf(f.user, Expressions.Const("sale"))
                                                .toSet())
                                        .toLowerCase(),
                                GrouperTest::count),
                from("Days", source)
                        .aggregate(
                                f -> Hopping(f.time, Duration.ofHours(2), Duration.ofHours(1))
                                        .start
                                        .toDate(),
                                GrouperTest::count));
        assertThat(box.rows("Tags")).containsExactly("sale,2", "x,1");
        assertThat(box.rows("Days")).containsExactly("1969-12-31,1", "1970-01-01,2");
    }

    @ParameterizedTest
    @EnumSource(Care.class)
    void aSessionsBoundsAreAtHandInItsAggregations(Care care) {
        var source = source(
                "Events",
                EventFields.TYPE,
                Stream.of(0, 4, 20).map(at -> new Event("a", minute(at), 1L)).toList());
        Function<EventFields, Window> visit = f -> Session(f.time, Duration.ofMinutes(5));
        box.deploy(
                care,
                Template.of(
                        from("After", source).aggregate(visit, (f, key) -> new Row() {
                            FloatExpr seconds = key.start.secondsUntil(key.end);
                            IntegerExpr usual = Mode(f.n.orElse(0));
                        }),
                        from("Within", source).aggregate(visit, (f, key) -> new Row() {
                            FloatExpr seconds = Maximum(key.start.secondsUntil(f.time));
                        })));
        assertThat(box.records("After"))
                .containsExactly(Map.of("seconds", 540.0, "usual", 1L), Map.of("seconds", 300.0, "usual", 1L));
        assertThat(box.records("Within")).containsExactly(Map.of("seconds", 240.0), Map.of("seconds", 0.0));
    }

    @Test
    void aWindowThatMayBeNullHasItsColumnsInFlatOutput() {
        box.deploy(from(
                        "Hours",
                        source(
                                "Events",
                                EventFields.TYPE,
                                List.of(new Event("a", minute(5), 1L), new Event("b", null, 1L))))
                .aggregate(f -> Tumbling(f.time, Duration.ofHours(1)), GrouperTest::count));
        assertThat(box.rows("Hours")).containsExactly("1970-01-01T00:00:00.000Z,1970-01-01T01:00:00.000Z,1", ",,1");
    }
}
