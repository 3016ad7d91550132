package dev.edk.cli.render;

import dev.edk.deploy.FailedRun;
import dev.edk.graph.Provenance;
import dev.edk.internal.export.TextTable;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Retention;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows commits and where their templates came from, and the runs that failed between them. Both lists have the newest first. */
public record HistoryView(List<Commit> commits, Retention retention, List<FailedRun> failures) {
    private static final int SHOWN_DIGITS = 10;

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

    public Object data() {
        return Outcome.object(
                "commits",
                        commits.stream()
                                .map(commit -> {
                                    var facts = data(commit);
                                    facts.put("tags", retention.tagsOf(commit.number()));
                                    return facts;
                                })
                                .toList(),
                "failures",
                        failures.stream()
                                .map(run -> Outcome.object(
                                        "time",
                                        run.time().toString(),
                                        "commit",
                                        run.commit(),
                                        "reason",
                                        run.reason(),
                                        "code",
                                        run.code().name(),
                                        "message",
                                        run.message()))
                                .toList());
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
    public String table() {
        List<Map<String, String>> rows = new ArrayList<>();
        Deque<FailedRun> unlisted = new ArrayDeque<>(failures);
        for (Commit commit : commits) {
            while (!unlisted.isEmpty() && unlisted.element().commit() >= commit.number()) {
                rows.add(cells(unlisted.remove()));
            }
            rows.add(cells(commit));
        }
        unlisted.forEach(run -> rows.add(cells(run)));
        List<String> header = Stream.of(
                        "commit",
                        "time",
                        "streams",
                        "made by",
                        "tags",
                        "template",
                        "revision",
                        "channel",
                        "variables",
                        "error")
                .filter(name -> rows.stream().anyMatch(row -> row.containsKey(name)))
                .toList();
        List<List<String>> table = new ArrayList<>(List.of(header));
        for (Map<String, String> row : rows) {
            table.add(header.stream().map(name -> row.getOrDefault(name, "")).toList());
        }
        return TextTable.of(table, Set.of(0, 2));
    }

    private static Map<String, String> cells(FailedRun run) {
        return Map.of(
                "commit",
                "failed",
                "time",
                run.time().toString(),
                "made by",
                run.reason(),
                "error",
                run.code() + ": " + Text.shorten(run.message(), 80));
    }

    private Map<String, String> cells(Commit commit) {
        Map<String, String> cells = facts(commit.provenance());
        retention.tagsOf(commit.number()).forEach(tag -> cells.merge("tags", tag, (a, b) -> a + ", " + b));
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
