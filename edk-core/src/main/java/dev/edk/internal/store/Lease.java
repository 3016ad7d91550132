package dev.edk.internal.store;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.value.Sha256;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Objects as local files, through an {@link ObjectCache}, until it is closed. Nothing may write to them. One thread uses it at a time. */
public final class Lease implements AutoCloseable {
    private static final int RANGE_BYTES = 8 << 20;

    /** Most footers come with the first request. */
    private static final int TAIL_BYTES = 1 << 16;

    private static final String PARQUET = "PAR1";
    private static final String ELSEWHERE = "Name a place with more room in EDK_OBJECT_CACHE";

    private final ObjectCache cache;
    private final Runnable checkCancelled;
    private final Map<Map<String, StoredObject>, Path> mounted = new HashMap<>();
    private final Map<Map<String, StoredObject>, Path> mountedFooters = new HashMap<>();
    private ObjectCache.@Nullable LeaseFolder leaseFolder;
    private int serial;

    private interface Download {
        void run() throws IOException;
    }

    Lease(ObjectCache cache, Runnable checkCancelled) {
        this.cache = cache;
        this.checkCancelled = checkCancelled;
    }

    /** A file with the object's extension. A local file is itself. */
    public Path file(StoredObject object) {
        String name = "object" + object.address().extension();
        return object.address()
                .local()
                .orElseGet(() -> folder(Map.of(name, object)).resolve(name));
    }

    /** A folder with each object under its name, which may have slashes. */
    public Path folder(Map<String, StoredObject> objects) {
        return mounted.computeIfAbsent(
                Map.copyOf(objects), all -> fetch(versioned(objects), (object, file, fresh) -> true));
    }

    /** Judges the content of a copy, which is {@code fresh} from the store or else from the cache. */
    public interface Check {
        boolean passes(StoredObject object, Path file, boolean fresh) throws IOException;
    }

    /** As {@link #folder}, of objects whose names are never used for other content. A cached copy that fails the check is downloaded again. */
    public Path fetch(Map<String, StoredObject> objects, Check check) {
        Path folder = newFolder();
        Map<Path, StoredObject> missing = linkCached(folder, objects, "", check);
        requireRoom(folder, List.copyOf(missing.values()));
        List<Download> ranges = new ArrayList<>();
        missing.forEach((file, object) -> {
            AtomicLong left = new AtomicLong(object.size());
            for (long at = 0; at == 0 || at < object.size(); at += RANGE_BYTES) {
                long position = at;
                ranges.add(() -> {
                    if (left.addAndGet(-copyRange(object, position, file)) == 0) {
                        if (!check.passes(object, file, true)) {
                            throw object.changed();
                        }
                        keep(key(object, ""), file);
                    }
                });
            }
        });
        run(ranges);
        return folder;
    }

