package dev.edk.diagnostic;

/** An audit figure of a step, counted from 1. The subject is an aggregation or a grouper, or empty for the step itself. */
public record Figure(int step, String operation, String subject, String name, String value) {
    /** The value of a figure that is counted when it is first asked for. */
    public static final String UNCOUNTED = "";

    /** The value of one that was not counted before an external input changed. */
    public static final String GONE = "gone";

    public Figure withValue(String other) {
        return new Figure(step, operation, subject, name, other);
    }

    public boolean counted() {
        return !value.equals(UNCOUNTED);
    }
}
