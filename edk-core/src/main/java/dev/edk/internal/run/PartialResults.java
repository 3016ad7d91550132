package dev.edk.internal.run;

import dev.edk.diagnostic.Figure;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Table;
import dev.edk.internal.pass.MergeByFile;
import dev.edk.internal.program.Program;
import dev.edk.internal.render.Statement;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The results by file of a pipeline over a folder. {@code wanted} has, for each file, the hash of all that they depend on but their SQL. A
 * stored segment's content is that hash, then that of the SQL, then its table's index. Files that were read together share data files, and
 * a segment's rows then counts those files.
 */
public record PartialResults(
        Map<String, String> wanted,
        List<Segment> stored,
        StoredStream source,
        int step,
        Workspace workspace,
        Transaction change) {
    /** Past this many sets of data files, a merge spends more on opening them than a new start would cost. */
    private static final int MOST_BATCHES = 200;

    public static final String FILES_MERGED = "files_merged";

    /** Tables that are up to date, and what runs statements over them. */
    record Merge(Statements statements, List<Segment> segments, List<Figure> figures) {}

    /** Whether a stored segment is of a file as it is now. */
    public static boolean current(Segment segment, Map<String, String> wanted) {
        return segment.content().startsWith(wanted.get(segment.origin()) + ":");
    }

    /** Reads the files that have no results yet. */
    Merge bringUpToDate(
            List<Statement> tables, Engine engine, Program program, Streams streams, Supplier<Path> scratch) {
        String sql = Sha256.of(tables.stream()
                        .flatMap(table -> table.lines("").stream())
                        .toList())
                .substring(0, 16);
        BiFunction<String, Integer, String> content = (origin, table) -> wanted.get(origin) + ":" + sql + ":" + table;
        List<List<Segment>> segments = IntStream.range(0, tables.size())
                .<List<Segment>>mapToObj(i -> stored.stream()
                        .filter(segment -> segment.content().equals(content.apply(segment.origin(), i)))
                        .collect(Collectors.toCollection(ArrayList::new)))
                .toList();
        if (batches(segments.get(0)).size() >= MOST_BATCHES) {
            segments.forEach(List::clear);
        }
        Set<String> kept = segments.get(0).stream().map(Segment::origin).collect(Collectors.toSet());
        List<Segment> changed = source.segments().stream()
                .filter(segment -> !kept.contains(segment.origin()))
                .toList();
        Statements statements = new Statements(engine, program, scratch, scan -> {
            int table = IntStream.range(0, tables.size())
                    .filter(i -> MergeByFile.tableName(i).equals(scan.stream()))
                    .findFirst()
                    .orElse(-1);
            if (table >= 0) {
                load(engine, scan.view(), segments.get(table));
                return 0;
            }
            if (!scan.changedOnly()) {
                streams.scan(engine, scan.view(), scan.stream());
                return streams.rows(scan.stream());
            }
            engine.scan(
                    scan.view(),
                    new Table(
                            changed.stream()
                                    .flatMap(segment -> segment.files().stream())
                                    .map(workspace::path)
                                    .toList(),
                            source.layout().fields()));
            return changed.stream().mapToLong(Segment::rows).sum();
        });
        for (int i = 0; i < tables.size() && !changed.isEmpty(); i++) {
            List<DataFile> files = change.adopt(statements.write(tables.get(i)).files(), "parquet");
            for (Segment file : changed) {
                segments.get(i)
                        .add(new Segment(
                                file.origin(), content.apply(file.origin(), i), files, changed.size(), List.of()));
            }
        }
        return new Merge(
                statements,
                segments.stream().flatMap(List::stream).toList(),
                List.of(
                        new Figure(step, "aggregate", "", "files_read", Integer.toString(changed.size())),
                        new Figure(step, "aggregate", "", FILES_MERGED, Integer.toString(kept.size()))));
    }

    private static Map<List<DataFile>, List<Segment>> batches(List<Segment> table) {
        return table.stream().collect(Collectors.groupingBy(Segment::files, LinkedHashMap::new, Collectors.toList()));
    }

    /** Batches whose files all still count are one scan, and each of the others is filtered. */
    private void load(Engine engine, String view, List<Segment> table) {
        Sql sql = new Sql(engine.dialect());
        List<String> selects = new ArrayList<>();
        BiConsumer<List<DataFile>, String> add = (files, filter) -> {
            engine.load(
                    view + "_" + selects.size(),
                    files.stream().map(workspace::path).toList());
            selects.add("SELECT * FROM " + view + "_" + selects.size() + filter);
        };
        List<DataFile> whole = new ArrayList<>();
        batches(table).forEach((files, segments) -> {
            if (segments.size() == segments.get(0).rows()) {
                whole.addAll(files);
            } else {
                add.accept(
                        files,
                        " WHERE " + MergeByFile.FILE + " IN ("
                                + Sql.list(segments.stream()
                                        .map(segment -> sql.text(segment.origin()))
                                        .toList()) + ")");
            }
        });
        if (!whole.isEmpty()) {
            add.accept(whole, "");
        }
        engine.define(view, String.join(" UNION ALL ", selects));
    }
}
