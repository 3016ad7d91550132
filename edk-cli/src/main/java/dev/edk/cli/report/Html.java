package dev.edk.cli.report;

import dev.edk.internal.graph.Secrets;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.text.Text;
import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds HTML, and escapes every text that is put into it. */
final class Html {
    private static final int LONGEST_VALUE = 300;

    private final StringBuilder out = new StringBuilder();
    private final Secrets secrets;

    /** No text shows one of the secrets. */
    Html(Secrets secrets) {
        this.secrets = secrets;
    }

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

    /** Appends what is markup already. */
    Html raw(String markup) {
        out.append(markup);
        return this;
    }

    /** A text that keeps its lines and their spacing. */
    Html block(String text) {
        return raw("<pre>" + text.lines().map(this::escape).collect(Collectors.joining("\n")) + "</pre>");
    }

    /** A value of the data. The marks of null and of the empty text are drawn by the style sheet, so that no text can pass for them. */
    Html value(@Nullable String text) {
        return text == null || text.isEmpty()
                ? add(
                        "<span class=$0 role=img aria-label='$1'></span>",
                        text == null ? "null" : "empty",
                        text == null ? "no value" : "empty text")
                : add("<bdi class=value>$0</bdi>", Text.shorten(secrets.mask(text), LONGEST_VALUE));
    }

    /** An instant in ISO form, shown for people. */
    Html time(String instant) {
        return add(
                "<time datetime='$0'>$1</time>",
                instant,
                instant.replace('T', ' ').replaceFirst("(\\.\\d+)?Z$", " UTC"));
    }

    /** Links to a place in the page. */
    Html link(String anchor, String text) {
        return add("<a href='#$0'>$1</a>", anchor, text);
    }

    <T> Html joined(Collection<T> items, Consumer<T> each) {
        String separator = "";
        for (T item : items) {
            raw(separator);
            each.accept(item);
            separator = ", ";
        }
        return this;
    }

    private String escape(String text) {
        return Text.printable(secrets.mask(text))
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
