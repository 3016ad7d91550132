package dev.edk.deploy;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Text;
import dev.edk.format.Connections;
import dev.edk.format.TableWrite;
import dev.edk.graph.Sink;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The sinks that replace database tables: each is filled before the workspace's commit, and committed after it. */
final class TableSinks implements AutoCloseable {
    private final Connections connections;
    private final Map<String, Publisher.Published> known;
    private final Map<Sink, String> due = new LinkedHashMap<>();
    private final Map<Sink, TableWrite> open = new LinkedHashMap<>();

    TableSinks(Connections connections, Map<String, Publisher.Published> known) {
        this.connections = connections;
        this.known = known;
    }

    static String name(Sink sink) {
        return "table " + sink.path() + " of " + sink.database().orElseThrow().url();
    }

    private TableWrite connect(Sink sink) {
        return new TableWrite(connections, sink.database().orElseThrow(), sink.path());
    }

    void consider(Sink sink, String fingerprint, Options options) {
        Publisher.Published last = known.get(name(sink));
        try (TableWrite table = connect(sink)) {
            boolean exists = table.exists();
            if (exists && last == null && !options.overwrite()) {
                throw Code.FILE_EXISTS
                        .because("Sink " + Text.quote(sink.name()) + " would replace " + name(sink)
                                + ", which this workspace did not write.")
                        .withHelp("Choose another table, or pass --overwrite.")
                        .error();
            }
            if (!exists || last == null || !last.fingerprint().equals(fingerprint)) {
                due.put(sink, fingerprint);
            }
        } catch (EdkException e) {
            throw e.at(sink.at());
        }
    }

    List<String> due() {
        return due.keySet().stream().map(TableSinks::name).toList();
    }

    void prepare(Catalog catalog) {
        for (Sink sink : due.keySet()) {
            Sink.Sheet sheet = sink.sheets().get(0);
            try {
                open.computeIfAbsent(sink, this::connect)
                        .replace(catalog.rows(sheet.stream(), "sheet")
                                .sorted(sheet.order())
                                .renamed(sheet.headers()));
            } catch (EdkException e) {
                throw e.at(sink.at());
            }
            known.put(name(sink), new Publisher.Published("", List.of()));
        }
    }

    void publish() {
        open.forEach((sink, table) -> {
            table.commit();
            known.put(name(sink), new Publisher.Published(requireNonNull(due.get(sink)), List.of()));
        });
    }

    @Override
    public void close() {
        open.values().forEach(TableWrite::close);
    }
}
