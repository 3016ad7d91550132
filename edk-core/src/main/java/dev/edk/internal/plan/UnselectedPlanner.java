package dev.edk.internal.plan;

import dev.edk.deploy.Action;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.observe.Facts;
import dev.edk.internal.source.Source;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plans a stream that is outside the {@link Selection}: it takes no work, and is stale if it is out of date or has {@code failed}. */
record UnselectedPlanner(
        StreamDefinition stream, Graph graph, Facts facts, boolean failed, Function<String, Plan.Item> planned) {
    /** {@code ifSelected} plans it as if it were selected. */
    Plan.Item plan(Supplier<Plan.Item> ifSelected) {
        return evidentlyStale().map(this::stale).orElseGet(() -> {
            Plan.Item item = ifSelected.get();
            return item.ready().isEmpty() ? stale(item.reason()) : item;
        });
    }

    private Optional<StoredStream> before() {
        return facts.head().find(stream.name());
    }

    private Optional<String> evidentlyStale() {
        // It may have failed for want of fresh rows, which no fingerprint shows.
        if (failed || before().flatMap(StoredStream::stale).equals(Optional.of(StoredStream.FAILED))) {
            return Optional.of(StoredStream.FAILED);
        }
        if (before().isEmpty()) {
            return Optional.of("it is new");
        }
        if (facts.damaged(stream.name())) {
            return Optional.of("a data file is missing or damaged");
        }
        if (facts.failures().containsKey(stream.name())) {
            return Optional.of("its files cannot be read");
        }
        if (stream instanceof Source && !facts.contents().containsKey(stream.name())) {
            StoredStream stored = before().get();
            if (stored.stale().isPresent()) {
                return stored.stale();
            }
            if (!stored.identity().isOf(stream.meaning(graph))) {
                return Optional.of("its definition changed");
            }
        }
        return stream.reads().stream()
                .filter(input -> planned.apply(input).action() == Action.STALE)
                .findFirst()
                .map(input -> input + " is stale");
    }

    private Plan.Item stale(String reason) {
        StoredStream kept = before().filter(this::readable)
                .orElseGet(() -> new StoredStream(
                        stream.name(),
                        layout(stream.name()),
                        Identity.WAITING,
                        new Storage.Waiting(List.of(), before().flatMap(StoredStream::history)),
                        Run.NONE))
                .withStale(Optional.of(reason));
        return new Plan.Item(
                stream, kept.layout(), kept.identity(), Action.STALE, reason, before(), false, new Plan.Keep(kept));
    }

    /**
     * Whether a stale stream can still be read. Rows in the workspace's own files always can. Any other stream needs
     * its definition unchanged, and a view also needs the very inputs that its checks ran on.
     */
    private boolean readable(StoredStream stored) {
        if (stored.storage() instanceof Storage.InFiles) {
            return true;
        }
        Map<String, String> checked = stored.identity().inputs();
        return !stored.waiting()
                && stored.identity().isOf(stream.meaning(graph))
                && stream.reads().stream().allMatch(name -> isReadyAs(name, checked.get(name)));
    }

    private boolean isReadyAs(String name, @Nullable String fingerprint) {
        return planned.apply(name)
                .ready()
                .filter(input -> input.layout().equals(layout(name))
                        && input.fingerprint().equals(fingerprint))
                .isPresent();
    }

    private Layout layout(String name) {
        return Layout.of(graph.stream(name), graph.type(name));
    }
}
