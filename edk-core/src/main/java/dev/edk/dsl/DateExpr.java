package dev.edk.dsl;

import dev.edk.internal.function.scalar.TimeFunction;
import dev.edk.internal.graph.TemplateZone;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.value.TimePattern;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A day of the ISO calendar, in the years 1 to 9999. */
public final class DateExpr extends ScalarExpr<DateExpr, LocalDate> {
    DateExpr(Node node) {
        super(node);
    }

    public IntegerExpr year() {
        return Calls.integer(TimeFunction.YEAR, this);
    }

    public IntegerExpr quarter() {
        return Calls.integer(TimeFunction.QUARTER, this);
    }

    public IntegerExpr month() {
        return Calls.integer(TimeFunction.MONTH, this);
    }

    public IntegerExpr dayOfMonth() {
        return Calls.integer(TimeFunction.DAY_OF_MONTH, this);
    }

    /** From Monday 1 to Sunday 7. */
    public IntegerExpr dayOfWeek() {
        return Calls.integer(TimeFunction.DAY_OF_WEEK, this);
    }

    public IntegerExpr dayOfYear() {
        return Calls.integer(TimeFunction.DAY_OF_YEAR, this);
    }

    public IntegerExpr isoWeek() {
        return Calls.integer(TimeFunction.ISO_WEEK, this);
    }

    /** The year that {@link #isoWeek} counts in, which differs from {@link #year} around New Year. */
    public IntegerExpr isoWeekYear() {
        return startOfWeek().plusDays(3).year().written("isoWeekYear", this);
    }

    public DateExpr plusDays(IntegerExpr days) {
        return Calls.date(TimeFunction.PLUS_DAYS, this, days);
    }

    public DateExpr plusDays(long days) {
        return plusDays(Expressions.Const(days));
    }

    /** Keeps the day of the month, or takes the last day of a shorter month. */
    public DateExpr plusMonths(IntegerExpr months) {
        return Calls.date(TimeFunction.PLUS_MONTHS, this, months);
    }

    public DateExpr plusMonths(long months) {
        return plusMonths(Expressions.Const(months));
    }

    public DateExpr plusYears(int years) {
        return plusMonths(12L * years);
    }

    /** Negative if the other date is earlier. */
    public IntegerExpr daysUntil(DateExpr other) {
        return Calls.integer(TimeFunction.DAYS_UNTIL, this, other);
    }

    /** The Monday on or before this date. */
    public DateExpr startOfWeek() {
        return plusDays(dayOfWeek().negate().plus(1)).written("startOfWeek", this);
    }

    public DateExpr startOfMonth() {
        return plusDays(dayOfMonth().negate().plus(1)).written("startOfMonth", this);
    }

    public DateExpr startOfYear() {
        return plusDays(dayOfYear().negate().plus(1)).written("startOfYear", this);
    }

    public DateExpr endOfMonth() {
        return Expressions.IfElse(
                        month().lessThan(12),
                        startOfMonth().plusMonths(1).plusDays(-1),
                        startOfMonth().plusDays(30))
                .written("endOfMonth", this);
    }

    /** In {@linkplain Template#inZone the template's zone}. */
    public DateTimeExpr atStartOfDay() {
        return atTime(LocalTime.MIDNIGHT).written("atStartOfDay", this, TemplateZone.UNNAMED);
    }

    public DateTimeExpr atStartOfDay(ZoneId zone) {
        return atTime(LocalTime.MIDNIGHT, zone).written("atStartOfDay", this, zone);
    }

    /** In {@linkplain Template#inZone the template's zone}. */
    public DateTimeExpr atTime(LocalTime time) {
        return Calls.dateTime(TimeFunction.AT_TIME, this, Duration.ofNanos(time.toNanoOfDay()), TemplateZone.UNNAMED);
    }

    /** Of a time that the zone repeats this is the first, and one that it skips moves forward by the gap. */
    public DateTimeExpr atTime(LocalTime time, ZoneId zone) {
        return Calls.dateTime(TimeFunction.AT_TIME, this, Duration.ofNanos(time.toNanoOfDay()), zone);
    }

    /** Prints by a {@link java.time.format.DateTimeFormatter} pattern, with English names. */
    public StringExpr format(String pattern) {
        return atStartOfDay(ZoneOffset.UTC)
                .format(TimePattern.forDates(pattern), ZoneOffset.UTC)
                .written("format", this, TimePattern.forDates(pattern));
    }
}
