package dev.edk.cli.render;

import dev.edk.graph.Provenance;
import dev.edk.internal.export.TextTable;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows commits, and where their templates came from. */
public final class HistoryView {
    private static final int SHOWN_DIGITS = 10;

    private HistoryView() {}

    /** The known facts by their headings, without the variables. */
    static Map<String, String> facts(Provenance origin) {
        Map<String, String> facts = new LinkedHashMap<>();
        origin.templateClass().ifPresent(name -> facts.put("template", name));
        origin.revision()
                .ifPresent(name -> facts.put(
                        "revision", name.replaceFirst("^([0-9a-f]{" + SHOWN_DIGITS + "})[0-9a-f]{30,}", "$1")));
        origin.channel().ifPresent(name -> facts.put("channel", name));
        return facts;
    }

    public static Map<String, @Nullable Object> data(Commit commit) {
        Provenance origin = commit.provenance();
        return Outcome.object(
                "number", commit.number(),
                "time", commit.time(),
                "reason", commit.reason(),
                "damaged", commit.damaged(),
                "streams", commit.streams().stream().map(StoredStream::name).toList(),
                "templateClass", origin.templateClass().orElse(null),
                "revision", origin.revision().orElse(null),
                "channel", origin.channel().orElse(null),
                "variables", origin.variables());
    }

    /** A column that no commit has anything for is left out. */
    public static String table(List<Commit> commits) {
        List<Map<String, String>> rows =
                commits.stream().map(HistoryView::cells).toList();
        List<String> header = Stream.of(
                        "commit", "time", "streams", "made by", "template", "revision", "channel", "variables")
                .filter(name -> rows.stream().anyMatch(row -> row.containsKey(name)))
                .toList();
        List<List<String>> table = new ArrayList<>(List.of(header));
        for (Map<String, String> row : rows) {
            table.add(header.stream().map(name -> row.getOrDefault(name, "")).toList());
        }
        return TextTable.of(table, Set.of(0, 2));
    }

    private static Map<String, String> cells(Commit commit) {
        Map<String, String> cells = facts(commit.provenance());
        cells.putAll(Map.of(
                "commit", Long.toString(commit.number()),
                "time", commit.time(),
                "streams",
                        commit.damaged()
                                ? ""
                                : Integer.toString(commit.streams().size()),
                "made by", commit.reason()));
        commit.provenance()
                .variables()
                .forEach((name, value) -> cells.merge("variables", name + "=" + value, (a, b) -> a + ", " + b));
        return cells;
    }
}
