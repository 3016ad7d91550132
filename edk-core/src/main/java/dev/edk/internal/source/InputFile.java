package dev.edk.internal.source;

import dev.edk.internal.store.Address;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.StoredObject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A file of a source, and the hash of its content. {@code origin} is its path within the source's folder, or empty for a source of one
 * file. One in a store has an {@code object}, whose version stands for its content.
 */
public record InputFile(Address address, String shown, String origin, String content, Optional<StoredObject> object) {

    public InputFile(Path path, String shown, String origin, String content) {
        this(Address.of(path), shown, origin, content, Optional.empty());
    }

    public InputFile(StoredObject object, String origin) {
        this(object.address(), object.address().text(), origin, object.fingerprint(), Optional.of(object));
    }

    /** The inputs of a source's identity. */
    public static Map<String, String> contents(List<InputFile> files) {
        return files.stream().collect(Collectors.toMap(InputFile::shown, InputFile::content));
    }

    /** The file itself, or a copy of the object for as long as the lease lasts. */
    public Path path(Lease lease) {
        return object.map(lease::file).orElseGet(() -> address.local().orElseThrow());
    }
}
