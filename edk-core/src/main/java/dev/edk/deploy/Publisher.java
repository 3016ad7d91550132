package dev.edk.deploy;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Problems;
import dev.edk.diagnostic.Text;
import dev.edk.internal.format.database.DatabaseSession;
import dev.edk.internal.format.database.DatabaseTable;
import dev.edk.internal.format.export.StreamRows;
import dev.edk.internal.format.folder.Listing;
import dev.edk.internal.graph.Database;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Sink;
import dev.edk.internal.graph.TemplateJson;
import dev.edk.internal.graph.step.Level;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Message;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Brings a template's sinks up to date: all that can fail comes before the commit, and the last step after it. */
final class Publisher implements AutoCloseable {
    /** Sinks that change together, in one step: a file, or the tables of a database. */
    interface Delivery extends AutoCloseable {
        List<Publications.Target> due();

        /** Writes the content where it does not show yet. The function gives a sink's named sheets. */
        void prepare(Function<Sink, List<Map.Entry<String, StreamRows>>> sheets);

        void publish();

        @Override
        void close();
    }

    private final Graph graph;
    private final Publications publications;
    private final List<Delivery> deliveries = new ArrayList<>();
    private final List<Message> messages = new ArrayList<>();

    /** Finds the sinks that are due, and refuses one that would destroy anything. A stream that waits has no fingerprint. */
    Publisher(
            Workspace workspace,
            Graph graph,
            Path base,
            Function<String, Optional<String>> fingerprints,
            Function<Database, DatabaseSession> connect,
            Options options) {
        this.graph = graph;
        publications = new Publications(workspace, options.overwrite());
        Problems problems = new Problems();
        Set<Path> files = new HashSet<>();
        Map<Sink, String> tables = new LinkedHashMap<>();
        for (Sink sink : graph.sinks()) {
            problems.attempt(() -> placed(sink, () -> {
                if (sink.database().isPresent()) {
                    fingerprint(sink, TableSinks.name(sink), fingerprints).ifPresent(found -> tables.put(sink, found));
                    return;
                }
                Path file = base.resolve(sink.path()).toAbsolutePath().normalize();
                Outputs.refuseSource(file, graph, base);
                Outputs.refuseWorkspace(file, workspace.folder());
                if (!files.add(Listing.real(file))) {
                    throw shared(sink, "writes");
                }
                fingerprint(sink, file.toString(), fingerprints)
                        .ifPresent(found ->
                                deliveries.add(new FileSink(graph, publications, messages::add, sink, file, found)));
            }));
        }
        problems.attempt(() -> planTables(tables, connect));
        problems.throwIfAny();
        deliveries.removeIf(delivery -> delivery.due().isEmpty());
    }

    /** The fingerprints that a plan's streams will have. */
    static Function<String, Optional<String>> fingerprints(Plan plan) {
        Map<String, String> planned = plan.items().stream()
                .filter(item -> item.action() != Action.WAITING)
                .collect(Collectors.toMap(
                        Plan.Item::name, item -> item.identity().fingerprint()));
        return name -> Optional.ofNullable(planned.get(name));
    }

    private static void placed(Sink sink, Runnable work) {
        try {
            work.run();
        } catch (EdkException e) {
            throw e.at(sink.at());
        }
    }

    static EdkException shared(Sink sink, String use) {
        return Code.INVALID_ARGUMENT
                .because("Sink " + Text.quote(sink.name()) + " writes " + sink.path() + ", which this template also "
                        + use + ".")
                .withHelp("Give the sink a " + (sink.database().isPresent() ? "table" : "path") + " of its own.")
                .at(sink.at())
                .error();
    }

