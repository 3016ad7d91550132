package dev.edk.internal.source;

import dev.edk.diagnostic.Code;
import dev.edk.internal.folder.Listing;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.store.Address;
import java.nio.file.Path;

/** Where nothing may be written, even with --overwrite. Real paths are compared. */
public final class ProtectedPaths {
    private ProtectedPaths() {}

    /** The test of a sink, an export or a report against a template's sources. */
    public static void refuseSource(Path file, Graph graph, Path base) {
        refuseSource(Address.of(file), graph, base);
    }

    public static void refuseSource(Address file, Graph graph, Path base) {
        for (StreamDefinition stream : graph.streams()) {
            if (stream instanceof Source source && source.covers(file, base)) {
                throw Code.INVALID_ARGUMENT.error(
                        "This writes " + file + ", which the template also reads as " + stream.name() + ".",
                        "Choose a path that no source reads.");
            }
        }
    }

    /** Whether a file is that folder, or lies within it. */
    public static boolean isWithin(Address file, Address folder) {
        return (file.isRemote() || folder.isRemote())
                ? (file + "/").startsWith(folder + "/")
                : Listing.real(file.local().orElseThrow())
                        .startsWith(Listing.real(folder.local().orElseThrow()));
    }

    public static void refuseWorkspace(Address file, Address workspace) {
        if (isWithin(file, workspace)) {
            throw Code.INVALID_ARGUMENT.error(
                    "This writes " + file + ", which is within the workspace.",
                    "Choose a path outside " + workspace + ".");
        }
    }
}
