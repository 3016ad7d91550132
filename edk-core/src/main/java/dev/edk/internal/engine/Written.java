package dev.edk.internal.engine;

import dev.edk.internal.store.Uploaded;
import java.nio.file.Path;
import java.util.List;

/** What a query wrote: at least one Parquet file, even for no rows. They are local {@code files}, or else {@code uploaded} to the workspace. */
public record Written(List<Path> files, List<Uploaded> uploaded, long rows) {
    public Written(List<Path> files, long rows) {
        this(files, List.of(), rows);
    }
}
