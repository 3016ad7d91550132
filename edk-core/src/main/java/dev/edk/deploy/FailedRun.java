package dev.edk.deploy;

import dev.edk.diagnostic.Code;
import java.time.Instant;

/** A change that failed, and the {@code commit} that it left the workspace at. {@code reason} names its command, and {@code code} and {@code message} are those of its first error. */
public record FailedRun(Instant time, long commit, String reason, Code code, String message) {}
