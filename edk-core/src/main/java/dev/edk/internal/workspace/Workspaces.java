package dev.edk.internal.workspace;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A folder of named workspaces. */
public record Workspaces(Path folder) {
    private static final Pattern NAME =
            Pattern.compile("[\\p{L}\\p{N}_](?:[\\p{L}\\p{M}\\p{N}_. -]{0,62}[\\p{L}\\p{M}\\p{N}_])?");
    private static final String DELETED = ".deleted-";

    /** Those of a home folder: $EDK_HOME, or else ~/.edk. */
    public static Workspaces in(Path home) {
        return new Workspaces(home.resolve("workspaces"));
    }

    public static Path defaultHome() {
        return Optional.ofNullable(System.getenv("EDK_HOME"))
                .filter(home -> !home.isEmpty())
                .map(Path::of)
                .orElseGet(() -> Path.of(System.getProperty("user.home"), ".edk"));
    }

    /** It need not exist. */
    public Workspace named(String name) {
        if (!NAME.matcher(name).matches()) {
            throw Code.INVALID_USAGE.error(
                    Text.quote(name) + " cannot name a workspace.",
                    "Use up to 64 letters, digits and underscores, with spaces, dots or hyphens between them.");
        }
        return new Workspace(folder.resolve(name), Disk.REAL);
    }

    public List<String> names() {
        return entries().stream()
                .filter(name -> NAME.matcher(name).matches() && named(name).exists())
                .toList();
    }

    private List<String> entries() {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        } catch (IOException e) {
            throw EdkException.io("list " + folder, e);
        }
    }

    public void create(String name, Duration lockTimeout) {
        try (Transaction change = named(name).begin(lockTimeout, () -> {})) {
            named(name).refuseExisting();
            change.commit("create", Optional.empty(), List.of());
        }
    }

    /** The workspace goes in one step, by a rename, and its files after that. */
    public void delete(String name, Duration lockTimeout) {
        Workspace workspace = named(name);
        workspace.refuseForeign();
        if (!Files.isDirectory(workspace.folder())) {
            workspace.existing();
        }
        refuseOthers(workspace);
        try {
            FileLocks.Held lock = WriterLock.acquire(workspace.folder(), new Semaphore(1), lockTimeout, () -> {});
            try (lock) {
                refuseOthers(workspace);
                Disk.REAL.rename(workspace.folder(), folder.resolve(DELETED + UUID.randomUUID()));
            }
            for (String entry : entries()) {
                if (entry.matches(Pattern.quote(DELETED) + OwnFiles.UUID)) {
                    Disk.REAL.delete(folder.resolve(entry));
                }
            }
        } catch (IOException e) {
            throw EdkException.io("delete workspace " + name, e);
        }
    }

    private static void refuseOthers(Workspace workspace) {
        List<String> others = OwnFiles.others(workspace.folder());
        if (!others.isEmpty()) {
            throw Code.FILE_EXISTS.error(
                    "Workspace " + Text.quote(workspace.name()) + " holds " + Text.quote(others.get(0))
                            + (others.size() > 1 ? " and " + (others.size() - 1) + " more" : "")
                            + ", which EDK did not make. Nothing was deleted.",
                    "Move that out of " + workspace.folder() + " first.");
        }
    }
}
