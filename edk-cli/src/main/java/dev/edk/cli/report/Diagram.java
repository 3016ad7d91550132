package dev.edk.cli.report;

import static java.util.Objects.requireNonNull;

import dev.edk.cli.report.GraphLayout.Edge;
import dev.edk.cli.report.GraphLayout.Point;
import dev.edk.internal.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The graph of streams and sinks, as SVG. Its text is monospaced, so that a box can be made to fit it without knowing the reader's fonts. */
record Diagram(Contents contents, Html html) {
    private static final int NAME_COLUMNS = 20;
    private static final int NOTE_COLUMNS = 24;
    private static final double NAME_COLUMN_WIDTH = 7.9;
    private static final double NOTE_COLUMN_WIDTH = 6.7;
    private static final double LINE_HEIGHT = 15;
    private static final double PADDING = 8;
    private static final double ROOM_FOR_AN_EDGE = 7;
    private static final double BEND_RADIUS = 6;

    private record Line(String style, String text) {
        double width() {
            return text.codePoints().map(Diagram::columns).sum()
                    * (style.equals("name") ? NAME_COLUMN_WIDTH : NOTE_COLUMN_WIDTH);
        }
    }

    void write() {
        List<Edge> edges = contents.subjects().stream()
                .flatMap(subject -> subject.reads().stream().map(input -> new Edge(input, subject.name())))
                .toList();
        Map<String, Point> sizes = new LinkedHashMap<>();
        contents.subjects().forEach(subject -> sizes.put(subject.name(), size(subject, edges)));
        GraphLayout layout = GraphLayout.of(sizes, edges);
        html.raw(
                        "<section id=graph><div class=bar><h2>How the data flows</h2><div id=zoom hidden>"
                                + "<button data-zoom=0.8 aria-label='Zoom out'>−</button><button data-zoom=1.25 aria-label='Zoom in'>+</button><button data-zoom=0>Fit</button></div></div>")
                .add(
                        "<div id=canvas tabindex=0><svg aria-label='The streams and sinks, and what each reads' width=$0 height=$1 viewBox='0 0 $0 $1'>",
                        layout.size().x(),
                        layout.size().y());
        layout.routes().forEach(this::edge);
        for (Subject subject : contents.subjects()) {
            Point corner = requireNonNull(layout.corners().get(subject.name()));
            box(subject, corner, requireNonNull(sizes.get(subject.name())));
        }
        html.raw("</svg></div><div id=chosen aria-live=polite></div></section>\n");
    }

    private List<Line> lines(Subject subject) {
        List<Line> lines = new ArrayList<>();
        wrapped(subject.shortName(), NAME_COLUMNS).forEach(text -> lines.add(new Line("name", text)));
        lines.add(new Line("note", subject.kind() + ", " + subject.size()));
        wrapped(contents.reader().graph().secrets().mask(subject.place()), NOTE_COLUMNS)
                .forEach(text -> lines.add(new Line("note", text)));
        Optional.of(contents.mark(subject.name()))
                .filter(mark -> !mark.isEmpty())
                .ifPresent(mark -> lines.add(new Line("mark", "▲ " + mark)));
        return lines;
    }

    private Point size(Subject subject, List<Edge> edges) {
        List<Line> lines = lines(subject);
        long ends = Math.max(
                subject.reads().size(),
                edges.stream()
                        .filter(edge -> edge.from().equals(subject.name()))
                        .count());
        return new Point(
                lines.stream().mapToDouble(Line::width).max().orElseThrow() + 2 * PADDING,
                Math.max(lines.size() * LINE_HEIGHT + 1.5 * PADDING, (ends + 1) * ROOM_FOR_AN_EDGE));
    }

    /** Past Cyrillic, a monospaced font may lack the character, and the one that stands in may be twice as wide. */
    private static int columns(int codePoint) {
        return codePoint < 0x530 ? 1 : 2;
    }

    /** Breaks after a space or a sign where it can, and drops nothing. */
    private static List<String> wrapped(String text, int columns) {
        String shown = Text.printable(text);
        int most = columns / shown.codePoints().map(Diagram::columns).max().orElse(1);
        return Pattern.compile("(?s).{1," + most + "}(?:$|(?<=[ _/:-])|(?= ))|.{" + most + "}")
                .matcher(shown)
                .results()
                .map(line -> line.group().strip())
                .toList();
    }

    private void box(Subject subject, Point corner, Point size) {
        html.add(
                "<a class='node $0 $1' href='#$2' data-id='$2' aria-label='$3'><g transform='translate($4 $5)'><rect width=$6 height=$7 rx=6 />",
                subject.kind(),
                contents.mark(subject.name()),
                subject.anchor(),
                subject.name(),
                corner.x(),
                corner.y(),
                size.x(),
                size.y());
        List<Line> lines = lines(subject);
        double top = (size.y() - lines.size() * LINE_HEIGHT) / 2 - 3.5;
        for (int i = 0; i < lines.size(); i++) {
            Line line = lines.get(i);
            double y = top + (i + 1) * LINE_HEIGHT;
            html.add("<text class=$0 x=$1 y=$2>$3</text>", line.style(), PADDING, y, line.text());
        }
        html.raw("</g></a>");
    }

    /** Bends are round, so that they cannot be taken for crossings. */
    private void edge(Edge edge, List<Point> route) {
        html.add(
                "<path class=edge data-from='$0' data-to='$1' d='M$2 $3",
                Anchors.of(edge.from()),
                Anchors.of(edge.to()),
                route.get(0).x(),
                route.get(0).y());
        for (int i = 1; i < route.size() - 1; i++) {
            Point bend = route.get(i);
            Point before = toward(bend, route.get(i - 1));
            Point after = toward(bend, route.get(i + 1));
            html.add("L$0 $1Q$2 $3 $4 $5", before.x(), before.y(), bend.x(), bend.y(), after.x(), after.y());
        }
        Point end = route.get(route.size() - 1);
        html.add("L$0 $1m-5 -3l5 3l-5 3'/>", end.x(), end.y());
    }

    private static Point toward(Point from, Point to) {
        double share = Math.min(0.5, BEND_RADIUS / Math.hypot(to.x() - from.x(), to.y() - from.y()));
        return new Point(from.x() + share * (to.x() - from.x()), from.y() + share * (to.y() - from.y()));
    }
}
