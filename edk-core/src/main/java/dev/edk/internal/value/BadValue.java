package dev.edk.internal.value;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.text.Text;

/** A value is not of its type. Whoever catches this knows the place, and makes the diagnostic. */
public final class BadValue extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String path;
    private final String text;
    private final String reason;
    private final String help;

    /** The reason completes a sentence about the text, as in "is not an Integer". */
    public BadValue(String text, String reason) {
        this("", text, reason, "");
    }

    private BadValue(String path, String text, String reason, String help) {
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
        this.help = help;
    }

    public BadValue in(String field) {
        return new BadValue(path.isEmpty() ? field : field + "." + path, text, reason, help);
    }

    /** The same problem, with what cures it. */
    public BadValue withHelp(String cure) {
        return new BadValue(path, text, reason, cure);
    }

    /** The same problem, about the text as the file had it. */
    public BadValue spelt(String original) {
        return new BadValue(path, original, reason, help);
    }

    public Diagnostic as(Code code) {
        Diagnostic problem = code.because(String.valueOf(getMessage())).withDetail("text", Text.shorten(text, 1000));
        Diagnostic advised = help.isEmpty() ? problem : problem.withHelp(help);
        return path.isEmpty() ? advised : advised.withDetail("column", path);
    }
}
