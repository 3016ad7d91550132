package dev.edk.internal.pass;

import dev.edk.internal.sql.Layout;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.ScanInput;
import dev.edk.internal.tree.Trees;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Cuts queries apart wherever rows are kept for later runs. Each of the {@code tables} writes such rows, and comes after those that it reads.
 * They and the {@code roots} scan a table by its place in that list.
 */
public record CutKeptRows(List<Relation> tables, List<Relation> roots) {
    /** The batch of the rows that belong to none. */
    public static final long NO_BATCH = 0;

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
        Map<Field, Scalar> written = new LinkedHashMap<>();
        written.put(
                new Field(Layout.BATCH, Type.INTEGER),
                keep.batch().map(Scalar::column).orElse(Scalar.of("CAST(" + NO_BATCH + " AS BIGINT)")));
        keep.keyHash().ifPresent(hash -> written.put(new Field(Layout.KEY_HASH, Type.INTEGER), Scalar.column(hash)));
        Map<Field, String> read = new LinkedHashMap<>();
        for (String column : kept.columns()) {
            String stored = keep.batch().equals(Optional.of(column))
                    ? Layout.BATCH
                    : keep.keyHash().equals(Optional.of(column)) ? Layout.KEY_HASH : column;
            read.put(kept.field(column), stored);
            if (stored.equals(column)) {
                written.put(kept.field(column), Scalar.column(column));
            }
        }
        tables.add(kept.input().then(new Operation.Output(written)));
        return Relation.scan(new ScanInput.KeptRows(tables.size() - 1), read, List.of(), kept.origin());
    }
}
