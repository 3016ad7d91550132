package dev.edk.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.FileParts;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.Retention;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.StoredStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32C;

/** A folder of immutable data files, and the log that says which of them are current. It exists once it has a commit. */
public final class Workspace {
    /**
     * Files that are adopted together get no checksums above this many bytes, since one machine would have to read
     * all that a cluster wrote.
     */
    static final long LARGEST_CHECKED = 2L << 30;

    private final Path folder;
    private final Disk disk;
    private final DiskStore store;
    private final CommitLog log;
    private final History history;
    private final LatestCommit latest;

    /** When the commit that was last read as the current one was written. */
    private volatile FileTime committed = FileTime.from(Instant.MIN);

    /** The files whose contents were checked or written, as they were then. */
    private final Map<DataFile, Map<String, Object>> sound = new ConcurrentHashMap<>();

    private volatile int mostRemembered;

    /** This program's writers wait here, and only one of them waits for the lock. */
    private final Semaphore turn = new Semaphore(1, true);

    /** A commit whose files stay until this is closed, once. {@code failed} are the {@link FailedStreams} of a change that started from it. */
    public record Pinned(Commit commit, List<StoredStream> failed, Runnable release) implements AutoCloseable {
        @Override
        public void close() {
            release.run();
        }
    }

    public Workspace(Path folder, Disk disk) {
        this.folder = folder.toAbsolutePath().normalize();
        this.disk = disk;
        store = new DiskStore(this, disk);
        log = new CommitLog(store, Address.of(this.folder), WorkspaceJson.MAPPER);
        history = new History(this, log);
        latest = new LatestCommit(this);
    }

    /** Does ahead of time what the first use of any workspace would. */
    public static void warmUp() {
        WorkspaceJson.warmUp();
    }

    public Path folder() {
        return folder;
    }

    public String name() {
        return String.valueOf(folder.getFileName());
    }

    Disk disk() {
        return disk;
    }

    DiskStore store() {
        return store;
    }

    CommitLog log() {
        return log;
    }

    /** Since format 3 this file is a marker, which only states the format. An older EDK reads it first, and stops. */
    Path manifest() {
        return folder.resolve("manifest.json");
    }

    void mark() {
        store.replace(manifest(), ("{\"formatVersion\":" + Commit.FORMAT_VERSION + "}\n").getBytes(UTF_8));
    }

    Path scratch() {
        return folder.resolve("scratch");
    }

    /** Holds all scratch paths, so that deleting it also deletes whatever an engine wrote beside them. */
    Path work() {
        return scratch().resolve("0");
    }

    EdkException writeFailure(IOException cause) {
        return EdkException.io("write to workspace " + name(), cause);
    }

    Path data() {
        return folder.resolve("data");
    }

    public Path path(DataFile file) {
        return data().resolve(file.name());
    }

    public boolean exists() {
        if (!Files.exists(manifest())) {
            return hasLockFile() && history.hasLoggedCommit();
        }
        return hasLockFile()
                || Files.exists(folder.resolve(CommitLog.REACHED))
                || Files.isDirectory(folder.resolve(OldFormat.FOLDER));
    }

    /** Whether EDK has ever written here: its lock is the first thing that it makes. */
    private boolean hasLockFile() {
        return Files.isRegularFile(folder.resolve(WriterLock.FILE));
    }

