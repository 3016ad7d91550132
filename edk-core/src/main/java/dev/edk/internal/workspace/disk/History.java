package dev.edk.internal.workspace.disk;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.store.Address;
import dev.edk.internal.workspace.WorkspaceJson;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.log.Head;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Retention;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads the commits and notes of a workspace of any format, while a writer may add, sweep or migrate them. */
final class History {
    private final DiskWorkspace workspace;
    private final CommitLog log;
    private final OldFormat old;

    /** Some commits, newest first, and the {@code file} that made the current one. */
    record Found(List<Commit> commits, Path file) {}

    History(DiskWorkspace workspace, CommitLog log) {
        this.workspace = workspace;
        this.log = log;
        this.old = new OldFormat(workspace);
    }

    /** Whether the log is in force. It is not in a new workspace, nor in an old one until that is migrated. */
    boolean logged() {
        // A migration replaces the manifest before it notes what the log has reached, so this order sees no mixture.
        boolean reached = log.reached() > 0;
        Path manifest = workspace.manifest();
        Optional<byte[]> marker = workspace.store().bytes(Address.of(manifest));
        if (marker.isEmpty()) {
            if (!reached && old.lostManifest()) {
                throw Code.DAMAGED_DATA
                        .because("The workspace has commits, but has lost its manifest.")
                        .withHelp("Copy the newest file of its commits folder to manifest.json.")
                        .at(new Location(manifest.toString(), 0))
                        .error();
            }
            return reached || !log.numbers().isEmpty();
        }
        boolean marked = WorkspaceJson.formatOf(marker.get(), Address.of(manifest)) == Commit.FORMAT_VERSION;
        if (reached && !marked) {
            throw Code.DAMAGED_DATA
                    .because("This manifest is damaged, or older than the workspace's log.")
                    .withHelp("Delete it. The log has every commit, and the next write makes this file again.")
                    .at(new Location(manifest.toString(), 0))
                    .error();
        }
        return marked;
    }

    /** The marker follows the first commit, so a log beside it cannot be empty. */
    Head head() {
        return log.head(Files.exists(workspace.manifest()) ? 1 : 0);
    }

    /** Reads again whenever a writer may be the cause of a failure, or of a result that is not sound. */
    private <T> T settled(Supplier<T> read, Predicate<T> sound) {
        while (true) {
            List<Long> before = progress();
            try {
                T result = read.get();
                if (sound.test(result) || before.equals(progress())) {
                    return result;
                }
            } catch (EdkException e) {
                if (before.equals(progress())) {
                    throw e;
                }
            }
        }
    }

    /** Changes before a writer deletes or replaces anything that a reader may be reading. */
    private List<Long> progress() {
        return List.of(log.reached(), workspace.manifest().toFile().length());
    }

    /** The current commit, and the wanted ones of those kept before it. These may be damaged. */
    Found commits(Predicate<Long> wanted) {
        return settled(
                () -> logged() ? loggedCommits(wanted) : oldCommits(wanted),
                found -> found.commits().stream().noneMatch(Commit::damaged));
    }

    private Found loggedCommits(Predicate<Long> wanted) {
        Head head = head();
        return new Found(
                log.commits(head, wanted),
                head.commits().stream()
                        .findFirst()
                        .flatMap(kept -> log.address(kept.entry()).local())
                        .orElse(workspace.folder()));
    }

    private Found oldCommits(Predicate<Long> wanted) {
        Commit head = old.head();
        Stream<Commit> earlier = head.kept().stream().filter(wanted).map(this::oldCommit);
        return new Found(Stream.concat(Stream.of(head), earlier).toList(), old.file(head.number()));
    }

    /** Whether a commit is the current one or kept before it. For 0, whether there is none. */
    boolean keeps(long number) {
        Commit head = commits(any -> false).commits().get(0);
        return head.number() == number || head.kept().contains(number);
    }

    private Commit oldCommit(long number) {
        try {
            return old.commit(number).orElseGet(() -> Commit.unreadable(number));
        } catch (EdkException e) {
            return Commit.unreadable(number);
        }
    }

    /** Empty if there is none, or if it is damaged. */
    Optional<byte[]> note(String name) {
        return settled(
                () -> logged()
                        ? Optional.ofNullable(log.newest().notes().get(name)).flatMap(log.manifests()::bytes)
                        : old.note(name),
                Optional::isPresent);
    }

    Retention retention() {
        return settled(() -> logged() ? log.newest().rule() : Retention.DEFAULT, any -> true);
    }

    /** Whether the log has a commit. One that cannot be read may have. */
    boolean hasLoggedCommit() {
        try {
            return !settled(log::newest, entry -> true).commits().isEmpty();
        } catch (EdkException unreadable) {
            return true;
        }
    }
}
