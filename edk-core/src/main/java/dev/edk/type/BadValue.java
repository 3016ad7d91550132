package dev.edk.type;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Text;

/** A value is not of its type. Whoever catches this knows the place, and makes the diagnostic. */
public final class BadValue extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String path;
    private final String text;
    private final String reason;

    /** The reason completes a sentence about the text, as in "is not an Integer". */
    public BadValue(String text, String reason) {
        this("", text, reason);
    }

    private BadValue(String path, String text, String reason) {
        super(
                (path.isEmpty() ? "" : "In column " + Text.quote(path) + ", ")
                        + (text.isEmpty() ? (path.isEmpty() ? "The" : "the") + " value" : Text.quote(text)) + " "
                        + reason + ".",
                null,
                false,
                false);
        this.path = path;
        this.text = text;
        this.reason = reason;
    }

    public BadValue in(String field) {
        return new BadValue(path.isEmpty() ? field : field + "." + path, text, reason);
    }

    /** The same problem, about the text as the file had it. */
    public BadValue spelt(String original) {
        return new BadValue(path, original, reason);
    }

    public Diagnostic as(Code code) {
        Diagnostic problem = code.because(String.valueOf(getMessage())).withDetail("text", Text.shorten(text, 1000));
        return path.isEmpty() ? problem : problem.withDetail("column", path);
    }
}
