package dev.edk.cli.mcp;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.folder.Listing;
import dev.edk.internal.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** The only place where an assistant writes. */
record OutputFolder(Path folder) {
    Path file(String name) {
        try {
            Path root = Files.createDirectories(folder).toRealPath();
            Path file = root.resolve(name).normalize();
            // A link within the folder may lead out of it.
            if (!file.startsWith(root)
                    || file.equals(root)
                    || !Listing.real(file).startsWith(root)) {
                throw refusal(Text.quote(name) + " is not within the output folder.");
            }
            return file;
        } catch (IOException e) {
            throw EdkException.io("write to the output folder", e);
        } catch (InvalidPathException e) {
            throw refusal("That is not a path.");
        }
    }

    private static EdkException refusal(String problem) {
        return Code.INVALID_USAGE.error(problem, "Give a relative path.");
    }
}
