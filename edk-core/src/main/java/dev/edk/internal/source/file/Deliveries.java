package dev.edk.internal.source.file;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.source.Loading;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.stored.Conversion;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.record.Discards;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Refuses the files of a landing folder that would make its rows count twice, or lose some. */
record Deliveries(FileVersion folder, Loading loading) {
    /** A new file with the rows of one that is gone may be that file, renamed, compressed or saved anew. */
    void refuseCopies(
            List<Segment> read, Predicate<Segment.Input> isNew, List<Segment> kept, Predicate<Segment.Input> isGone) {
        Map<String, String> fresh = new HashMap<>();
        read.forEach(segment -> IntStream.range(0, segment.inputs().size())
                .filter(i -> segment.inputs().get(i).rows() > 0
                        && isNew.test(segment.inputs().get(i)))
                .forEach(i -> fresh.put(
                        segment.arrivals().get(i).digest(),
                        segment.inputs().get(i).origin())));
        for (Segment segment : kept) {
            segment.arrived(arrival -> fresh.containsKey(arrival.digest()))
                    .filter(isGone)
                    .findFirst()
                    .ifPresent(twin -> {
                        String copy = requireNonNull(fresh.get(segment.arrivals()
                                .get(segment.inputs().indexOf(twin))
                                .digest()));
                        throw Code.AMBIGUOUS_FILE
                                .because("This file has the same rows as " + folder.shown(twin.origin())
                                        + ", which is gone and whose rows are kept, so they would count twice.")
                                .withHelp(
                                        "If it is the same file, move it out, or add "
                                                + Discards.option(folder.source.name(), twin.origin())
                                                + " to keep the rows under the new name. If equal files are separate deliveries, add .countCopies() to the source.")
                                .at(new Location(folder.shown(copy), 0))
                                .error();
                    });
        }
    }

    /** A file may grow. If it lacks rows that it had, it may as well be another delivery under the same name. */
    void refuseReplacements(StoredStream old, Conversion conversion, List<Segment> read, Set<String> changed) {
        Predicate<Segment.Input> replaced = input -> changed.contains(input.origin());
        UnaryOperator<List<Segment>> touched = all -> all.stream()
                .filter(segment -> segment.inputs().stream().anyMatch(replaced))
                .toList();
        if (touched.apply(old.segments()).isEmpty()) {
            return;
        }
        DuckDb engine = loading.engine();
        Sql sql = new Sql(engine.dialect());
        new Packs(loading.workspace(), old, engine).define("had", touched.apply(old.segments()), replaced);
        new Packs(loading.workspace(), old.withLayout(loading.layout()), engine)
                .define("has", touched.apply(read), replaced);
        List<String> compared = Lists.append(
                conversion.origins().keySet().stream()
                        .map(name -> sql.name(Layout.columnName(name)))
                        .toList(),
                Layout.FILE);
        Problems problems = new Problems();
        for (var lost : engine.query(Sql.fill(
                "SELECT $0, count(*) FROM (SELECT $2 FROM (SELECT $0, $1 FROM had) EXCEPT ALL SELECT $2 FROM has) GROUP BY $0 ORDER BY $0",
                Layout.FILE,
                conversion.columns(sql),
                Sql.list(compared)))) {
            String origin = requireNonNull(lost.get(0));
            problems.add(Code.WOULD_DISCARD
                    .because("This file has changed since it was loaded, and no longer has "
                            + Text.count(Long.parseLong(requireNonNull(lost.get(1))), "row") + " that it had.")
                    .withHelp("If it is a new delivery, give it a name of its own. If it corrects the file, add "
                            + Discards.option(old.name(), origin) + ".")
                    .at(new Location(folder.shown(origin), 0)));
        }
        problems.throwIfAny();
    }

    void refuseSharedKeys(List<Segment> all) {
        try {
            FileVersion.refuseSharedKeys(loading, all);
        } catch (EdkException e) {
            throw e.map(problem -> problem.code() != Code.DUPLICATE_KEY
                    ? problem
                    : problem.withHelp("If a file takes the place of one that is gone, add "
                            + Discards.option(folder.source.name(), "FILE")
                            + ". If files correct earlier rows, leave keyBy out, and use `latestBy` in a pipeline."));
        }
    }
}
