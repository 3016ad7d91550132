package dev.edk.internal.workspace;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.SpillFolder;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Retention;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;

/** Immutable data files, and the log that says which of them are current. It exists once it has a commit. */
public abstract class Workspace {
    /** Since format 3 this file is a marker, which only states the format. An older EDK reads it first, and stops. */
    public static final String MARKER = "manifest.json";

    private static final int MOST_SUGGESTED = 100;

    private final Address address;

    /**
     * A commit whose files stay until this is closed, once. They are read through its {@code workspace}. {@code failed} are the
     * {@link FailedStreams} of a change that started from it.
     */
    public record Pinned(Workspace workspace, Commit commit, List<StoredStream> failed, Runnable release)
            implements AutoCloseable {
        @Override
        public void close() {
            release.run();
        }
    }

    protected Workspace(Address address) {
        this.address = address;
    }

    public final Address address() {
        return address;
    }

    public final String name() {
        return address.name();
    }

    public abstract CommitLog log();

    /** Only the workspace of a {@link Pinned} or a {@link Transaction} is sure to have one, since copies of its files must end. */
    public abstract DataFolder data();

    /** Where an engine other than the embedded one logs. */
    public abstract Path engineLog();

    public abstract SpillFolder spillFolder();

    /** Another of its kind, which remembers nothing. */
    protected abstract Workspace at(Address other);

    public abstract boolean exists();

    public void refuseExisting() {
        if (exists()) {
            throw Code.WORKSPACE_EXISTS.error("Workspace " + Text.quote(name()) + " exists" + where() + ".");
        }
    }

    public Workspace existing() {
        if (!exists()) {
            head();
            throw Code.UNKNOWN_WORKSPACE
                    .because("There is no workspace " + Text.quote(name()) + where() + ".")
                    .suggesting(name(), neighbours())
                    .error();
        }
        return this;
    }

    private String where() {
        return address.isRemote() ? " at " + address : "";
    }

    private List<String> neighbours() {
        try {
            return address.parent()
                    .map(folder -> new Workspaces(folder, this::at).names(MOST_SUGGESTED))
                    .orElse(List.of());
        } catch (EdkException unlisted) {
            return List.of();
        }
    }

    /** The current commit, or {@link Commit#NONE}. It refuses a place that holds anything but a workspace. */
    public abstract Commit head();

    /** The current commit, and the wanted ones of those kept before it, newest first. */
    protected abstract List<Commit> commits(Predicate<Long> wanted);

    /** The current commit and those kept before it, newest first. An earlier one may be {@link Commit#damaged}. */
    public List<Commit> history() {
        return existing().commits(number -> true);
    }

    /** A commit that is kept. */
    protected Commit kept(long number) {
        List<Commit> found = existing().commits(each -> each == number);
        return found.stream()
                .filter(each -> each.number() == number)
                .findFirst()
                .orElseThrow(() -> Code.INVALID_USAGE.error(
                        "Workspace " + Text.quote(name()) + " keeps no commit " + number + ". It has "
                                + KeptCommits.listed(found.get(0)) + ".",
                        "`edk workspace history` lists them."))
                .readable();
    }

    /** The commit that a reader gets by default. If the first deploy failed on some rows it is {@link Commit#NONE}, so that those can be read. */
    protected Commit current() {
        return (exists() || !FailedStreams.of(this, Commit.NONE).isEmpty() ? this : existing()).head();
    }

    public abstract Retention retention();

    /** Empty if it is missing or damaged. */
    protected abstract Optional<byte[]> note(String name);

    /** A note as it was last saved; empty if it is missing or damaged. */
    public <T> Optional<T> note(String name, Class<T> kind) {
        return note(name).flatMap(content -> log().manifests().parse(content, kind));
    }

    /** Pins a kept commit, or by default the {@link #current} one, without waiting for a writer. */
    public abstract Pinned pin(OptionalLong number);

    /** The {@link #head}, for a look at a workspace that need not exist. It holds back no sweep. */
    public abstract Pinned peek();

    /** Starts a change. Most callers want {@link #change}. */
    public abstract Transaction begin(Patience patience);

    /** Does some work in a transaction, and does it anew in another for as long as rivals commit first and the patience lasts. */
    public <T> T change(Patience patience, Function<Transaction, T> work) {
        while (true) {
            Transaction change = begin(patience);
            long start = System.nanoTime();
            try (change) {
                return work.apply(change);
            } catch (EdkException e) {
                if (!change.lostRace(e)) {
                    throw e;
                }
                patience.backOff(this, Duration.ofNanos(System.nanoTime() - start), e);
            }
        }
    }

    public void create(Patience patience) {
        change(patience, change -> {
            change.workspace().refuseExisting();
            return change.commit("create", Optional.empty(), List.of());
        });
    }

    /** It deletes nothing if the workspace holds anything that EDK did not make. */
    public abstract void delete(Patience patience);

    /** {@code others} are what a workspace holds that EDK did not make. */
    protected void refuseToDelete(List<String> others) {
        if (!others.isEmpty()) {
            throw Code.FILE_EXISTS.error(
                    "Workspace " + Text.quote(name()) + " holds " + Text.quote(others.get(0))
                            + (others.size() > 1 ? " and " + (others.size() - 1) + " more" : "")
                            + ", which EDK did not make. Nothing was deleted.",
                    "Move that out of " + address + " first.");
        }
    }

    public static EdkException foreign(Address place, String what) {
        return Code.FILE_EXISTS.error(
                place + " is " + what + ". It was left as it is.",
                "A workspace needs a " + (place.isRemote() ? "prefix" : "folder")
                        + " of its own: choose one that is new or empty.");
    }
}
