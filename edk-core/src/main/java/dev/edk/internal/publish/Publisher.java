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
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Brings a template's sinks up to date. Their content is prepared before the commit, where a failure changes
 * nothing, and made visible after it. A change that keeps going leaves out the sinks that fail before the commit. */
public final class Publisher implements AutoCloseable {

    private final Graph graph;

    private final Observation command;
    private final Commit head;
    private final Options options;
    private Publications publications;
    private Map<String, String> fingerprints = Map.of();

    /** The errors of each sink that is left out, by its name. */
    private final Map<String, List<Diagnostic>> failed = new LinkedHashMap<>();

    private final List<Delivery> deliveries = new ArrayList<>();
    private final List<Message> messages = new ArrayList<>();

    public Publisher(Observation command, Commit head, Map<String, String> fingerprints, Options options) {
        this.command = command;
        this.head = head;
        this.options = options;
        graph = command.graph();
        inspect(fingerprints);
    }

    /** Finds the sinks that are due, and refuses one that would destroy anything. A stream that waits or is stale has no fingerprint. */
    public void inspect(Map<String, String> streams) {
        fingerprints = streams;
        do {
            close();
            deliveries.clear();
            messages.clear();
            publications = new Publications(command.workspace(), options.overwrite());
        } while (!attempt(this::findDue));
    }

    /** False if the work is to be done again without a sink that has failed. */
    private boolean attempt(Runnable work) {
        int known = failed.size();
        try {
            work.run();
            return true;
        } catch (EdkException e) {
            if (!options.keepGoing() || failed.size() == known || e.code() == Code.CANCELLED) {
                throw e;
            }
            return false;
        }
    }

    /** The errors of the sinks that were left out. */
    public List<Diagnostic> failures() {
        return failed.values().stream().flatMap(List::stream).distinct().toList();
    }

    private void findDue() {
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
        List<Sink> sinks =
                head.originals().contains(Commit.Original.EVERYTHING) ? List.of() : OriginalSinks.sinks(graph);
        for (Sink sink : OriginalSinks.own(command.workspace(), head, sinks, command.base(), messages::add)) {
            if (!failed.containsKey(sink.name())) {
                problems.attempt(() -> blaming(() -> List.of(sink), () -> atSink(sink, () -> sink.inspect(at))));
            }
        }
        at.deliveries().values().stream()
                .distinct()
                .sorted(Comparator.comparing(delivery -> !delivery.goesFirst()))
                .forEach(deliveries::add);
        deliveries.forEach(
                delivery -> problems.attempt(() -> blaming(() -> sinks(delivery), delivery::finishInspection)));
        problems.throwIfAny();
        deliveries.removeIf(delivery -> delivery.due().isEmpty());
    }

    private boolean isComparable(StoredStream stored, Workspace workspace) {
        StreamDefinition next = graph.stream(stored.name());
        return stored.storage() instanceof Storage.InFiles
                && !next.view()
                && stored.layout().equals(Layout.of(next, graph.type(next.name())))
                && workspace.data().evidentDamage(stored.files()).isEmpty();
    }

    private static List<Sink> sinks(Delivery delivery) {
        return delivery.due().stream().map(Publications.Target::sink).toList();
    }

    /** Notes a failure of the work as that of some sinks. */
    private void blaming(Supplier<List<Sink>> sinks, Runnable work) {
        try {
            work.run();
        } catch (EdkException e) {
            String names = sinks.get().stream().map(Sink::name).collect(Collectors.joining("\n"));
            sinks.get()
                    .forEach(sink -> failed.put(
                            sink.name(),
                            e.map(each -> each.withDetail("behind", names)).diagnostics()));
            throw e;
        }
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
        Consumer<Delivery> prepare = delivery -> blaming(
                () -> sinks(delivery),
                () -> atSink(sinks(delivery).get(0), () -> delivery.prepare(new SinkRows(graph, catalog, earlier))));
        while (!attempt(() -> deliveries.forEach(prepare))) {
            inspect(fingerprints);
        }
        if (!deliveries.isEmpty()) {
            publications.save(change);
            change.startPublishing();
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
        AtomicBoolean overlapped = new AtomicBoolean();
        try {
            if (!deliveries.isEmpty()) {
                change.finishPublishing(() -> overlapped.set(!publications.saveOutcome(change)));
            }
        } catch (EdkException unsaved) {
            /* The note from before the commit knows the new states too, so the next deploy only publishes again. */
        }
        if (overlapped.get()) {
            causes.add(Code.WORKSPACE_BUSY
                    .because("Another command has published at the same time.")
                    .withHelp(""));
            throw unpublished(commit, deliveries, causes);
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
