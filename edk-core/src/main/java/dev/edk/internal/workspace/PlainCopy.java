package dev.edk.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.internal.workspace.record.StoredStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;

/**
 * The rows of a stream with changes as one plain file, for other tools. It is made when it is first asked for, and lies among the data
 * files for as long as a commit has those changes.
 */
public record PlainCopy(Workspace workspace, StoredStream stream) {
    /** Empty for a stream whose own files are plain. */
    static Optional<String> fileName(StoredStream stream) {
        return Optional.of(stream)
                .filter(any -> !stream.changes().isEmpty())
                .map(any -> UUID.nameUUIDFromBytes(stream.files().toString().getBytes(UTF_8)) + ".parquet");
    }

    /** It takes no lock. {@code write} puts the rows in a file, if there is a copy to make. */
    public List<Path> files(Consumer<Path> write) {
        Optional<Path> copy = fileName(stream).map(workspace.data()::resolve);
        if (copy.isPresent() && !Files.exists(copy.get())) {
            Path draft = workspace.data().resolve(UUID.randomUUID() + ".parquet");
            try {
                write.accept(draft);
                workspace.disk().sync(draft);
                workspace.disk().rename(draft, copy.get());
            } catch (IOException e) {
                throw workspace.writeFailure(e);
            } finally {
                FileUtils.deleteQuietly(draft.toFile());
            }
        }
        return copy.map(List::of)
                .orElseGet(() -> stream.files().stream().map(workspace::path).toList());
    }
}
