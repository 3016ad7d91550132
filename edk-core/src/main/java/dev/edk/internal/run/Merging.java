package dev.edk.internal.run;

import dev.edk.internal.engine.Engine;
import dev.edk.internal.program.MergeQueries;
import dev.edk.internal.program.Program;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What a pipeline's refresh starts from: its inputs as they are now, and what it held {@code before}, if that is sound. */
public record Merging(
        Workspace workspace,
        Transaction transaction,
        Function<String, StoredStream> streams,
        Segments segments,
        Optional<StoredStream> before) {
    /** A single file that is read in place and has so many rows is more likely replaced than joined by a second. */
    private static final long LARGE = 100_000;

    /** Reads streams by their segments. */
    public interface Segments {
        /** Names a view of some segments, perhaps of none, with the number that each is given as {@link Layout#BATCH}. */
        void scan(Engine engine, String view, String stream, Map<Segment, Long> batches);
    }

    /** Whether a stream can change in part. */
    public static boolean inSegments(StoredStream stream) {
        List<Segment> all = stream.segments();
        return all.size() > 1
                || (all.size() == 1
                        && !all.get(0).origin().isEmpty()
                        && (stream.storage() instanceof Storage.InFiles
                                || all.get(0).rows() < LARGE));
    }

    boolean suits(Program program) {
        return program.batching().inputs().stream().map(streams).anyMatch(Merging::inSegments)
                && MergeQueries.merges(program);
    }
}
