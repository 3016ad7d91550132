package dev.edk.internal.format.csv;

import dev.edk.internal.format.text.TextFile;
import dev.edk.internal.format.totals.LabelSearch;
import dev.edk.type.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One quick pass over a CSV file's bytes, for what the engine's reader lets through: quotes in odd places, totals, numbers that
 * its cast would round or guess at, and rows with a surplus separator at their end, which is how a value with an unquoted
 * separator shows.
 */
public final class CsvPrescan {
    private static final int CHUNK = 1 << 18;

    // A byte's traits are bits, so that the loop over all bytes hardly branches.
    private static final int SEPARATOR = 1;
    private static final int QUOTE = 2;
    private static final int PLUS = 4;
    private static final int NOT_IN_INTEGER = 8;
    private static final int NOT_IN_FLOAT = 16;
    private static final int WITHIN_LINE = Integer.MIN_VALUE;

    private final byte separator;
    private final boolean checksTotals;
    private final int[] traits = new int[1 << Byte.SIZE];
    /** For each column, the traits that it must not hold. Its length is a power of two. */
    private final int[] forbidden;

    private long separators;
    private int column;
    private boolean quoted;
    private boolean odd;

    CsvPrescan(CsvSql query) {
        separator = (byte) query.separator();
        checksTotals = query.checksTotals();
        Arrays.setAll(
                traits,
                value -> WITHIN_LINE
                        | ("0123456789-".indexOf(value) < 0 ? NOT_IN_INTEGER : 0)
                        | ("0123456789-+.eE".indexOf(value) < 0 ? NOT_IN_FLOAT : 0));
        traits['+'] |= PLUS;
        traits['"'] = WITHIN_LINE | QUOTE;
        traits['\n'] = 0;
        traits['\r'] = 0;
        traits[query.separator()] = WITHIN_LINE | SEPARATOR;
        forbidden = new int[2 * Integer.highestOneBit(query.found().size())];
        query.plainColumns()
                .forEach(
                        (position, kind) -> forbidden[position] = kind == Kind.INTEGER ? NOT_IN_INTEGER : NOT_IN_FLOAT);
    }

    /** Counts the separators outside quotes and below the header. It gives -1 if the engine might misread the file. */
    long separators(TextFile file, boolean header) {
        int chunk = file.packed()
                ? CHUNK
                : (int) Math.min(CHUNK, file.path().toFile().length() + 1);
        // The bytes to spare are the line end before a chunk, and those that a search reads past its end.
        byte[] bytes = new byte[1 + chunk + Long.BYTES];
        bytes[0] = '\n';
        try (InputStream in = file.bytes()) {
            int end = 1 + in.readNBytes(bytes, 1, chunk);
            int from = IntStream.range(1, end)
                    .filter(i -> !header || LabelSearch.endsLine(bytes[i]))
                    .findFirst()
                    .orElse(end);
            for (; end > 1 && !odd; from = 1) {
                bytes[end] = '\n';
                int whole = end <= chunk ? end : afterLastLine(bytes, chunk);
                scan(bytes, from, whole);
                odd |= checksTotals && LabelSearch.finds(bytes, from, whole, separator);
                int rest = end - whole;
                System.arraycopy(bytes, whole, bytes, 1, rest);
                end = 1 + rest + in.readNBytes(bytes, 1 + rest, chunk - rest);
            }
        } catch (IOException reportedByTheReader) {
            return -1;
        }
        return odd || quoted ? -1 : separators;
    }

    /** A line that fills a chunk is left to the reader in Java. */
    private int afterLastLine(byte[] bytes, int chunk) {
        int last = chunk;
        while (!LabelSearch.endsLine(bytes[last])) {
            last--;
        }
        odd |= last == 0;
        return last + 1;
    }

    private void scan(byte[] bytes, int from, int until) {
        for (int at = from; at < until; ) {
            at = quoted ? scanQuoted(bytes, at, until) : scanBare(bytes, at, until);
            if (at < until) {
                if (bytes[at] == '+') {
                    odd |= forbidden[column] != 0 && (bytes[at - 1] | ' ') != 'e';
                } else {
                    // Two quotes within quotes close and open again.
                    byte outside = bytes[quoted ? at + 1 : at - 1];
                    odd |= outside != separator
                            && !LabelSearch.endsLine(outside)
                            && (outside != '"' || forbidden[column] != 0);
                    quoted = !quoted;
                }
                at++;
            }
        }
    }

    /** Stops at a quote or a plus. */
    private int scanBare(byte[] bytes, int from, int until) {
        int[] traitsOf = traits;
        int[] forbiddenIn = forbidden;
        int place = column;
        int count = 0;
        int found = 0;
        int at = from;
        for (; at < until; at++) {
            int trait = traitsOf[bytes[at] & 0xFF];
            if ((trait & (QUOTE | PLUS)) != 0) {
                break;
            }
            found |= trait & forbiddenIn[place & (forbiddenIn.length - 1)];
            count += trait & SEPARATOR;
            place = (place + (trait & SEPARATOR)) & (trait >> (Integer.SIZE - 1));
        }
        // A row with too many values is caught by the count of separators.
        column = place & (forbiddenIn.length - 1);
        separators += count;
        odd |= found != 0;
        return at;
    }

    /** Stops at a quote or a plus. */
    private int scanQuoted(byte[] bytes, int from, int until) {
        int at = from;
        for (; at < until && (traits[bytes[at] & 0xFF] & (QUOTE | PLUS)) == 0; at++) {
            odd |= forbidden[column] != 0
                    && ((traits[bytes[at] & 0xFF] & forbidden[column]) != 0
                            || bytes[at] == separator
                            || LabelSearch.endsLine(bytes[at]));
        }
        return at;
    }
}
