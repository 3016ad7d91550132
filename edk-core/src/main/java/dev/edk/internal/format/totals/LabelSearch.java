package dev.edk.internal.format.totals;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** Finds the labels of totals in the UTF-8 bytes of a CSV file, without splitting it into cells. It may raise a false alarm. */
public final class LabelSearch {
    /** The bit in each byte that tells the cases of a Latin letter apart. */
    private static final int CASE = 0x20202020;

    /** How far from a stem a cell is read, so that a long one with many stems takes linear time. */
    private static final int REACH = 100;

    private static final List<byte[]> STEMS = Totals.STEMS.stream()
            .flatMap(stem -> Stream.of(stem, stem.toUpperCase(Locale.ROOT)))
            .map(stem -> stem.getBytes(UTF_8))
            .toList();
    /** The first four bytes of each stem, and which of those it has. */
    private static final int[] MASKS = STEMS.stream()
            .mapToInt(stem -> ~CASE & (-1 << (Byte.SIZE * Math.max(0, Integer.BYTES - stem.length))))
            .toArray();

    private static final int[] STARTS = STEMS.stream()
            .mapToInt(
                    stem -> ByteBuffer.wrap(Arrays.copyOf(stem, Integer.BYTES)).getInt() & ~CASE)
            .toArray();
    /** Whether a stem can start with a pair of bytes. */
    private static final boolean[] PAIRS = new boolean[1 << Short.SIZE];

    static {
        Arrays.stream(STARTS).forEach(start -> PAIRS[start >>> Short.SIZE] = true);
    }

    private LabelSearch() {}

    /** Searches whole lines. The array has a line end before them, and eight bytes to spare after them. */
    public static boolean finds(byte[] bytes, int from, int until, byte separator) {
        ByteBuffer lines = ByteBuffer.wrap(bytes);
        for (int at = from; at < until; at += Long.BYTES) {
            long word = lines.getLong(at);
            // Each stem starts with a letter from p to z, or with the first byte of a character beyond ASCII.
            for (long hits = word & (word << 2 | word >>> 1) & 0x4040404040404040L; hits != 0; hits &= hits - 1) {
                int place = at + Long.BYTES - 1 - Long.numberOfTrailingZeros(hits) / Byte.SIZE;
                if (place < until
                        && startsStem(lines.getInt(place) & ~CASE)
                        && inLabel(bytes, place, until, separator)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean startsStem(int bytes) {
        if (PAIRS[bytes >>> Short.SIZE]) {
            for (int i = 0; i < STARTS.length; i++) {
                if ((bytes & MASKS[i]) == STARTS[i]) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether the cell around a place is a label, whether it ends at separators or at quotes. */
    private static boolean inLabel(byte[] bytes, int place, int until, byte separator) {
        return Totals.isLabel(around(bytes, place, until, at -> bytes[at] == separator))
                || Totals.isLabel(around(
                        bytes,
                        place,
                        until,
                        at -> bytes[at] == '"' && (bytes[at - 1] == separator || bytes[at + 1] == separator)));
    }

    /** The text between edges or line ends, without quotes. */
    private static String around(byte[] bytes, int place, int until, IntPredicate edge) {
        IntPredicate stops = at -> Math.abs(at - place) > REACH || endsLine(bytes[at]) || edge.test(at);
        int start = place;
        while (!stops.test(start - 1)) {
            start--;
        }
        int end = place;
        while (end < until && !stops.test(end)) {
            end++;
        }
        return new String(bytes, start, end - start, UTF_8).replace("\"", "");
    }

    public static boolean endsLine(byte value) {
        return value == '\n' || value == '\r';
    }
}
