package dev.edk.cli.report;

import dev.edk.cli.render.ReportView;
import dev.edk.internal.export.ColumnProfile;
import dev.edk.internal.text.Text;
import dev.edk.type.Kind;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Draws how a column's values are spread. Bars appear only where there are counts to compare. */
record Chart(Html html) {
    void write(ColumnProfile profile) {
        html.raw("<div class=chart>");

        if (profile.spread() instanceof ColumnProfile.Histogram histogram) {
            histogram(histogram, profile.column().type().kind());
            if (histogram.notFinite() > 0) {
                note(ReportView.number(histogram.notFinite()) + " NaN or infinite");
            }
        } else if (profile.spread() instanceof ColumnProfile.Counts counts) {
            counts(counts, profile.nulls()).ifPresent(this::note);
        }

        if (profile.nulls() > 0) {
            html.raw("<p class='nulls quiet'>").value(null).add(" in $0</p>", Text.count(profile.nulls(), "row"));
        }
        html.raw("</div>");
    }

    private void note(String text) {
        html.add("<p class=quiet>$0</p>", text);
    }

    private void histogram(ColumnProfile.Histogram histogram, Kind kind) {
        long most = Collections.max(histogram.steps());
        html.add(
                "<div class=steps role=img aria-label='Rows by value'><span class=peak>tallest bar: $0</span>",
                Text.count(most, "row"));
        for (long rows : histogram.steps()) {
            double height = rows == 0 ? 0 : Math.max(3, 100.0 * rows / most);
            html.add("<i style='height:$0%' title='$1'></i>", height, Text.count(rows, "row"));
        }
        html.raw("</div><p class=ends>");
        for (String end : List.of(histogram.least(), histogram.greatest())) {
            html.add(
                    kind == Kind.DATE_TIME ? "<span>$0<br>$1</span>" : "<span>$0</span>",
                    kind == Kind.DATE_TIME ? end.substring(0, end.indexOf('T')) : end,
                    end.substring(end.indexOf('T') + 1).replaceFirst("(\\.000)?Z$", " UTC"));
        }
        html.raw("</p>");
    }

    /** Gives the note that goes below. */
    private Optional<String> counts(ColumnProfile.Counts counts, long nulls) {
        if (counts.distinct() == 0) {
            return Optional.empty();
        }
        long most = counts.commonest().get(0).getValue();
        if (counts.distinct() == 1) {
            html.raw("<p class=single>")
                    .value(counts.commonest().get(0).getKey())
                    .raw("</p>");
            return Optional.of(nulls > 0 ? "in " + Text.count(most, "row") : "in all " + Text.count(most, "row"))
                    .filter(note -> most + nulls > 1);
        }
        long more = counts.distinct() - counts.commonest().size();
        if (most == 1) {
            html.raw("<p class=examples>");
            counts.commonest().forEach(value -> html.value(value.getKey()).raw(" "));
            html.raw(more > 0 ? "…</p>" : "</p>");
            return Optional.of(ReportView.number(counts.distinct()) + " values, all different");
        }
        counts.commonest()
                .forEach(value -> html.add(
                                "<p class=count><i style='width:$0%'></i><span>", 100.0 * value.getValue() / most)
                        .value(value.getKey())
                        .add("</span><span>$0</span></p>", ReportView.number(value.getValue())));
        return Optional.of("and " + Text.count(more, "other value")).filter(note -> more > 0);
    }
}
