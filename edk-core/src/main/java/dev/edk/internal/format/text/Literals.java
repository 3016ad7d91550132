package dev.edk.internal.format.text;

import dev.edk.internal.text.Text;

/** Values as Java source, for advice that can be pasted into a template. */
public final class Literals {
    private Literals() {}

    public static String of(String text) {
        return Text.quote(text.replace("\\", "\\\\").replace("\"", "\\\""));
    }

    public static String of(char letter) {
        return "'" + (letter == '\t' ? "\\t" : (letter == '\'' || letter == '\\' ? "\\" : "") + letter) + "'";
    }
}
