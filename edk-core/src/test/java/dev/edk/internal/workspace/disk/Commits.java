package dev.edk.internal.workspace.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.internal.sql.Layout;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Commits without an engine. Each stream is one file of text. */
final class Commits {
    private Commits() {}

    static Transaction begin(DiskWorkspace workspace) {
        return workspace.begin(new Patience(Duration.ZERO));
    }

    static StoredStream stream(String name, String text, DataFile file) {
        return new StoredStream(
                name,
                Layout.computed(StreamType.single(Type.INTEGER)),
                Identity.of(text, Map.of()),
                Storage.InFiles.computed(List.of(new Segment("", "", List.of(file), 1, List.of()))),
                Run.NONE);
    }

    /** Gives these streams a new text, and keeps the others. */
    static Commit set(Transaction change, String text, String... names) {
        Map<String, StoredStream> streams = new LinkedHashMap<>();
        change.head().streams().forEach(stream -> streams.put(stream.name(), stream));
        for (String name : names) {
            streams.put(name, stream(name, name + text, change.store(text.getBytes(UTF_8), "json")));
        }
        return change.commit(text, Optional.empty(), List.copyOf(streams.values()));
    }

    static Commit set(DiskWorkspace workspace, String text, String... names) {
        try (Transaction change = begin(workspace)) {
            return set(change, text, names);
        }
    }

    static void restore(DiskWorkspace workspace, Commit commit) {
        try (Transaction change = begin(workspace)) {
            change.commit("rollback", commit.template(), commit.streams());
        }
    }

    static void note(DiskWorkspace workspace, String name, String text) {
        try (Transaction change = begin(workspace)) {
            change.note(name, text);
        }
    }

    static String text(DiskWorkspace workspace, Commit commit, String name) {
        return read(workspace.data().place(commit.stream(name).files().get(0)));
    }

    static List<String> list(DiskWorkspace workspace, String folder) {
        return OwnFiles.entries(workspace.folder().resolve(folder))
                .map(file -> file.getFileName().toString())
                .toList();
    }

    /** The content of every file, but for the empty ones that hold locks. */
    static Map<Path, String> contents(DiskWorkspace workspace) throws IOException {
        Map<Path, String> contents = new TreeMap<>();
        try (Stream<Path> files = Files.walk(workspace.folder())) {
            files.filter(file -> Files.isRegularFile(file) && !file.endsWith("lock") && !file.endsWith("pins"))
                    .forEach(file -> contents.put(file, read(file)));
        }
        return contents;
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
