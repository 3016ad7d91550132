package dev.edk.cli.report;

import dev.edk.diagnostic.Text;
import dev.edk.internal.sql.Sql;
import java.util.Arrays;
import java.util.Locale;

/** Builds markup in which text stays text. */
final class Html {
    private final StringBuilder out = new StringBuilder();

    /** Appends markup, with each argument escaped and put in place of $0, $1 and so on. */
    Html add(String markup, Object... texts) {
        out.append(Sql.fill(
                markup,
                Arrays.stream(texts)
                        .map(text -> escape(
                                text instanceof Double number
                                        ? String.format(Locale.ROOT, "%.1f", number)
                                        : text.toString()))
                        .toArray()));
        return this;
    }

    private static String escape(String text) {
        return Text.printable(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }

    @Override
    public String toString() {
        return out.toString();
    }
}
