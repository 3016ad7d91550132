package dev.edk.cli.report;

import static java.util.Objects.requireNonNull;

import dev.edk.cli.render.ReportView;
import dev.edk.cli.render.Resources;
import dev.edk.cli.render.StreamView;
import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Text;
import dev.edk.internal.deploy.describe.Lineage;
import dev.edk.internal.deploy.read.CommitReader;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.format.export.ColumnProfile;
import dev.edk.internal.format.export.StreamRows;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** One page about a commit, without scripts and without anything to fetch. */
public final class ReportPage {
    private static final int PREVIEW_ROWS = 8;
    private static final int BOX_WIDTH = 190;
    private static final int COLUMN_STEP = 250;
    private static final int ROW_STEP = 62;

    private final CommitReader reader;
    private final Graph graph;
    private final Lineage lineage;

    private final List<String> names;
    private final Html html = new Html();

    private ReportPage(CommitReader reader) {
        this.reader = reader;
        graph = reader.graph();
        lineage = new Lineage(graph);

        names = graph.streams().stream().map(StreamDefinition::name).toList();
    }

    public static String of(String workspace, CommitReader reader) throws IOException {
        ReportPage page = new ReportPage(reader);
        Commit commit = reader.commit();
        page.html
                .add(
                        "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'>"
                                + "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\"><title>$0</title><style>"
                                + Resources.text("report.css") + "</style>\n",
                        workspace)
                .add(
                        "<h1>$0</h1><p class=quiet>Commit $1, $2, $3</p>\n",
                        workspace,
                        commit.number(),
                        commit.time(),
                        Text.count(commit.streams().size(), "stream"));
        page.diagram();
        commit.streams().forEach(page::section);
        return page.html + "</html>\n";
    }

    /** Each stream stands one column to the right of the last that it reads. */
    private void diagram() {
        Map<String, List<Integer>> places = new LinkedHashMap<>();
        Map<Integer, Integer> filled = new HashMap<>();
        for (StreamDefinition stream : graph.streams()) {
            int column = stream.reads().stream()
                    .mapToInt(input -> requireNonNull(places.get(input)).get(0) / COLUMN_STEP + 1)
                    .max()
                    .orElse(0);
            places.put(
                    stream.name(),
                    List.of(1 + column * COLUMN_STEP, 1 + ROW_STEP * (filled.merge(column, 1, Integer::sum) - 1)));
        }
        html.add(
                "<div class=scroll><svg role=img aria-label='The streams and what each reads' width=$0 height=$1>",
                filled.size() * COLUMN_STEP,
                filled.values().stream().mapToInt(rows -> rows).max().orElse(0) * ROW_STEP);
        places.forEach((name, to) -> graph.stream(name).reads().stream()
                .map(places::get)
                .forEach(from -> html.add(
                        "<path d='M$0 $1 C$4 $1 $4 $3 $2 $3'/>",
                        from.get(0) + BOX_WIDTH,
                        from.get(1) + 23,
                        to.get(0),
                        to.get(1) + 23,
                        to.get(0) - 30)));
        places.forEach((name, at) -> html.add(
                "<a href='#s$0'><g transform='translate($1 $2)'><title>$3</title><rect class=$4 width=$5 height=46 rx=6 /><text x=10 y=19>$6</text><text class=quiet x=10 y=37>$4, $7</text></g></a>",
                names.indexOf(name),
                at.get(0),
                at.get(1),
                name,
                name.substring(0, name.indexOf('.')),
                BOX_WIDTH,
                Text.shorten(graph.stream(name).shortName(), 22),
                size(reader.commit().stream(name))));
        html.add("</svg></div>\n");
    }

    private static String size(StoredStream stream) {
        return StreamView.size(stream, rows -> Text.count(rows, "row"));
    }

    private void section(StoredStream stream) {
        html.add(
                "<section id=s$0><h2>$1</h2><p><code>$2</code></p>",
                names.indexOf(stream.name()),
                stream.name(),
                stream.type());
        if (stream.waiting()) {
            html.add("<p>Waits for $0.</p></section>\n", String.join(" and ", stream.waitingFor()));
            return;
        }
        html.add(
                "<p class=quiet>$0, $1 $2 in $3</p>",
                size(stream),
                stream.view() ? "checked" : "built",
                stream.run().started(),
                ReportView.time(stream.run().millis()));
        stream.messages()
                .forEach(message -> html.add(
                        "<p class=$0>$1</p>",
                        message.level().label(),
                        message.diagnostic().message().replace("\n", "; ")));
        try (CommitReader.Session session = reader.session()) {
            StreamRows rows = session.rows(stream.name());
            html.add("<div class=columns>");
            Map<String, String> descriptions = reader.descriptions(stream.name());
            ColumnProfile.of(rows).forEach(profile -> column(stream.name(), profile, descriptions));
            html.add("</div>");
            List<List<String>> preview = new ArrayList<>(
                    List.of(rows.flatFields().stream().map(Field::name).toList()));
            try (Cursor cursor = rows.limited(OptionalLong.of(PREVIEW_ROWS)).cells()) {
                while (cursor.next()) {
                    preview.add(cursor.row().stream().map(String::valueOf).toList());
                }
            }
            table("First rows", preview);
        } catch (EdkException e) {
            if (!stream.view() || e.code().category() != Category.DATA) {
                throw e;
            }
            html.add("<p class=warning>$0</p>", e.diagnostics().get(0).message());
        }
        table("Audit figures", StreamView.table(reader.figures(stream.name()))).add("</section>\n");
    }

    private void column(String stream, ColumnProfile profile, Map<String, String> descriptions) {
        html.add(
                "<div class=column><h3>$0</h3><p class=quiet>$1$2</p>",
                profile.column().name(),
                profile.column().type().kind().label(),
                profile.nulls() == 0 ? "" : ", " + Text.count(profile.nulls(), "null"));
        Optional.ofNullable(descriptions.get(profile.column().name()))
                .ifPresent(text -> html.add("<p class=about>$0</p>", text));
        double most = Math.max(
                1, profile.bars().stream().mapToLong(Map.Entry::getValue).max().orElse(1));
        html.add(profile.range().isPresent() ? "<div class=steps>" : "<div class=common>");
        profile.bars()
                .forEach(bar -> html.add(
                        profile.range().isPresent()
                                ? "<i style='height:$1%' title='$2'></i>"
                                : "<p><i style='width:$1%'></i><span>$0</span><span>$2</span></p>",
                        bar.getKey(),
                        100 * bar.getValue() / most,
                        ReportView.number(bar.getValue())));
        html.add("</div>");
        profile.range()
                .ifPresent(range -> html.add(
                        "<p class='ends quiet'><span>$0</span><span>$1</span></p>", range.get(0), range.get(1)));
        if (!graph.stream(stream).reads().isEmpty()) {
            Set<String> origins = lineage.of(stream, profile.column().name());
            html.add(
                    "<p class=from>$0</p>",
                    origins.isEmpty() ? "from no source column" : "from " + String.join(", ", origins));
        }
        html.add("</div>");
    }

    private Html table(String caption, List<List<String>> rows) {
        if (rows.size() < 2) {
            return html;
        }
        html.add("<div class=scroll><table><caption>$0</caption>", caption);
        for (int i = 0; i < rows.size(); i++) {
            html.add("<tr>");
            for (String cell : rows.get(i)) {
                html.add(i == 0 ? "<th>$0" : "<td>$0", Text.shorten(cell, 80));
            }
        }
        return html.add("</table></div>");
    }
}
