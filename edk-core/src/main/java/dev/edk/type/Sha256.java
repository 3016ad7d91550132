package dev.edk.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;

/** The hash of fingerprints and file contents. */
public final class Sha256 {
    private static final long PART_BYTES = 1 << 22;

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

    /** The hash of the hashes of a file's parts, which are read side by side. */
    public static String of(Path file) throws IOException {
        try (FileChannel in = FileChannel.open(file)) {
            return of(LongStream.rangeClosed(0, in.size() / PART_BYTES)
                    .parallel()
                    .mapToObj(part -> ofPart(in, part * PART_BYTES))
                    .toList());
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static String ofPart(FileChannel in, long start) {
        MessageDigest digest = digest();
        ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
        try {
            for (long done = 0; done < PART_BYTES; done += buffer.limit()) {
                buffer.clear().limit((int) Math.min(buffer.capacity(), PART_BYTES - done));
                if (in.read(buffer, start + done) < 0) {
                    break;
                }
                digest.update(buffer.flip());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return HexFormat.of().formatHex(digest.digest());
    }
}
