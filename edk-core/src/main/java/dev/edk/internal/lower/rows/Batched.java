package dev.edk.internal.lower.rows;

import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Scalar;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How some rows are refreshed. Each has the number of its input's {@code batch}, and depends on that alone, or with a {@code group} on the
 * rows of any batch that share it. {@code inFileOrder} says that the rows' keys begin with the name of their source's file.
 */
public record Batched(Term batch, boolean inFileOrder, Optional<Group> group) {
    /** The columns by which steps have compared rows, and that of their hash. */
    public record Group(List<Term> keys, Term hash) {}

    public Batched within(Optional<Group> other) {
        return new Batched(batch, inFileOrder, other);
    }

    /** What keeps such rows for later runs. */
    public Operation.Keep keep() {
        return new Operation.Keep(Optional.of(Script.name(batch)), group.map(each -> Script.name(each.hash())));
    }

    /** The columns that a file of such rows has for a refresh. */
    public Map<Field, Scalar> stored() {
        Map<Field, Scalar> columns = new LinkedHashMap<>();
        columns.put(new Field(Layout.BATCH, Type.INTEGER), Scalar.of(batch));
        group.ifPresent(each -> columns.put(new Field(Layout.KEY_HASH, Type.INTEGER), Scalar.of(each.hash())));
        return columns;
    }
}
