package dev.edk.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.diagnostic.EdkException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** The hash of fingerprints and file contents. */
public final class Sha256 {

    private Sha256() {}

    public static MessageDigest digest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    /** Of texts, such that no two lists of them run together. */
    public static String of(List<String> parts) {
        MessageDigest digest = digest();
        parts.forEach(part -> digest.update((part.length() + ":" + part).getBytes(UTF_8)));
        return HexFormat.of().formatHex(digest.digest());
    }

    public static String of(String... parts) {
        return of(List.of(parts));
    }

    /** The hash of the hashes of a file's parts. */
    public static String of(Path file) {
        try {
            return of(FileParts.read(file, Sha256::digest, MessageDigest::update).stream()
                    .map(part -> HexFormat.of().formatHex(part.digest()))
                    .toList());
        } catch (IOException e) {
            throw EdkException.io("read " + file, e);
        }
    }
}
