package dev.edk.internal.workspace.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commits, pins and sweeps, with no engine. Each commit holds one file of text. */
class TransactionTest {
    private DiskWorkspace workspace;

    @BeforeEach
    void open(@TempDir Path folder) {
        workspace = new DiskWorkspace(folder.resolve("w"), Disk.REAL);
    }

    private static DataFile commit(DiskWorkspace to, String text) {
        try (Transaction change = to.begin(new Patience(Duration.ZERO))) {
            DataFile file = change.store(text.getBytes(UTF_8), "json");
            change.commit(text, Optional.of(new Commit.Deployed(file, text, ".", Optional.empty())), List.of());
            return file;
        }
    }

    private Path current() {
        return workspace.data().place(workspace.head().template().orElseThrow().file());
    }

    @Test
    void aChangeThatIsNotCommittedLeavesNothing() {
        commit(workspace, "first");
        try (Transaction change = workspace.begin(new Patience(Duration.ZERO))) {
            change.store("second".getBytes(UTF_8), "json");
        }
        assertThat(current()).hasContent("first");
        assertThat(workspace.data().folder().toFile().list()).hasSize(1);
    }

    @Test
    void tenCommitsAreKeptAndAnOlderOneOnlyWhileItIsRead() {
        Path first = workspace.data().place(commit(workspace, "1"));
        try (Workspace.Pinned pinned = workspace.pin(OptionalLong.empty())) {
            LongStream.rangeClosed(2, 12).forEach(number -> commit(workspace, Long.toString(number)));
            assertThat(pinned.commit().number()).isEqualTo(1);
            assertThat(first).hasContent("1");
        }
        commit(workspace, "13");
        assertThat(workspace.history())
                .extracting(Commit::number)
                .containsExactly(13L, 12L, 11L, 10L, 9L, 8L, 7L, 6L, 5L, 4L);
        assertThat(first).doesNotExist();
        assertThat(workspace.data().folder().toFile().list()).hasSize(10);
    }

    @Test
    void aWriterThatCannotCreateItsEntrySweepsItsOwnFiles() {
        commit(workspace, "old");
        Disk disk = new Disk() {
            @Override
            public void create(Path from, Path to) throws IOException {
                throw new IOException("unplugged");
            }
        };
        assertThatThrownBy(() -> Commits.set(new DiskWorkspace(workspace.folder(), disk), "new", "A"))
                .hasMessageContaining("unplugged");
        assertThat(current()).hasContent("old");
        assertThat(workspace.data().folder().toFile().list()).hasSize(1);
        assertThat(Commits.list(workspace, "manifests")).isEmpty();
    }

    @Test
    void anAlteredFileOfTheSameSizeIsDamage() throws IOException {
        DataFile file = commit(workspace, "abc");
        assertThat(workspace.data().damage(List.of(file))).isEmpty();
        Files.writeString(workspace.data().place(file), "abd");
        assertThat(workspace.data().damage(List.of(file)).orElseThrow().code()).isEqualTo(Code.DAMAGED_DATA);
    }

    @Test
    void anotherProgramsFolderIsLeftAlone() throws IOException {
        Path notes =
                Files.writeString(Files.createDirectories(workspace.folder()).resolve("notes.txt"), "mine");
        assertThatThrownBy(() -> commit(workspace, "first"))
                .isInstanceOfSatisfying(
                        EdkException.class, e -> assertThat(e.code()).isEqualTo(Code.FILE_EXISTS));
        assertThat(workspace.folder().toFile().list()).containsExactly("notes.txt");
        assertThat(notes).hasContent("mine");
    }
}
