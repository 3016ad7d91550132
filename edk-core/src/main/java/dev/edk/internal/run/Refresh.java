package dev.edk.internal.run;

import dev.edk.internal.change.Sizes;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Difference;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.Optional;

/** What a pipeline's run can start from, and where it keeps things for the next. {@code before} is what the same definition made last, if that is sound. */
public record Refresh(
        Workspace workspace, Transaction transaction, Inputs inputs, Sizes sizes, Optional<StoredStream> before) {
    /** The stored streams that the pipeline reads, as they are and as they were. */
    public interface Inputs {
        StoredStream now(String stream);

        /** As the last commit has it, under any name, if its files are sound. */
        Optional<StoredStream> before(String stream);

        /** Empty if the rows that left cannot be read. */
        Optional<Difference> difference(String stream);

        /** Names a view of a part of that difference. */
        void scan(Engine engine, String view, String stream, StoredStream part);
    }

    Refresh fromScratch() {
        return new Refresh(workspace, transaction, inputs, sizes, Optional.empty());
    }

    /** One that neither merges nor keeps any state. */
    public Refresh plain() {
        return new Refresh(workspace, transaction, inputs, new Sizes(0, 0, false), Optional.empty());
    }
}
