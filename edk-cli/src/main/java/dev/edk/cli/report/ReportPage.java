package dev.edk.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.cli.render.Resources;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.value.Sha256;
import java.io.IOException;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** One page about a commit, with nothing to fetch. Its one script adds search and highlighting, and the rest reads without it. */
public final class ReportPage {
    private static final List<String> KINDS =
            List.of("Source", "Writeable", "Clock", "Rejected", "Pipeline", "View", Subject.SINK);

    private ReportPage() {}

    public static String of(CommitReader reader) throws IOException {
        Contents contents = new Contents(reader);
        // A browser hashes the script with its line ends made plain.
        String script = Resources.text("report/page.js").indent(0);
        Html html = new Html(reader.graph().secrets())
                .add(
                        "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width,initial-scale=1'>"
                                + "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-$0'\"><title>$1</title>",
                        Base64.getEncoder().encodeToString(Sha256.digest().digest(script.getBytes(UTF_8))),
                        reader.workspace().name())
                .raw("<style>" + Resources.text("report/page.css") + "</style>\n")
                .add("<header><h1>$0</h1>", reader.workspace().name());
        Status status = new Status(contents, html);
        status.badge();
        html.raw(
                "<div id=finder hidden><input id=search type=search autocomplete=off aria-label=Search placeholder='Search streams, columns, files'>"
                        + "<div id=found hidden></div></div></header>\n<main>");
        status.write();
        if (!contents.subjects().isEmpty()) {
            new Diagram(contents, html).write();
            index(contents, html);
        }
        html.raw("<div id=subjects>");
        Sections sections = new Sections(contents, html);
        reader.graph().streams().forEach(sections::stream);
        reader.graph().sinks().forEach(sections::sink);
        return html.raw("</div></main><script>" + script + "</script></html>\n").toString();
    }

    private static void index(Contents contents, Html html) {
        html.raw("<nav aria-label='Streams and sinks'>");
        contents.subjects().stream()
                .sorted(Comparator.comparing((Subject subject) -> KINDS.indexOf(subject.kind()))
                        .thenComparing(Subject::name, String.CASE_INSENSITIVE_ORDER))
                .collect(Collectors.groupingBy(Subject::kind, LinkedHashMap::new, Collectors.toList()))
                .forEach((kind, subjects) -> {
                    html.add("<h3>$0</h3>", kind);
                    for (Subject subject : subjects) {
                        String mark = contents.mark(subject.name());
                        html.add("<a class='$0' href='#$1'>$2</a>", mark, subject.anchor(), subject.shortName());
                    }
                });
        html.raw("</nav>\n");
    }
}
