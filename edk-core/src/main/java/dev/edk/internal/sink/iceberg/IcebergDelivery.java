package dev.edk.internal.sink.iceberg;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.internal.connector.Connectors;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.sink.Delivery;
import dev.edk.internal.sink.Inspection;
import dev.edk.internal.sink.Publications;
import dev.edk.internal.table.RowHash;
import dev.edk.internal.table.TableAccess;
import dev.edk.internal.table.TablePartition;
import dev.edk.internal.table.TableWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A sink's Iceberg table: its files are written before the commit, and its snapshot after it. */
final class IcebergDelivery implements Delivery {
    private final Map<String, String> descriptions;
    private final IcebergSink sink;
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
    IcebergDelivery(IcebergSink sink, Inspection at, TableAccess table, String name, String fingerprint) {
        this.sink = sink;
        this.table = table;
        hash = new RowHash(at.command().engine());
        descriptions = at.descriptions().apply(sink.sheets().get(0));
        publications = at.publications();
        scratch = at.command()::scratchPath;
        writer = Connectors.load(TableWriter.class, table.table().format().method());
        Optional<TableWriter.Found> found = writer.find(table, hash);
        target = new Publications.Target(sink, name, name, found.map(TableWriter.Found::state), fingerprint);
        publications.requireOwn(target);
        due = !publications.isCurrent(target) || !found.orElseThrow().versionHintIsCurrent();
    }

    @Override
    public List<Publications.Target> due() {
        return due ? List.of(target) : List.of();
    }

    @Override
    public void prepare(Content sheets) {
        StreamRows rows = sheets.of(target.sink()).get(0).getValue();
        List<TablePartition> partitions = sink.iceberg().partitions();
        next = writer.replace(table, hash, rows.flatFields(), descriptions, partitions);
        target.requireStill(next.replaces());
        written = next.stage(new DataFiles(rows, next.columns(), partitions).write(scratch.get()));
        publications.begin(target, written);
    }

    @Override
    public void publish() {
        if (!requireNonNull(next).commit()) {
            throw Code.FILE_EXISTS.error(
                    "Another writer committed to " + target.name() + " while this command ran, and its work stands.",
                    "Deploy again. If it changed the rows, replacing them takes --overwrite.");
        }
        publications.complete(target, written);
    }

    @Override
    public void close() {
        if (next != null) {
            next.close();
        }
    }
}
