package dev.edk.internal.deploy.publish;

import dev.edk.deploy.Options;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.diagnostic.Problems;
import dev.edk.diagnostic.Text;
import dev.edk.engine.Settings;
import dev.edk.graph.FileFormat;
import dev.edk.internal.deploy.describe.Descriptions;
import dev.edk.internal.deploy.observe.Observer;
import dev.edk.internal.deploy.observe.ProtectedPaths;
import dev.edk.internal.deploy.read.Catalog;
import dev.edk.internal.format.database.Connections;
import dev.edk.internal.format.database.DatabaseSession;
import dev.edk.internal.format.database.DatabaseTable;
import dev.edk.internal.format.export.StreamRows;
import dev.edk.internal.format.folder.Listing;
import dev.edk.internal.format.table.TableAccess;
import dev.edk.internal.format.table.sink.RowHash;
import dev.edk.internal.graph.Database;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Sink;
import dev.edk.internal.graph.TemplateJson;
import dev.edk.internal.store.Address;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Brings a template's sinks up to date: all that can fail comes before the commit, and the last step after it. */
public final class Publisher implements AutoCloseable {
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
    private final Descriptions descriptions;
    private final Publications publications;
    private final List<Delivery> deliveries = new ArrayList<>();
    private final List<Message> messages = new ArrayList<>();

    /** Finds the sinks that are due, and refuses one that would destroy anything. A stream that waits has no fingerprint. */
    public Publisher(
            Workspace workspace,
            Observer observer,
            Map<String, String> fingerprints,
            Settings settings,
            Options options) {
        graph = observer.graph();
        descriptions = new Descriptions(graph);
        Path base = observer.base();
        publications = new Publications(workspace, options.overwrite());
        Problems problems = new Problems();
        Set<Address> files = new HashSet<>();
        Map<Sink, String> tables = new LinkedHashMap<>();
        for (Sink sink : OriginalSinks.of(workspace).own(graph.sinks(), base, messages::add)) {
            problems.attempt(() -> placed(sink, () -> {
                if (sink.database().isPresent()) {
                    fingerprint(sink, TableSinks.name(sink), fingerprints).ifPresent(found -> tables.put(sink, found));
                    return;
                }
                if (sink.iceberg().isPresent()) {
                    TableAccess table =
                            new TableAccess(sink.iceberg().get().table(sink.path()), base, settings.environment());
                    if (!files.add(IcebergDelivery.claim(sink, table, graph, workspace))) {
                        throw shared(sink, "writes");
                    }
                    fingerprint(sink, IcebergDelivery.name(table), fingerprints)
                            .ifPresent(found -> deliveries.add(new IcebergDelivery(
                                    carried(sink),
                                    publications,
                                    observer::scratchPath,
                                    sink,
                                    table,
                                    new RowHash(settings),
                                    found)));
                    return;
                }
                Address address = Address.of(base, sink.path());
                ProtectedPaths.refuseSource(address, graph, base);
                address.local().ifPresent(file -> ProtectedPaths.refuseWorkspace(file, workspace.folder()));
                if (!files.add(
                        address.local().map(Listing::real).map(Address::of).orElse(address))) {
                    throw shared(sink, "writes");
                }
                fingerprint(sink, address.text(), fingerprints).ifPresent(found -> {
                    SinkContent content = new SinkContent(sink, carried(sink), messages::add);
                    deliveries.add(
                            address.isRemote()
                                    ? new ObjectSink(content, publications, observer::scratchPath, address, found)
                                    : new FileSink(
                                            content,
                                            publications,
                                            address.local().orElseThrow(),
                                            found));
                });
            }));
        }
        problems.attempt(() -> planTables(tables, observer.connections(), settings.lockTimeout()));
        problems.throwIfAny();
        deliveries.removeIf(delivery -> delivery.due().isEmpty());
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
                .withHelp("Give the sink a " + (sink.writesTable() ? "table" : "path") + " of its own.")
                .at(sink.at())
                .error();
    }

    /** The descriptions that a sink writes. Only tables and Parquet have a place for them. */
    private Map<String, String> carried(Sink sink) {
        return sink.writesTable() || sink.format() == FileFormat.PARQUET
                ? descriptions.of(sink.sheets().get(0))
                : Map.of();
    }

    /** Empty while one of its streams waits. */
    private Optional<String> fingerprint(Sink sink, String target, Map<String, String> fingerprints) {
        List<String> parts = new ArrayList<>(List.of(TemplateJson.canonical(sink)));
        for (Sink.Sheet sheet : sink.sheets()) {
            Optional<String> stream = Optional.ofNullable(fingerprints.get(sheet.stream()));
            if (stream.isEmpty()) {
                publications
                        .last(target)
                        .ifPresent(last -> messages.add(new Message(
                                Level.LOG,
                                Code.LOGGED
                                        .because("Sink " + Text.quote(sink.name()) + " waits for " + sheet.stream()
                                                + ", so " + sink.path() + " still holds what was last published.")
                                        .at(sink.at()))));
                return stream;
            }
            parts.add(stream.get());
        }
        carried(sink).forEach((column, text) -> parts.addAll(List.of(column, text)));
        return Optional.of(Sha256.of(parts));
    }

    private void planTables(Map<Sink, String> fingerprints, Connections connections, Duration lockTimeout) {
        Map<Database, DatabaseSession> sessions = new HashMap<>();
        Map<List<String>, TableSinks> byLogin = new HashMap<>();
        Map<TableSinks, DatabaseSession> groups = new LinkedHashMap<>();
        try {
            fingerprints.forEach((sink, fingerprint) -> placed(sink, () -> {
                Database database = sink.database().orElseThrow();
                DatabaseSession session =
                        sessions.computeIfAbsent(database, each -> connections.inspecting(each, lockTimeout));
                TableSinks group = byLogin.computeIfAbsent(
                        session.login(),
                        login -> new TableSinks(
                                graph, descriptions, publications, () -> connections.writing(database, lockTimeout)));
                groups.putIfAbsent(group, session);
                group.add(new DatabaseTable(session, session.locate(sink.path())), sink, fingerprint);
            }));
            groups.forEach(TableSinks::plan);
        } finally {
            sessions.values().forEach(DatabaseSession::close);
        }
        deliveries.addAll(0, groups.keySet());
    }

    public List<Publications.Target> due() {
        return deliveries.stream().flatMap(delivery -> delivery.due().stream()).toList();
    }

    public List<Message> messages() {
        return messages;
    }

    public void prepare(Catalog catalog, Transaction change) {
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
                        catalog.open(sheet.stream(), "sheet" + sheets.size())
                                .typed(graph.type(sheet.stream()))
                                .sorted(sheet.order())
                                .renamed(sheet.headers()))));
        return sheets;
    }

    /** Publishes all that it can, and then reports the sinks that are behind the commit. */
    public void publish(Transaction change, long commit) {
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
