package dev.edk.internal.deploy.observe;

import dev.edk.diagnostic.Code;
import dev.edk.internal.format.folder.Listing;
import dev.edk.internal.format.folder.ObjectListing;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.store.Address;
import java.nio.file.Path;
import java.util.Optional;

/** Where nothing may be written, even with leave to overwrite. Real paths are compared. */
public final class ProtectedPaths {
    private ProtectedPaths() {}

    /** The test of a sink, an export or a report against a template's sources. */
    public static void refuseSource(Path file, Graph graph, Path base) {
        refuseSource(Address.of(file), graph, base);
    }

    public static void refuseSource(Address file, Graph graph, Path base) {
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

    private static boolean reads(StreamDefinition stream, Path base, Address file) {
        if (stream instanceof StreamDefinition.External external) {
            return covers(Address.of(base, external.folder()), Optional.of(StreamDefinition.External.GLOB), file);
        }
        if (stream instanceof StreamDefinition.TableSource source) {
            return source.table()
                    .location(base)
                    .filter(table -> covers(table, Optional.of("**"), file))
                    .isPresent();
        }
        return stream instanceof StreamDefinition.FileSource source
                && covers(Address.of(base, source.path()), source.glob(), file);
    }

    private static boolean covers(Address source, Optional<String> glob, Address written) {
        if (source.isRemote() || written.isRemote()) {
            return glob.map(pattern -> ObjectListing.covers(source, pattern, written))
                    .orElseGet(() -> source.equals(written));
        }
        Path path = source.local().orElseThrow();
        Path file = written.local().orElseThrow();
        return glob.map(pattern -> Listing.covers(path, pattern, file))
                .orElseGet(() -> Listing.real(path).equals(Listing.real(file)));
    }
}
