package dev.edk.cli.render;

import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Figure;
import dev.edk.internal.export.TextTable;
import dev.edk.internal.export.TypeTable;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.store.Address;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows a stream of a commit. {@code rows} is empty if it waits, and for a view that cannot be computed from the data. */
public record StreamView(
        StoredStream stream,
        OptionalLong rows,
        List<Address> files,
        List<Figure> figures,
        Map<String, String> descriptions,
        String description,
        List<String> inputs) {
    /** This computes a view to count its rows, and counts any audit figures that the deploy left uncounted. */
    public static StreamView of(CommitReader reader, String name) {
        StoredStream stream = reader.stream(name);
        return new StreamView(
                stream,
                stream.view() ? computedRows(reader, name) : stream.rows(),
                reader.addresses(name),
                reader.figures(name),
                reader.descriptions(name),
                reader.graph().has(name) ? reader.graph().stream(name).description() : "",
                stream.identity().inputs().keySet().stream()
                        .map(reader.graph().secrets()::mask)
                        .toList());
    }

    private static OptionalLong computedRows(CommitReader reader, String view) {
        try (CommitReader.Session session = reader.session()) {
            return OptionalLong.of(session.count(view));
        } catch (EdkException e) {
            if (e.code().category() != Category.DATA) {
                throw e;
            }
            return OptionalLong.empty();
        }
    }

    /** The number of its stored rows, or why it has none. */
    public static String size(StoredStream stream) {
        return stream.waiting()
                ? (stream.stale().isPresent() ? "none" : "waiting")
                : stream.view() ? "view" : ReportView.number(stream.rows().orElseThrow());
    }

    private static @Nullable Long orNull(OptionalLong rows) {
        return rows.isPresent() ? Long.valueOf(rows.getAsLong()) : null;
    }

    public static String shape(StoredStream stream) {
        return (stream.type().keyed() ? "collection" : stream.type().compound() ? "compound" : "scalar")
                + (stream.written() ? ", set by hand" : stream.history().isPresent() ? ", with versions" : "")
                + (stream.stale().isPresent() ? ", stale" : "");
    }

    public static Map<String, @Nullable Object> summary(StoredStream stream) {
        return Outcome.object(
                "name",
                stream.name(),
                "type",
                stream.type().toString(),
                "rows",
                orNull(stream.rows()),
                "view",
                stream.view(),
                "versions",
                stream.history().isPresent(),
                "written",
                stream.written(),
                "waitingFor",
                stream.waitingFor(),
                "stale",
                stream.stale().orElse(null));
    }

    public Map<String, @Nullable Object> details() {
        var details = summary(stream);
        details.putAll(Outcome.object(
                "rows",
                orNull(rows),
                "fingerprint",
                stream.fingerprint(),
                "inputs",
                inputs,
                "builtAt",
                stream.run().started(),
                "millis",
                stream.run().millis(),
                "files",
                files.stream().map(Address::text).toList(),
                "figures",
                figures,
                "description",
                description,
                "descriptions",
                descriptions));
        return details;
    }

    public String describe() {
        StringBuilder text = new StringBuilder(
                stream.name() + (description.isEmpty() ? "" : "\n  about: " + Text.printable(description))
                        + "\n  type:  " + stream.type() + "\n");
        TypeTable.lines(stream.type(), descriptions).forEach(line -> text.append("    " + line + "\n"));
        stream.stale().ifPresent(reason -> text.append("  stale: " + Text.printable(reason) + "\n"));
        if (stream.waiting()) {
            return text
                    + (stream.stale().isPresent()
                            ? ""
                            : "  waits for " + String.join(" and ", stream.waitingFor()) + "\n");
        }
        text.append("  rows:  "
                + (rows.isPresent() ? ReportView.number(rows.getAsLong()) : "unknown; `edk stream get` says why")
                + "\n  " + (stream.written() ? "set:   " : stream.view() ? "view:  not stored, checked " : "built: ")
                + stream.run().started() + " in " + ReportView.time(stream.run().millis()) + "\n");

        files.stream()
                .findFirst()
                .ifPresent(file -> text.append("  data:  " + file
                        + (files.size() > 1 ? " and " + Text.count(files.size() - 1L, "more file") : "") + "\n"));

        return text
                + (figures.isEmpty() ? "" : "\n" + TextTable.of(table(figures), Set.of()))
                + (figures.stream().anyMatch(figure -> figure.value().equals(Figure.GONE))
                        ? "\nSome figures are gone: an " + (stream.stale().isPresent() ? "" : "external ")
                                + "input changed before they were counted. A deploy with --audit counts them at once.\n"
                        : "");
    }

    /** The audit figures as a table with a header, one row for each step, aggregation and grouper. */
    private static List<List<String>> table(List<Figure> all) {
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
