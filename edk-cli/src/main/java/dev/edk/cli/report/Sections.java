package dev.edk.cli.report;

import dev.edk.cli.render.ReportView;
import dev.edk.diagnostic.Location;
import dev.edk.internal.describe.Derivation;
import dev.edk.internal.describe.RowMeaning;
import dev.edk.internal.graph.SinkDefinition;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.source.Source;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The section of each stream and each sink. */
record Sections(Contents contents, Html html) {
    private static final int FILES_IN_VIEW = 6;
    private static final int MOST_FILES = 500;

    void stream(StreamDefinition stream) {
        StoredStream stored = contents.reader().stream(stream.name());
        Subject subject = contents.subject(stream.name());
        heading(subject, stream.at(), stream.description());
        html.add("<dd>$0", subject.size());
        boolean writeable = stream.name().startsWith(StreamDefinition.WRITEABLE);
        if (!stored.waiting()) {
            html.raw(
                            stored.written()
                                    ? ", set by hand at "
                                    : stored.view()
                                            ? ", checked at "
                                            : writeable ? ", the template's default since " : ", built at ")
                    .time(stored.run().started())
                    .add(writeable ? "" : " in $0", ReportView.time(stored.run().millis()));
        }
        if (stream.name().startsWith(StreamDefinition.PIPELINE)
                && stored.type().keyed()
                && contents.showsFormulas(stream.name())) {
            RowMeaning row = RowMeaning.of(contents.reader().graph(), stream.name());
            boolean some = row.each().startsWith("row of ")
                    && !new DroppedRowsList(contents, stream.name(), html)
                            .dropping()
                            .isEmpty();
            html.add(
                    "<dt>A row<dd>One row for each $0$1.", row.each(), some ? " that was not left out on the way" : "");
        }
        neighbours(subject);
        if (stored.stale().isPresent() && !stored.waiting()) {
            html.raw(
                    "<p class='notice stale'>The steps and formulas below are the template's as it is now. They may not be those that made these rows.</p>");
        }
        Sample sample = contents.sample(stream.name());
        if (stored.type().keyed() && !sample.first().rows().isEmpty()) {
            rows(sample, contents.subtotals(stream.name()));
        }
        new DroppedRowsList(contents, stream.name(), html).write();
        Optional<String> query = stream instanceof Source source ? source.query() : Optional.empty();
        if (query.isPresent()) {
            html.raw("<h3>Query</h3>").block(query.get());
        } else if (!subject.place().isEmpty()) {
            files(stored);
        }
        new StepList(contents, stream, html).write();
        html.raw("<h3>Columns</h3>");
        new ColumnList(contents, stream.name(), html).write();
        html.raw("</section>\n");
    }

    void sink(SinkDefinition sink) {
        Subject subject = contents.subject(Subject.name(sink));
        heading(subject, sink.at(), "");
        html.add("<dd>a $0", subject.size());
        for (SinkDefinition.Sheet sheet : sink.sheets()) {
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

    private void heading(Subject subject, Location at, String description) {
        html.add(
                        "<section class=subject id='$0' data-label='$1'><div class=bar><h2><span class='kind $2'>$2</span> $3</h2>",
                        subject.anchor(),
                        subject.name(),
                        subject.kind(),
                        subject.shortName())
                .add(
                        "<p><span class=at>$0</span> <a href=#graph data-choose='$1'>Show in the graph</a></p></div>",
                        at,
                        subject.anchor())
                .add(description.isEmpty() ? "" : "<p class=description>$0</p>", description)
                .raw("<dl class=about-stream><dt>Holds");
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

    private void rows(Sample sample, Subtotals subtotals) {
        RowTable table = sample.first();
        long hidden = sample.rows() - table.rows().size() - (sample.total().isPresent() ? 1 : 0);
        html.add("<h3>$0</h3>", hidden == 0 ? "All rows" : "First rows");
        table.open(html, subtotals);
        if (hidden > 0) {
            html.add(
                    "<tr class=more><td colspan=$0>… $1 not shown",
                    table.fields().size(),
                    Text.count(hidden, "more row"));
        }
        sample.total().ifPresent(total -> table.row(html, total, subtotals));
        RowTable.close(html);
        if (subtotals.step().isPresent()) {
            html.raw(
                    "<p class='quiet legend'>A row with <span class=all></span> is a subtotal or the total, so do not add it to the others."
                            + " <span class=null></span> is a group of its own, whose value is unknown. The charts below count all these rows.</p>");
        }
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
        Map<String, String> rows = new HashMap<>();
        // Of a folder that is read in place, only the total is known.
        if (!(stored.storage() instanceof Storage.External)) {
            inputs.forEach(
                    input -> rows.put(input.content(), ReportView.number(byOrigin.getOrDefault(input.origin(), 0L))));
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
                        rows.getOrDefault(file.getValue(), ""),
                        Text.shorten(file.getValue(), 13)));
        html.add(
                "</table></div><p class=quiet>$0</p></details>",
                files.size() > MOST_FILES ? "and " + Text.count(files.size() - (long) MOST_FILES, "more file") : "");
    }
}