    /** Empty while one of its streams waits. */
    private Optional<String> fingerprint(Sink sink, String target, Function<String, Optional<String>> fingerprints) {
        List<String> parts = new ArrayList<>(List.of(TemplateJson.canonical(sink)));
        for (Sink.Sheet sheet : sink.sheets()) {
            Optional<String> stream = fingerprints.apply(sheet.stream());
            if (stream.isEmpty()) {
                publications
                        .last(target)
                        .ifPresent(last -> messages.add(new Message(
                                Level.LOG,
                                Code.LOGGED
                                        .because("Sink " + Text.quote(sink.name()) + " waits, so " + sink.path()
                                                + " still holds what was last published.")
                                        .at(sink.at()))));
                return stream;
            }
            parts.add(stream.get());
        }
        return Optional.of(Sha256.of(parts));
    }

    private void planTables(Map<Sink, String> fingerprints, Function<Database, DatabaseSession> connect) {
        Map<Database, DatabaseSession> sessions = new HashMap<>();
        Map<List<String>, TableSinks> byLogin = new HashMap<>();
        Map<TableSinks, DatabaseSession> groups = new LinkedHashMap<>();
        try {
            fingerprints.forEach((sink, fingerprint) -> placed(sink, () -> {
                Database database = sink.database().orElseThrow();
                DatabaseSession session = sessions.computeIfAbsent(database, connect);
                TableSinks group = byLogin.computeIfAbsent(
                        session.login(), login -> new TableSinks(graph, publications, () -> connect.apply(database)));
                groups.putIfAbsent(group, session);
                group.add(new DatabaseTable(session, session.locate(sink.path())), sink, fingerprint);
            }));
            groups.forEach(TableSinks::plan);
        } finally {
            sessions.values().forEach(DatabaseSession::close);
        }
        deliveries.addAll(0, groups.keySet());
    }

    List<String> due() {
        return deliveries.stream()
                .flatMap(delivery -> delivery.due().stream())
                .map(Publications.Target::name)
                .toList();
    }

    List<Message> messages() {
        return messages;
    }

    void prepare(Catalog catalog, Transaction change) {
        for (Delivery delivery : deliveries) {
            placed(delivery.due().get(0).sink(), () -> delivery.prepare(sink -> sheets(catalog, sink)));
        }
        if (!deliveries.isEmpty()) {
            publications.save(change);
        }
    }

    private List<Map.Entry<String, StreamRows>> sheets(Catalog catalog, Sink sink) {
        List<Map.Entry<String, StreamRows>> sheets = new ArrayList<>();
        sink.sheets()
                .forEach(sheet -> sheets.add(Map.entry(
                        graph.stream(sheet.stream()).shortName(),
                        catalog.rows(sheet.stream(), "sheet" + sheets.size())
                                .typed(graph.type(sheet.stream()))
                                .sorted(sheet.order())
                                .renamed(sheet.headers()))));
        return sheets;
    }

    /** Publishes all that it can, and then reports the sinks that are behind the commit. */
    void publish(Transaction change, long commit) {
        List<Delivery> behind = new ArrayList<>();
        List<Diagnostic> causes = new ArrayList<>();
        for (Delivery delivery : deliveries) {
            try {
                placed(delivery.due().get(0).sink(), delivery::publish);
            } catch (EdkException e) {
                behind.add(delivery);
                causes.addAll(e.diagnostics());
            }
        }
        try {
            if (!deliveries.isEmpty()) {
                publications.save(change);
            }
        } catch (EdkException unsaved) {
            /* The note from before the commit knows the new states too, so the next deploy only publishes again. */
        }
        if (!behind.isEmpty()) {
            throw unpublished(commit, behind, causes);
        }
    }

    /** For a failure that came once the commit was current, and before any sink was published. */
    EdkException unpublished(long commit, EdkException cause) {
        return unpublished(commit, deliveries, cause.diagnostics());
    }

    private static EdkException unpublished(long commit, List<Delivery> behind, List<Diagnostic> causes) {
        List<String> sinks = behind.stream()
                .flatMap(delivery -> delivery.due().stream())
                .map(target -> target.sink().name())
                .toList();
        Diagnostic outcome = causes.get(0)
                .code()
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
