package dev.edk.internal.diagnostic;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Gathers independent problems, so that they are reported together. */
public final class Problems {
    private final List<Diagnostic> found = new ArrayList<>();
    private final List<Throwable> causes = new ArrayList<>();

    public void add(Diagnostic problem) {
        found.add(problem);
    }

    /** The first cause is kept for whoever debugs EDK. */
    public void add(EdkException failure) {
        found.addAll(failure.diagnostics());
        Optional.ofNullable(failure.getCause()).ifPresent(causes::add);
    }

    public void addAll(Collection<Diagnostic> problems) {
        found.addAll(problems);
    }

    /** Runs a check and keeps what it throws. */
    public void attempt(Runnable check) {
        try {
            check.run();
        } catch (EdkException e) {
            add(e);
        }
    }

    public List<Diagnostic> found() {
        return List.copyOf(found);
    }

    public boolean isEmpty() {
        return found.isEmpty();
    }

    public void throwIfAny() {
        if (!found.isEmpty()) {
            EdkException all = new EdkException(found);
            causes.stream().findFirst().ifPresent(all::initCause);
            throw all;
        }
    }
}
