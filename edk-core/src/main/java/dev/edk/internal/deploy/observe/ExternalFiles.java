package dev.edk.internal.deploy.observe;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.format.folder.ExternalFolder;
import dev.edk.internal.format.folder.ListedFiles;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The files of an external source, which may change at any time. */
public record ExternalFiles(Workspace workspace, StreamDefinition.External stream, Path base) {
    List<InputFile> hashed(FileHashes hashes) {
        return hashes.of(stream.folder(), new ExternalFolder(stream, base).files());
    }

    /** Lists the files, and refuses them if they are no longer those of an identity. */
    public ExternalFolder confirm(Identity identity) {
        ExternalFolder folder = new ExternalFolder(stream, base);
        String listing = identity.inputs().get("the listing of " + stream.folder());
        if (!((listing != null && folder.files() instanceof ListedFiles.OnDisk local)
                ? listing.equals(listing(local))
                : identity.inputs()
                        .equals(InputFile.contents(new FileHashes(workspace).of(stream.folder(), folder.files()))))) {
            throw Code.FILE_CHANGED
                    .because("The files of " + stream.name() + " are no longer those that were checked.")
                    .withHelp("Deploy again.")
                    .at(new Location(stream.folder(), 0))
                    .error();
        }
        return folder;
    }

    /** A hash of the files' names, sizes and times, which is all that older commits hold. */
    private static String listing(ListedFiles.OnDisk local) {
        List<String> lines = new ArrayList<>();
        local.files().forEach((name, file) -> {
            try {
                lines.add(name + " " + Files.size(file) + " " + Files.getLastModifiedTime(file));
            } catch (IOException e) {
                throw EdkException.io("read " + file, e);
            }
        });
        return Sha256.of(lines);
    }
}
