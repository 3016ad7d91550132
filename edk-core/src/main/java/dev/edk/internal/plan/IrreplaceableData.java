package dev.edk.internal.plan;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.StreamType;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Guards what nothing can rebuild: the values of {@code stream set}, the rows of feeds, and the versions that pipelines keep. */
public final class IrreplaceableData {
    private IrreplaceableData() {}

    /**
     * Adds a problem for each written value or history that the next graph would lose, unless its stream is in
     * {@code discard}. {@code cause} names that graph, as in "this template".
     */
    public static void guard(
            Commit head,
            Map<String, Node> versionKeys,
            Graph next,
            String cause,
            Set<String> discard,
            Problems problems) {
        discard.forEach(name -> problems.attempt(() -> {
            if (head.stream(name).history().isEmpty() && !name.startsWith(StreamDefinition.WRITEABLE)) {
                throw Code.NOT_WRITEABLE.error(
                        name + " is not a writeable stream, and holds no versions.",
                        "It has nothing to discard, so leave it out of --discard.");
            }
        }));
        head.streams().stream()
                .filter(stream -> !discard.contains(stream.name()))
                .flatMap(stream -> stream.written() ? Stream.of(stream) : stream.history().stream())
                .forEach(held -> loss(held, next)
                        .or(() -> changedVersionKey(held.name(), versionKeys, next))
                        .ifPresent(loss -> problems.add(wouldDiscard(held, cause + " " + loss))));
    }

    /** Versions under another key or time cannot be added to those that are kept. */
    private static Optional<String> changedVersionKey(String name, Map<String, Node> kept, Graph next) {
        return Optional.ofNullable(kept.get(name))
                .flatMap(before -> Optional.ofNullable(next.versionKeys().get(name))
                        .filter(after -> !after.equals(before))
                        .map(after ->
                                "changes their key or time from " + Formula.of(before) + " to " + Formula.of(after)));
    }

    private static Optional<String> loss(StoredStream held, Graph next) {
        if (!next.has(held.name())) {
            return Optional.of("removes it");
        }
        if (!held.written() && !next.stream(held.name()).keepsVersions()) {
            return Optional.of("has it without its `versions` step");
        }
        StreamType type = next.type(held.name());
        return type.whole().equals(held.type().whole())
                        && type.keyed() == held.type().keyed()
                ? Optional.of("changes its key")
                        .filter(any -> held.written()
                                && !type.keyCopies().equals(held.type().keyCopies()))
                : Optional.of("changes its type");
    }

    /** {@code loss} is a clause, as in "this template removes it". */
    public static Diagnostic wouldDiscard(StoredStream held, String loss) {
        return Code.WOULD_DISCARD
                .because(held.name() + " holds "
                        + (held.fed()
                                ? "rows that were written to it"
                                : held.written()
                                        ? "a value written with `edk stream set`"
                                        : "versions that cannot be computed again")
                        + ", and " + loss + ".")
                .withHelp("Save the " + (held.fed() ? "rows" : held.written() ? "value" : "history")
                        + " with `edk stream get` if you need it, then add --discard " + Text.quote(held.name()) + "."
                        + (held.fed()
                                ? " A deploy leaves the producers' positions, so replay under a new producer's name."
                                : ""))
                .withDetail("stream", held.name());
    }
}
