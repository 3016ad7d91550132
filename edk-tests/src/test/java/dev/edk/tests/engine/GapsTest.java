package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static java.time.temporal.ChronoUnit.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.tests.Sandboxed;
import java.time.LocalDate;
import java.time.Period;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Gap filling and calendars. */
@Tag("engine")
class GapsTest extends Sandboxed {
    @Schema
    record Visit(@Nullable String shop, @Nullable LocalDate day, long qty) {}

    private static Visit visit(String shop, String day, long qty) {
        return new Visit(shop, day == null ? null : LocalDate.parse(day), qty);
    }

    private static CollectionStream<VisitFields> sales(Visit... sales) {
        return source("Sales", VisitFields.TYPE, List.of(sales));
    }

    @Test
    void eachGroupIsFilledBetweenItsOwnDates() {
        var sales = sales(
                visit("x", "2024-02-28", 1),
                visit("x", "2024-03-01", 2),
                visit(null, "2024-01-01", 3),
                visit(null, "2024-01-03", 4),
                visit("y", null, 5));
        box.deploy(
                from("Out", sales).fillGaps(f -> f.shop, f -> f.day, DAYS),
                from("None", sales).filter(f -> Const(false)).fillGaps(f -> f.shop, f -> f.day, DAYS));
        assertThat(box.rows("Out"))
                .containsExactly(
                        "x,2024-02-28,1",
                        "x,2024-02-29,",
                        "x,2024-03-01,2",
                        "y,,5",
                        ",2024-01-01,3",
                        ",2024-01-02,",
                        ",2024-01-03,4");
        assertThat(box.rows("None")).isEmpty();
    }

    @Test
    void weeksAndMonthsGetTheirFirstDay() {
        var sales = sales(visit("x", "2023-12-31", 1), visit("x", "2024-01-17", 2), visit("x", "2024-03-31", 3));
        box.deploy(
                from("Months", sales).fillGaps(f -> f.day, MONTHS),
                from("Weeks", sales).filter(f -> f.qty.lessThan(3)).fillGaps(f -> f.day, WEEKS));
        assertThat(box.rows("Months"))
                .containsExactly("x,2023-12-31,1", "x,2024-01-17,2", ",2024-02-01,", "x,2024-03-31,3");
        assertThat(box.rows("Weeks"))
                .containsExactly("x,2023-12-31,1", ",2024-01-01,", ",2024-01-08,", "x,2024-01-17,2");
    }

    @Test
    void boundsMayBeTheValuesOfStreams() {
        var sales = sales(visit("x", "2024-01-01", 1), visit("x", "2024-01-01", 2), visit("y", "2024-01-03", 4));
        DateExpr last = sales.aggregate(f -> Maximum(f.day)).value();
        box.deploy(from("Out", sales)
                .aggregate(f -> Row.of(f.shop, f.day), f -> new Row() {
                    IntegerExpr qty = Sum(f.qty);
                })
                .fillGaps(f -> sales.of(f).shop, f -> sales.of(f).day, DAYS, Const(LocalDate.of(2024, 1, 2)), last)
                .select(f -> Row.of(sales.of(f).shop, sales.of(f).day, f.qty)));
        assertThat(box.rows("Out"))
                .containsExactly("x,2024-01-01,3", "x,2024-01-02,", "x,2024-01-03,", "y,2024-01-02,", "y,2024-01-03,4");
    }

    @Test
    void twoRowsForOneDayFail() {
        assertThat(box.failure(from("Out", sales(visit("x", "2024-01-01", 1), visit("x", "2024-01-01", 2)))
                                .fillGaps(f -> f.shop, f -> f.day, DAYS))
                        .code())
                .isEqualTo(Code.DUPLICATE_KEY);
    }

    @Test
    void aCalendarRunsBetweenTwoDates() {
        LocalDate first = LocalDate.of(2023, 12, 30);
        LocalDate last = LocalDate.of(2025, 3, 2);
        var none = sales();
        box.deploy(
                new SourceBuilder("Days").dates(first, last, DAYS),
                new SourceBuilder("Months").dates(first, last, MONTHS),
                new SourceBuilder("Backwards").dates(last, first, WEEKS),
                new SourceBuilder("Unknown")
                        .dates(none.aggregate(f -> Minimum(f.day)).value(), Const(last), DAYS));
        assertThat(box.rows("Source.Days"))
                .isEqualTo(first.datesUntil(last.plusDays(1))
                        .map(LocalDate::toString)
                        .toList());
        assertThat(box.rows("Source.Months"))
                .isEqualTo(first.withDayOfMonth(1)
                        .datesUntil(last, Period.ofMonths(1))
                        .map(LocalDate::toString)
                        .toList());
        assertThat(box.rows("Source.Backwards")).isEmpty();
        assertThat(box.rows("Source.Unknown")).isEmpty();
    }
}
