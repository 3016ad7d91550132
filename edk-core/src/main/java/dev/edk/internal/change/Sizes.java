package dev.edk.internal.change;

/**
 * The sizes by which a run chooses between merging and computing whole, given how many rows its pipeline reads, and read the last time. The system property
 * {@value #ALWAYS} makes it merge whatever the sizes, for tests with little data.
 */
public record Sizes(long inputRows, long earlierRows, boolean always) {
    public static final String ALWAYS = "edk.alwaysMerge";

    private static final int MANY_FILES = 128;
    private static final long FEW = 10_000;
    private static final long CHEAP_TO_COMPARE = 400_000;

    public static Sizes of(long inputRows) {
        return new Sizes(inputRows, inputRows, Boolean.getBoolean(ALWAYS));
    }

    public Sizes after(long earlier) {
        return new Sizes(inputRows, earlier, always);
    }

    /** Whether the rows have passed another doubling of the few. A state that did not pay before may do so now. */
    boolean doubled() {
        return !always
                && Long.highestOneBit((inputRows - 1) / FEW) > Long.highestOneBit(Math.max(0, earlierRows - 1) / FEW);
    }

    /** A kept table of so many rows is written anew more quickly than it takes a change. Tests reach both ways with little data. */
    long rewritten() {
        return always ? 3 : FEW;
    }

    /** So many rows are computed whole as quickly as a change is merged. */
    public long few() {
        return always ? -1 : FEW;
    }

    public boolean merges() {
        return inputRows > few();
    }

    boolean hasManyFiles(int files) {
        return files >= (always ? 8 : MANY_FILES);
    }

    /** The most rows that a step of a merge may hold. */
    long mostHeld() {
        return always ? Long.MAX_VALUE : merges() ? Math.max(FEW, inputRows / 10) : 0;
    }

    /** The most rows that may come where none left, and so need not be held. */
    long mostAdded() {
        return always || !merges() ? mostHeld() : inputRows / 2;
    }

    /** The most rows of replaced files that are compared for the few that may differ. */
    long mostCompared() {
        return always ? Long.MAX_VALUE : Math.max(CHEAP_TO_COMPARE, inputRows / 4);
    }
}
