package dev.edk.cli.render;

import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Text;
import dev.edk.internal.format.export.TextTable;
import dev.edk.internal.workspace.record.Figure;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows a stored stream. */
public final class StreamView {
    private StreamView() {}

    public static String shape(StoredStream stream) {
        return (stream.type().keyed() ? "collection" : stream.type().compound() ? "compound" : "scalar")
                + (stream.written() ? ", set by hand" : "");
    }

    public static Map<String, @Nullable Object> summary(StoredStream stream) {
        return Outcome.object(
                "name",
                stream.name(),
                "type",
                stream.type().toString(),
                "rows",
                stream.waiting() ? null : stream.rows(),
                "written",
                stream.written(),
                "waitingFor",
                stream.waitingFor());
    }

    public static Map<String, @Nullable Object> details(Snapshot snapshot, String name) {
        StoredStream stream = snapshot.commit().stream(name);
        var details = summary(stream);
        details.putAll(Outcome.object(
                "fingerprint",
                stream.identity().fingerprint(),
                "inputs",
                stream.identity().inputs().keySet(),
                "builtAt",
                stream.run().started(),
                "millis",
                stream.run().millis(),
                "files",
                snapshot.files(name).stream().map(Path::toString).toList(),
                "figures",
                snapshot.figures(name)));
        return details;
    }

    public static String describe(Snapshot snapshot, String name) {
        StoredStream stream = snapshot.commit().stream(name);
        StringBuilder text = new StringBuilder(name + "\n  type:  " + stream.type() + "\n");
        if (stream.waiting()) {
            return text + "  waits for " + String.join(" and ", stream.waitingFor()) + "\n";
        }
        text.append("  rows:  " + ReportView.number(stream.rows()) + "\n  " + (stream.written() ? "set:   " : "built: ")
                + stream.run().started() + " in " + ReportView.time(stream.run().millis()) + "\n");
        List<Path> files = snapshot.files(name);
        files.stream()
                .findFirst()
                .ifPresent(file -> text.append("  data:  " + file
                        + (files.size() > 1 ? " and " + Text.count(files.size() - 1L, "more file") : "") + "\n"));
        List<Figure> figures = snapshot.figures(name);
        return text
                + (figures.isEmpty() ? "" : "\n" + TextTable.of(figures(figures), Set.of()))
                + (figures.stream().anyMatch(figure -> figure.value().equals(Figure.GONE))
                        ? "\nSome figures are gone: an external input changed before they were counted. A deploy with --audit counts them at once.\n"
                        : "");
    }

    /** The audit figures as a table with a header, one row for each step, aggregation and grouper. */
    public static List<List<String>> figures(List<Figure> all) {
        Map<List<String>, List<String>> lines = new LinkedHashMap<>();
        all.forEach(figure -> lines.computeIfAbsent(
                        List.of(figure.step() + " " + figure.operation(), figure.subject()), key -> new ArrayList<>())
                .add(figure.name() + " " + figure.value()));
        List<List<String>> table = new ArrayList<>(List.of(List.of("step", "of", "figures")));
        lines.forEach((key, figures) -> table.add(List.of(
                key.get(1).isEmpty() ? key.get(0) : "", Text.shorten(key.get(1), 60), String.join(", ", figures))));
        return table;
    }
}
