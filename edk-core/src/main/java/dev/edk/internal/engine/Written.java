package dev.edk.internal.engine;

import dev.edk.internal.value.Lists;
import java.nio.file.Path;
import java.util.List;

/** What a query wrote: at least one Parquet file, even for no rows. */
public record Written(List<Path> files, long rows) {
    public Written and(Written other) {
        return new Written(Lists.concat(files, other.files), rows + other.rows);
    }

    /** The batch that an engine has partitioned into a folder such as "_path=7". */
    public static long batchOf(String folder) {
        return Long.parseLong(folder.substring(folder.indexOf('=') + 1));
    }
}
