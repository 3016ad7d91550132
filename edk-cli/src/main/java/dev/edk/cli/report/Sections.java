package dev.edk.cli.report;

import dev.edk.cli.render.ReportView;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Text;
import dev.edk.internal.deploy.describe.Derivation;
import dev.edk.internal.format.export.ColumnProfile;
import dev.edk.internal.graph.Sink;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The section of each stream and each sink. */
record Sections(Contents contents, Html html) {
    private static final int FILES_IN_VIEW = 6;
    private static final int MOST_FILES = 500;

    void stream(StreamDefinition stream) {
        StoredStream stored = contents.reader().stream(stream.name());
        Subject subject = contents.subject(stream.name());
        heading(subject, stream.at());
        html.add("<dd>$0", subject.size());
        if (!stored.waiting()) {
            html.raw(
                            stored.written()
                                    ? ", set by hand at "
                                    : stored.view()
                                            ? ", checked at "
                                            : stream instanceof StreamDefinition.Writeable
                                                    ? ", the template's default since "
                                                    : ", built at ")
                    .time(stored.run().started())
                    .add(
                            stream instanceof StreamDefinition.Writeable ? "" : " in $0",
                            ReportView.time(stored.run().millis()));
        }
        neighbours(subject);
        if (stored.stale().isPresent() && !stored.waiting()) {
            html.raw(
                    "<p class='notice stale'>The steps and formulas below are the template's as it is now. They may not be those that made these rows.</p>");
        }
        Sample sample = contents.sample(stream.name());
        if (stored.type().keyed() && !sample.firstRows().isEmpty()) {
            html.add(
                    "<h3>$0</h3>",
                    stored.rows().equals(OptionalLong.of(sample.firstRows().size())) ? "All rows" : "First rows");
            rows(sample);
        }
        if (stream instanceof StreamDefinition.Query query) {
            html.raw("<h3>Query</h3>").block(query.sql());
        } else if (!subject.place().isEmpty()) {
            files(stored);
        }
        new StepList(contents, stream, html).write();
        html.raw("<h3>Columns</h3>");
        new ColumnList(contents, stream.name(), html).write();
        html.raw("</section>\n");
    }

    void sink(Sink sink) {
        Subject subject = contents.subject(Subject.name(sink));
        heading(subject, sink.at());
        html.add("<dd>a $0", subject.size());
        for (Sink.Sheet sheet : sink.sheets()) {
            if (!sheet.order().isEmpty()
                    && contents.reader().settings().profile().operators().isEmpty()) {
                html.add("<dt>Order<dd><code>$0</code>", Formula.order(sheet.order()));
            }
            if (!sheet.headers().isEmpty()) {
                html.raw("<dt>Headers<dd>")
                        .joined(
                                sheet.headers().entrySet(),
                                header -> html.add("$0 for ", Text.quote(header.getValue()))
                                        .link(
                                                Anchors.of(new Derivation.Column(sheet.stream(), header.getKey())),
                                                header.getKey()));
            }
        }
        neighbours(subject);
        html.raw("</section>\n");
    }

    private void heading(Subject subject, Location at) {
        html.add(
                        "<section class=subject id='$0' data-label='$1'><div class=bar><h2><span class='kind $2'>$2</span> $3</h2>",
                        subject.anchor(),
                        subject.name(),
                        subject.kind(),
                        subject.shortName())
                .add(
                        "<p><span class=at>$0</span> <a href=#graph data-choose='$1'>Show in the graph</a></p></div><dl class=about-stream><dt>Holds",
                        at,
                        subject.anchor());
    }

    private void neighbours(Subject subject) {
        if (!subject.place().isEmpty()) {
            html.add(
                    "<dt>$0<dd><span class=place>$1</span>",
                    subject.kind().equals(Subject.SINK) ? "Writes" : "Reads",
                    subject.place());
        }
        links("Inputs", subject.reads());
        links(
                "Readers",
                contents.subjects().stream()
                        .filter(other -> other.reads().contains(subject.name()))
                        .map(Subject::name)
                        .toList());
        html.raw("</dl>");
        for (Notice notice : contents.notices(subject.name())) {
            html.add(
                    "<div class='notice $0'><p>$1$2</p>",
                    notice.severity().label(),
                    notice.severity() == Notice.Severity.FAILED
                            ? "The last deploy failed here, so what follows is from before it. "
                            : "",
                    notice.headline());
            notice.details(html);
            html.raw("</div>");
        }
    }

    private void links(String title, List<String> names) {
        if (!names.isEmpty()) {
            html.add("<dt>$0<dd>", title).joined(names, name -> html.link(Anchors.of(name), name));
        }
    }

    private void rows(Sample sample) {
        List<Field> fields =
                sample.columns().stream().map(ColumnProfile::column).toList();
        IntFunction<String> align = i -> fields.get(i).type().kind().number() ? "number" : "text";
        html.raw("<div class=scroll tabindex=0><table><tr>");
        for (int i = 0; i < fields.size(); i++) {
            html.add("<th class=$0>$1", align.apply(i), fields.get(i).name());
        }
        for (List<@Nullable String> row : sample.firstRows()) {
            html.raw("<tr>");
            for (int i = 0; i < row.size(); i++) {
                html.add("<td class=$0>", align.apply(i)).value(row.get(i));
            }
        }
        html.raw("</table></div>");
    }

    /** The files as the deploy found them, each with the start of the hash of its content. */
    private void files(StoredStream stored) {
        Map<String, String> files = new TreeMap<>(stored.identity().inputs());
        if (files.isEmpty()) {
            return;
        }
        List<Segment.Input> inputs = stored.segments().stream()
                .flatMap(segment -> segment.inputs().stream())
                .toList();
        Map<String, Long> byOrigin = inputs.stream()
                .collect(Collectors.groupingBy(Segment.Input::origin, Collectors.summingLong(Segment.Input::rows)));
        Map<String, Long> rows = new HashMap<>();
        // Of a folder that is read in place, only the total is known.
        if (!(stored.storage() instanceof Storage.External)) {
            inputs.forEach(input -> rows.put(input.content(), byOrigin.getOrDefault(input.origin(), 0L)));
        }
        html.add(
                "<details class=files$0><summary>$1</summary><div class=scroll><table><tr><th>File<th class=number>Rows<th>Content",
                files.size() <= FILES_IN_VIEW ? " open" : "",
                Text.count(files.size(), "file"));
        files.entrySet().stream()
                .limit(MOST_FILES)
                .forEach(file -> html.add(
                        "<tr><td class=place>$0<td class=number>$1<td><code>$2</code>",
                        file.getKey(),
                        Optional.ofNullable(rows.get(file.getValue()))
                                .map(ReportView::number)
                                .orElse(""),
                        Text.shorten(file.getValue(), 13)));
        html.add(
                "</table></div><p class=quiet>$0</p></details>",
                files.size() > MOST_FILES ? "and " + Text.count(files.size() - (long) MOST_FILES, "more file") : "");
    }
}
