package dev.edk.deploy;

import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Level;

/** The failures of a deploy with {@link Options#keepGoing}, which has committed all that does not depend on them. */
public final class IncompleteDeploy extends EdkException {
    private static final long serialVersionUID = 1;

    private final transient Report report;

    /** The failures are the report's messages of {@link Level#ERROR}. */
    public IncompleteDeploy(Report report) {
        super(report.at(Level.ERROR));
        this.report = report;
    }

    /** What the deploy did. The streams that it had to leave are {@link Action#STALE}. */
    public Report report() {
        return report;
    }
}
