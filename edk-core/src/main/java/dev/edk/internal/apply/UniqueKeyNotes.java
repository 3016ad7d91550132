package dev.edk.internal.apply;

import dev.edk.internal.program.Check;
import dev.edk.internal.run.ProgramRun;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Remembers by which keys a stream's content was found unique, or not, so that a join asks once for each content and key. */
final class UniqueKeyNotes implements ProgramRun.Premises {
    private static final String NOTE = "unique-keys";

    /** An answer, and the contents of the streams that it is about. */
    record Entry(boolean unique, List<String> contents) {}

    record Note(Map<String, Entry> keys) {}

    private final Workspace workspace;
    private final Function<String, StoredStream> streams;
    private final Map<String, Entry> found = new ConcurrentHashMap<>();

    UniqueKeyNotes(Workspace workspace, Function<String, StoredStream> streams) {
        this.workspace = workspace;
        this.streams = streams;
    }

    private Map<String, Entry> stored() {
        return workspace.note(NOTE, Note.class).map(Note::keys).orElse(Map.of());
    }

    @Override
    public boolean holds(Check.Premise premise, BooleanSupplier find) {
        List<String> contents = premise.reads().stream()
                .map(name -> streams.apply(name).fingerprint())
                .toList();
        String key = Sha256.of(contents.toString(), premise.key());
        return Optional.ofNullable(stored().get(key))
                .orElseGet(() -> found.computeIfAbsent(key, each -> new Entry(find.getAsBoolean(), contents)))
                .unique();
    }

    /** Keeps the answers about these streams only. */
    void save(Transaction change, List<StoredStream> current) {
        if (!found.isEmpty()) {
            Set<String> contents =
                    current.stream().map(stream -> stream.fingerprint()).collect(Collectors.toSet());
            found.putAll(stored());
            found.values().removeIf(entry -> !contents.containsAll(entry.contents()));
            change.note(NOTE, new Note(new TreeMap<>(found)));
        }
    }
}
