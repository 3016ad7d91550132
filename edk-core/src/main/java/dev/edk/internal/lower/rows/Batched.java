package dev.edk.internal.lower.rows;

import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation;
import java.util.List;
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
}
