package dev.edk.deploy;

import dev.edk.diagnostic.Message;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A pipeline's last run, which may have failed and so be in no commit. {@code started} is empty if there was none. */
public record TaskState(String name, Status status, Optional<Instant> started, long millis, List<Message> messages) {
    /** How the run ended. */
    public enum Status {
        SUCCEEDED,
        FAILED,
        WAITING,
        /** A deploy left it out, though it is out of date. */
        STALE,
        /** It ran, but the change then failed elsewhere. Its stored value is from an earlier one. */
        NOT_COMMITTED,
        /** The last change failed, and could not run this pipeline. Its stored value is from an earlier one. */
        NOT_RUN;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }
}