    /** Accepts only a workspace, an empty or missing folder, or what an unfinished first commit left behind. */
    void refuseForeign() {
        if (exists()) {
            return;
        }
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw foreign("a file, and no workspace");
        }
        // The order of these reads keeps a workspace that is being created right now from looking foreign.
        List<String> entries = OwnFiles.entries(folder)
                .map(entry -> entry.getFileName().toString())
                .toList();
        List<String> others = OwnFiles.others(folder);
        boolean started = hasLockFile() && (others.isEmpty() || new OldFormat(this).lostManifest());
        if (!entries.isEmpty() && !started && !exists()) {
            throw foreign("no workspace, and holds " + Text.quote((others.isEmpty() ? entries : others).get(0)));
        }
    }

    private EdkException foreign(String what) {
        return Code.FILE_EXISTS.error(
                folder + " is " + what + ". It was left as it is.",
                "A workspace needs a folder of its own: choose one that is new or empty.");
    }

    public void refuseExisting() {
        if (exists()) {
            throw Code.WORKSPACE_EXISTS.error("Workspace " + Text.quote(name()) + " exists.");
        }
    }

    public Workspace existing() {
        if (!exists()) {
            head();
            throw Code.UNKNOWN_WORKSPACE
                    .because("There is no workspace " + Text.quote(name()) + ".")
                    .suggesting(name(), new Workspaces(requireNonNull(folder.getParent())).names())
                    .error();
        }
        return this;
    }

    /** The current commit, or {@link Commit#NONE}. */
    public Commit head() {
        try {
            return current().commit();
        } catch (EdkException damaged) {
            latest.forget();
            throw damaged;
        }
    }

    private History.Found current() {
        refuseForeign();
        History.Found current = history.current();
        try {
            committed = Files.getLastModifiedTime(current.file());
        } catch (IOException gone) {
            committed = FileTime.from(Instant.MIN);
        }
        return current;
    }

    /** The current commit and those kept before it, newest first. An earlier one may be {@link Commit#damaged}. */
    public List<Commit> history() {
        return existing().history.commits(number -> true).stream()
                .map(History.Found::commit)
                .toList();
    }

    public Retention retention() {
        return existing().history.retention();
    }

    /**
     * Pins a kept commit, or by default the current one, without waiting for a writer. If the first deploy failed on
     * some rows, it pins {@link Commit#NONE}, so that those rows can be read.
     */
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
                History.Found found = number.isPresent()
                        ? kept(number.getAsLong())
                        : (exists() || !FailedStreams.of(this, Commit.NONE).isEmpty() ? this : existing()).current();
                Commit commit = found.commit().readable();
                Optional<FileLocks.Held> pin = Pins.pin(folder, commit.number());
                // A sweep may have taken the commit between the reading and the pinning, but never the current one.
                if (pin.isPresent()
                        && ((commit.number() > 0 && Files.exists(found.file()))
                                || head().number() == commit.number())) {
                    return new Pinned(commit, FailedStreams.of(this, commit), () -> release(pin.get()));
                }
                pin.ifPresent(this::release);
            }
        } catch (IOException e) {
            throw EdkException.io("read workspace " + name(), e);
        }
    }

    private History.Found kept(long number) {
        List<History.Found> found = existing().history.commits(each -> each == number);
        Commit head = found.get(0).commit();
        return found.stream()
                .filter(each -> each.commit().number() == number)
                .findFirst()
                .orElseThrow(() -> Code.INVALID_USAGE.error(
                        "Workspace " + Text.quote(name()) + " keeps no commit " + number + ". It has "
                                + KeptCommits.listed(head) + ".",
                        "`edk workspace history` lists them."));
    }

    void release(FileLocks.Held pin) {
        try {
            pin.close();
        } catch (IOException e) {
            throw EdkException.io("release workspace " + name(), e);
        }
    }

    /** Takes the writer's lock. The callback runs again and again while another writer has it. */
    public Transaction begin(Duration timeout, Runnable whileWaiting) {
        head();
        try {
            FileLocks.Held lock = WriterLock.acquire(folder, turn, timeout, whileWaiting);
            return Transaction.begin(this, history, lock);
        } catch (IOException e) {
            throw writeFailure(e);
        }
    }

    /** Where a file is, for whoever is about to read it. Its contents are checked first. */
    public Path checkedPath(DataFile file) {
        requireSound(List.of(file), problem -> problem);
        return path(file);
    }

    void markSound(DataFile file) {
        if (sound.size() > mostRemembered) {
            sound.keySet().removeIf(known -> !Files.exists(path(known)));
            mostRemembered = 2 * sound.size() + 256;
        }
        Optional.of(stamp(file)).filter(stamp -> !stamp.isEmpty()).ifPresent(stamp -> sound.put(file, stamp));
    }

    /** What changes whenever a file is written or replaced, but not when a clone links to it. It is empty for a missing one. */
    private Map<String, Object> stamp(DataFile file) {
        try {
            return Files.readAttributes(path(file), "size,lastModifiedTime,fileKey");
        } catch (IOException missing) {
            return Map.of();
        }
    }

    /** What is wrong with the first of these files that is missing or altered. */
    public Optional<Diagnostic> damage(List<DataFile> files) {
        return damage(files, FileTime.from(Instant.MIN));
    }

    /** Throws the {@link #damage} of these files, if they have any. One that is untouched since its last check is not read again. {@code explain} adds what only the caller knows. */
    public void requireSound(List<DataFile> files, UnaryOperator<Diagnostic> explain) {
        Optional<Diagnostic> damage = damage(files.stream()
                .filter(file -> !stamp(file).equals(sound.get(file)))
                .toList());
        if (damage.isPresent()) {
            throw explain.apply(damage.get()).error();
        }
    }

    /** As {@link #damage}, but of the files that nothing has touched since the last commit, only the sizes are compared. */
    public Optional<Diagnostic> evidentDamage(List<DataFile> files) {
        return damage(files, committed);
    }

    private Optional<Diagnostic> damage(List<DataFile> files, FileTime readFrom) {
        for (DataFile file : files) {
            Path path = path(file);
            try {
                if (!Files.exists(path)
                        || Files.size(path) != file.bytes()
                        || (Files.getLastModifiedTime(path).compareTo(readFrom) >= 0 && !matchesChecksum(file))) {
                    return Optional.of(Code.DAMAGED_DATA.because(
                            "The data file " + path + " is " + (Files.exists(path) ? "damaged." : "missing.")));
                }
            } catch (IOException e) {
                throw EdkException.io("read " + path, e);
            }
        }
        return Optional.empty();
    }

    /**
     * A file that fails gets a modification time years ahead, so that {@link #evidentDamage} reads it again on every
     * later deploy.
     */
    private boolean matchesChecksum(DataFile file) throws IOException {
        if (file.checksum().isEmpty() || checksum(path(file)) == file.checksum().getAsLong()) {
            markSound(file);
            return true;
        }
        sound.remove(file);
        boolean unusedWhereReadOnly = path(file)
                .toFile()
                .setLastModified(Instant.now().plus(Duration.ofDays(3650)).toEpochMilli());
        return false;
    }

    static long checksum(Path file) throws IOException {
        CRC32C crc = new CRC32C();
        for (CRC32C part : FileParts.read(file, CRC32C::new, CRC32C::update)) {
            crc.update(ByteBuffer.allocate(Long.BYTES).putLong(part.getValue()).array());
        }
        return crc.getValue();
    }

    /** A note as it was last saved; empty if it is missing or unreadable. */
    public <T> Optional<T> note(String name, Class<T> kind) {
        try {
            return history.note(name).flatMap(content -> log.manifests().parse(content, kind));
        } catch (EdkException e) {
            return Optional.empty();
        }
    }

    /** Where the files of some segments are. Their contents are checked first, once. */
    public List<Path> paths(Collection<Segment> segments) {
        return segments.stream()
                .flatMap(segment -> segment.files().stream())
                .map(this::checkedPath)
                .toList();
    }
}
