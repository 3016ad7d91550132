package dev.edk.internal.workspace.disk;

import static dev.edk.internal.workspace.disk.Commits.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.LogEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an entry costs, who gets to make it, and what follows when one is damaged. */
class CommitLogTest {
    private DiskWorkspace workspace;

    @BeforeEach
    void open(@TempDir Path folder) {
        workspace = new DiskWorkspace(folder.resolve("w"), Disk.REAL);
    }

    private DiskWorkspace on(Disk disk) {
        return new DiskWorkspace(workspace.folder(), disk);
    }

    private Path file(String path) {
        return workspace.folder().resolve(path);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 50})
    void aCommitCostsWhatItChanges(int streams) {
        set(
                workspace,
                "first",
                IntStream.range(0, streams).mapToObj(i -> "S" + i).toArray(String[]::new));
        IntStream.range(0, 12).forEach(i -> set(workspace, "" + i, "S0"));
        WatchedDisk disk = new WatchedDisk();
        set(on(disk), "last", "S0");
        assertThat(disk.steps)
                .filteredOn(step -> step.matches("(sync|create) .*|write manifests/"))
                .containsExactly(
                        "sync data/",
                        "sync data",
                        "write manifests/",
                        "sync manifests/",
                        "sync manifests",
                        "sync 0/",
                        "create log/",
                        "sync log");
        // The two data files are the dropped stream's own, and the figures that a reader may have counted.
        assertThat(disk.steps)
                .filteredOn(step -> step.matches("delete (log|data|manifests)/"))
                .containsExactly("delete log/", "delete data/", "delete data/", "delete manifests/");
    }

    @Test
    void aChangeThatChangesNothingSyncsNothing() throws IOException {
        set(workspace, "1", "A");
        note(workspace, "published", "same");
        Map<Path, String> before = contents(workspace);
        WatchedDisk disk = new WatchedDisk();
        note(on(disk), "published", "same");
        assertThat(disk.steps).noneMatch(step -> step.startsWith("sync"));
        assertThat(contents(workspace)).isEqualTo(before);
    }

    @Test
    void aRollbackWritesNoManifest() {
        Commit first = set(workspace, "1", "A", "B");
        set(workspace, "2", "A", "B");
        restore(workspace, first);
        assertThat(list(workspace, "manifests")).hasSize(4);
        assertThat(on(Disk.REAL).head().streams()).isEqualTo(first.streams());
    }

    @Test
    void notesRideInACommitOrMakeAnEntryThatIsNone() {
        try (Transaction change = begin(workspace)) {
            change.note("published", "begun");
            change.note("file-hashes", "hashes");
            set(change, "1", "A");
            assertThat(list(workspace, "log")).containsExactly("1.json");
            assertThat(workspace.note("published", String.class)).contains("begun");
        }
        IntStream.range(0, 20).forEach(i -> note(workspace, "published", "state " + i));
        assertThat(list(workspace, "log")).containsExactly("1.json", "21.json");
        assertThat(list(workspace, "manifests")).hasSize(4);
        assertThat(set(workspace, "2", "A").number()).isEqualTo(2);
        assertThat(workspace.history()).extracting(Commit::number).containsExactly(2L, 1L);
        assertThat(workspace.note("published", String.class)).contains("state 19");
        assertThat(workspace.note("file-hashes", String.class)).contains("hashes");
    }

    @Test
    void notesAloneMakeNoWorkspace() {
        note(workspace, "failure", "first");
        assertThat(workspace.exists()).isFalse();
        assertThat(workspace.head()).isEqualTo(Commit.NONE);
        assertThat(workspace.note("failure", String.class)).contains("first");
        assertThat(set(workspace, "1", "A").number()).isEqualTo(1);
        assertThat(workspace.exists()).isTrue();
    }

    @Test
    void ofWritersThatRaceOneCreatesTheEntry() throws Exception {
        set(workspace, "1", "A");
        Files.createDirectories(workspace.work());
        CyclicBarrier start = new CyclicBarrier(6);
        Callable<Optional<LogEntry>> writer = () -> {
            LogEntry entry =
                    LogEntry.of(2, List.of(new LogEntry.Kept(1, 1, Optional.empty())), Map.of(), Optional.empty());
            start.await();
            try {
                on(Disk.REAL).log().append(entry);
                return Optional.of(entry);
            } catch (EdkException e) {
                assertThat(e.code()).isEqualTo(Code.WORKSPACE_BUSY);
                return Optional.empty();
            }
        };
        ExecutorService threads = Executors.newCachedThreadPool();
        List<LogEntry> won = new ArrayList<>();
        for (Future<Optional<LogEntry>> outcome :
                threads.invokeAll(Stream.generate(() -> writer).limit(6).toList())) {
            outcome.get().ifPresent(won::add);
        }
        threads.shutdown();
        assertThat(won).containsExactly(workspace.log().newest());
    }

    @Test
    void aWriterThatLosesLeavesTheWinnersFiles() throws IOException {
        set(workspace, "1", "A");
        try (Transaction loser = begin(workspace)) {
            // With the lock's file gone, a second writer gets in.
            Files.delete(file("lock"));
            set(on(Disk.REAL), "winner", "A");
            Files.createDirectories(workspace.work());
            assertThatThrownBy(() -> set(loser, "loser", "A")).hasMessageContaining("Another command wrote");
        }
        assertThat(text(workspace, workspace.head(), "A")).isEqualTo("winner");
    }

    @Test
    void aWriterWhoseAnswerIsLostKnowsItsOwnEntry() {
        set(workspace, "1", "A");
        Disk answerLost = new Disk() {
            @Override
            public void create(Path from, Path to) throws IOException {
                Disk.super.create(from, to);
                throw new IOException("timed out");
            }
        };
        assertThat(set(on(answerLost), "2", "A").number()).isEqualTo(2);
        assertThat(list(workspace, "log")).containsExactly("1.json", "2.json");
        assertThat(text(workspace, workspace.head(), "A")).isEqualTo("2");
    }

    @Test
    void aFirstCommitThatDiesAtAnyStepIsWholeOrAbsent() {
        for (int step = 0; ; step++) {
            workspace = new DiskWorkspace(workspace.folder().resolveSibling("w" + step), Disk.REAL);
            WatchedDisk disk = new WatchedDisk(step);
            try {
                set(on(disk), "1", "A", "B");
            } catch (EdkException e) {
                assertThat(e.code()).isEqualTo(Code.IO_FAILURE);
            }
            int commits = workspace.exists() ? 1 : 0;
            assertThat(workspace.head().streams()).hasSize(2 * commits);
            assertThat(set(workspace, "2", "A", "B").number()).isEqualTo(commits + 1);
            assertThat(list(workspace, "data")).hasSize(2 * commits + 2);
            assertThat(list(workspace, "manifests")).hasSize(2 * commits + 2);
            assertThat(workspace.manifest()).exists();
            if (!disk.died()) {
                break;
            }
        }
    }

    @Test
    void theHeadNeedsNoEarlierEntry() throws IOException {
        set(workspace, "1", "A", "B");
        Commit second = set(workspace, "2", "A");
        Files.writeString(file("log/1.json"), "torn");
        assertThat(on(Disk.REAL).head()).isEqualTo(second);
        assertThat(workspace.history()).extracting(Commit::damaged).containsExactly(false, true);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lost", "empty", "null", "replaced", "outside", "manifest lost", "manifest altered"})
    void damageStopsReadersAndWritersUntilTheFileIsRestored(String damage) throws IOException {
        set(workspace, "1", "A");
        Commit second = set(workspace, "2", "A");
        Path file = damage.startsWith("manifest")
                ? file("manifests/"
                        + workspace.log().newest().streams().get("A").file())
                : file("log/2.json");
        String backup = Files.readString(file);
        switch (damage) {
            case "lost", "manifest lost" -> Files.delete(file);
            case "empty" -> Files.writeString(file, "");
            case "null" -> Files.writeString(file, "null");
            case "replaced" -> Files.writeString(file, Files.readString(file("log/1.json")));
            case "outside" -> Files.writeString(file, backup.replace("\"released\":[\"", "\"released\":[\"../"));
            default -> Files.writeString(file, backup.replace("\"rows\":1", "\"rows\":7"));
        }
        Map<Path, String> before = contents(workspace);
        for (Runnable command : List.<Runnable>of(workspace::head, () -> set(workspace, "3", "A"))) {
            assertThatThrownBy(command::run).isInstanceOfSatisfying(EdkException.class, e -> {
                assertThat(e.code()).isEqualTo(Code.DAMAGED_DATA);
                assertThat(e.diagnostics().get(0).location().file()).isEqualTo(file.toString());
            });
        }
        assertThat(contents(workspace)).isEqualTo(before);
        Files.writeString(file, backup);
        assertThat(workspace.head()).isEqualTo(second);
    }

    @Test
    void aCommitThatIsGivenUpLeavesTheNotesAfterIt() throws IOException {
        set(workspace, "1", "A");
        set(workspace, "2", "A");
        note(workspace, "published", "ours");
        Files.delete(file("log/2.json"));
        assertThatThrownBy(workspace::head).hasMessageContaining("Entry 2 of the workspace's log is missing");
        Files.writeString(file("lost.txt"), "log/2.json\n");
        assertThat(text(workspace, workspace.head(), "A")).isEqualTo("1");
        set(workspace, "again", "A");
        Files.delete(file("lost.txt"));
        assertThat(workspace.history()).extracting(Commit::reason).containsExactly("again", "1");
        assertThat(workspace.note("published", String.class)).contains("ours");
        assertThat(list(workspace, "data")).hasSize(2);
    }

    @Test
    void aReaderNeverFailsOrGoesBackWhileAWriterSweeps() {
        set(workspace, "1", "A");
        note(workspace, "published", "1");
        CompletableFuture<Void> writer =
                CompletableFuture.runAsync(() -> IntStream.rangeClosed(2, 100).forEach(i -> {
                    set(on(new WatchedDisk()), "" + i, "A");
                    note(on(new WatchedDisk()), "published", "" + i);
                }));
        long seen = 0;
        while (!writer.isDone()) {
            try (Workspace.Pinned pinned = workspace.pin(OptionalLong.empty())) {
                assertThat(pinned.commit().number()).isGreaterThanOrEqualTo(seen);
                seen = pinned.commit().number();
                assertThat(workspace.history()).noneMatch(Commit::damaged);
                assertThat(workspace.note("published", String.class)).isPresent();
                assertThat(text(workspace, pinned.commit(), "A")).isEqualTo("" + seen);
            }
        }
        writer.join();
    }
}
