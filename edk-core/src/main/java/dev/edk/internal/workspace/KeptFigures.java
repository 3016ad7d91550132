package dev.edk.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.diagnostic.Figure;
import dev.edk.internal.store.Address;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The audit figures of a stream that were counted after its commit. They lie among the data files, for as long as a commit has the stream. */
public record KeptFigures(Workspace workspace, StoredStream stream) {
    private static final String EXTENSION = ".figures";

    /** Empty for a stream that has neither files nor a view's definition to count from. */
    static Optional<String> fileName(StoredStream stream) {
        if (!stream.view() && stream.files().isEmpty()) {
            return Optional.empty();
        }

        return Optional.of(UUID.nameUUIDFromBytes(stream.version().getBytes(UTF_8)) + EXTENSION);
    }

    /** Empty if there are none, or none that can be read. */
    public Optional<List<Figure>> read() {
        Address file = workspace.data().address(fileName(stream).orElseThrow());
        return file.store()
                .bytes(file)
                .flatMap(content -> workspace.log().manifests().parse(content, Figure[].class))
                .map(List::of);
    }

    /** A reader that may not write here counts again the next time. */
    public void write(List<Figure> figures) {
        workspace
                .data()
                .offer(
                        fileName(stream).orElseThrow(),
                        workspace.log().manifests().json(figures));
    }
}
