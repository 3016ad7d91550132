package dev.edk.internal.workspace.disk;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.workspace.NeededFiles;
import dev.edk.internal.workspace.OwnNames;
import dev.edk.internal.workspace.WorkspaceJson;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.log.Manifests;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.LogEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A workspace of format 1 or 2. Its manifest.json holds the whole current commit, its commits folder holds each kept
 * one, and each note is a file beside them.
 */
record OldFormat(DiskWorkspace workspace) {

    Path folder() {
        return workspace.folder().resolve(OwnNames.OLD_COMMITS);
    }

    Path file(long commit) {
        return folder().resolve(commit + ".json");
    }

    private Path file(String note) {
        return workspace.folder().resolve(note + ".json");
    }

    private Stream<Long> numbers() {
        return OwnFiles.entries(folder())
                .filter(OwnFiles::isOwn)
                .map(file -> Long.valueOf(file.getFileName().toString().replace(".json", "")))
                .sorted();
    }

    /** The file of commit 1 alone is what an unfinished first commit leaves. */
    boolean lostManifest() {
        return !Files.exists(workspace.manifest()) && numbers().anyMatch(number -> number > 1);
    }

    Commit head() {
        return WorkspaceJson.commit(workspace.manifest()).orElse(Commit.NONE);
    }

    /** Empty if its file is missing or damaged. */
    Optional<Commit> commit(long number) {
        try {
            return WorkspaceJson.commit(file(number)).filter(commit -> commit.number() == number);
        } catch (EdkException e) {
            if (e.code() != Code.DAMAGED_DATA) {
                throw e;
            }
            return Optional.empty();
        }
    }

    Optional<byte[]> note(String name) {
        return workspace.store().bytes(Address.of(file(name)));
    }

    /**
     * Copies the commits and the notes into a log, with each commit as the entry of its own number. Nothing reads that
     * log until the marker takes the place of the manifest, so an attempt that is cut short changes nothing.
     */
    void migrate() throws IOException {
        CommitLog log = workspace.log();
        log.numbers().forEach(log::delete);
        Manifests.Draft draft = log.manifests().draft();
        Map<String, LogEntry.Part> notes = new TreeMap<>();
        OwnNames.OLD_NOTES.forEach(name -> note(name).ifPresent(content -> notes.put(name, draft.add(content))));
        Commit head = head();
        if (head.number() == 0) {
            if (!notes.isEmpty()) {
                draft.write();
                log.append(LogEntry.of(1, List.of(), notes, Optional.empty()));
                log.tryToReach(1);
            }
            return;
        }
        // A commit that is no longer kept may still have a reader, so the sweep decides about it.
        Stream<Commit> earlier =
                numbers().filter(number -> number < head.number()).flatMap(number -> commit(number).stream());
        List<LogEntry> entries = new ArrayList<>();
        Commit before = Commit.NONE;
        for (Commit commit : Stream.concat(earlier, Stream.of(head)).toList()) {
            List<LogEntry.Kept> kept = Stream.concat(Stream.of(commit.number()), commit.kept().stream())
                    .map(number -> new LogEntry.Kept(number, number, Optional.empty()))
                    .toList();
            LogEntry.Change change = LogEntry.Change.of(
                    commit, stream -> draft.add(log.manifests().json(stream)), NeededFiles.released(before, commit));
            entries.add(LogEntry.of(commit.number(), kept, notes, Optional.of(change)));
            before = commit;
        }
        draft.write();
        log.fill(entries);
        // This time tells which data files were touched since the commit.
        Files.setLastModifiedTime(
                log.address(head.number()).local().orElseThrow(), Files.getLastModifiedTime(workspace.manifest()));
        workspace.mark();
    }

    /** Deletes the files that the log has replaced. */
    void delete() throws IOException {
        for (String note : OwnNames.OLD_NOTES) {
            if (Files.isRegularFile(file(note))) {
                workspace.disk().delete(file(note));
            }
        }
        OwnFiles.delete(folder(), workspace.disk());
    }
}
