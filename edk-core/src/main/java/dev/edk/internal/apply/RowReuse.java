package dev.edk.internal.apply;

import dev.edk.internal.graph.Graph;
import dev.edk.internal.plan.Plan;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lets a run skip the readers of a stream that was rebuilt to the same rows. */
record RowReuse(Graph graph, Function<String, StoredStream> streams, EqualRows equalRows) {
    /** The hash of a stream's definition and of its inputs' rows. Versions depend on more than that. */
    private String madeFrom(Plan.Item item) {
        return item.work() instanceof Plan.Compute work && !work.pipeline().keepsVersions()
                ? Sha256.of(Stream.concat(
                                Stream.of(item.identity().definition()),
                                work.pipeline().reads().stream()
                                        .map(name ->
                                                streams.apply(name).identity().rows()))
                        .toList())
                : item.identity().fingerprint();
    }

    /** What the workspace had of a pipeline, if its inputs were rebuilt to the rows that they had. */
    Optional<StoredStream> stillValid(Plan.Item item) {
        Optional<Identity.Content> content =
                item.sound().flatMap(before -> before.identity().content());
        if (content.isEmpty()
                || !(item.work() instanceof Plan.Compute)
                || !content.get().madeFrom().equals(madeFrom(item))) {
            return Optional.empty();
        }
        return item.sound()
                .map(before ->
                        before.as(item.name(), item.layout(), item.identity().withContent(content)));
    }

    /** Notes whether a stream was rebuilt to the rows that it had. That is worth comparing only if another stream reads it. */
    StoredStream withContent(Plan.Item item, StoredStream built) {
        String madeFrom = madeFrom(item);
        String rows = item.sound()
                .filter(before ->
                        graph.streams().stream().anyMatch(other -> other.reads().contains(item.name())))
                .filter(before -> equalRows.test(before, built))
                .map(before -> before.identity().rows())
                .orElse(madeFrom);
        return built.as(
                built.name(),
                built.layout(),
                built.identity().withContent(Optional.of(new Identity.Content(rows, madeFrom))));
    }
}
