package dev.edk.internal.workspace.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.SpillFolder;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.FailedStreams;
import dev.edk.internal.workspace.OwnNames;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.WorkspaceJson;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Retention;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A workspace of any format in a local folder. */
public final class DiskWorkspace extends Workspace {
    private static final String DELETED = ".deleted-";

    private final Path folder;
    private final Disk disk;
    private final DiskStore store;
    private final CommitLog log;
    private final DiskData data;
    private final History history;
    private final LatestCommit latest;
    private final WriterLock lock = new WriterLock();

    public DiskWorkspace(Path folder, Disk disk) {
        super(Address.of(folder));
        this.folder = folder.toAbsolutePath().normalize();
        this.disk = disk;
        store = new DiskStore(this, disk);
        log = new CommitLog(store, address(), WorkspaceJson.MAPPER);
        data = new DiskData(this);
        history = new History(this, log);
        latest = new LatestCommit(this);
    }

    Path folder() {
        return folder;
    }

    Disk disk() {
        return disk;
    }

    DiskStore store() {
        return store;
    }

    @Override
    public CommitLog log() {
        return log;
    }

    @Override
    public DiskData data() {
        return data;
    }

    @Override
    public Path engineLog() {
        return folder.resolve("engine.log");
    }

    @Override
    public SpillFolder spillFolder() {
        return new Spills(this).take();
    }

    @Override
    protected Workspace at(Address other) {
        return new DiskWorkspace(other.local().orElseThrow(), disk);
    }

    Path manifest() {
        return folder.resolve(MARKER);
    }

    void mark() {
        store.replace(manifest(), ("{\"formatVersion\":" + Commit.FORMAT_VERSION + "}\n").getBytes(UTF_8));
    }

    Path scratch() {
        return folder.resolve(OwnNames.SCRATCH);
    }

    /** Holds all scratch paths, so that deleting it also deletes whatever an engine wrote beside them. */
    Path work() {
        return scratch().resolve("0");
    }

    EdkException writeFailure(IOException cause) {
        return EdkException.io("write to workspace " + name(), cause);
    }

    @Override
    public boolean exists() {
        if (!Files.exists(manifest())) {
            return hasLockFile() && history.hasLoggedCommit();
        }
        return hasLockFile()
                || Files.exists(folder.resolve(CommitLog.REACHED))
                || Files.isDirectory(folder.resolve(OwnNames.OLD_COMMITS));
    }

    /** Whether EDK has ever written here: its lock is the first thing that it makes. */
    private boolean hasLockFile() {
        return Files.isRegularFile(folder.resolve(WriterLock.FILE));
    }

    /** Accepts only a workspace, an empty or missing folder, or what an unfinished first commit left behind. */
    private void refuseForeign() {
        if (exists()) {
            return;
        }
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw foreign(address(), "a file, and no workspace");
        }
        // The order of these reads keeps a workspace that is being created right now from looking foreign.
        List<String> entries = OwnFiles.entries(folder)
                .map(entry -> entry.getFileName().toString())
                .toList();
        List<String> others = OwnFiles.others(folder);
        boolean started = hasLockFile() && (others.isEmpty() || new OldFormat(this).lostManifest());
        if (!entries.isEmpty() && !started && !exists()) {
            throw foreign(
                    address(), "no workspace, and holds " + Text.quote((others.isEmpty() ? entries : others).get(0)));
        }
    }

    @Override
    public Commit head() {
        try {
            refuseForeign();
            History.Found found = history.commits(number -> false);
            data.committedWith(found.file());
            return found.commits().get(0);
        } catch (EdkException damaged) {
            latest.forget();
            throw damaged;
        }
    }

    @Override
    protected List<Commit> commits(Predicate<Long> wanted) {
        return history.commits(wanted).commits();
    }

    @Override
    public Retention retention() {
        existing();
        return history.retention();
    }

    @Override
    protected Optional<byte[]> note(String name) {
        try {
            return history.note(name);
        } catch (EdkException e) {
            return Optional.empty();
        }
    }

    @Override
    public Pinned peek() {
        return new Pinned(this, head(), List.of(), () -> {});
    }

    @Override
    public Pinned pin(OptionalLong number) {
        try {
            return number.isPresent() ? readAndPin(number) : latest.pin(() -> readAndPin(number));
        } catch (IOException e) {
            throw EdkException.io("read workspace " + name(), e);
        }
    }

    private Pinned readAndPin(OptionalLong number) {
        try {
            while (true) {
                Commit commit = number.isPresent() ? kept(number.getAsLong()) : current();
                Optional<FileLocks.Held> pin = Pins.pin(folder, commit.number());
                // A sweep may have taken the commit between the reading and the pinning, but not while it is kept.
                if (pin.isPresent() && history.keeps(commit.number())) {
                    return new Pinned(this, commit, FailedStreams.of(this, commit), () -> release(pin.get()));
                }
                pin.ifPresent(this::release);
            }
        } catch (IOException e) {
            throw EdkException.io("read workspace " + name(), e);
        }
    }

    void release(FileLocks.Held pin) {
        try {
            pin.close();
        } catch (IOException e) {
            throw EdkException.io("release workspace " + name(), e);
        }
    }

    /** Takes the writer's lock. */
    @Override
    public Transaction begin(Patience patience) {
        head();
        try {
            return DiskTransaction.begin(this, history, lock.acquire(this, patience));
        } catch (IOException e) {
            throw writeFailure(e);
        }
    }

    /** The workspace goes in one step, by a rename, and its files after that. */
    @Override
    public void delete(Patience patience) {
        refuseForeign();
        if (!Files.isDirectory(folder)) {
            existing();
        }
        refuseToDelete(OwnFiles.others(folder));
        try {
            FileLocks.Held held = lock.acquire(this, patience);
            try (held) {
                refuseToDelete(OwnFiles.others(folder));
                disk.rename(folder, folder.resolveSibling(DELETED + UUID.randomUUID()));
            }
            for (Path entry :
                    OwnFiles.entries(requireNonNull(folder.getParent())).toList()) {
                if (entry.getFileName().toString().matches(Pattern.quote(DELETED) + OwnNames.UUID)) {
                    disk.delete(entry);
                }
            }
        } catch (IOException e) {
            throw EdkException.io("delete workspace " + name(), e);
        }
    }
}
