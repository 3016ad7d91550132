package dev.edk.internal.failure;

import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.observe.Observer;
import dev.edk.internal.pipeline.Lowering;
import dev.edk.internal.read.Catalog;
import dev.edk.internal.read.Engines;
import dev.edk.internal.workspace.FailedStreams;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Keeps the rows on which the pipelines of a change have failed, as the streams "Failed.name". */
public record FailedRows(
        Observer observer,
        Function<String, StoredStream> streams,
        Catalog catalog,
        Engines engines,
        Transaction transaction,
        Consumer<StoredStream> keep) {
    private static final int SHOWN = 10;

    /**
     * Gives the failure back with its first rows in full. Rarely,
     * checks of rows with different columns fail at once, and then those of the first are kept.
     */
    public EdkException of(Pipeline pipeline, EdkException failure) {
        if (failure.code().category() != Category.DATA
                || !failure.diagnostics().get(0).location().known()) {
            return failure;
        }
        Instant started = Instant.now();
        String name = FailedStreams.PREFIX + pipeline.shortName();
        Lowering lowering = Lowering.of(
                        pipeline, observer.graph(), engines.computing(pipeline).dialect())
                .at(observer.now());
        RowFinder finder = new RowFinder(lowering, observer, streams, catalog, engines);
        List<RowList> kept = new ArrayList<>();
        EdkException shown = failure.map(problem -> finder.find(problem)
                .map(rows -> {
                    if (!kept.isEmpty() && !kept.get(0).layout().equals(rows.layout())) {
                        return rows.shownIn(problem, 0, SHOWN, "");
                    }
                    kept.add(rows);
                    return rows.shownIn(problem, 0, SHOWN, "; " + name + " has them all")
                            .withDetail(RowList.KEPT_IN, name);
                })
                .orElse(problem));
        if (!kept.isEmpty()) {
            Path file = engines.scratchPath();
            long count = RowList.join(kept, file);
            Segment rows = transaction.adopt(List.of(file), count);
            keep.accept(new StoredStream(
                    name,
                    kept.get(0).layout(),
                    Identity.of(rows.files().get(0).name(), Map.of()),
                    Storage.InFiles.computed(List.of(rows)),
                    Run.since(started, List.of(), List.of())));
        }
        return shown;
    }
}
