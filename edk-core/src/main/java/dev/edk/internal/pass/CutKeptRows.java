package dev.edk.internal.pass;

import dev.edk.internal.sql.Layout;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Cuts queries apart wherever rows are kept for later runs. Each of the {@code tables} writes such rows, and comes after those that it reads.
 * They and the {@code roots} scan a table under its {@link #tableName}.
 */
public record CutKeptRows(List<Relation> tables, List<Relation> roots) {
    /** The batch of the rows that belong to none. */
    public static final long NO_BATCH = 0;

    public static String tableName(int index) {
        return "kept rows " + (index + 1);
    }

    public static CutKeptRows of(List<Relation> roots) {
        List<Relation> tables = new ArrayList<>();
        List<Relation> rest = Trees.rewrite(
                roots,
                (Relation node, List<Relation> inputs) -> node.operation() instanceof Operation.Keep keep
                        ? cut(node.over(inputs), keep, tables)
                        : node.over(inputs));
        return new CutKeptRows(tables, rest);
    }

    private static Relation cut(Relation kept, Operation.Keep keep, List<Relation> tables) {
        Map<String, Scalar> written = new LinkedHashMap<>();
        written.put(
                Layout.BATCH, keep.batch().map(Scalar::column).orElse(Scalar.of("CAST(" + NO_BATCH + " AS BIGINT)")));
        keep.keyHash().ifPresent(hash -> written.put(Layout.KEY_HASH, Scalar.column(hash)));
        Map<String, String> read = new LinkedHashMap<>();
        for (String column : kept.columns()) {
            String stored = keep.batch().equals(Optional.of(column))
                    ? Layout.BATCH
                    : keep.keyHash().equals(Optional.of(column)) ? Layout.KEY_HASH : column;
            read.put(column, stored);
            written.put(stored, Scalar.column(column));
        }
        tables.add(kept.input().then(new Operation.Output(written, Optional.empty())));
        return Relation.of(
                new Operation.Scan(tableName(tables.size() - 1), read, List.of(), false), List.of(), kept.origin());
    }
}
