package dev.edk.internal.read;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Figure;
import dev.edk.internal.duckdb.DuckDialect;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.pipeline.Lowering;
import dev.edk.internal.run.Audit;
import dev.edk.internal.run.Retries;
import dev.edk.internal.workspace.KeptFigures;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Counts the audit figures that a deploy left uncounted, from the commit's own inputs, and stores them. */
record DeferredAudit(Workspace workspace, Catalog catalog, Supplier<Graph> graph, Engines engines) {
    List<Figure> figures(StoredStream stream) {
        List<Figure> stored = stream.run().figures();
        if (stored.stream().allMatch(Figure::counted)) {
            return stored;
        }
        List<Figure> gone = stored.stream()
                .map(figure -> figure.counted() ? figure : figure.withValue(Figure.GONE))
                .toList();
        KeptFigures kept = new KeptFigures(workspace, stream);
        return kept.read().orElseGet(() -> {
            if (stream.stale().isPresent()) {
                // The commit no longer has what it was computed from.
                return gone;
            }
            try {
                List<Figure> counted = count(stream);
                List<Figure> all = Stream.concat(
                                counted.stream(),
                                stored.stream().filter(figure -> figure.counted() && !counted.contains(figure)))
                        .toList();
                kept.write(all);
                return all;
            } catch (EdkException e) {
                if (e.code() != Code.FILE_CHANGED && e.code() != Code.FILE_NOT_FOUND) {
                    throw e.map(each -> each.inStream(stream.name()));
                }
                return gone;
            }
        });
    }

    private List<Figure> count(StoredStream stream) {
        Pipeline pipeline = catalog.pipeline(stream.name());
        if (!pipeline.repeatable()) {
            // Its deploy has counted all there is: a read never runs stored code, and the commit lacks the earlier
            // versions.
            return List.of();
        }
        catalog.verify(pipeline.reads());
        return Audit.of(
                Lowering.of(pipeline, graph.get(), DuckDialect.INSTANCE),
                Retries.learnedFrom(stream.run().figures()),
                engines.local(),
                catalog,
                engines::scratchPath);
    }
}
