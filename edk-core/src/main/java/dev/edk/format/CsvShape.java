package dev.edk.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/**
 * One quick pass over a CSV file's bytes, for what the engine's reader lets through: quotes in odd places, totals, and rows with
 * a surplus separator at their end, which is how a value with an unquoted separator shows.
 */
final class CsvShape {
    private static final int CHUNK = 1 << 18;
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

    /** The separators outside quotes, or -1 if a quote does not enclose a whole value or a label is found. */
    static long separators(TextFile file, char separator, Totals.Search search) {
        CsvShape shape = new CsvShape((byte) separator);
        byte[] bytes = new byte[CHUNK + Long.BYTES];
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        try (InputStream in = file.bytes()) {
            int count = in.readNBytes(bytes, 0, CHUNK);
            for (int from = headerLength(bytes, count); count > 0 && !shape.odd; from = 0) {
                int whole = count < CHUNK ? count : wholeLines(bytes);
                shape.scan(buffer, whole);
                shape.odd |= search == Totals.Search.ON && LabelSearch.finds(buffer, from, whole, shape.separator);
                System.arraycopy(bytes, whole, bytes, 0, count - whole);
                count = count - whole + in.readNBytes(bytes, count - whole, CHUNK - (count - whole));
            }
        } catch (IOException reportedByTheReader) {
            return -1;
        }
        return shape.odd || shape.quoted ? -1 : shape.separators;
    }

    private static boolean endsLine(byte value) {
        return value == '\n' || value == '\r';
    }

    private static int headerLength(byte[] bytes, int count) {
        return IntStream.range(0, count)
                .filter(i -> endsLine(bytes[i]))
                .findFirst()
                .orElse(count);
    }

    /** The length of a full chunk up to its last line end, if it has one. */
    private static int wholeLines(byte[] bytes) {
        return IntStream.iterate(CHUNK, end -> end > 0, end -> end - 1)
                .filter(end -> endsLine(bytes[end - 1]))
                .findFirst()
                .orElse(CHUNK);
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
        return value == separator || endsLine(value);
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
