package dev.edk.deploy;

import dev.edk.graph.Provenance;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A commit of a workspace. {@code reason} names the command that made it. Of one that is {@code damaged}, only the number is known. */
public record CommitInfo(
        long number,
        Optional<Instant> time,
        String reason,
        boolean damaged,
        List<String> streams,
        Provenance provenance) {}
