package dev.edk.s3;

import dev.edk.internal.store.Address;
import dev.edk.internal.store.StoredObject;

/** An address in S3's terms. The key of a bucket itself is empty. */
record S3Object(String bucket, String key) {
    static S3Object at(Address address) {
        String[] parts = address.text().substring("s3://".length()).split("/", 2);
        return new S3Object(parts[0], parts.length > 1 ? parts[1] : "");
    }

    /** What the keys within it start with, if it is a folder. */
    String prefix() {
        return key.isEmpty() ? "" : key + "/";
    }

    /** Servers quote an ETag in some replies and not in others. */
    static StoredObject version(Address address, long size, String eTag) {
        return new StoredObject(address, size, eTag.replace("\"", ""));
    }

    static String eTag(StoredObject object) {
        return '"' + object.version() + '"';
    }
}
