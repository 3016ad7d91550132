package dev.edk.deploy;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Problems;
import dev.edk.diagnostic.Text;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.Set;

/** Guards the values of {@code stream set}, which nothing can rebuild. */
final class WrittenValues {
    private WrittenValues() {}

    /** Adds a problem for each value that the next graph has no place for, unless it may be discarded. {@code cause} names that graph. */
    static void guard(Commit head, Graph next, String cause, Set<String> discard, Problems problems) {
        discard.forEach(name -> problems.attempt(() -> Edk.writeable(head.stream(name))));
        for (StoredStream stream : head.streams()) {
            boolean survives = next.has(stream.name())
                    && next.type(stream.name()).whole().equals(stream.type().whole())
                    && next.type(stream.name()).keyed() == stream.type().keyed();
            if (stream.written() && !survives && !discard.contains(stream.name())) {
                problems.add(Code.WOULD_DISCARD
                        .because(stream.name() + " holds a value written with `edk stream set`, and " + cause
                                + (next.has(stream.name()) ? " changes its type." : " removes it."))
                        .withHelp("Save the value with `edk stream get` if you need it, then add --discard "
                                + Text.quote(stream.name()) + ".")
                        .withDetail("stream", stream.name()));
            }
        }
    }
}
