package dev.edk.internal.store;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.connector.Connector;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;

/**
 * Whole objects under names. Any thread may use it. A request that may yet succeed is retried, and a failure is an {@code EdkException}
 * that names the address and the fix. No reader ever sees part of a write.
 */
public interface ObjectStore extends Connector {

    /** The detail that marks the diagnostic of a request that was not permitted. */
    String DENIED = "denied";

    /** The value of {@link #DENIED} for a write, and the detail beside it that says how often the request was sent. */
    String WRITING = "s3:PutObject";

    String ATTEMPTS = "attempts";

    /** Whether a write has certainly not been made. An attempt before the one that was denied may still be on its way. */
    static boolean isRefusedWrite(EdkException failure) {
        Map<String, String> details = failure.diagnostics().get(0).details();
        return WRITING.equals(details.get(DENIED)) && "1".equals(details.get(ATTEMPTS));
    }

    static boolean isDenial(EdkException failure) {
        return failure.diagnostics().get(0).details().containsKey(DENIED);
    }

    /** Content that has reached the store and does not show yet. Closing it discards what was not published. */
    interface Upload extends AutoCloseable {
        /** Takes the place of that version, or of nothing, in one step. Empty, with nothing changed, if anything else is there. */
        Optional<StoredObject> publish(Optional<StoredObject> replaced);

        @Override
        void close();
    }

    Optional<StoredObject> find(Address address);

    /** Everything below a folder, by its path within it. A folder that does not exist is empty. */
    SortedMap<String, StoredObject> list(Address folder);

    /** The objects directly in a folder, by name. */
    SortedMap<String, StoredObject> children(Address folder);

    /** The names of the folders directly in a folder. */
    SortedSet<String> folders(Address folder);

    /** Reads exactly a range of exactly that version. */
    void read(StoredObject object, long position, byte[] into, int offset, int length);

    /** The file must last as long as the upload. */
    Upload stage(Address address, Path content);

    /** Replaces whatever is there. */
    StoredObject put(Address address, Path content);

    /** Does nothing if there is none. */
    void delete(Address address);

    default void deleteAll(List<Address> addresses) {
        addresses.forEach(this::delete);
    }

    /** Writes an object unless there is one: of writers that race, one succeeds and the others get nothing. */
    default Optional<StoredObject> create(Address address, Path content) {
        try (Upload upload = stage(address, content)) {
            return upload.publish(Optional.empty());
        }
    }

    /**
     * As the other {@code create}, for a small object. False if there is one already. After a failure the object may
     * show all the same.
     */
    default boolean create(Address address, byte[] content) {
        try (ScratchFolder scratch = new ScratchFolder()) {
            return create(address, scratch.fileOf(content)).isPresent();
        }
    }

    /** Writes small objects into one folder, under new names that nothing reads before this returns. */
    default void putNew(Map<Address, byte[]> objects) {
        Requests.forEach(objects.entrySet(), object -> create(object.getKey(), object.getValue()));
    }

    /** Replaces a small object, which a power cut may take back or leave empty. */
    default void putHint(Address address, byte[] content) {
        try (ScratchFolder scratch = new ScratchFolder()) {
            put(address, scratch.fileOf(content));
        }
    }

    default StoredObject get(Address address) {
        return find(address)
                .orElseThrow(() -> Code.FILE_NOT_FOUND
                        .because("There is no " + (address.isRemote() ? "object " : "file ") + address + ".")
                        .withHelp("Correct the path, which must not be that of a folder.")
                        .at(new Location(address.text(), 0))
                        .error());
    }

    /** The whole of a small object. */
    default byte[] bytes(StoredObject object) {
        byte[] content = new byte[Math.toIntExact(object.size())];
        read(object, 0, content, 0, content.length);
        return content;
    }

    /** The whole of a small object, if there is one. */
    Optional<byte[]> bytes(Address address);

    /** What another machine must know to reach the same server. It holds no credentials. */
    default Map<String, String> server() {
        return Map.of();
    }

    /** The packages, with slashes, of the libraries that another machine needs to run this. */
    default List<String> libraries() {
        return List.of();
    }

    /** The store on a {@link #server}, with this machine's credentials. */
    default ObjectStore on(Map<String, String> server) {
        return this;
    }
}
