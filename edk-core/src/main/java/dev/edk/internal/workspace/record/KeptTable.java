package dev.edk.internal.workspace.record;

import java.util.List;

/**
 * Rows that a pipeline keeps for its next run, such as one state for each group. The {@code keys} are some of its {@code columns}. A
 * {@code partial} table has only the first of the rows that it stands for.
 */
public record KeptTable(List<String> columns, List<String> keys, boolean partial, Storage.InFiles rows) {
    public KeptTable with(Storage.InFiles others) {
        return new KeptTable(columns, keys, partial, others);
    }
}
