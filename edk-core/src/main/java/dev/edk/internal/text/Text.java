package dev.edk.internal.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Wording that messages share. */
public final class Text {
    private static final int LONGEST_QUOTE = 200;

    private Text() {}

    /** Puts a user's text in quotes, shortened if it is long. */
    public static String quote(String text) {
        return '"' + printable(shorten(text, LONGEST_QUOTE)) + '"';
    }

    public static String quoteAll(Collection<String> texts) {
        return texts.stream().limit(60).map(Text::quote).collect(Collectors.joining(", "))
                + (texts.size() > 60 ? ", …" : "");
    }

    public static String shorten(String text, int codePoints) {
        return text.codePointCount(0, text.length()) <= codePoints
                ? text
                : text.substring(0, text.offsetByCodePoints(0, codePoints - 1)) + "…";
    }

    /** Spells out control characters, which a terminal would obey. */
    public static String printable(String text) {
        StringBuilder out = new StringBuilder();
        text.codePoints().forEach(c -> {
            if (!Character.isISOControl(c)) {
                out.appendCodePoint(c);
            } else {
                out.append(
                        c == '\n'
                                ? "\\n"
                                : c == '\t' ? "\\t" : c == '\r' ? "\\r" : String.format(Locale.ROOT, "\\u%04x", c));
            }
        });
        return out.toString();
    }

    /** As in "1 row" and "2,500 rows". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** The name that a few edits turn the given text into, or that it is the last part of. */
    public static Optional<String> nearest(String given, Collection<String> names) {
        String wanted = given.toLowerCase(Locale.ROOT);
        int allowed = Math.min(4, Math.max(wanted.length() > 3 ? 2 : 1, wanted.length() / 4));
        Function<String, Integer> edits = name -> {
            String whole = name.toLowerCase(Locale.ROOT);
            String tail = whole.substring(whole.indexOf('.') + 1);
            return Math.min(distance(wanted, whole), 1 + distance(wanted.substring(wanted.indexOf('.') + 1), tail));
        };
        return names.stream()
                .sorted()
                .filter(name -> edits.apply(name) <= allowed)
                .min(Comparator.comparing(edits));
    }

    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
