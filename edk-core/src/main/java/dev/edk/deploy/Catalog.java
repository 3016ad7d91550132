package dev.edk.deploy;

import dev.edk.diagnostic.Code;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Table;
import dev.edk.internal.format.export.StreamRows;
import dev.edk.internal.format.folder.ExternalFolder;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.run.Streams;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;

/** Stored streams, as views for an engine. {@code graph} is read only for an external source. */
record Catalog(
        Workspace workspace,
        Function<String, StoredStream> streams,
        Supplier<Graph> graph,
        Path base,
        Supplier<DuckDb> local)
        implements Streams {
    @Override
    public long rows(String name) {
        return streams.apply(name).rows();
    }

    @Override
    public void scan(Engine engine, String view, String name) {
        StoredStream stream = streams.apply(name);
        if (stream.waiting()) {
            throw Code.STREAM_WAITING
                    .because(name + " has no value yet: it waits for " + String.join(" and ", stream.waitingFor())
                            + " to be set.")
                    .error();
        }
        if (!stream.files().isEmpty()) {
            engine.scan(
                    view,
                    new Table(
                            stream.files().stream().map(workspace::path).toList(),
                            stream.layout().fields()));
        } else {
            new ExternalFolder(unchangedExternal(stream), base).scan(engine, view, local.get());
        }
    }

    StreamDefinition.External unchangedExternal(StoredStream stream) {
        var external = (StreamDefinition.External) graph.get().stream(stream.name());
        new ExternalSource(workspace, external, base).confirm(stream.identity());
        return external;
    }

    StreamRows rows(String name, String view) {
        scan(local.get(), view, name);
        return new StreamRows(local.get(), view, streams.apply(name).layout());
    }
}
