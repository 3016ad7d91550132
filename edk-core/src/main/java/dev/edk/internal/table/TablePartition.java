package dev.edk.internal.table;

import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** What a table is partitioned by: a column's values, or the periods in UTC that they fall in. */
public record TablePartition(String column, Optional<ChronoUnit> period) {}
