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
    private final Path rooms;
    private final long limit;

    /** What the copies take, as far as this process knows, or negative before it has looked. */
    private long bytes = -1;

    public ObjectCache(Path folder, long limit) {
        this.copies = folder.toAbsolutePath().normalize().resolve("copies");
        this.rooms = copies.resolveSibling("in-use");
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
            throw Code.INVALID_USAGE
                    .because("EDK_OBJECT_CACHE_MB is " + Text.quote(megabytes) + ", which is not a whole number.")
                    .withHelp("Give the cache's limit in megabytes, as in EDK_OBJECT_CACHE_MB=50000.")
                    .error();
        }
        return STANDARD.computeIfAbsent(
                List.of(folder, megabytes),
                key -> new ObjectCache(Path.of(folder), Long.parseLong(megabytes) * 1_000_000));
    }

    private static Optional<String> setting(String variable) {
        return Optional.ofNullable(System.getProperty(
                        variable.toLowerCase(Locale.ROOT).replace('_', '.'), System.getenv(variable)))
                .filter(value -> !value.isEmpty());
    }

    long limit() {
        return limit;
    }

    public Lease lease() {
        return lease(() -> {});
    }

    /** {@code interruption} runs before each request, and stops the work by throwing. */
    public Lease lease(Runnable interruption) {
        return new Lease(this, interruption);
    }

    /** A folder that is swept away once its process has died. */
    record Room(Path folder, FileChannel lock) implements Closeable {
        @Override
        public void close() throws IOException {
            try (lock) {
                FileUtils.deleteDirectory(folder.toFile());
            }
            Files.deleteIfExists(Path.of(folder + ".lock"));
        }
    }

    Room room() throws IOException {
        for (Path folder : List.of(copies, rooms)) {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
                if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
                }
            }
        }
        Path folder = rooms.resolve(ProcessHandle.current().pid() + "-" + UUID.randomUUID());
        FileChannel lock = FileChannel.open(Path.of(folder + ".lock"), CREATE_NEW, WRITE);
        lock.lock();
        settle();
        return new Room(Files.createDirectory(folder), lock);
    }

    /** Once in a process: clears up after killed commands, and heeds a limit that has been lowered. */
    private synchronized void settle() {
        if (bytes >= 0) {
            return;
        }
        for (File lock : entries(rooms, LOCK)) {
            // Closing a channel to a file would drop this process's own lock on it.
            if (!lock.getName().startsWith(ProcessHandle.current().pid() + "-")
                    && Instant.ofEpochMilli(lock.lastModified())
                            .isBefore(Instant.now().minus(JUST_MADE))) {
                try (FileChannel channel = FileChannel.open(lock.toPath(), WRITE)) {
                    if (channel.tryLock() != null) {
                        new Room(Path.of(lock.getPath().replaceFirst("\\.lock$", "")), channel).close();
                    }
                } catch (IOException e) {
                    /* Another process is sweeping it. */
                }
            }
        }
        trim(limit);
    }

    /** Gives a copy a second name, if the cache has it. */
    boolean lend(String key, Path link) throws IOException {
        try {
            Files.createLink(link, copies.resolve(key));
        } catch (FileSystemException absent) {
            return false;
        }
        Files.setLastModifiedTime(link, FileTime.from(Instant.now()));
        return true;
    }

    /** Takes a finished download as a copy, unless it is larger than the whole cache. */
    synchronized void keep(String key, Path file) throws IOException {
        long size = Files.size(file);
        if (size > limit) {
            return;
        }
        if (bytes + size > limit) {
            // Making some more room spares a look at every copy for each next one.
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

    private void trim(long room) {
        record Copy(File file, long size, long used) {}
        List<Copy> all = entries(copies, COPY).stream()
                .map(file -> new Copy(file, file.length(), file.lastModified()))
                .sorted(Comparator.comparingLong(Copy::used))
                .toList();
        bytes = all.stream().mapToLong(Copy::size).sum();
        for (Copy copy : all) {
            if (bytes > room) {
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
