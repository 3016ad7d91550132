package dev.edk.internal.run;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Figure;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Written;
import dev.edk.internal.pass.CutKeptRows;
import dev.edk.internal.program.MergeQueries;
import dev.edk.internal.program.Program;
import dev.edk.internal.render.Statement;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.tree.ScanInput;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.record.Batches;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Brings the kept tables of a program up to date, from the batches that changed and the keys that those affect. */
public final class MergeRun {
    /** The audit figure of how many segments of its inputs a run did not have to read as changed. */
    public static final String FILES_MERGED = "files_merged";

    private final Merging merging;
    private final Engine engine;
    private final Streams streams;
    private final Program program;
    private final MergeQueries queries;
    private final Sql sql;
    private final String signature;
    private final BatchPlan plan;
    private final boolean fresh;
    private final KeptTables tables;
    /** By table: the batches that this run has replaced, and the segments that those were. */
    private final Map<Integer, Set<Long>> replaced = new HashMap<>();

    private final Map<Integer, List<Segment>> outdated = new HashMap<>();

    MergeRun(Merging merging, Engine engine, Streams streams, Program program, MergeQueries queries) {
        this.merging = merging;
        this.engine = engine;
        this.streams = streams;
        this.program = program;
        this.queries = queries;
        sql = new Sql(engine.dialect());
        List<String> names = program.batching().inputs();
        List<String> parts = new ArrayList<>(program.batching().code());
        parts.addAll(List.of(
                engine.version(), names.size() + " inputs", queries.result().isPresent() ? "summary" : "rows"));
        parts.addAll(queries.signature(scan -> scan.batched()
                ? "input " + names.indexOf(scan.stream())
                : merging.streams().apply(scan.stream()).identity().rows()));
        signature = Sha256.of(parts);
        List<StoredStream> inputs = names.stream().map(merging.streams()).toList();
        Optional<StoredStream> before = merging.before()
                .filter(stored -> stored.batches().map(Batches::signature).equals(Optional.of(signature)));
        Optional<BatchPlan> continued = before.map(stored ->
                        BatchPlan.of(inputs, stored.batches().orElseThrow().list()))
                .filter(each -> !each.changed().containsAll(each.segments().keySet()));
        fresh = continued.isEmpty();
        plan = continued.orElseGet(() -> BatchPlan.of(inputs, List.of()));
        tables = new KeptTables(
                merging.workspace(),
                merging.transaction(),
                engine,
                before.filter(stored -> !fresh).stream()
                        .flatMap(stored -> Stream.concat(
                                stored.partials().stream(),
                                stored.segments().stream()
                                        .filter(segment -> queries.result().isEmpty()))));
    }

    /** Gives what runs statements over all rows, and over the tables as they then are. */
    Statements bringUpToDate() {
        queries.rounds().forEach(this::run);
        return statements(batch -> true);
    }

    private void run(MergeQueries.Round round) {
        Set<Long> changed = round.inputs().stream()
                .flatMap(input -> (input instanceof ScanInput.KeptRows kept
                                ? replaced.getOrDefault(kept.table(), Set.of())
                                : plan.changed())
                        .stream())
                .collect(Collectors.toCollection(TreeSet::new));
        if (changed.isEmpty() && !fresh) {
            return;
        }
        Set<Long> touched = round.index()
                .filter(index -> !fresh)
                .map(index -> findAffected(index, changed))
                .orElse(Set.of());
        Statements statements = statements(batch -> changed.contains(batch) || touched.contains(batch));
        Iterator<Statement> next = queries.statements(round, !fresh).iterator();
        for (int i = 0; i < round.checks().size(); i++) {
            if (!"0".equals(statements.query(next.next()).get(0).get(0))) {
                throw Retries.blame();
            }
        }
        for (int table : round.tables().keySet()) {
            String query = statements.prepared(next.next());
            if (fresh || round.index().isEmpty()) {
                replace(table, changed, query);
            } else if (round.batched(table)) {
                patch(table, changed, touched, query);
            } else {
                patch(table, Set.of(), Set.of(CutKeptRows.NO_BATCH), query);
            }
        }
    }

    private void replace(int table, Set<Long> batches, String query) {
        replaced.put(table, batches);
        outdated.put(table, tables.segments(table, batches::contains));
        tables.replace(table, batches, query);
    }

