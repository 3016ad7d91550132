package dev.edk.diagnostic;

import dev.edk.internal.diagnostic.FullDisk;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileLockInterruptionException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The one exception of the library. It carries at least one diagnostic. */
public class EdkException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Diagnostic> diagnostics;

    public EdkException(Collection<Diagnostic> diagnostics) {
        super(diagnostics.stream().distinct().map(each -> each.render("error")).collect(Collectors.joining("\n\n")));
        this.diagnostics = diagnostics.stream().distinct().toList();
    }

    /** Says what could not be done, as in "read data.csv", and why. */
    public static EdkException io(String action, IOException cause) {
        String reason = cause instanceof NoSuchFileException
                ? "there is no " + cause.getMessage()
                : cause instanceof AccessDeniedException
                        ? "permission is denied for " + cause.getMessage()
                        : Objects.requireNonNullElse(
                                cause.getMessage(), cause.getClass().getSimpleName());
        boolean interrupted = cause instanceof ClosedByInterruptException
                || cause instanceof FileLockInterruptionException
                || Thread.currentThread().isInterrupted();
        EdkException error = (interrupted
                        ? Code.CANCELLED.because("The thread was interrupted.")
                        : FullDisk.in(action, reason)
                                .orElseGet(() -> Code.IO_FAILURE.because("Cannot " + action + ": " + reason)))
                .error();
        error.initCause(cause);
        return error;
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }

    /** The code of the first diagnostic. */
    public Code code() {
        return diagnostics.get(0).code();
    }

    public EdkException map(UnaryOperator<Diagnostic> change) {
        EdkException changed = new EdkException(diagnostics.stream().map(change).toList());
        changed.initCause(getCause());
        return changed;
    }

    public EdkException at(Location place) {
        return map(each -> each.at(place));
    }
}
