package dev.edk.cli.report;

import dev.edk.diagnostic.Code;
import dev.edk.graph.Provenance;
import dev.edk.internal.apply.TaskLog;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.record.Commit;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The top of the page: whether its figures are current, and what made them. */
record Status(Contents contents, Html html) {
    private static final int MOST_LISTED = 5;

    private Commit commit() {
        return contents.reader().commit();
    }

    /** The few words that stay in view while the page scrolls. */
    void badge() {
        List<String> noticeCounts = noticeCounts();
        html.add(
                "<a class='badge $0' href=#status>$1</a>",
                tone(),
                contents.failure().isPresent()
                        ? "Last deploy failed"
                        : !contents.reader().current()
                                ? "Earlier commit"
                                : commit().streams().isEmpty()
                                        ? "Empty"
                                        : noticeCounts.isEmpty() ? "Deployed" : noticeCounts.get(0));
    }

    private String tone() {
        return contents.failure().isPresent()
                ? "failed"
                : noticeCounts().isEmpty()
                                && contents.reader().current()
                                && !commit().streams().isEmpty()
                        ? "good"
                        : "warning";
    }

    private List<String> noticeCounts() {
        return Stream.of(Notice.Severity.STALE, Notice.Severity.WAITING, Notice.Severity.WARNING)
                .filter(severity -> !contents.notices(severity).isEmpty())
                .map(this::count)
                .toList();
    }

    private String count(Notice.Severity severity) {
        int count = contents.notices(severity).size();
        return severity == Notice.Severity.WARNING ? Text.count(count, "warning") : count + " " + severity.label();
    }

    void write() {
        html.add("<section id=status data-label=Status><div class='verdict $0'>", tone());
        contents.failure().ifPresentOrElse(this::failed, this::succeeded);
        html.raw("</div>");
        contents.notices(Notice.Severity.FAILED).forEach(this::failure);
        list(Notice.Severity.STALE);
        list(Notice.Severity.WAITING);
        list(Notice.Severity.WARNING);
        if (commit().number() > 0) {
            facts();
        }
        html.raw("</section>\n");
    }

    private void failed(TaskLog.Failure failure) {
        html.add(
                        "<h2>The last deploy failed, with $0</h2><p>That was at ",
                        Text.count(failure.errors().size(), "error"))
                .time(failure.time());
        if (failure.errors().stream().anyMatch(error -> error.code() == Code.NOT_PUBLISHED)) {
            html.raw(". The figures on this page were committed, but did not reach every sink.</p>");
        } else if (failure.keptGoing()) {
            html.raw(
                    ". It went on, and committed all that does not depend on an error. <b>The figures that are marked stale are from before it.</b></p>");
        } else if (commit().streams().isEmpty()) {
            html.raw(". No deploy has succeeded yet, so there are no figures.</p>");
        } else {
            html.add(
                            ". It changed nothing, so <b>every figure on this page is from before it</b>: from commit $0, of ",
                            commit().number())
                    .time(commit().time())
                    .raw(".</p>");
        }
    }

    private void succeeded() {
        if (commit().streams().isEmpty()) {
            html.raw("<h2>Nothing is deployed</h2>");
            return;
        }
        List<String> noticeCounts = noticeCounts();
        html.add(
                        "<h2>$0</h2><p>The figures are those of commit $1, of ",
                        !contents.reader().current()
                                ? "This is an earlier commit, and not the workspace as it is now"
                                : "The last " + (commit().reason().equals("deploy") ? "deploy" : "change")
                                        + " succeeded"
                                        + (noticeCounts.isEmpty()
                                                ? ", with no warning"
                                                : ": " + String.join(", ", noticeCounts)),
                        commit().number())
                .time(commit().time())
                .raw(". A source may have changed since.</p>");
    }

    private void failure(Notice notice) {
        html.raw("<div class='notice failed'><p>");
        subject(notice).add("$0</p>", notice.headline());
        notice.details(html);
        String failedRows = notice.diagnostic().details().get("failed");
        if (failedRows != null) {
            html.add(
                    "<p class=quiet>Every row that failed is in the stream <code>$0</code>, until the next deploy.</p>",
                    failedRows);
        }
        html.raw("</div>");
    }

    private Html subject(Notice notice) {
        if (contents.has(notice.stream())) {
            html.link(Anchors.of(notice.stream()), notice.stream()).raw(": ");
        } else if (!notice.stream().isEmpty()) {
            html.add("<b>$0</b>: ", notice.stream());
        }
        return html;
    }

    private void list(Notice.Severity severity) {
        List<Notice> notices = contents.notices(severity);
        if (notices.isEmpty()) {
            return;
        }
        html.add(
                "<details class='notice $0'$1><summary>$2</summary><ul>",
                severity.label(),
                notices.size() <= MOST_LISTED ? " open" : "",
                count(severity));
        for (Notice notice : notices) {
            html.raw("<li>");
            subject(notice).add("$0 <code class=quiet>$1</code>", notice.headline(), notice.example());
        }
        html.raw("</ul></details>");
    }

    private void facts() {
        html.raw("<dl class=facts>");
        fact("Commit", commit().number() + ", made by " + commit().reason());
        List<String> tags = contents.reader().workspace().retention().tagsOf(commit().number());
        if (!tags.isEmpty()) {
            fact("Tags", String.join(", ", tags));
        }
        fact(
                "Holds",
                Text.count(commit().streams().size(), "stream") + ", "
                        + Text.count(contents.reader().graph().sinks().size(), "sink"));
        Provenance provenance = commit().provenance();
        provenance.templateClass().ifPresent(name -> fact("Template", name));
        provenance
                .revision()
                .ifPresent(name ->
                        fact("Git revision", name.replace(Provenance.DIRTY, ", with changes that were not committed")));
        provenance.channel().ifPresent(name -> fact("Channel", name));
        if (!provenance.variables().isEmpty()) {
            html.raw("<div><dt>Variables<dd>")
                    .joined(
                            provenance.variables().entrySet(),
                            variable -> html.add("<code>$0 = $1</code>", variable.getKey(), variable.getValue()))
                    .raw("</div>");
        }
        html.raw("<div><dt>Page written<dd>").time(Instant.now().toString()).raw("</div></dl>");
    }

    private void fact(String name, String value) {
        html.add("<div><dt>$0<dd>$1</div>", name, value);
    }
}
