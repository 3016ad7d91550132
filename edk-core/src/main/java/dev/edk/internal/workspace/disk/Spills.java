package dev.edk.internal.workspace.disk;

import dev.edk.internal.store.SpillFolder;
import dev.edk.internal.workspace.OwnNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.io.IOUtils;

/** The folders of a workspace that engines spill to. Each has a number, whose lock its engine holds, so that a writer knows what a killed one left. */
record Spills(DiskWorkspace workspace) {

    private Path parent() {
        return workspace.folder().resolve(OwnNames.SPILL);
    }

    /** The system's temporary folder serves where the workspace is not there yet, or cannot be written. */
    SpillFolder take() {
        long number = ThreadLocalRandom.current().nextLong(1L << 59);
        try {
            if (Files.isWritable(parent())) {
                FileLocks.Held lock = Pins.holdSpill(workspace.folder(), number).orElseThrow(IOException::new);
                return new SpillFolder(
                        parent().resolve(Long.toString(number)), () -> IOUtils.closeQuietly(lock::close));
            }
        } catch (IOException unusable) {
            /* As if it could not be written. */
        }
        return SpillFolder.temporary();
    }

    void deleteAbandoned() throws IOException {
        for (Path folder : OwnFiles.entries(parent()).filter(OwnFiles::isOwn).toList()) {
            Optional<FileLocks.Held> lock = Pins.holdSpill(
                    workspace.folder(), Long.parseLong(folder.getFileName().toString()));
            if (lock.isPresent()) {
                lock.get().close();
                workspace.disk().delete(folder);
            }
        }
    }
}
