package dev.edk.internal.table;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** A data file of one partition, with what readers prune by: the statistics of its scalar columns, by name. Files of a partitioned table have a hash of their {@code content}, which is equal for equal rows. */
public record WrittenFile(Path path, long rows, Optional<String> content, Map<String, Statistics> columns) {
    /** The least and the greatest canonical value are empty if all are null, and for floats. */
    public record Statistics(long nulls, Optional<Object> least, Optional<Object> greatest) {}
}
