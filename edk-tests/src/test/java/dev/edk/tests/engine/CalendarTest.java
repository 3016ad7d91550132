package dev.edk.tests.engine;

import static dev.edk.dsl.Groupers.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.tests.Sandboxed;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Calendars at their edges: odd changes of the clocks, and the first and the last day. */
@Tag("engine")
class CalendarTest extends Sandboxed {
    @Schema
    record Stroke(Instant time) {}

    @ParameterizedTest
    @CsvSource({
        "Australia/Lord_Howe, 2024-04-06T15:00:00Z, HOURS", "Australia/Lord_Howe, 2024-10-05T15:30:00Z, HOURS",
                "Asia/Kathmandu, 1985-12-31T18:30:00Z, HOURS",
        "America/St_Johns, 2006-10-29T02:31:00Z, HOURS", "America/St_Johns, 2006-10-29T02:31:00Z, DAYS",
                "America/Sao_Paulo, 2017-10-15T03:00:00Z, DAYS"
    })
    void periodsTileAndHoldTheirRows(String zone, Instant change, ChronoUnit unit) {
        assertThat(ZoneId.of(zone)
                        .getRules()
                        .nextTransition(change.minusSeconds(1))
                        .getInstant())
                .isEqualTo(change);
        List<Stroke> ticks = IntStream.range(-180, 180)
                .mapToObj(i -> new Stroke(change.plusSeconds(60L * i)))
                .toList();
        box.deploy(from("Out", source("Ticks", StrokeFields.TYPE, ticks))
                .select(f -> CalendarPeriod(f.time, unit, ZoneId.of(zone))));
        List<Map<String, Object>> windows = box.records("Out");
        for (int i = 0; i < ticks.size(); i++) {
            assertThat(ticks.get(i).time())
                    .isAfterOrEqualTo((Instant) windows.get(i).get("start"))
                    .isBefore((Instant) windows.get(i).get("end"));
            if (i > 0 && !windows.get(i).equals(windows.get(i - 1))) {
                assertThat(windows.get(i).get("start"))
                        .isEqualTo(windows.get(i - 1).get("end"));
            }
        }
    }

    static Stream<Arguments> outside() {
        ZoneId west = ZoneId.of("America/New_York");
        ZoneId east = ZoneId.of("Asia/Tokyo");
        BiFunction<String, Function<StrokeFields, Expr<?>>, Arguments> at = Arguments::of;
        return Stream.of(
                at.apply("0001-01-01T00:00:00Z", f -> f.time.toDate(west)),
                at.apply("9999-12-31T23:00:00Z", f -> f.time.toDate(east)),
                at.apply("0001-01-01T00:00:00Z", f -> f.time.format("yyyy-MM-dd", west)),
                at.apply("0001-01-01T00:00:00Z", f -> CalendarPeriod(f.time, ChronoUnit.DAYS, east)),
                at.apply("0001-01-01T00:00:00Z", f -> Tumbling(f.time, Duration.ofDays(7))),
                at.apply("9999-12-31T23:00:00Z", f -> CalendarPeriod(f.time, ChronoUnit.WEEKS, ZoneOffset.UTC)),
                at.apply(
                        "9999-12-31T23:00:00Z",
                        f -> Tumbling(f.time, Duration.ofDays(1)).end.toDate()));
    }

    @ParameterizedTest
    @MethodSource("outside")
    void aDateOutsideTheYearsIsAnError(Instant time, Function<StrokeFields, Expr<?>> expression) {
        Diagnostic problem = box.failure(from("Out", source("Ticks", StrokeFields.TYPE, List.of(new Stroke(time))))
                .select(f -> Row.of(Map.of("value", expression.apply(f)))));
        assertThat(problem.code()).isEqualTo(Code.OVERFLOW);
        assertThat(problem.message()).contains("outside the years 1 to 9999");
    }
}
