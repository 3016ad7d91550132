package dev.edk.diagnostic;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Gathers independent problems, so that they are reported together. */
public final class Problems {
    private final List<Diagnostic> found = new ArrayList<>();

    public void add(Diagnostic problem) {
        found.add(problem);
    }

    public void addAll(Collection<Diagnostic> problems) {
        found.addAll(problems);
    }

    /** Runs a check and keeps what it throws. */
    public void attempt(Runnable check) {
        try {
            check.run();
        } catch (EdkException e) {
            found.addAll(e.diagnostics());
        }
    }

    public void throwIfAny() {
        if (!found.isEmpty()) {
            throw new EdkException(found);
        }
    }
}
