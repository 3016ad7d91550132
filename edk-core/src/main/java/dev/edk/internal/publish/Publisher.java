package dev.edk.internal.publish;

import dev.edk.deploy.Options;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Message;
import dev.edk.internal.describe.Descriptions;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.read.Catalog;
import dev.edk.internal.sink.Delivery;
import dev.edk.internal.sink.Inspection;
import dev.edk.internal.sink.Publications;
import dev.edk.internal.sink.Sink;
import dev.edk.internal.source.Observation;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Brings a template's sinks up to date. Their content is prepared before the commit, where a failure changes
 * nothing, and made visible after it.
 */
public final class Publisher implements AutoCloseable {

    private final Graph graph;

    private final Publications publications;
    private final List<Delivery> deliveries = new ArrayList<>();
    private final List<Message> messages = new ArrayList<>();

    /** Finds the sinks that are due, and refuses one that would destroy anything. A stream that waits has no fingerprint. */
    public Publisher(Observation command, Commit head, Map<String, String> fingerprints, Options options) {
        graph = command.graph();
        publications = new Publications(command.workspace(), options.overwrite());
        Inspection at = new Inspection(
                command,
                publications,
                fingerprints,
                stream -> head.find(stream)
                        .filter(stored -> isComparable(stored, command.workspace()))
                        .map(StoredStream::version),
                new Descriptions(graph)::of,
                new LinkedHashMap<>(),
                new HashSet<>(),
                messages);
        Problems problems = new Problems();
        List<Sink> sinks = head.originals().contains(OriginalSinks.EVERYTHING) ? List.of() : OriginalSinks.sinks(graph);
        for (Sink sink : OriginalSinks.of(command.workspace(), head).own(sinks, command.base(), messages::add)) {
            problems.attempt(() -> atSink(sink, () -> sink.inspect(at)));
        }
        at.deliveries().values().stream()
                .distinct()
                .sorted(Comparator.comparing(delivery -> !delivery.goesFirst()))
                .forEach(deliveries::add);
        deliveries.forEach(delivery -> problems.attempt(delivery::finishInspection));
        problems.throwIfAny();
        deliveries.removeIf(delivery -> delivery.due().isEmpty());
    }

    private boolean isComparable(StoredStream stored, Workspace workspace) {
        StreamDefinition next = graph.stream(stored.name());
        return stored.storage() instanceof Storage.InFiles
                && !next.view()
                && stored.layout().equals(Layout.of(next, graph.type(next.name())))
                && workspace.evidentDamage(stored.files()).isEmpty();
    }

    /** Gives a failure of the work the place where the sink is declared. */
    private static void atSink(Sink sink, Runnable work) {
        try {
            work.run();
        } catch (EdkException e) {
            throw e.at(sink.at());
        }
    }

    public List<Publications.Target> due() {
        return deliveries.stream().flatMap(delivery -> delivery.due().stream()).toList();
    }

    public List<Message> messages() {
        return messages;
    }

    /** {@code earlier} has the streams of the last commit. */
    public void prepare(Catalog catalog, Catalog earlier, Transaction change) {
        for (Delivery delivery : deliveries) {
            atSink(delivery.due().get(0).sink(), () -> delivery.prepare(new SinkRows(graph, catalog, earlier)));
        }
        if (!deliveries.isEmpty()) {
            publications.save(change);
        }
    }

    /** Publishes all that it can, and then reports the sinks that are behind the commit. */
    public void publish(Transaction change, long commit) {
        // No sink may show before the note that claims it is safe. A commit has saved that note already.
        change.saveNotes();
        List<Delivery> behind = new ArrayList<>();
        List<Diagnostic> causes = new ArrayList<>();
        for (Delivery delivery : deliveries) {
            try {
                atSink(delivery.due().get(0).sink(), delivery::publish);
            } catch (EdkException e) {
                behind.add(delivery);
                causes.addAll(e.diagnostics());
            }
        }
        try {
            if (!deliveries.isEmpty()) {
                publications.save(change);
                change.saveNotes();
            }
        } catch (EdkException unsaved) {
            /* The note from before the commit knows the new states too, so the next deploy only publishes again. */
        }
        if (!behind.isEmpty()) {
            throw unpublished(commit, behind, causes);
        }
    }

    /** For a failure that came once the commit was current, and before any sink was published. */
    public EdkException unpublished(long commit, EdkException cause) {
        return unpublished(commit, deliveries, cause.diagnostics());
    }

    private static EdkException unpublished(long commit, List<Delivery> behind, List<Diagnostic> causes) {
        List<String> sinks = behind.stream()
                .flatMap(delivery -> delivery.due().stream())
                .map(target -> target.sink().name())
                .toList();
        Diagnostic outcome = Code.NOT_PUBLISHED
                .because("The change is committed"
                        + (sinks.isEmpty() ? "" : ", not published")
                        + ": the workspace is at commit " + commit
                        + (sinks.isEmpty()
                                ? ", but a later step failed."
                                : ", and these sinks are behind: " + Text.quoteAll(sinks) + "."))
                .withHelp("Remove the cause below, and deploy again to publish.")
                .withDetail("committed", commit)
                .withDetail("behind", String.join("\n", sinks));
        return new EdkException(
                Stream.concat(Stream.of(outcome), causes.stream()).toList());
    }

    @Override
    public void close() {
        deliveries.forEach(Delivery::close);
    }
}