    /** Caches a file in one of its folders as the content of an object. Any thread may call it. */
    public void keep(StoredObject object, Path file) {
        try {
            keep(key(object, ""), file);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** As {@link #folder}, but of Parquet files that hold only their footers: their schemas and statistics, and no rows. */
    public Path footers(Map<String, StoredObject> objects) {
        return mountedFooters.computeIfAbsent(Map.copyOf(objects), all -> {
            Path folder = newFolder();
            List<Download> footers = new ArrayList<>();
            linkCached(folder, versioned(objects), "footer", (object, file, fresh) -> true)
                    .forEach((file, object) -> footers.add(() -> {
                        copyFooter(object, file);
                        keep(key(object, "footer"), file);
                    }));
            run(footers);
            return folder;
        });
    }

    private static String key(StoredObject object, String part) {
        Map<String, String> server = new TreeMap<>(object.address().store().server());
        return Sha256.of(server.toString(), object.address().text(), object.fingerprint(), part);
    }

    /** A table's log gives no versions, and a table that was made anew may have other rows under an old name and size. */
    private Map<String, StoredObject> versioned(Map<String, StoredObject> objects) {
        Map<String, StoredObject> found = new ConcurrentHashMap<>(objects);
        Requests.forEach(
                objects.entrySet().stream()
                        .filter(each -> each.getValue().version().isEmpty())
                        .toList(),
                each -> {
                    checkCancelled.run();
                    Address address = each.getValue().address();
                    StoredObject now = address.store().get(address);
                    if (now.size() != each.getValue().size()) {
                        throw now.changed();
                    }
                    found.put(each.getKey(), now);
                });
        return found;
    }

    /** An empty folder that goes with the lease. */
    public Path newFolder() {
        try {
            if (leaseFolder == null) {
                leaseFolder = cache.newLeaseFolder();
            }
            return Files.createDirectory(leaseFolder.folder().resolve(Integer.toString(++serial)));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Links the cached objects into a folder, and gives the others, each with an empty file to download to. */
    private Map<Path, StoredObject> linkCached(
            Path folder, Map<String, StoredObject> objects, String part, Check check) {
        Map<Path, StoredObject> missing = new LinkedHashMap<>();
        objects.forEach((name, object) -> {
            Path file = folder.resolve(name).normalize();
            if (!file.startsWith(folder)) {
                throw new IllegalArgumentException(name + " leads out of its folder");
            }
            try {
                Files.createDirectories(requireNonNull(file.getParent()));
                if (cache.linkIfCached(key(object, part), file) && !check.passes(object, file, false)) {
                    Files.delete(file);
                    cache.drop(key(object, part));
                }
                if (!Files.exists(file)) {
                    missing.put(Files.createFile(file), object);
                }
            } catch (IOException e) {
                throw failure(e).at(new Location(object.address().text(), 0));
            }
        });
        return missing;
    }

    private static void requireRoom(Path folder, List<StoredObject> objects) {
        long needed = objects.stream().mapToLong(StoredObject::size).sum();
        long free = folder.toFile().getUsableSpace();
        if (needed > free) {
            throw Code.IO_FAILURE
                    .because("Reading this on one machine takes " + needed / 1_000_000
                            + " MB of disk, and the object cache has " + free / 1_000_000 + " MB free.")
                    .withHelp(ELSEWHERE + ". On Spark, an `external` source is not downloaded.")
                    .at(new Location(objects.get(0).address().text(), 0))
                    .error();
        }
    }

    private void run(List<Download> downloads) {
        Requests.forEach(downloads, download -> {
            checkCancelled.run();
            try {
                download.run();
            } catch (IOException e) {
                throw failure(e);
            }
        });
    }

    private static int copyRange(StoredObject object, long position, Path file) throws IOException {
        byte[] range = object.read(position, Math.min(RANGE_BYTES, object.size() - position));
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.seek(position);
            out.write(range);
        }
        return range.length;
    }

    /** A Parquet file ends in its footer, that footer's length, and the mark that it starts with. Of a small file, or one that does not, this copies the end. */
    private static void copyFooter(StoredObject object, Path file) throws IOException {
        byte[] tail = object.read(Math.max(0, object.size() - TAIL_BYTES), Math.min(TAIL_BYTES, object.size()));
        long length = tail.length < object.size() && new String(tail, tail.length - 4, 4, US_ASCII).equals(PARQUET)
                ? 8L + ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt(tail.length - 8)
                : 0;
        try (OutputStream out = Files.newOutputStream(file)) {
            if (length <= 8 || length >= object.size()) {
                out.write(tail);
                return;
            }
            int held = (int) Math.min(length, tail.length);
            out.write(PARQUET.getBytes(US_ASCII));
            out.write(object.read(object.size() - length, length - held));
            out.write(tail, tail.length - held, held);
        }
    }

    /** After a power cut, a copy must not be there without its content. */
    private void keep(String key, Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
            channel.force(true);
        }
        cache.keep(key, file);
    }

    private static EdkException failure(IOException cause) {
        return EdkException.io("write to the object cache", cause).map(each -> each.withHelp(ELSEWHERE + "."));
    }

    @Override
    public void close() {
        try {
            if (leaseFolder != null) {
                leaseFolder.close();
            }
        } catch (IOException e) {
            /* A later command sweeps it. */
        }
    }
}
