package dev.edk.format;

import dev.edk.diagnostic.Text;

/** Values as Java source, for advice that can be pasted into a template. */
final class Literals {
    private Literals() {}

    static String of(String text) {
        return Text.quote(text.replace("\\", "\\\\").replace("\"", "\\\""));
    }

    static String of(char letter) {
        return "'" + (letter == '\t' ? "\\t" : (letter == '\'' || letter == '\\' ? "\\" : "") + letter) + "'";
    }
}
