package dev.edk.internal.function.scalar;

/** What a calendar counts in. A week starts on Monday. */
public enum DatePeriod {
    DAYS,
    WEEKS,
    MONTHS
}
