package dev.edk.cli.render;

import dev.edk.deploy.Diff;
import dev.edk.internal.compare.CommitDiff;
import dev.edk.internal.export.TextTable;
import dev.edk.internal.export.TypeTable;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.Workspace;
import dev.edk.type.ColumnChange;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows what differs between two commits. */
public record DiffView(CommitReader before, CommitReader after, Diff diff) {
    private static final int WIDEST_CELL = 40;

    public Object data() {
        var streams = diff.streams().stream().map(DiffView::data).toList();
        return Outcome.object("before", side(before), "after", side(after), "same", diff.same(), "streams", streams);
    }

    private static Object side(CommitReader reader) {
        var side = Outcome.object("workspace", reader.workspace().name());
        side.putAll(HistoryView.data(reader.commit()));
        side.remove("streams");
        return side;
    }

    private static Object data(Diff.Entry stream) {
        Optional<Diff.Rows> rows = stream.rows();
        return Outcome.object(
                "name", stream.name(),
                "status", stream.status().label(),
                "typeBefore", stream.typeBefore().map(StreamType::toString).orElse(null),
                "type", stream.typeAfter().map(StreamType::toString).orElse(null),
                "typeChanges", stream.typeChanges().stream().map(DiffView::data).toList(),
                "key", rows.map(Diff.Rows::key).orElse(List.of()),
                "added", rows.map(Diff.Rows::added).orElse(null),
                "removed", rows.map(Diff.Rows::removed).orElse(null),
                "changed", rows.map(Diff.Rows::changed).orElse(null),
                "columns", rows.map(Diff.Rows::columns).orElse(Map.of()),
                "samples",
                        rows.map(Diff.Rows::samples).orElse(List.of()).stream()
                                .map(DiffView::data)
                                .toList());
    }

    private static Object data(ColumnChange change) {
        String before = change.before().map(Type::toString).orElse(null);
        String after = change.after().map(Type::toString).orElse(null);
        return Outcome.object("column", change.column(), "before", before, "after", after);
    }

    private static Object data(Diff.Sample sample) {
        var before = sample.before().isEmpty() ? null : sample.before();
        var after = sample.after().isEmpty() ? null : sample.after();
        return Outcome.object(
                "status", sample.status().label(), "times", sample.times(), "before", before, "after", after);
    }

    public String text() {
        StringBuilder text = new StringBuilder(label(before, after) + " → " + label(after, before) + "\n");
        Map<String, String> old = facts(before);
        Map<String, String> now = facts(after);
        Stream.concat(old.keySet().stream(), now.keySet().stream())
                .distinct()
                .filter(name -> !Objects.equals(old.get(name), now.get(name)))
                .forEach(name -> text.append(Text.printable("  " + name + ": " + old.getOrDefault(name, "(none)")
                                + " → " + now.getOrDefault(name, "(none)"))
                        + "\n"));
        List<Diff.Entry> different = diff.streams().stream()
                .filter(stream -> stream.status() != Diff.Status.SAME)
                .toList();
        different.forEach(stream -> text.append(
                "\n" + headline(stream) + "\n" + details(stream).indent(2).replaceAll("(?m) +$", "")));
        return text + "\nThe same: " + (diff.streams().size() - different.size()) + " of "
                + Text.count(diff.streams().size(), "stream") + "\n";
    }

    private static Map<String, String> facts(CommitReader side) {
        Map<String, String> facts = HistoryView.facts(side.commit().provenance());
        side.commit().provenance().variables().forEach((name, value) -> facts.put("variable " + name, value));
        return facts;
    }

    private static String headline(Diff.Entry stream) {
        Optional<String> size = stream.rows().map(rows -> Text.count(rows.added() + rows.removed(), "row"));
        return stream.name() + ": "
                + switch (stream.status()) {
                    case ADDED -> "new" + size.map(rows -> ", with " + rows).orElse("");
                    case REMOVED -> "gone" + size.map(rows -> ", with " + rows).orElse("");
                    case SAME, CHANGED, UNKNOWN ->
                        stream.rows().map(rows -> counts(stream, rows)).orElse("its rows cannot be compared");
                };
    }

