package dev.edk.deploy;

import dev.edk.graph.Provenance;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.immutables.value.Value;

/** How one change is made. */
@Value.Immutable
@Value.Style(
        jdkOnly = true,
        allowedClasspathAnnotations = {SuppressWarnings.class})
public interface Options {
    static ImmutableOptions defaults() {
        return ImmutableOptions.builder().build();
    }

    /** Whether a deploy creates a workspace that does not exist. */
    @Value.Default
    default boolean create() {
        return false;
    }

    /** What may go of the rows that cannot be computed again, in a deploy or a rollback: all of a stream's, or as "stream:part" the values of one column or the rows of a landing folder's files. */
    Set<String> discard();

    /**
     * The streams or sinks that a deploy brings up to date, with all that they need. "Name+" adds whatever reads it. The rest is kept, and
     * is {@link Action#STALE} where it is out of date. By default a deploy takes everything.
     */
    Set<String> select();

    /** Whether a deploy that fails somewhere commits all that does not depend on the failure. It then throws an {@link IncompleteDeploy}. */
    @Value.Default
    default boolean keepGoing() {
        return false;
    }

    /** The time of the change, for {@code Now()}, {@code Today()}, {@code expectFresh} and versions. By default it is the clock's. */
    Optional<Instant> now();

    /** Whether a query with a cursor fetches all its rows again, and so finds those that changed while their cursor did not. */
    @Value.Default
    default boolean reread() {
        return false;
    }

    /** Whether a sink may replace a file or a table that it did not write, or that was edited since. */
    @Value.Default
    default boolean overwrite() {
        return false;
    }

    /** What a deploy records of where its template came from. The default is what the {@code Template} knows. */
    @Value.Default
    default Provenance provenance() {
        return Provenance.UNKNOWN;
    }

    /** Whether a deploy may lack the channel of the last one, or have another. */
    @Value.Default
    default boolean changeChannel() {
        return false;
    }

    /** Whether a deploy may replace the workspace's template by one of another class. */
    @Value.Default
    default boolean changeTemplate() {
        return false;
    }

    @Value.Default
    default boolean failOnWarning() {
        return false;
    }

    /** Whether a deploy refuses, before it writes anything, a sink with a column whose description is weak or missing. */
    @Value.Default
    default boolean strict() {
        return false;
    }

    /** Whether pipelines count all their audit figures as they run. Otherwise those that cost a query are counted when first asked for. */
    @Value.Default
    default boolean audit() {
        return false;
    }

    /** Whether each pipeline starts in its slowest and most exact form, which never merges, where the data is known to defeat the fast one. */
    @Value.Default
    default boolean careful() {
        return false;
    }

    /** Whether a plan shows each pipeline's steps, types and SQL. */
    @Value.Default
    default boolean explain() {
        return false;
    }

    @Value.Default
    default Listener listener() {
        return Listener.NONE;
    }

    @Value.Default
    default Cancellation cancellation() {
        return new Cancellation();
    }
}
