package dev.edk.deploy;

import dev.edk.diagnostic.Code;
import java.util.List;
import org.immutables.value.Value;

/** What a diff compares, and how. */
@Value.Immutable
@Value.Style(
        jdkOnly = true,
        allowedClasspathAnnotations = {SuppressWarnings.class})
public interface DiffOptions {
    static ImmutableDiffOptions defaults() {
        return ImmutableDiffOptions.builder().build();
    }

    /** Full or bare names. The default is all streams of either commit. */
    List<String> streams();

    /** The columns that match up the rows of each stream which has them, and is keyed only by position. */
    List<String> key();

    /** How many rows to show of those that were added, of those removed, and of those changed. */
    @Value.Default
    default int samples() {
        return 3;
    }

    /** The fraction of their size by which two Floats may differ, in rows that are matched by key. */
    @Value.Default
    default double tolerance() {
        return 0;
    }

    @Value.Default
    default Cancellation cancellation() {
        return new Cancellation();
    }

    @Value.Check
    default void check() {
        if (samples() < 0 || !(tolerance() >= 0 && tolerance() < 1)) {
            throw Code.INVALID_USAGE.error(
                    samples() < 0
                            ? "The number of samples cannot be negative."
                            : "The tolerance is a fraction from 0 to below 1, such as 1e-9.");
        }
    }
}
