package dev.edk.internal.value;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;

/** Reads the parts of a file side by side, to hash them. Stored hashes depend on the size of a part. */
public final class FileParts {
    private static final long PART_BYTES = 1 << 22;
    private static final int BUFFER_BYTES = 1 << 17;

    private static final ThreadLocal<ByteBuffer> BUFFER =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(BUFFER_BYTES));

    private FileParts() {}

    /** The state of each part, in order, once it has been fed the part's bytes. There is at least one. */
    public static <S> List<S> read(Path file, Supplier<S> start, BiConsumer<S, ByteBuffer> feed) throws IOException {
        try (FileChannel in = FileChannel.open(file)) {
            return LongStream.rangeClosed(0, in.size() / PART_BYTES)
                    .parallel()
                    .mapToObj(part -> readPart(in, part * PART_BYTES, start.get(), feed))
                    .toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** The CRC-32C of the CRC-32Cs of a file's parts. */
    public static long checksum(Path file) throws IOException {
        CRC32C crc = new CRC32C();
        for (CRC32C part : read(file, CRC32C::new, CRC32C::update)) {
            crc.update(ByteBuffer.allocate(Long.BYTES).putLong(part.getValue()).array());
        }
        return crc.getValue();
    }

    private static <S> S readPart(FileChannel in, long from, S state, BiConsumer<S, ByteBuffer> feed) {
        ByteBuffer buffer = BUFFER.get();
        try {
            for (long done = 0; done < PART_BYTES; done += buffer.limit()) {
                if (in.read(buffer.clear().limit((int) Math.min(BUFFER_BYTES, PART_BYTES - done)), from + done) < 0) {
                    break;
                }
                feed.accept(state, buffer.flip());
            }
            return state;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
