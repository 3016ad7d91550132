package dev.edk.dsl;

/** A span of time that includes its start and not its end. */
public final class Window extends Row {
    public DateTimeExpr start = Types.DATE_TIME.model();
    public DateTimeExpr end = start;

    Window() {}
}