    private static String counts(Diff.Entry stream, Diff.Rows rows) {
        if (rows.added() + rows.removed() + rows.changed() == 0) {
            return "the same rows, with another type";
        }
        String counts = ReportView.number(rows.added()) + " added, " + ReportView.number(rows.removed()) + " removed";
        if (!rows.key().isEmpty()) {
            return counts + ", " + ReportView.number(rows.changed()) + " changed, by "
                    + Text.printable(String.join(", ", rows.key()));
        }
        return rows.changed() > 0
                ? "its value changed"
                : counts + (stream.typeAfter().orElseThrow().keyed() ? ", as whole rows" : "");
    }

    private static String details(Diff.Entry stream) {
        List<String> lines = new ArrayList<>(stream.typeAfter()
                .map(now -> stream.typeBefore()
                        .map(old -> TypeTable.changes(old, now))
                        .orElseGet(() -> TypeTable.lines(now)))
                .orElse(List.of()));
        stream.rows().ifPresent(rows -> {
            if (!rows.key().isEmpty() && !rows.columns().isEmpty()) {
                lines.add(rows.columns().entrySet().stream()
                        .map(column -> Text.printable(column.getKey()) + " in " + Text.count(column.getValue(), "row"))
                        .collect(Collectors.joining(", ", "changed: ", "")));
            }
            if (!rows.samples().isEmpty()) {
                lines.add(samples(rows));
            }
        });
        return String.join("\n", lines);
    }

    private static String samples(Diff.Rows rows) {
        List<String> columns = rows.samples().stream()
                .flatMap(sample -> Stream.concat(sample.after().keySet().stream(), sample.before().keySet().stream()))
                .distinct()
                .toList();
        List<List<String>> table = new ArrayList<>(
                List.of(Stream.concat(Stream.of(""), columns.stream()).toList()));
        for (Diff.Sample sample : rows.samples()) {
            String sign =
                    sample.status() == Diff.Status.ADDED ? "+" : sample.status() == Diff.Status.REMOVED ? "-" : "~";
            List<String> row =
                    new ArrayList<>(List.of(sign + (sample.times() > 1 ? ReportView.number(sample.times()) : "")));
            columns.forEach(
                    column -> row.add(cell(sample, column, rows.columns().containsKey(column))));
            table.add(row);
        }
        long more = rows.added()
                + rows.removed()
                + rows.changed()
                - rows.samples().stream().mapToLong(Diff.Sample::times).sum();
        return TextTable.of(table, Set.of()) + (more > 0 ? "… and " + Text.count(more, "more row") : "");
    }

    private static String cell(Diff.Sample sample, String column, boolean changes) {
        List<String> values = Stream.of(sample.before(), sample.after())
                .filter(side -> side.containsKey(column))
                .map(side -> Optional.ofNullable(side.get(column)))
                .distinct()
                .map(value -> value.orElse("null"))
                .toList();
        if (values.size() < 2 || !changes) {
            return values.isEmpty() ? "" : Text.shorten(values.get(values.size() - 1), WIDEST_CELL);
        }
        // Two long values are shown from shortly before their first difference.
        int same = Arrays.mismatch(
                values.get(0).codePoints().toArray(), values.get(1).codePoints().toArray());
        int skipped = same < WIDEST_CELL - 1 ? 0 : same - WIDEST_CELL / 2;
        return values.stream()
                .map(value -> Text.shorten(
                        (skipped > 0 ? "…" : "") + value.substring(value.offsetByCodePoints(0, skipped)), WIDEST_CELL))
                .collect(Collectors.joining(" → "));
    }

    /** Two workspaces may have one name. */
    private static String label(CommitReader side, CommitReader other) {
        Workspace workspace = side.workspace();
        boolean namesakes = workspace.name().equals(other.workspace().name())
                && !workspace.address().equals(other.workspace().address());
        return namesakes ? workspace.address() + "@" + side.commit().number() : CommitDiff.label(side);
    }
}
