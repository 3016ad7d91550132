package dev.edk.internal.function.scalar;

import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;

/** The patterns of {@code like}. */
public final class LikePattern {
    private LikePattern() {}

    /** The same pattern with a backslash as its escape. {@code escape} is its own: one character, or none. */
    public static String withBackslashes(String pattern, String escape) {
        StringBuilder result = new StringBuilder();
        for (int i = 0; i < pattern.length(); i++) {
            boolean escaped = !escape.isEmpty() && pattern.charAt(i) == escape.charAt(0);
            if (escaped && (++i == pattern.length() || ("%_" + escape).indexOf(pattern.charAt(i)) < 0)) {
                throw Code.INVALID_ARGUMENT.error(
                        "In the pattern " + Text.quote(pattern) + ", the escape " + Text.quote(escape)
                                + " must come before %, _ or itself.",
                        "Write it twice to match the character itself.");
            }
            char next = pattern.charAt(i);
            if (next == '\\' || (escaped && (next == '%' || next == '_'))) {
                result.append('\\');
            }
            result.append(next);
        }
        return result.toString();
    }
}
