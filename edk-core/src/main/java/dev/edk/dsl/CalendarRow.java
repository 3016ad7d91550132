package dev.edk.dsl;

/** A row of {@link SourceBuilder#dates}. */
public final class CalendarRow extends Row {
    public DateExpr day;

    CalendarRow(DateExpr day) {
        this.day = day;
    }
}
