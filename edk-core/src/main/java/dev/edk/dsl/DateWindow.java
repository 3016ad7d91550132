package dev.edk.dsl;

/** A span of days that includes its start and not its end. */
public final class DateWindow extends Row {
    public DateExpr start = Types.DATE.model();
    public DateExpr end = start;

    DateWindow() {}
}
