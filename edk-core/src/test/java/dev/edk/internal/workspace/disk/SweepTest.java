package dev.edk.internal.workspace.disk;

import static dev.edk.internal.workspace.disk.Commits.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.workspace.FailedStreams;
import dev.edk.internal.workspace.KeptFigures;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.LogEntry;
import dev.edk.internal.workspace.record.StoredStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A workspace holds all that its kept and pinned commits need, and nothing else. */
class SweepTest {
    private DiskWorkspace workspace;

    @BeforeEach
    void open(@TempDir Path folder) {
        workspace = new DiskWorkspace(folder.resolve("w"), new WatchedDisk());
    }

    private void commit(int times) {
        IntStream.range(0, times).forEach(i -> set(workspace, UUID.randomUUID().toString(), "A"));
    }

    private static List<String> files(List<Commit> commits) {
        return commits.stream()
                .flatMap(Commit::files)
                .map(DataFile::name)
                .distinct()
                .toList();
    }

    private void assertNothingElse() {
        assertThat(list(workspace, "data")).containsExactlyInAnyOrderElementsOf(files(workspace.history()));
        assertThat(list(workspace, "manifests"))
                .hasSameElementsAs(workspace.log().numbers().stream()
                        .flatMap(number ->
                                workspace.log().entry(number).orElseThrow().parts())
                        .map(LogEntry.Part::file)
                        .toList());
        assertThat(list(workspace, "log")).hasSizeLessThanOrEqualTo(11);
        assertThat(list(workspace, "")).doesNotContain("unswept", "scratch");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void throughRollbacksRenamesPinsAndDeadWriters(int seed) {
        Random random = new Random(seed);
        Deque<Workspace.Pinned> pins = new ArrayDeque<>();
        set(workspace, "first", "A", "B", "C");
        for (int i = 0; i < 200; i++) {
            List<Commit> history = workspace.history();
            Commit some = history.get(random.nextInt(history.size()));
            String name = List.of("A", "B", "C").get(random.nextInt(3));
            switch (random.nextInt(12)) {
                case 0, 1 -> restore(workspace, some);
                case 2 -> share(some.stream(name));
                case 3 -> pins.add(workspace.pin(OptionalLong.of(some.number())));
                case 4, 5 -> Optional.ofNullable(pins.poll()).ifPresent(Workspace.Pinned::close);
                case 6 -> die(random.nextInt(20), name);
                default -> set(workspace, "" + i, name);
            }
            note(workspace, "published", "" + random.nextInt(2));
            assertThat(list(workspace, "data"))
                    .containsAll(files(workspace.history()))
                    .containsAll(
                            files(pins.stream().map(Workspace.Pinned::commit).toList()));
            if (pins.isEmpty()) {
                assertNothingElse();
            }
        }
        pins.forEach(Workspace.Pinned::close);
    }

    /** Commits another stream with the same files. */
    private void share(StoredStream stream) {
        try (Transaction change = begin(workspace)) {
            change.commit(
                    "share",
                    Optional.empty(),
                    Stream.concat(
                                    change.head().streams().stream().limit(3),
                                    Stream.of(stream.as("Copy", stream.layout(), stream.identity())))
                            .toList());
        }
    }

    private void die(int step, String name) {
        try {
            set(new DiskWorkspace(workspace.folder(), new WatchedDisk(step)), "dying " + step, name);
        } catch (EdkException e) {
            assertThat(e.code()).isEqualTo(Code.IO_FAILURE);
        }
    }

    @Test
    void onlyTheWriterAfterADeadOneLooksAtEveryFile() throws IOException {
        commit(12);
        Path stray = Files.writeString(workspace.data().folder().resolve(UUID.randomUUID() + ".parquet"), "");
        commit(1);
        assertThat(stray).exists();
        die(3, "A");
        commit(1);
        assertNothingElse();
    }

    @Test
    void aLongReaderHoldsBackOnlyItsOwnCommit() {
        commit(1);
        try (Workspace.Pinned pinned = workspace.pin(OptionalLong.empty())) {
            commit(25);
            assertThat(list(workspace, "data")).hasSize(11).containsAll(files(List.of(pinned.commit())));
        }
        commit(1);
        assertNothingElse();
    }

    @Test
    void figuresThatAReaderCountsGoWithTheirStream() {
        KeptFigures figures = new KeptFigures(workspace, set(workspace, "1", "A").stream("A"));
        commit(9);
        figures.write(List.of());
        die(3, "A");
        note(workspace, "published", "swept");
        assertThat(figures.read()).isPresent();
        commit(1);
        assertNothingElse();
    }

    @Test
    void failedRowsLastUntilTheNextCommit() {
        commit(1);
        DataFile rows;
        try (Transaction change = begin(workspace)) {
            rows = change.store(new byte[1], "json");
            FailedStreams.save(workspace, change, List.of(stream("Failed.A", "", rows)));
        }
        note(workspace, "published", "later");
        assertThat(workspace.data().place(rows)).exists();
        commit(1);
        assertNothingElse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aKeptCommitThatCannotBeReadKeepsItsFilesForARestore(boolean entry) throws IOException {
        commit(4);
        Commit fifth = set(workspace, "5", "A");
        Path file = workspace
                .folder()
                .resolve(
                        entry
                                ? "log/5.json"
                                : "manifests/"
                                        + workspace
                                                .log()
                                                .newest()
                                                .streams()
                                                .get("A")
                                                .file());
        commit(1);
        byte[] backup = Files.readAllBytes(file);
        Files.delete(file);
        die(3, "A");
        commit(7);
        Files.write(file, backup);
        assertThat(workspace.history()).contains(fifth);
        assertThat(text(workspace, fifth, "A")).isEqualTo("5");
        commit(1);
        assertNothingElse();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 9})
    void aLostEntrysFilesGoOnceItIsNoLongerKept(int number) throws IOException {
        commit(10);
        Files.delete(workspace.folder().resolve("log/" + number + ".json"));
        commit(number);
        assertNothingElse();
    }
}
