package dev.edk.internal.engine;

import java.nio.file.Path;
import java.util.List;

/** What a query wrote: at least one Parquet file, even for no rows. */
public record Written(List<Path> files, long rows) {}
