package dev.edk.cli.mcp;

import dev.edk.cli.render.ReportView;
import dev.edk.deploy.Cancellation;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.query.StoredResult;
import dev.edk.internal.read.CommitReader;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** Stops a query that runs too long, since the server answers one request at a time. */
record TimeLimit(Duration most) {
    /** An engine misses a request to stop that comes between two of its statements. */
    private static final long REPEAT_MILLIS = 100;

    StoredResult run(CommitReader reader, String sql, OptionalLong limit) {
        Cancellation cancellation = new Cancellation();
        ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
        ScheduledFuture<?> alarm = clock.scheduleWithFixedDelay(
                cancellation::cancel, most.toMillis(), REPEAT_MILLIS, TimeUnit.MILLISECONDS);
        try {
            return new StoredResult(reader, sql, List.of(), limit, cancellation);
        } catch (EdkException e) {
            throw e.code() == Code.CANCELLED
                    ? Code.CANCELLED.error(
                            "The query was stopped after " + ReportView.time(most.toMillis()) + ".",
                            "Ask for less, or have the server started with a longer --query-timeout.")
                    : e;
        } finally {
            alarm.cancel(false);
            clock.shutdown();
        }
    }
}