    /** Names the view of the keys that the changed batches had or have, and gives the other batches that hold any of them. */
    private Set<Long> findAffected(int index, Set<Long> changed) {
        tables.load(
                "affected",
                index,
                Stream.concat(
                                outdated.getOrDefault(index, List.of()).stream(),
                                tables.segments(index, changed::contains).stream())
                        .toList());
        tables.load("unchanged", index, tables.segments(index, batch -> !changed.contains(batch)));
        return batchesOf("SELECT l." + sql.name(Layout.BATCH) + " " + against("unchanged", "SEMI"));
    }

    private String against(String view, String join) {
        return Sql.fill("FROM $0 l $1 JOIN affected r ON l.$2 = r.$2", view, join, sql.name(Layout.KEY_HASH));
    }

    private Set<Long> batchesOf(String query) {
        return engine
                .query(Sql.fill(
                        "SELECT $0 FROM (SELECT DISTINCT $1 FROM ($2) t) t",
                        sql.cast(sql.name(Layout.BATCH), Type.STRING),
                        sql.name(Layout.BATCH),
                        query))
                .stream()
                .map(row -> Long.valueOf(requireNonNull(row.get(0))))
                .collect(Collectors.toSet());
    }

    /** Puts the rows of the affected keys in place of their old ones. A batch that was merely {@code touched} is written again only if it differs. */
    private void patch(int table, Set<Long> changed, Set<Long> touched, String query) {
        if (touched.isEmpty()) {
            replace(table, changed, query);
            return;
        }
        engine.store("recomputed", query, merging.transaction().scratchPath());
        tables.load("earlier", table, tables.segments(table, touched::contains));
        Set<Long> differing = batchesOf(Sql.fill(
                "(($0) EXCEPT ALL ($1)) UNION ALL (($1) EXCEPT ALL ($0))",
                recomputed(touched),
                "SELECT l.* " + against("earlier", "SEMI")));
        Set<Long> batches = new TreeSet<>(changed);
        batches.addAll(differing);
        if (!batches.isEmpty()) {
            tables.load("earlier", table, tables.segments(table, differing::contains));
            replace(table, batches, recomputed(batches) + " UNION ALL SELECT l.* " + against("earlier", "ANTI"));
        }
    }

    private String recomputed(Set<Long> batches) {
        return "SELECT * FROM recomputed WHERE " + sql.name(Layout.BATCH) + " IN (" + Sql.list(batches) + ")";
    }

    private Statements statements(Predicate<Long> wanted) {
        return new Statements(engine, program, merging.transaction()::scratchPath, scan -> {
            if (scan.input() instanceof ScanInput.KeptRows kept) {
                return tables.load(scan.view(), kept.table(), tables.segments(kept.table(), wanted));
            }
            if (!(scan.input() instanceof ScanInput.Named input)) {
                engine.define(scan.view(), "SELECT * FROM affected");
                return 0;
            }
            if (!input.batched()) {
                streams.scan(engine, scan.view(), input.stream());
                return streams.rows(input.stream());
            }
            Map<Segment, Long> segments = new LinkedHashMap<>();
            plan.batches().stream()
                    .filter(batch ->
                            batch.input() == program.batching().inputs().indexOf(input.stream())
                                    && wanted.test(batch.number()))
                    .forEach(batch -> requireNonNull(plan.segments().get(batch.number()))
                            .forEach(segment -> segments.put(segment, batch.number())));
            merging.segments().scan(engine, scan.view(), input.stream(), segments);
            return segments.keySet().stream().mapToLong(Segment::rows).sum();
        });
    }

    /** The stream: the result of a last query, or else the last table. */
    Storage.InFiles storage(Optional<Written> result) {
        int kept = queries.tables() - (result.isPresent() ? 0 : 1);
        return new Storage.InFiles(
                Storage.Content.COMPUTED,
                result.map(rows -> List.of(merging.transaction().adopt(rows.files(), rows.rows())))
                        .orElseGet(() -> tables.all(kept)),
                IntStream.range(0, kept)
                        .mapToObj(tables::all)
                        .flatMap(List::stream)
                        .toList(),
                Optional.of(new Batches(signature, plan.batches())));
    }

    Stream<Figure> figures() {
        return Stream.of(
                new Figure(0, "refresh", "", "files_read", Long.toString(plan.count(plan.changed()::contains))),
                new Figure(
                        0,
                        "refresh",
                        "",
                        FILES_MERGED,
                        Long.toString(plan.count(batch -> !plan.changed().contains(batch)))));
    }
}
