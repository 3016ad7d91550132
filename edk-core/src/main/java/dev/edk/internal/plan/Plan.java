package dev.edk.internal.plan;

import dev.edk.deploy.Action;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.stored.Conversion;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a change will do, as plain data, in the order of doing it. {@code warnings} name the damaged files that it replaces.
 * A stream that is among the {@code failures} has no item, nor have its readers: such a plan is run only to find what else fails. */
public record Plan(List<Item> items, List<StoredStream> removed, List<Diagnostic> warnings, List<Diagnostic> failures) {
    /** The reason to build a stream that the workspace does not have. */
    public static final String NEW = "it is new";

    /** One stream. {@code before} is what the workspace had, perhaps under another name, and {@code intact} says that its files are. */
    public record Item(
            StreamDefinition definition,
            Layout layout,
            Identity identity,
            Action action,
            String reason,
            Optional<StoredStream> before,
            boolean intact,
            Work work) {
        /** The stored stream, if it has a value and its files are intact. */
        public Optional<StoredStream> sound() {
            return before.filter(stored -> intact && !stored.waiting());
        }

        public String name() {
            return definition.name();
        }

        private Item after(Action outcome, StoredStream stream) {
            return outcome == Action.UNCHANGED && ready().isEmpty()
                    ? new Item(
                            definition,
                            layout,
                            identity,
                            outcome,
                            "the columns that it reads have the rows that they had",
                            before,
                            intact,
                            new Keep(stream))
                    : new Item(definition, layout, identity, outcome, reason, before, intact, work);
        }

        /** The stream that it will commit, if that takes no work. */
        public Optional<StoredStream> ready() {
            return work instanceof Keep keep ? Optional.of(keep.stream()) : Optional.empty();
        }

        /** The writeable sources that it waits for. */
        List<String> waitingFor() {
            return work instanceof Convert convert
                    ? convert.sources()
                    : ready().map(StoredStream::waitingFor).orElse(List.of());
        }

        /** The stored rows that its work starts from, and that nothing can compute again. */
        public Optional<Held> held() {
            return work instanceof Convert convert
                    ? Optional.of(convert.held())
                    : work instanceof Compute compute ? compute.history() : Optional.empty();
        }

        /** What the workspace had, if that was made by the same definition. */
        public Optional<StoredStream> beforeWithSameDefinition() {
            return before.filter(stored -> stored.identity().definition().equals(identity.definition()));
        }
    }

    /** The work that brings a stream up to date. */
    public sealed interface Work {}

    public record Keep(StoredStream stream) implements Work {}

    /** Stores the change of a source that was observed. */
    public record Load() implements Work {}

    /** Stored rows that cannot be computed again, and the {@code conversion} that they need if their type has changed. */
    public record Held(StoredStream rows, Optional<Conversion> conversion) {}

    /** Converts a written value or a feed, or the versions of a stream that waits for some {@code sources}. */
    public record Convert(Held held, List<String> sources) implements Work {}

    /** Runs a pipeline, or the checks of a view. {@code history} has the versions that it adds to. */
    public record Compute(Pipeline pipeline, Optional<Held> history) implements Work {}

    /** The plan after its run, which alone knows what became of the streams that took work. There is an outcome for each item. */
    public Plan after(Map<String, Action> actions, List<StoredStream> outcomes) {
        return new Plan(
                Lists.zip(
                        items,
                        outcomes,
                        (item, outcome) -> item.after(actions.getOrDefault(item.name(), item.action()), outcome)),
                removed,
                warnings,
                failures);
    }

    /** The fingerprints that the streams will have. One that waits or is stale has none. */
    public Map<String, String> fingerprints() {
        return items.stream()
                .filter(item -> item.action() != Action.WAITING && item.action() != Action.STALE)
                .collect(Collectors.toMap(Item::name, item -> item.identity().fingerprint()));
    }
}
