package dev.edk.cli.report;

import static java.util.Objects.requireNonNull;

import dev.edk.cli.render.ReportView;
import dev.edk.diagnostic.Figure;
import dev.edk.diagnostic.Text;
import dev.edk.internal.deploy.describe.StepSummary;
import dev.edk.internal.graph.StreamDefinition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A stream's steps, each with its audit figures: what was kept, dropped and joined on the way to its rows. */
record StepList(Contents contents, StreamDefinition stream, Html html) {
    private static final Set<String> ROW_COUNTS = Set.of("rows_in", "rows_out");

    void write() {
        Map<Integer, List<Figure>> figures = contents.sample(stream.name()).figures().stream()
                .collect(Collectors.groupingBy(Figure::step, TreeMap::new, Collectors.toList()));
        if (stream instanceof StreamDefinition.Pipeline pipeline
                && !pipeline.steps().isEmpty()) {
            html.raw("<h3>Steps</h3>");
            for (StepSummary.Chain chain : StepSummary.of(pipeline)) {
                html.add(
                        "<p class=quiet>$0</p><ol class=recipe>",
                        chain.title().isEmpty()
                                ? chain.input().isEmpty() ? "" : "From " + chain.input()
                                : chain.title());
                for (int i = 0; i < chain.steps().size(); i++) {
                    List<Figure> own = chain.title().isEmpty() ? figures.remove(i + 1) : null;
                    step(chain.steps().get(i), own == null ? List.of() : own);
                }
                html.raw("</ol>");
            }
        }
        if (!figures.isEmpty()) {
            html.raw("<h3>Audit figures</h3>");
            figures.values().forEach(this::figures);
        }
    }

    private void step(StepSummary step, List<Figure> figures) {
        Map<Boolean, List<Figure>> counts = figures.stream()
                .collect(Collectors.partitioningBy(figure -> figure.subject().isEmpty()
                        && ROW_COUNTS.contains(figure.name())
                        && figure.value().matches("\\d+")));
        List<Figure> rows = requireNonNull(counts.get(true));
        html.add(
                "<li><div><p class='step $3'><b>$0</b> <code>$1</code> <span class=at>$2</span></p>",
                step.name(),
                contents.showsFormulas(stream.name()) ? step.detail() : "",
                step.at(),
                step.choosesRows() ? "chooses" : "");
        figures(rows.size() == 2 ? requireNonNull(counts.get(false)) : figures);
        html.raw("</div>");
        if (rows.size() == 2) {
            html.add(
                    "<p class=rows>$0 → $1</p>",
                    ReportView.number(Long.parseLong(rows.get(0).value())),
                    Text.count(Long.parseLong(rows.get(1).value()), "row"));
        }
    }

    private void figures(List<Figure> figures) {
        figures.stream()
                .collect(Collectors.groupingBy(
                        Figure::subject,
                        LinkedHashMap::new,
                        Collectors.mapping(figure -> figure.name() + " " + figure.value(), Collectors.joining(", "))))
                .forEach((subject, values) ->
                        html.add("<p class='figures quiet'>$0$1</p>", subject.isEmpty() ? "" : subject + ": ", values));
    }
}
