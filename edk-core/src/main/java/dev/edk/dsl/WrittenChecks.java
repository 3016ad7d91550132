package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.graph.step.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The checks that an author writes while a template is defined. One that the template does not reach would never run. */
final class WrittenChecks implements AutoCloseable {
    private static final ThreadLocal<WrittenChecks> OPEN = new ThreadLocal<>();

    private final @Nullable WrittenChecks outer = OPEN.get();
    private final List<Entry> entries = new ArrayList<>();

    /** The pipeline as it stood with the check as its last step. */
    private record Entry(StreamDraft pipeline, Location at) {}

    /** Listens on this thread until it is closed. */
    WrittenChecks() {
        OPEN.set(this);
    }

    static StreamDraft note(StreamDraft pipeline) {
        WrittenChecks open = OPEN.get();
        if (open != null) {
            open.entries.add(new Entry(pipeline, Caller.location()));
        }
        return pipeline;
    }

    void refuseUnreached(Collection<StreamDraft> reached) {
        Set<Step> steps = Collections.newSetFromMap(new IdentityHashMap<>());
        reached.forEach(draft -> steps.addAll(draft.steps()));
        Problems problems = new Problems();
        for (Entry entry : entries) {
            List<Step> own = entry.pipeline().steps();
            if (own.isEmpty() || !steps.contains(own.get(own.size() - 1))) {
                problems.add(Code.UNREACHED_CHECK
                        .because("This check would never run, because the template does not reach it.")
                        .at(entry.at())
                        .inStream(entry.pipeline().name()));
            }
        }
        problems.throwIfAny();
    }

    @Override
    public void close() {
        if (outer == null) {
            OPEN.remove();
        } else {
            OPEN.set(outer);
        }
    }
}
