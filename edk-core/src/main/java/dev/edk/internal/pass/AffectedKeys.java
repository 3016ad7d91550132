package dev.edk.internal.pass;

import dev.edk.internal.sql.Layout;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.ScanInput;
import dev.edk.internal.tree.Trees;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.List;
import java.util.Map;

/** The joins by which a refresh keeps to the keys that a change affects. Each reads the keys of one index. */
public final class AffectedKeys {

    private AffectedKeys() {}

    /** The rows whose hash is among the affected keys. {@code column} is a free name. */
    public static Relation only(Relation rows, String hash, int index, String column) {
        Relation keys = Relation.scan(
                new ScanInput.Affected(index),
                Map.of(new Field(column, Type.INTEGER), Layout.KEY_HASH),
                List.of(),
                rows.origin());
        return Relation.of(
                new Operation.Join(Operation.JoinType.SEMI, List.of(new Operation.Match(hash, column, false)), false),
                List.of(rows, keys),
                rows.origin());
    }

    /** The same queries over all keys. */
    public static List<Relation> lifted(List<Relation> roots) {
        return Trees.rewrite(
                roots,
                (Relation node, List<Relation> inputs) -> node.operation() instanceof Operation.Join
                                && inputs.get(1).operation() instanceof Operation.Scan scan
                                && scan.input() instanceof ScanInput.Affected
                        ? inputs.get(0)
                        : node.over(inputs));
    }
}
