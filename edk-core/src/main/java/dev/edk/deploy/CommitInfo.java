package dev.edk.deploy;

import dev.edk.graph.Provenance;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.List;

/** A commit of a workspace. {@code reason} names the command that made it. Of one that is {@code damaged}, only the number is known. */
public record CommitInfo(
        long number, String time, String reason, boolean damaged, List<String> streams, Provenance provenance) {
    static CommitInfo of(Commit commit) {
        return new CommitInfo(
                commit.number(),
                commit.time(),
                commit.reason(),
                commit.damaged(),
                commit.streams().stream().map(StoredStream::name).toList(),
                commit.provenance());
    }
}
