package dev.edk.internal.workspace;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.Figure;
import dev.edk.internal.workspace.record.StoredStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The audit figures of a stream that were counted after its commit. They lie beside its first data file, and are swept with that. */
public record KeptFigures(Workspace workspace, StoredStream stream) {
    static final String EXTENSION = ".figures";

    static String beside(DataFile file) {
        return file.name().substring(0, file.name().indexOf('.')) + EXTENSION;
    }

    private Path file() {
        return workspace.data().resolve(beside(stream.files().get(0)));
    }

    /** Empty if there are none, or none that can be read. */
    public Optional<List<Figure>> read() {
        try {
            return Optional.ofNullable(
                    Documents.MAPPER.readValue(Files.readAllBytes(file()), new TypeReference<List<Figure>>() {}));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** It takes no lock. A reader that may not write here counts again the next time. */
    public void write(List<Figure> figures) {
        Path draft = workspace.data().resolve(UUID.randomUUID() + EXTENSION);
        try {
            workspace.disk().write(draft, Documents.MAPPER.writeValueAsBytes(figures));
            workspace.disk().rename(draft, file());
        } catch (IOException e) {
            /* The next writer sweeps a draft. */
        }
    }
}
