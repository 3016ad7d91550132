package dev.edk.internal.run;

import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Written;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Segment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The rows that a pipeline keeps for later runs: tables, each with a segment for each batch that has rows in it. */
final class KeptTables {
    /** The origin of the empty file by which a table without rows still has columns. */
    private static final String NO_ROWS = "";

    private final Workspace workspace;
    private final Transaction transaction;
    private final Engine engine;
    private final Map<Integer, List<Segment>> tables = new TreeMap<>();

    KeptTables(Workspace workspace, Transaction transaction, Engine engine, Stream<Segment> stored) {
        this.workspace = workspace;
        this.transaction = transaction;
        this.engine = engine;
        stored.forEach(segment -> all(Integer.parseInt(segment.content())).add(segment));
    }

    List<Segment> all(int table) {
        return tables.computeIfAbsent(table, each -> new ArrayList<>());
    }

    List<Segment> segments(int table, Predicate<Long> batches) {
        return all(table).stream()
                .filter(segment -> !segment.origin().equals(NO_ROWS) && batches.test(Long.valueOf(segment.origin())))
                .toList();
    }

    /** Names a view of some segments of a table, and gives its row count. */
    long load(String view, int table, List<Segment> segments) {
        if (segments.isEmpty()) {
            engine.load(view + "_none", workspace.paths(all(table).subList(0, 1)));
            engine.define(view, "SELECT * FROM " + view + "_none WHERE false");
        } else {
            engine.load(view, workspace.paths(segments));
        }
        return segments.stream().mapToLong(Segment::rows).sum();
    }

    /** Replaces these batches of a table by a query's rows. */
    void replace(int table, Set<Long> batches, String query) {
        Map<Long, Written> written = engine.writeBatches(query, transaction.scratchPath());
        List<Segment> segments = new ArrayList<>(segments(table, batch -> !batches.contains(batch)));
        written.forEach((batch, rows) -> segments.add(segment(batch.toString(), table, rows)));
        segments.sort(Comparator.comparing(segment -> Long.valueOf(segment.origin())));
        if (segments.isEmpty()) {
            segments.add(all(table).stream()
                    .filter(segment -> segment.origin().equals(NO_ROWS))
                    .findFirst()
                    .orElseGet(() -> segment(
                            NO_ROWS,
                            table,
                            engine.write("SELECT * FROM (" + query + ") t WHERE false", transaction.scratchPath()))));
        }
        tables.put(table, segments);
    }

    private Segment segment(String origin, int table, Written rows) {
        return new Segment(
                origin, Integer.toString(table), transaction.adopt(rows.files(), "parquet"), rows.rows(), List.of());
    }
}
