package dev.edk.deploy;

/** A deploy that is planned, and waits to be approved. It holds no lock, but keeps the results of its queries until it is closed. */
public interface PreparedDeploy extends AutoCloseable {
    /** What it would do. */
    Report report();

    /**
     * Does just that, with the rows that its queries have already given. It fails with {@code PLAN_OUTDATED}, and deploys nothing, if the
     * workspace, a source's files or a sink's target have changed since.
     */
    Report apply();

    /** As {@link #apply()}, with another listener than that of its options. */
    Report apply(Listener listener);

    @Override
    void close();
}
