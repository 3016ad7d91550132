package dev.edk.internal.diagnostic;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import java.util.Optional;

/** Tells a full disk from other failures of a file, so that no input is blamed for it. */
public final class FullDisk {
    private static final String DETAIL = "diskFull";

    private FullDisk() {}

    /** Whether the operating system's message says that the disk is full. */
    public static boolean saidBy(String words) {
        return words.matches("(?s).*(No space left on device|Disk quota exceeded|not enough space on the disk).*");
    }

    /** The problem, if it is {@link #saidBy} the words. {@code action} is as in "write to out.csv". */
    public static Optional<Diagnostic> in(String action, String words) {
        return Optional.of(words)
                .filter(FullDisk::saidBy)
                .map(text -> Code.IO_FAILURE
                        .because("Cannot " + action + ": the disk is full (no space left on the device).")
                        .withHelp("Free some space on that disk, and try again.")
                        .withDetail(DETAIL, true));
    }

    public static boolean caused(EdkException failure) {
        return failure.diagnostics().get(0).details().containsKey(DETAIL);
    }
}
