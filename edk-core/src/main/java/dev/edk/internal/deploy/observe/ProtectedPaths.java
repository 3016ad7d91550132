package dev.edk.internal.deploy.observe;

import dev.edk.diagnostic.Code;
import dev.edk.internal.format.folder.Listing;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import java.nio.file.Path;

/** Where nothing may be written, even with leave to overwrite. Real paths are compared. */
public final class ProtectedPaths {
    private ProtectedPaths() {}

    /** The test of a sink, an export or a report against a template's sources. */
    public static void refuseSource(Path file, Graph graph, Path base) {
        for (StreamDefinition stream : graph.streams()) {
            if (reads(stream, base, file)) {
                throw Code.INVALID_ARGUMENT
                        .because("This writes " + file + ", which the template also reads as " + stream.name() + ".")
                        .withHelp("Choose a path that no source reads.")
                        .error();
            }
        }
    }

    public static void refuseWorkspace(Path file, Path workspace) {
        if (Listing.real(file).startsWith(Listing.real(workspace))) {
            throw Code.INVALID_ARGUMENT
                    .because("This writes " + file + ", which is within the workspace.")
                    .withHelp("Choose a path outside " + workspace + ".")
                    .error();
        }
    }

    private static boolean reads(StreamDefinition stream, Path base, Path file) {
        if (stream instanceof StreamDefinition.External external) {
            return Listing.covers(base.resolve(external.folder()), StreamDefinition.External.GLOB, file);
        }
        return stream instanceof StreamDefinition.FileSource source
                && source.glob()
                        .map(glob -> Listing.covers(base.resolve(source.path()), glob, file))
                        .orElseGet(
                                () -> Listing.real(base.resolve(source.path())).equals(Listing.real(file)));
    }
}
