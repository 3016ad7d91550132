package dev.edk.internal.source.file;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Table;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.lower.OrderSql;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.stored.Conversion;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Writes the stored rows of a landing folder's files anew, those of many files in one. A row keeps its file and its position. */
record Packs(Workspace workspace, StoredStream stored, DuckDb engine) {
    /** A pack is written anew whenever files are added to it, so this bounds what a deploy spends on old rows. */
    static final long MOST_ROWS = 500_000;

    private static List<Segment.Input> inputs(List<Segment> segments, Predicate<Segment.Input> wanted) {
        return segments.stream()
                .flatMap(segment -> segment.inputs().stream())
                .filter(wanted)
                .toList();
    }

    /** Names a view of some files' rows, with {@link Layout#FILE}, their position, and the {@link Layout#FILE_START} that they have in a pack of just these. */
    void define(String view, List<Segment> segments, Predicate<Segment.Input> wanted) {
        Sql sql = new Sql(engine.dialect());
        List<String> files = new ArrayList<>(List.of("('', 0::BIGINT, '', 0::BIGINT)"));
        List<Path> paths = workspace.data().pathsOf(segments);
        long next = 0;
        for (Segment segment : segments) {
            long start = 0;
            for (Segment.Input input : segment.inputs()) {
                if (input.rows() > 0 && wanted.test(input)) {
                    files.add(Sql.fill(
                            "($0, $1, $2, $3)",
                            sql.text(workspace
                                    .data()
                                    .path(segment.files().get(0))
                                    .toString()),
                            start,
                            sql.text(input.origin()),
                            next));
                    next += input.rows();
                }
                start += input.rows();
            }
        }
        List<Field> fields = stored.fieldsOf(segments);
        String fileStart = sql.name(Layout.FILE_START.name());
        engine.scan(view + "_files", new Table(paths, fields));
        engine.define(
                view,
                Sql.fill(
                        "SELECT $0, r.$1, f.origin AS $2, f.next AS $3 FROM $4_files r JOIN (VALUES $5) f(path, start, origin, next) ON r.$6 = f.path AND $7 = f.start",
                        Sql.list(stored.layout().columns(sql), column -> "r." + column),
                        Table.POSITION,
                        Layout.FILE,
                        fileStart,
                        view,
                        Sql.list(files),
                        Table.PATH,
                        fields.contains(Layout.FILE_START) ? "coalesce(r." + fileStart + ", 0)" : "0"));
    }

    /** Some segments of the stream's layout, with the arrival of each file. */
    List<Segment> withArrivals(List<Segment> segments, Predicate<Segment.Input> converted) {
        Map<String, String> digests = new HashMap<>();
        if (!segments.isEmpty()) {
            define("arrived", segments, any -> true);
            engine.query(Sql.fill(
                            "SELECT $0, hex(hash(sum(hash($1)))) FROM arrived GROUP BY $0",
                            Layout.FILE,
                            Sql.list(stored.layout().columns(new Sql(engine.dialect())))))
                    .forEach(row -> digests.put(requireNonNull(row.get(0)), requireNonNull(row.get(1))));
        }
        return segments.stream()
                .map(segment -> segment.with(segment.inputs().stream()
                        .map(input ->
                                new Segment.Arrival(digests.getOrDefault(input.origin(), ""), converted.test(input)))
                        .toList()))
                .toList();
    }

    /** The wanted files of some segments in as few packs as may be, as the rows of a definition with this key. */
    List<Segment> of(
            List<Segment> segments,
            Predicate<Segment.Input> wanted,
            Conversion conversion,
            Optional<Node> key,
            Transaction transaction) {
        List<Segment> packs = new ArrayList<>();
        List<Segment> group = new ArrayList<>();
        long rows = 0;
        for (Segment segment : segments) {
            if (!group.isEmpty() && rows + segment.rows() > MOST_ROWS) {
                packs.add(pack(group, wanted, conversion, key, transaction));
                group.clear();
                rows = 0;
            }
            if (segment.inputs().stream().anyMatch(wanted)) {
                group.add(segment);
                rows += segment.rows();
            }
        }
        return group.isEmpty() ? packs : Lists.append(packs, pack(group, wanted, conversion, key, transaction));
    }

    private Segment pack(
            List<Segment> segments,
            Predicate<Segment.Input> wanted,
            Conversion conversion,
            Optional<Node> key,
            Transaction transaction) {
        Sql sql = new Sql(engine.dialect());
        define("packed", segments, wanted);
        StreamType type = conversion.to().type();
        Layout positioned =
                Layout.positioned(StreamType.collection(StreamDefinition.FILE_AND_ROW, Optional.empty(), type.value()));
        String fileStart = sql.name(Layout.FILE_START.name());
        String query = Sql.fill(
                "SELECT $0, $1, $2 FROM (SELECT $3, $4, $5, $2 FROM packed) ORDER BY $2, $5",
                key.map(value -> sql.cast(
                                        sql.oneZero(OrderSql.value(sql, value, positioned)),
                                        type.key().orElseThrow()) + " AS " + Layout.KEY)
                        .orElse(Layout.FILE),
                Sql.list(positioned.columns(sql)),
                fileStart,
                conversion.columns(sql),
                Layout.FILE,
                Table.POSITION);
        Path file = transaction.scratchPath();
        long rows = engine.copy(query, file);
        Segment pack =
                Segment.packing(inputs(segments, wanted), transaction.adopt(List.of(file), "parquet"), List.of());
        if (rows != pack.rows()) {
            throw Code.INTERNAL_ERROR.error(
                    "A pack of " + Text.count(pack.rows(), "row") + " was written with " + rows + ".");
        }
        return pack;
    }
}
