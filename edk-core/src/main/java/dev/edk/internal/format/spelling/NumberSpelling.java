package dev.edk.internal.format.spelling;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers with a decimal point or a decimal comma, and with or without separators between thousands. */
public final class NumberSpelling {
    private static final Pattern POINT = pattern("\\.", ",");
    private static final Pattern COMMA = pattern(",", "\\.");

    private static final Pattern GAP = Pattern.compile("[^0-9]");

    private NumberSpelling() {}

    private static Pattern pattern(String mark, String other) {
        String grouped =
                "[1-9][0-9]{0,2}(?<gap>[" + other + " '\u2019\u00A0\u202F\u2009])(?:[0-9]{3}\\k<gap>){0,20}[0-9]{3}";
        String lakh = "[1-9][0-9]?(?:" + other + "[0-9]{2}){1,9}" + other + "[0-9]{3}";
        return Pattern.compile("(?<sign>[-+\u2212]?)(?<whole>" + grouped + "|" + lakh + "|[0-9]*)(?:" + mark
                + "(?<part>[0-9]*))?(?<power>[eE][+-]?[0-9]+)?");
    }

    /** The standard spelling of a text read with this decimal mark, or null if it has no such reading. */
    public static @Nullable String standard(String text, char mark) {
        Matcher parts = (mark == ',' ? COMMA : POINT).matcher(text);
        if (!parts.matches() || (parts.group("whole") + Objects.toString(parts.group("part"), "")).isEmpty()) {
            return null;
        }
        return parts.group("sign").replace('\u2212', '-')
                + (plain(parts.group("whole"))
                        ? parts.group("whole")
                        : GAP.matcher(parts.group("whole")).replaceAll(""))
                + (parts.group("part") == null ? "" : "." + parts.group("part"))
                + Objects.toString(parts.group("power"), "");
    }

    /** Whether it is digits alone, which every reading agrees on. */
    public static boolean plain(String text) {
        for (int i = text.startsWith("-") ? 1 : 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return true;
    }
}
