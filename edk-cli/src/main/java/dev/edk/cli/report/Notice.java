package dev.edk.cli.report;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Something that a reader should know before trusting a stream. {@code stream} is empty if it is about none. */
record Notice(Severity severity, String stream, Diagnostic diagnostic) {
    private static final int LINES_IN_VIEW = 2;

    /** The gravest comes first. */
    enum Severity {
        FAILED,
        STALE,
        WAITING,
        WARNING,
        LOG;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Notice ofFailure(Diagnostic error) {
        return new Notice(Severity.FAILED, error.details().getOrDefault("stream", ""), error);
    }

    static List<Notice> of(StoredStream stream) {
        List<Notice> notices = new ArrayList<>();
        stream.staleness().ifPresent(stale -> notices.add(new Notice(Severity.STALE, stream.name(), stale)));
        if (!stream.waitingFor().isEmpty()) {
            notices.add(new Notice(
                    Severity.WAITING,
                    stream.name(),
                    Code.LOGGED.because(
                            stream.waitingFor().contains(stream.name())
                                    ? "Has no value until `edk stream set` gives it one."
                                    : "Waits for " + String.join(" and ", stream.waitingFor()) + ".")));
        }
        stream.messages()
                .forEach(message -> notices.add(new Notice(
                        message.level() == Level.LOG ? Severity.LOG : Severity.WARNING,
                        stream.name(),
                        message.diagnostic())));
        return notices;
    }

    private String message() {
        return diagnostic.message().replaceFirst("^" + Pattern.quote(stream) + "(: | is (?=stale))", "");
    }

    /** Its first line, without the stream's name. */
    String headline() {
        return message().lines().findFirst().orElse("");
    }

    /** Its second line, if it has one. The first may only count the rows, of which the second shows one. */
    String example() {
        return message().lines().skip(1).findFirst().orElse("").strip();
    }

    /** The rest of the message, its place and its fix. */
    void details(Html html) {
        List<String> rest = message().lines().skip(1).toList();
        int shown = rest.size() > 2 * LINES_IN_VIEW ? LINES_IN_VIEW : rest.size();
        if (shown > 0) {
            html.block(String.join("\n", rest.subList(0, shown)));
        }
        if (shown < rest.size()) {
            html.raw("<details><summary>More</summary>")
                    .block(String.join("\n", rest.subList(shown, rest.size())))
                    .raw("</details>");
        }
        if (diagnostic.location().known() || !diagnostic.help().isEmpty()) {
            html.add(
                    "<p class=quiet>$0$1</p>",
                    diagnostic.location().known()
                            ? "At " + diagnostic.location().withCallers() + ". "
                            : "",
                    diagnostic.help());
        }
    }
}
