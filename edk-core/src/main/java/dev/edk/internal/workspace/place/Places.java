package dev.edk.internal.workspace.place;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.Workspaces;
import dev.edk.internal.workspace.bucket.BucketWorkspace;
import dev.edk.internal.workspace.disk.Disk;
import dev.edk.internal.workspace.disk.DiskWorkspace;
import java.nio.file.Path;
import java.util.Optional;

/** Workspaces on a disk or in a bucket, by their addresses. None need exist. */
public final class Places {
    private Places() {}

    public static Workspace at(Address address) {
        return address.local()
                .<Workspace>map(folder -> new DiskWorkspace(folder, Disk.REAL))
                .orElseGet(() -> new BucketWorkspace(address));
    }

    /** A folder's path, or s3://bucket/prefix. */
    public static Workspace at(String place) {
        return at(address(place, "The workspace's place"));
    }

    public static Workspace at(Path folder) {
        return at(folder.toString());
    }

    private static Address address(String written, String what) {
        try {
            return Address.of(Path.of(""), written);
        } catch (EdkException e) {
            throw e.map(problem -> Code.INVALID_USAGE
                    .because(what + " is wrong. " + problem.message())
                    .withHelp(problem.help()));
        }
    }

    public static Workspaces within(Address folder) {
        return new Workspaces(folder, Places::at);
    }

    /** Those of a home, such as {@link #defaultHome}. */
    public static Workspaces ofHome(String home) {
        return within(address(home, "EDK_HOME").resolve("workspaces"));
    }

    /** $EDK_HOME, or else ~/.edk. */
    public static String defaultHome() {
        return Optional.ofNullable(System.getenv("EDK_HOME"))
                .filter(home -> !home.isEmpty())
                .orElseGet(
                        () -> Path.of(System.getProperty("user.home"), ".edk").toString());
    }

    /** Where compiled templates are kept. A home in a bucket has them on each machine. */
    public static Path templateCache(String home) {
        return address(home, "EDK_HOME")
                .local()
                .map(folder -> folder.resolve("cache"))
                .orElseGet(() -> ObjectCache.standard().folder("templates"));
    }
}
