package dev.edk.cli.report;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Something that a reader should know before trusting a stream. {@code stream} is empty if it is about none. */
record Notice(Severity severity, String stream, Diagnostic diagnostic) {
    private static final int LINES_IN_VIEW = 2;
    private static final String TEXT = "\"(?:[^\"\\\\\\n]|\\\\.)*+\"";

    /** How a message starts the line of a row with a compound key, which is JSON. */
    private static final Pattern ROW = Pattern.compile("(?m)^row (\\{(?:" + TEXT + "|[^\"\\n])*?}): ");

    private static final Pattern PART = Pattern.compile("\"([^\"]+)\":(" + TEXT + "|[^\"{}\\[,]+)");
    private static final Set<String> POSITIONS = Set.of("part", "key", "left", "right", "parent", "item", "row");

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

    static Notice of(Severity severity, String stream, String message) {
        return new Notice(severity, stream, Code.LOGGED.because(message));
    }

    static Notice ofFailure(Diagnostic error) {
        return new Notice(Severity.FAILED, error.details().getOrDefault("stream", ""), error);
    }

    static List<Notice> of(StoredStream stream) {
        List<Notice> notices = new ArrayList<>();
        stream.staleness().ifPresent(stale -> notices.add(new Notice(Severity.STALE, stream.name(), stale)));
        if (!stream.waitingFor().isEmpty()) {
            String why = stream.waitingFor().contains(stream.name())
                    ? "Has no value until `edk stream set` gives it one."
                    : "Waits for " + String.join(" and ", stream.waitingFor()) + ".";
            notices.add(of(Severity.WAITING, stream.name(), why));
        }
        long rejected = stream.rows().orElse(0);
        if (stream.name().startsWith(StreamDefinition.REJECTED) && rejected > 0) {
            String what =
                    "Holds " + Text.count(rejected, "rejected row") + ": late, not readable, or set aside by a step.";
            notices.add(of(Severity.WARNING, stream.name(), what));
        }
        for (Message message : stream.messages()) {
            Severity severity = message.level() == Level.LOG ? Severity.LOG : Severity.WARNING;
            notices.add(new Notice(severity, stream.name(), message.diagnostic()));
        }
        return notices;
    }

    private String message() {
        String text = diagnostic.message().replaceFirst("^" + Pattern.quote(stream) + "(: | is (?=stale))", "");
        return ROW.matcher(text).replaceAll(row -> Matcher.quoteReplacement(keyInWords(row.group(1))));
    }

    /** Names a row by the values in its key, as in "region North: ". Its position means nothing to a reader. */
    private static String keyInWords(String json) {
        return PART.matcher(json)
                .results()
                .filter(part -> !POSITIONS.contains(part.group(1)))
                .map(part -> part.group(1) + " " + part.group(2).replaceAll("^\"|\"$", ""))
                .reduce((a, b) -> a + ", " + b)
                .map(parts -> parts + ": ")
                .orElse("");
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
