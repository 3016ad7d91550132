package dev.edk.internal.duckdb;

import dev.edk.internal.sql.Footprint;
import java.util.OptionalLong;

/** Estimates what DuckDB can do within its memory limit, if it has one. */
record Memory(OptionalLong limit, int threads) {
    static final int DEFAULT_PERFECT_HASH_BITS = 12;

    private static final int MOST_PERFECT_HASH_BITS = 17;
    private static final long MANY_ROWS = 1_000_000;
    private static final long MEASURE_BYTES = 32;
    private static final long PERFECT_HASH_TABLE_BYTES = 512L << 20;
    /** A held value is copied as its list doubles, and again as threads combine. */
    private static final long HELD_VALUE_BYTES = 24;

    private static final long ROW_GROUP_BYTES = 128L << 20;
    private static final long ROW_GROUP_ROWS = 122_880;
    private static final long CELL_BYTES = 16;

    /** Each thread holds a row group of a Parquet file that it writes, and then its encoded form too. */
    long rowGroupBytes() {
        return Math.min(ROW_GROUP_BYTES, limit.orElse(Long.MAX_VALUE) / (4L * threads));
    }

    /** The rows of such a group, roughly. */
    long rowGroupRows(long columns) {
        return Math.max(1, Math.min(ROW_GROUP_ROWS, rowGroupBytes() / (CELL_BYTES * columns)));
    }

    boolean holds(Footprint footprint, long rows) {
        return rows * footprint.heldValues() * HELD_VALUE_BYTES <= limit.orElse(Long.MAX_VALUE);
    }

    /**
     * The bits of an integer key up to which groups are indexed directly, which is quicker than hashing. Each thread has a table
     * of that size, which the limit does not count.
     */
    int perfectHashBits(Footprint footprint, long rows) {
        long budget = Math.min(PERFECT_HASH_TABLE_BYTES, limit.orElse(Long.MAX_VALUE) / 8);
        long groups = budget / (MEASURE_BYTES * threads * Math.max(1, footprint.measures()));
        int bits = Long.SIZE - 1 - Long.numberOfLeadingZeros(groups);
        return rows < MANY_ROWS
                ? DEFAULT_PERFECT_HASH_BITS
                : Math.max(DEFAULT_PERFECT_HASH_BITS, Math.min(MOST_PERFECT_HASH_BITS, bits));
    }
}
