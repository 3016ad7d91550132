package dev.edk.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.internal.store.Address;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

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

    /** The stream's files on this machine. {@code write} puts the rows in a file, if there is a copy to make. */
    public List<Path> files(Consumer<Path> write) {
        DataFolder data = workspace.data();
        return fileName(stream)
                .map(name -> List.of(data.derived(name, write)))
                .orElseGet(() -> data.paths(stream.files()));
    }

    /** As {@link #files}, where they lie in the workspace. None if a copy is needed, and this user may not write there. */
    public List<Address> addresses(Consumer<Path> write) {
        DataFolder data = workspace.data();
        return fileName(stream)
                .map(name -> data.derivedInPlace(name, write).stream())
                .orElseGet(() -> stream.files().stream().map(file -> data.address(file.name())))
                .toList();
    }
}
