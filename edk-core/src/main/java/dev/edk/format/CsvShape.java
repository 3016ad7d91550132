package dev.edk.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * One quick pass over a CSV file's bytes, for two things that the engine's reader lets through: quotes in odd places, and rows
 * with a surplus separator at their end, which is how a value with an unquoted separator shows.
 */
final class CsvShape {
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;

    private final byte separator;
    private long separators;
    private boolean quoted;
    private boolean justClosed;
    private boolean odd;
    private byte previous = '\n';

    private CsvShape(byte separator) {
        this.separator = separator;
    }

    /** The separators outside quotes, or -1 if a quote does not enclose a whole value. */
    static long separators(TextFile file, char separator) {
        CsvShape shape = new CsvShape((byte) separator);
        ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
        try (InputStream in = file.bytes()) {
            for (int count = in.read(buffer.array()); count >= 0 && !shape.odd; count = in.read(buffer.array())) {
                shape.scan(buffer, count);
            }
        } catch (IOException reportedByTheReader) {
            return -1;
        }
        return shape.odd || shape.quoted ? -1 : shape.separators;
    }

    /** A high bit for each of eight bytes that equals the given one. */
    private static long matches(long word, int wanted) {
        long differences = word ^ (ONES * wanted);
        return ~(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
    }

    private void scan(ByteBuffer buffer, int count) {
        for (int at = 0; at < count; at += Long.BYTES) {
            if (at + Long.BYTES <= count && !justClosed && matches(buffer.getLong(at), '"') == 0) {
                separators += quoted ? 0 : Long.bitCount(matches(buffer.getLong(at), separator));
                previous = buffer.get(at + Long.BYTES - 1);
            } else {
                for (int i = at; i < Math.min(count, at + Long.BYTES); i++) {
                    step(buffer.get(i));
                }
            }
        }
    }

    private boolean edge(byte value) {
        return value == separator || value == '\n' || value == '\r';
    }

    private void step(byte value) {
        boolean quote = value == '"';
        odd |= justClosed ? !quote && !edge(value) : quote && !quoted && !edge(previous);
        justClosed = quote && quoted;
        quoted ^= quote;
        separators += !quoted && value == separator ? 1 : 0;
        previous = value;
    }
}
