package dev.edk.dsl;

import dev.edk.internal.function.scalar.TimeFunction;
import dev.edk.internal.graph.TemplateZone;
import dev.edk.internal.graph.expression.Node;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.function.BiFunction;

/** An instant, to the microsecond. Calendar methods use {@linkplain Template#inZone the template's zone} unless given one. */
public final class DateTimeExpr extends ScalarExpr<DateTimeExpr, Instant> {
    private static final long SECOND = 1_000_000;

    DateTimeExpr(Node node) {
        super(node);
    }

    public DateExpr toDate() {
        return dateIn(TemplateZone.UNNAMED).written("toDate", this);
    }

    /** The date in a zone, and through it the year, month and day there. */
    public DateExpr toDate(ZoneId zone) {
        return dateIn(Calls.node(zone));
    }

    private DateExpr dateIn(Node zone) {
        return Calls.date(TimeFunction.TO_DATE, this, zone);
    }

    public IntegerExpr year() {
        return toDate().year().written("year", this);
    }

    public IntegerExpr quarter() {
        return toDate().quarter().written("quarter", this);
    }

    public IntegerExpr month() {
        return toDate().month().written("month", this);
    }

    public IntegerExpr dayOfMonth() {
        return toDate().dayOfMonth().written("dayOfMonth", this);
    }

    /** From Monday 1 to Sunday 7. */
    public IntegerExpr dayOfWeek() {
        return toDate().dayOfWeek().written("dayOfWeek", this);
    }

    public IntegerExpr hour() {
        return hourIn(TemplateZone.UNNAMED).written("hour", this);
    }

    public IntegerExpr hour(ZoneId zone) {
        return hourIn(Calls.node(zone)).written("hour", this, zone);
    }

    private IntegerExpr hourIn(Node zone) {
        return microOfDay(zone).quotient(3600 * SECOND);
    }

    public IntegerExpr minute() {
        return minuteIn(TemplateZone.UNNAMED).written("minute", this);
    }

    public IntegerExpr minute(ZoneId zone) {
        return minuteIn(Calls.node(zone)).written("minute", this, zone);
    }

    private IntegerExpr minuteIn(Node zone) {
        return microOfDay(zone).quotient(60 * SECOND).remainder(60);
    }

    public IntegerExpr second() {
        return secondIn(TemplateZone.UNNAMED).written("second", this);
    }

    public IntegerExpr second(ZoneId zone) {
        return secondIn(Calls.node(zone)).written("second", this, zone);
    }

    private IntegerExpr secondIn(Node zone) {
        return microOfDay(zone).quotient(SECOND).remainder(60);
    }

    private IntegerExpr microOfDay(Node zone) {
        return Calls.integer(TimeFunction.MICRO_OF_DAY, this, zone);
    }

    public IntegerExpr epochMicros() {
        return Calls.integer(TimeFunction.EPOCH_MICROS, this);
    }

    public DateTimeExpr plus(Duration elapsed) {
        return Expressions.FromEpochMicros(epochMicros().plus(Calls.micros(elapsed)))
                .written("plus", this, elapsed);
    }

    public DateTimeExpr minus(Duration elapsed) {
        return plus(elapsed.negated());
    }

    public DateTimeExpr plusSeconds(IntegerExpr seconds) {
        return Expressions.FromEpochMicros(epochMicros().plus(seconds.times(SECOND)))
                .written("plusSeconds", this, seconds);
    }

    /** The same clock time so many calendar days later, which is not always a multiple of 24 hours. Of a repeated time it is the first. */
    public DateTimeExpr plusDays(long days) {
        return later("plusDays", days, DateExpr::plusDays, TemplateZone.UNNAMED);
    }

    public DateTimeExpr plusDays(long days, ZoneId zone) {
        return later("plusDays", days, DateExpr::plusDays, Calls.node(zone));
    }

    public DateTimeExpr plusMonths(long months) {
        return later("plusMonths", months, DateExpr::plusMonths, TemplateZone.UNNAMED);
    }

    public DateTimeExpr plusMonths(long months, ZoneId zone) {
        return later("plusMonths", months, DateExpr::plusMonths, Calls.node(zone));
    }

    private DateTimeExpr later(String method, long count, BiFunction<DateExpr, Long, DateExpr> plus, Node zone) {
        return count == 0
                ? this
                : Calls.dateTime(TimeFunction.AT_TIME, plus.apply(dateIn(zone), count), microOfDay(zone), zone)
                        .written(method, this, count, zone);
    }

    /** Negative if the other instant is earlier. */
    public FloatExpr secondsUntil(DateTimeExpr other) {
        return other.epochMicros().minus(epochMicros()).dividedBy(1e6).written("secondsUntil", this, other);
    }

    /** Prints by a {@link java.time.format.DateTimeFormatter} pattern, with English names. */
    public StringExpr format(String pattern) {
        return Calls.string(TimeFunction.FORMAT, this, pattern, TemplateZone.UNNAMED);
    }

    public StringExpr format(String pattern, ZoneId zone) {
        return Calls.string(TimeFunction.FORMAT, this, pattern, zone);
    }
}
