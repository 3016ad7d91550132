package dev.edk.internal.program;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.internal.tree.Relation;
import java.util.List;
import java.util.Optional;

/**
 * Rows to report, if there are any. The problem's message has $0 where their count goes, and {@code samples} gives the key as JSON and the
 * message of the first few. Where the {@code premise} holds, there are none. All checks of one {@code group} run, even if the first fails.
 */
public record Check(
        int group, Level level, Diagnostic problem, Count offenders, Relation samples, Optional<Premise> premise) {
    /** That a stream has no two rows with the same key. The answer depends on nothing but the streams in {@code reads}, and on {@code key}. */
    public record Premise(List<String> reads, String key, Count duplicates) {}
}
