package dev.edk.internal.store;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.value.Sha256;

/** One version of a file or an object. In a store, {@code version} is the ETag. */
public record StoredObject(Address address, long size, String version) {

    /** One that a table's log names, which knows no version of it. */
    public static StoredObject immutable(Address address, long size) {
        return new StoredObject(address, size, "");
    }

    /** A hash that changes with the content. */
    public String fingerprint() {
        return Sha256.of(version.isEmpty() ? address.text() : version, Long.toString(size));
    }

    /** Exactly this range of exactly this version. */
    public byte[] read(long position, long length) {
        byte[] range = new byte[Math.toIntExact(length)];
        address.store().read(this, position, range, 0, range.length);
        return range;
    }

    /** The error for one that has been replaced or deleted. */
    public EdkException changed() {
        return Code.FILE_CHANGED
                .because(address + " was replaced or deleted while it was being read.")
                .at(new Location(address.text(), 0))
                .error();
    }
}
