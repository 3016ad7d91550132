package dev.edk.internal.workspace.record;

import dev.edk.internal.text.Text;
import dev.edk.internal.value.FileParts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;

/** An immutable file in the workspace's data folder. A very large one has no checksum, and is judged by its size. */
public record DataFile(String name, long bytes, OptionalLong checksum) {
    public DataFile {
        if (!name.matches("[0-9a-f-]+\\.[a-z]+")) {
            throw new IllegalArgumentException(Text.quote(name) + " is not the name of a data file");
        }
    }

    /** Whether a local file has its checksum, if it has one. */
    public boolean matches(Path content) throws IOException {
        return checksum.isEmpty() || FileParts.checksum(content) == checksum.getAsLong();
    }
}
