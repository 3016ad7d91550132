package dev.edk.internal.pass;

import dev.edk.internal.sql.Layout;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Trees;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The joins by which a refresh keeps to the keys that a change affects. Each reads the keys of one index. */
public final class AffectedKeys {
    private static final String NAME = "affected keys ";

    private AffectedKeys() {}

    /** The rows whose hash is among the affected keys. {@code column} is a free name. */
    public static Relation only(Relation rows, String hash, int index, String column) {
        Relation keys = Relation.of(
                new Operation.Scan(NAME + index, Map.of(column, Layout.KEY_HASH), List.of(), false),
                List.of(),
                rows.origin());
        return Relation.of(
                new Operation.Join(Operation.JoinType.SEMI, List.of(new Operation.Match(hash, column, false)), false),
                List.of(rows, keys),
                rows.origin());
    }

    /** The index that a scan of this name is of, if it is one of affected keys. */
    public static Optional<Integer> index(String scanned) {
        return scanned.startsWith(NAME)
                ? Optional.of(Integer.valueOf(scanned.substring(NAME.length())))
                : Optional.empty();
    }

    /** The same queries over all keys. */
    public static List<Relation> lifted(List<Relation> roots) {
        return Trees.rewrite(
                roots,
                (Relation node, List<Relation> inputs) -> node.operation() instanceof Operation.Join
                                && inputs.get(1).operation() instanceof Operation.Scan scan
                                && index(scan.stream()).isPresent()
                        ? inputs.get(0)
                        : node.over(inputs));
    }
}
