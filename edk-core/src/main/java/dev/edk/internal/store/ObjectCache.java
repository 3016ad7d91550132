package dev.edk.internal.store;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Local copies of objects, within a limit, of which the least recently used go first. Processes share it without waiting: a command
 * reads through hard links in a folder of its own, so that a copy that is dropped meanwhile lasts until that command is done.
 */
public final class ObjectCache {
    private static final String DEFAULT_MEGABYTES = "10000";
    private static final Pattern COPY = Pattern.compile("[0-9a-f]{64}");
    private static final Pattern LOCK = Pattern.compile("\\d+-[0-9a-f-]{36}\\.lock");

    /** A lock's file is made a moment before it is locked. */
    private static final Duration JUST_MADE = Duration.ofMinutes(1);

    private static final Map<List<String>, ObjectCache> STANDARD = new ConcurrentHashMap<>();

    private final Path copies;
    private final Path leaseFolders;
    private final long limit;

    /** What the copies take, as far as this process knows, or negative before it has looked. */
    private long bytes = -1;

    public ObjectCache(Path folder, long limit) {
        this.copies = folder.toAbsolutePath().normalize().resolve("copies");
        this.leaseFolders = copies.resolveSibling("in-use");
        this.limit = limit;
    }

    /** The one that the environment or the system's properties name. */
    public static ObjectCache standard() {
        String folder = setting("EDK_OBJECT_CACHE")
                .orElseGet(() -> setting("XDG_CACHE_HOME")
                        .map(Path::of)
                        .orElseGet(() -> Path.of(setting("HOME").orElse(System.getProperty("user.home")), ".cache"))
                        .resolve("edk/objects")
                        .toString());
        String megabytes = setting("EDK_OBJECT_CACHE_MB").orElse(DEFAULT_MEGABYTES);
        if (!megabytes.matches("\\d{1,12}")) {
            throw Code.INVALID_USAGE.error(
                    "EDK_OBJECT_CACHE_MB is " + Text.quote(megabytes) + ", which is not a whole number.",
                    "Give the cache's limit in megabytes, as in EDK_OBJECT_CACHE_MB=50000.");
        }
        return STANDARD.computeIfAbsent(
                List.of(folder, megabytes),
                key -> new ObjectCache(Path.of(folder), Long.parseLong(megabytes) * 1_000_000));
    }

    /** An environment variable, or the system property that is its name in small letters and with dots. */
    public static Optional<String> setting(String variable) {
        return Optional.ofNullable(System.getProperty(
                        variable.toLowerCase(Locale.ROOT).replace('_', '.'), System.getenv(variable)))
                .filter(value -> !value.isEmpty());
    }

    /** A place for what a machine keeps of a home or a workspace in a bucket, beside the copies. */
    public Path folder(String name) {
        return copies.resolveSibling(name);
    }

    long limit() {
        return limit;
    }

    public Lease lease() {
        return lease(() -> {});
    }

    /** {@code checkCancelled} runs before each request, and stops the work by throwing. */
    public Lease lease(Runnable checkCancelled) {
        return new Lease(this, checkCancelled);
    }

    /** The folder of one lease. If its process dies, the lock is released and a later process deletes the folder. */
    record LeaseFolder(Path folder, FileChannel lock) implements Closeable {
        @Override
        public void close() throws IOException {
            try (lock) {
                FileUtils.deleteDirectory(folder.toFile());
            }
            Files.deleteIfExists(Path.of(folder + ".lock"));
        }
    }

    LeaseFolder newLeaseFolder() throws IOException {
        for (Path folder : List.of(copies, leaseFolders)) {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
                if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
                }
            }
        }
        Path folder = leaseFolders.resolve(ProcessHandle.current().pid() + "-" + UUID.randomUUID());
        FileChannel lock = FileChannel.open(Path.of(folder + ".lock"), CREATE_NEW, WRITE);
        lock.lock();
        cleanUpOnce();
        return new LeaseFolder(Files.createDirectory(folder), lock);
    }

    /** Once in a process: clears up after killed commands, and heeds a limit that has been lowered. */
    private synchronized void cleanUpOnce() {
        if (bytes >= 0) {
            return;
        }
        for (File lock : entries(leaseFolders, LOCK)) {
            // Closing a channel to a file would drop this process's own lock on it.
            if (!lock.getName().startsWith(ProcessHandle.current().pid() + "-")
                    && Instant.ofEpochMilli(lock.lastModified())
                            .isBefore(Instant.now().minus(JUST_MADE))) {
                try (FileChannel channel = FileChannel.open(lock.toPath(), WRITE)) {
                    if (channel.tryLock() != null) {
                        new LeaseFolder(Path.of(lock.getPath().replaceFirst("\\.lock$", "")), channel).close();
                    }
                } catch (IOException e) {
                    /* Another process is sweeping it. */
                }
            }
        }
        trim(limit);
    }

    /** Makes a hard link to a copy. False if the cache does not have it. */
    boolean linkIfCached(String key, Path link) throws IOException {
        try {
            Files.createLink(link, copies.resolve(key));
        } catch (FileSystemException absent) {
            return false;
        }
        Files.setLastModifiedTime(link, FileTime.from(Instant.now()));
        return true;
    }

    void drop(String key) throws IOException {
        Files.deleteIfExists(copies.resolve(key));
    }

    /** Takes a finished download as a copy, unless it is larger than the whole cache. */
    synchronized void keep(String key, Path file) throws IOException {
        long size = Files.size(file);
        if (size > limit) {
            return;
        }
        if (bytes + size > limit) {
            // Freeing a tenth of the cache at once avoids listing all copies for every download.
            trim(Math.min(limit - size, limit - limit / 10));
        }
        Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
        try {
            Files.createLink(copies.resolve(key), file);
            bytes += size;
        } catch (FileSystemException e) {
            /* Another command was quicker, or the file system has no links. The download serves this command alone. */
        }
    }

    private void trim(long targetBytes) {
        record Copy(File file, long size, long used) {}
        List<Copy> all = entries(copies, COPY).stream()
                .map(file -> new Copy(file, file.length(), file.lastModified()))
                .sorted(Comparator.comparingLong(Copy::used))
                .toList();
        bytes = all.stream().mapToLong(Copy::size).sum();
        for (Copy copy : all) {
            if (bytes > targetBytes) {
                FileUtils.deleteQuietly(copy.file());
                bytes -= copy.size();
            }
        }
    }

    private static List<File> entries(Path folder, Pattern name) {
        return Stream.of(Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]))
                .filter(file -> name.matcher(file.getName()).matches())
                .toList();
    }
}
