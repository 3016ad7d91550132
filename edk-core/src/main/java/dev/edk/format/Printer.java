package dev.edk.format;

/** The forms in which a stream is written as text. */
public enum Printer {
    /** The stream's value, with one entry of a collection on each line. */
    JSON,
    /** An array of flat objects. */
    JSON_ROWS,
    JSONL,
    /** With an apostrophe before text that a spreadsheet would run as a formula. */
    CSV,
    EXACT_CSV,
    TABLE;

    /** How many rows were written, and how many cells were guarded against being run. */
    public record Printed(long rows, long guarded) {}
}
