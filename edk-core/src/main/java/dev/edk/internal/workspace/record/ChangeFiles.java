package dev.edk.internal.workspace.record;

import dev.edk.internal.sql.Layout;
import java.util.List;

/**
 * One change of a table: the rows that {@code left}, and those that came. Each row has the change's number as {@link Layout#CHANGE}, and
 * the numbers of a table's changes rise.
 */
public record ChangeFiles(long number, List<DataFile> files, long left, long came) {
    public long rows() {
        return left + came;
    }
}
