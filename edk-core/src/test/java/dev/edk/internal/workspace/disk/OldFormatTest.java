package dev.edk.internal.workspace.disk;

import static dev.edk.internal.workspace.disk.Commits.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.value.FileParts;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.WorkspaceJson;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.StoredStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The move from format 2 to the log. The frozen workspaces of each release are opened in {@code FrozenFormatTest}. */
class OldFormatTest {
    private Path root;
    private DiskWorkspace workspace;

    @BeforeEach
    void open(@TempDir Path folder) {
        root = folder;
        workspace = new DiskWorkspace(root.resolve("w"), Disk.REAL);
    }

    private Path write(String path, Object content) throws IOException {
        Path file = workspace.folder().resolve(path);
        Files.createDirectories(file.getParent());
        return Files.write(file, WorkspaceJson.MAPPER.writeValueAsBytes(content));
    }

    private StoredStream oldStream(String name, long value) throws IOException {
        Path file = write("data/" + UUID.randomUUID() + ".json", value);
        return stream(
                name,
                name + value,
                new DataFile(
                        file.getFileName().toString(), Files.size(file), OptionalLong.of(FileParts.checksum(file))));
    }

    /** Commits as format 2 did, but sweeps nothing. A holds the commit's number, and B never changes. */
    private void oldCommits(long first, long last) throws IOException {
        write("lock", "");
        write("published.json", "ours");
        StoredStream same = first == 1 ? oldStream("B", 0) : workspace.head().stream("B");
        for (long number = first; number <= last; number++) {
            Commit commit = new Commit(
                    2,
                    number,
                    "2024-01-01T00:00:00Z",
                    "old " + number,
                    LongStream.iterate(number - 1, kept -> kept > 0, kept -> kept - 1)
                            .limit(9)
                            .boxed()
                            .toList(),
                    Optional.empty(),
                    List.of(oldStream("A", number), same),
                    List.of(new Commit.Original("/original", List.of("out.csv"))),
                    Map.of());
            write("commits/" + number + ".json", commit);
            write("manifest.json", commit);
        }
    }

    private void assertWhole(long newest, int commits) {
        List<Commit> history = workspace.history();
        assertThat(history).hasSize(commits);
        for (int i = 0; i < commits; i++) {
            assertThat(text(workspace, history.get(i), "A")).isEqualTo("" + (newest - i));
            assertThat(text(workspace, history.get(i), "B")).isEqualTo("0");
            assertThat(history.get(i).originals()).hasSize(1);
        }
        assertThat(workspace.note("published", String.class)).contains("ours");
    }

    @Test
    void aReaderChangesNothing() throws IOException {
        oldCommits(1, 3);
        Map<Path, String> before = contents(workspace);
        try (Workspace.Pinned pinned = workspace.pin(OptionalLong.of(2))) {
            assertThat(text(workspace, pinned.commit(), "A")).isEqualTo("2");
        }
        assertWhole(3, 3);
        assertThat(contents(workspace)).isEqualTo(before);
    }

    @Test
    void aMigrationThatDiesAtAnyStepLosesNothing() throws IOException {
        for (int step = 0; ; step++) {
            workspace = new DiskWorkspace(root.resolve("w" + step), Disk.REAL);
            oldCommits(1, 3);
            WatchedDisk disk = new WatchedDisk(step);
            try {
                begin(new DiskWorkspace(workspace.folder(), disk)).close();
            } catch (EdkException e) {
                assertThat(e.code()).isEqualTo(Code.IO_FAILURE);
            }
            assertWhole(3, 3);
            // Until the marker is there, an older EDK may go on committing.
            int last =
                    WorkspaceJson.formatOf(Files.readAllBytes(workspace.manifest()), workspace.address()) == 2 ? 4 : 3;
            if (last == 4) {
                oldCommits(4, 4);
            }
            set(workspace, "" + (last + 1), "A");
            assertWhole(last + 1, last + 1);
            assertThat(list(workspace, ""))
                    .containsExactly("data", "lock", "log", "manifest.json", "manifests", "reached.txt", "spill");
            assertThat(list(workspace, "manifests"))
                    .as("each A, one B and the note")
                    .hasSize(last + 3);
            if (!disk.died()) {
                break;
            }
        }
    }

    @Test
    void theOldCommitsDropOutInTurnUnlessTheyAreRead() throws IOException {
        oldCommits(1, 2);
        try (Workspace.Pinned pinned = workspace.pin(OptionalLong.empty())) {
            oldCommits(3, 14);
            set(workspace, "15", "A");
            assertThat(text(workspace, pinned.commit(), "A")).isEqualTo("2");
            assertThat(list(workspace, "data")).hasSize(12);
        }
        for (long number = 16; number < 28; number++) {
            set(workspace, "" + number, "A");
            assertWhole(number, 10);
            assertThat(list(workspace, "data")).hasSize(11);
        }
    }

    @Test
    void aDamagedCommitStaysOneAndTheOthersMove() throws IOException {
        oldCommits(1, 3);
        write("commits/2.json", "torn");
        set(workspace, "4", "A");
        assertThat(workspace.history()).extracting(Commit::reason).containsExactly("4", "old 3", "damaged", "old 1");
    }

    @Test
    void aLostOrDamagedManifestIsRefusedUntilItIsCopiedBack() throws IOException {
        oldCommits(1, 3);
        Files.writeString(workspace.manifest(), "{\"formatVersion\":2,\"num");
        assertThatThrownBy(() -> begin(workspace)).hasMessageContaining("This manifest is damaged");
        Files.delete(workspace.manifest());
        assertThatThrownBy(() -> begin(workspace)).hasMessageContaining("lost its manifest");
        Files.copy(workspace.folder().resolve("commits/3.json"), workspace.manifest());
        set(workspace, "4", "A");
        assertWhole(4, 4);
    }

    @Test
    void aFileThatWasTouchedBeforeTheMigrationIsStillChecked() throws IOException {
        oldCommits(1, 1);
        List<DataFile> files = workspace.head().stream("A").files();
        Files.setLastModifiedTime(workspace.manifest(), FileTime.fromMillis(1000));
        Files.setLastModifiedTime(
                Files.writeString(workspace.data().place(files.get(0)), "7"), FileTime.fromMillis(2000));
        begin(workspace).close();
        workspace.head();
        assertThat(workspace.data().evidentDamage(files)).isPresent();
    }

    @Test
    void theNotesOfAFirstDeployThatFailedMoveToo() throws IOException {
        write("lock", "");
        write("failure.json", "first");
        assertThat(workspace.note("failure", String.class)).contains("first");
        begin(workspace).close();
        assertThat(workspace.note("failure", String.class)).contains("first");
        assertThat(workspace.exists()).isFalse();
        assertThat(list(workspace, "")).doesNotContain("failure.json");
    }
}
