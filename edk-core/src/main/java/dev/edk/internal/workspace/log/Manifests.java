package dev.edk.internal.workspace.log;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.ObjectStore;
import dev.edk.internal.store.Requests;
import dev.edk.internal.workspace.record.LogEntry;
import dev.edk.internal.workspace.record.LogEntry.Part;
import dev.edk.internal.workspace.record.StoredStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** The immutable files that the log's entries name: the manifests of streams, and notes. */
public final class Manifests {
    public static final String FOLDER = "manifests";

    private final ObjectStore store;
    private final Address folder;
    private final ObjectMapper json;

    private record Parsed(Object stamp, StoredStream stream) {}

    /** By file name, of a store in which each read is a request. */
    private final Map<String, byte[]> fetched = new ConcurrentHashMap<>();

    /** By file name. A manifest is parsed again only if its file was touched. */
    private final Map<String, Parsed> parsed = new ConcurrentHashMap<>();

    Manifests(ObjectStore store, Address folder, ObjectMapper json) {
        this.store = store;
        this.folder = folder;
        this.json = json;
    }

    public byte[] json(Object value) {
        try {
            return json.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Empty if it is not the JSON of that kind. */
    public <T> Optional<T> parse(byte[] content, Class<T> kind) {
        try {
            return Optional.ofNullable(json.readValue(content, kind));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static long checksum(byte[] content) {
        CRC32C crc = new CRC32C();
        crc.update(content);
        return crc.getValue();
    }

    /** Empty if it is missing or damaged. */
    public Optional<byte[]> bytes(Part part) {
        Optional<byte[]> bytes = Optional.ofNullable(fetched.get(part.file()))
                .or(() -> store.bytes(address(part.file())))
                .filter(content -> checksum(content) == part.checksum());
        bytes.ifPresent(content -> remember(part.file(), content));
        return bytes;
    }

    private void remember(String name, byte[] content) {
        if (folder.isRemote()) {
            fetched.put(name, content);
        }
    }

    private Address address(String name) {
        return folder.resolve(name);
    }

    /** Fetches side by side what would otherwise take one request after another. */
    void prefetch(Collection<Part> parts) {
        Requests.forEach(
                parts.stream()
                        .filter(part -> folder.isRemote() && !fetched.containsKey(part.file()))
                        .toList(),
                this::bytes);
    }

    Optional<StoredStream> stream(Part part) {
        Optional<?> found = folder.isRemote() ? Optional.of(part) : store.find(address(part.file()));
        return found.flatMap(stamp -> {
            Parsed known = parsed.get(part.file());
            if (known != null && known.stamp().equals(stamp)) {
                return Optional.of(known.stream());
            }
            Optional<StoredStream> read = bytes(part).flatMap(content -> parse(content, StoredStream.class));
            read.ifPresent(stream -> parsed.put(part.file(), new Parsed(stamp, stream)));
            return read;
        });
    }

    void forgetAllBut(Stream<Part> parts) {
        Set<String> names = parts.map(Part::file).collect(Collectors.toSet());
        parsed.keySet().retainAll(names);
        fetched.keySet().retainAll(names);
    }

    /** Everything in the folder, also what EDK did not make. */
    public Set<String> names() {
        return store.children(folder).keySet();
    }

    public void delete(String name) {
        store.delete(address(name));
    }

    public Draft draft() {
        return new Draft();
    }

    /** New files, which are written together. */
    public final class Draft {
        private final Map<Long, Part> known = new HashMap<>();
        private final Map<Address, byte[]> unwritten = new HashMap<>();

        private Draft() {}

        /** Lets the files of an entry stand for equal content. */
        public void reuse(LogEntry entry) {
            entry.parts().forEach(part -> known.put(part.checksum(), part));
        }

        /** A file with this content: a new one, unless the draft knows one. */
        public Part add(byte[] content) {
            long checksum = checksum(content);
            Part part = known.get(checksum);
            if (part == null || !holds(part, content)) {
                part = new Part(UUID.randomUUID() + ".json", checksum);
                known.put(checksum, part);
                unwritten.put(address(part.file()), content);
            }
            return part;
        }

        private boolean holds(Part part, byte[] content) {
            return Optional.ofNullable(unwritten.get(address(part.file())))
                    .or(() -> bytes(part))
                    .filter(found -> Arrays.equals(found, content))
                    .isPresent();
        }

        public void write() {
            store.putNew(unwritten);
            unwritten.forEach((address, content) -> remember(address.name(), content));
        }

        /** Of the new files. */
        public Set<Address> addresses() {
            return unwritten.keySet();
        }
    }
}
