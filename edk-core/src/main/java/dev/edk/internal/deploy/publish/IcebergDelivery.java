package dev.edk.internal.deploy.publish;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.internal.connector.Connectors;
import dev.edk.internal.deploy.observe.ProtectedPaths;
import dev.edk.internal.format.export.StreamRows;
import dev.edk.internal.format.folder.Listing;
import dev.edk.internal.format.table.TableAccess;
import dev.edk.internal.format.table.sink.DataFiles;
import dev.edk.internal.format.table.sink.RowHash;
import dev.edk.internal.format.table.sink.TableWriter;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.IcebergSink;
import dev.edk.internal.graph.Sink;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.store.Address;
import dev.edk.internal.workspace.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A sink's Iceberg table: its files are written before the commit, and its snapshot after it. */
final class IcebergDelivery implements Publisher.Delivery {
    private final Map<String, String> descriptions;
    private final Publications publications;
    private final TableAccess table;
    private final RowHash hash;
    private final Supplier<Path> scratch;
    private final TableWriter writer;
    private final Publications.Target target;
    private final boolean due;
    private TableWriter.@Nullable Replacement next;
    private String written = "";

    /** Refuses a sink that would replace anyone else's rows. */
    IcebergDelivery(
            Map<String, String> descriptions,
            Publications publications,
            Supplier<Path> scratch,
            Sink sink,
            TableAccess table,
            RowHash hash,
            String fingerprint) {
        this.hash = hash;
        this.descriptions = descriptions;
        this.publications = publications;
        this.table = table;
        this.scratch = scratch;
        writer = Connectors.load(TableWriter.class, table.table().format().method());
        Optional<TableWriter.Found> found = writer.find(table, hash);
        target = new Publications.Target(sink, name(table), found.map(TableWriter.Found::state), fingerprint);
        publications.requireOwn(target);
        due = !publications.isCurrent(target) || !found.orElseThrow().announced();
    }

    static String name(TableAccess table) {
        return "the Iceberg table " + table.table().absolute(table.base());
    }

    /** Refuses a table that the template also reads, or that lies where nothing may be written. Gives what no other sink may have. */
    static Address claim(Sink sink, TableAccess table, Graph graph, Workspace workspace) {
        Path base = table.base();
        String name = table.table().absolute(base);
        for (StreamDefinition stream : graph.streams()) {
            if (stream instanceof StreamDefinition.TableSource source
                    && source.table().absolute(base).equals(name)) {
                throw Publisher.shared(sink, "reads as " + source.name());
            }
        }
        table.table().location(base).ifPresent(folder -> {
            Address file = folder.resolve("data/part.parquet");
            ProtectedPaths.refuseSource(file, graph, base);
            folder.local().ifPresent(path -> ProtectedPaths.refuseWorkspace(path, workspace.folder()));
        });
        return table.table()
                .location(base)
                .flatMap(Address::local)
                .map(Listing::real)
                .map(Address::of)
                .orElse(new Address(name));
    }

    @Override
    public List<Publications.Target> due() {
        return due ? List.of(target) : List.of();
    }

    @Override
    public void prepare(Function<Sink, List<Map.Entry<String, StreamRows>>> sheets) {
        StreamRows rows = sheets.apply(target.sink()).get(0).getValue();
        List<IcebergSink.Partition> partitions =
                target.sink().iceberg().orElseThrow().partitions();
        next = writer.replace(table, hash, rows.flatFields(), descriptions, partitions);
        target.requireStill(next.replaces());
        written = next.stage(new DataFiles(rows, next.columns(), partitions).write(scratch.get()));
        publications.begin(target, written, Optional.empty(), Optional.empty());
    }

    @Override
    public void publish() {
        if (!requireNonNull(next).commit()) {
            throw Code.FILE_EXISTS
                    .because("Another writer committed to " + target.name()
                            + " while this command ran, and its work stands.")
                    .withHelp("Deploy again. If it changed the rows, replacing them takes --overwrite.")
                    .error();
        }
        publications.complete(target, written, Optional.empty(), Optional.empty());
    }

    @Override
    public void close() {
        if (next != null) {
            next.close();
        }
    }
}
