package dev.edk.internal.workspace;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** How long one command puts up with other writers. The time counts from the first that it meets. */
public final class Patience {
    private static final long TURN_MILLIS = 1000;
    private static final long MOST_BACK_OFF_MILLIS = 1000;

    private final Duration timeout;
    private final Runnable checkCancelled;
    private final Runnable whileWaiting;
    private OptionalLong start = OptionalLong.empty();

    /** {@code checkCancelled} stops the command by throwing. {@code whileWaiting} runs again and again while another writer is in the way. */
    public Patience(Duration timeout, Runnable checkCancelled, Runnable whileWaiting) {
        this.timeout = timeout;
        this.checkCancelled = checkCancelled;
        this.whileWaiting = whileWaiting;
    }

    public Patience(Duration timeout) {
        this(timeout, () -> {}, () -> {});
    }

    public void checkCancelled() {
        checkCancelled.run();
    }

    private boolean exhausted() {
        start = OptionalLong.of(start.orElseGet(System::nanoTime));
        return Duration.ofNanos(System.nanoTime() - start.getAsLong()).compareTo(timeout) >= 0;
    }

    private static EdkException busy(Workspace workspace) {
        return Code.WORKSPACE_BUSY.error(
                "Workspace " + Text.quote(workspace.name()) + " is busy: another command is writing to it.");
    }

    /** Waits so long, unless the time is up. */
    public boolean tryToPause(long millis) {
        if (exhausted()) {
            return false;
        }
        checkCancelled.run();
        whileWaiting.run();
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw interrupted();
        }
        return true;
    }

    /** Waits so long, or throws if the time is up. */
    public void pause(Workspace workspace, long millis) {
        if (!tryToPause(millis)) {
            throw busy(workspace);
        }
    }

    /** After a lost race that took so long. The pause is random, so that the losers do not meet again. */
    void backOff(Workspace workspace, Duration attempt, EdkException failure) {
        if (!tryToPause(ThreadLocalRandom.current().nextLong(1 + Math.min(attempt.toMillis(), MOST_BACK_OFF_MILLIS)))) {
            // The failure may have a cause of its own.
            throw new EdkException(Lists.concat(
                    busy(workspace).diagnostics(),
                    failure.code() == Code.WORKSPACE_BUSY ? List.of() : failure.diagnostics()));
        }
    }

    /** Takes the turn among the writers of this program. */
    public void take(Workspace workspace, Semaphore turn) {
        try {
            // Asking again means going to the back of the queue, so it is seldom.
            for (long millis = 0;
                    !turn.tryAcquire(millis, TimeUnit.MILLISECONDS);
                    millis = Math.min(TURN_MILLIS, timeout.toMillis())) {
                if (millis > 0 || exhausted()) {
                    pause(workspace, 0);
                }
            }
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    private static EdkException interrupted() {
        Thread.currentThread().interrupt();
        return Code.CANCELLED.error("Interrupted while waiting for the workspace.");
    }
}
