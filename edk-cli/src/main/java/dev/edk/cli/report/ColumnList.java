package dev.edk.cli.report;

import dev.edk.internal.describe.ColumnDescription;
import dev.edk.internal.describe.Derivation;
import dev.edk.internal.export.ColumnProfile;
import dev.edk.internal.export.TypeTable;
import dev.edk.internal.source.Source;
import dev.edk.type.Field;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The columns of a stream: for each its description, its formulas, the way back to its files, and its chart. */
record ColumnList(Contents contents, String stream, Html html) {
    private static final int MOST_ORIGINS = 12;

    void write() {
        Map<String, ColumnDescription> descriptions = contents.descriptions().columns(stream);
        Map<String, ColumnProfile> profiles = new HashMap<>();
        contents.sample(stream).columns().stream()
                .filter(profile -> !contents.sample(stream).first().rows().isEmpty())
                .forEach(profile -> profiles.put(profile.column().name(), profile));
        boolean formulas = contents.showsFormulas(stream);
        html.raw("<div class=columns>");
        for (Field field : contents.reader().graph().type(stream).flatColumns()) {
            Derivation.Column column = new Derivation.Column(stream, field.name());
            Derivation derivation = contents.lineage().derivation(column);
            html.add(
                    "<div class=column id='$0' data-label='$1'><div><h4>$2</h4><p class=quiet>$3</p></div><div class=meaning>",
                    Anchors.of(column),
                    contents.lineage().label(column),
                    field.name(),
                    TypeTable.label(field.type()));
            // A generated description says no more than the formula does, where there is one.
            Optional.ofNullable(descriptions.get(field.name()))
                    .filter(said -> said.written()
                            || (formulas
                                    && !said.text().isEmpty()
                                    && derivation.formulas().isEmpty()
                                    && derivation.inputs().isEmpty()))
                    .ifPresent(said -> html.add("<p class=about>$0</p>", said.text()));
            formulas(contents.lineage().computedAs(column));
            origins(column);
            inputs(derivation);
            html.raw("</div>");
            Optional.ofNullable(profiles.get(field.name())).ifPresent(new Chart(html)::write);
            html.raw("</div>");
        }
        html.raw("</div>");
    }

    /** Those of the column itself, or of the earlier one that it passes on. */
    private void formulas(Derivation.Column computed) {
        if (!contents.showsFormulas(computed.stream())) {
            return;
        }
        boolean own = computed.stream().equals(stream);
        for (Derivation.Computation step :
                contents.lineage().derivation(computed).formulas()) {
            html.add(
                    "<p class='formula $0'><code>$1 = $2</code> $3 <span class=at>",
                    own ? "own" : "",
                    step.name(),
                    step.formula(),
                    step.context());
            (own ? html.add("$0", step.at()) : html.raw("in ").link(Anchors.of(computed), computed.stream()))
                    .raw("</span></p>");
        }
    }

    private void origins(Derivation.Column column) {
        Map<String, List<Derivation.Column>> bySource = contents.lineage().origins(column).stream()
                .collect(Collectors.groupingBy(Derivation.Column::stream, LinkedHashMap::new, Collectors.toList()));
        bySource.forEach((source, columns) -> {
            String place = contents.subject(source).place();
            html.add(
                            "<p class=origin>From <span class=place>$0</span>$1",
                            place.isEmpty() ? source : place,
                            columns.size() == 1 ? ", column " : ", columns ")
                    .joined(
                            columns.stream().limit(MOST_ORIGINS).toList(),
                            origin -> html.link(Anchors.of(origin), header(origin)))
                    .add(
                            "$0</p>",
                            columns.size() > MOST_ORIGINS ? " and " + (columns.size() - MOST_ORIGINS) + " more" : "");
        });
    }

    /** What the file or the query calls a column, where the template says so. */
    private String header(Derivation.Column column) {
        return contents.reader().graph().stream(column.stream()) instanceof Source source
                ? source.headers().getOrDefault(column.name(), column.name())
                : column.name();
    }

    /** Only the nearest columns are written. The script follows their links to lay out the whole way, which keeps the page small. */
    private void inputs(Derivation derivation) {
        if (!derivation.inputs().isEmpty()) {
            html.raw("<details class=trail><summary>The way back</summary><ol>");
            derivation
                    .inputs()
                    .forEach(input -> html.raw("<li>")
                            .link(Anchors.of(input), contents.lineage().label(input)));
            html.raw("</ol></details>");
        }
    }
}
