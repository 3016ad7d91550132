package dev.edk.diagnostic;

/** Whose problem it is. Each has its own exit code. */
public enum Category {
    TEMPLATE(1),
    USAGE(2),
    DATA(3),
    BUSY(4),
    ENGINE(5),
    INTERRUPTED(130);

    private final int exitCode;

    Category(int exitCode) {
        this.exitCode = exitCode;
    }

    public int exitCode() {
        return exitCode;
    }
}
