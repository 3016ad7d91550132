package dev.edk.internal.pass;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.sql.Sql;
import dev.edk.internal.tree.ColumnNames;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation.*;
import dev.edk.internal.tree.Origin;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Splits queries over a folder in two, so that a changed file costs only that file and a merge. Each of the {@code tables} has partial
 * results by file. The {@code roots} read no file of the folder, and scan the tables under {@link #tableName}.
 */
public record MergeByFile(List<Relation> tables, List<Relation> roots) {
    /** The first column of each table. */
    public static final String FILE = "_file";

    public static String tableName(int index) {
        return "partial results " + (index + 1);
    }

    /** Empty if some root needs the rows of several files together. */
    public static Optional<MergeByFile> of(List<Relation> roots, ColumnNames names) {

        List<Relation> tables = new ArrayList<>();
        List<Relation> merged = Trees.rewrite(
                PruneColumns.apply(decomposed(roots, names)),
                (Relation node, List<Relation> inputs) ->
                        node.operation() instanceof Store store && store.file().isPresent()
                                ? cut(node, store.file().get(), tables)
                                : node.over(inputs));
        return merged.stream().anyMatch(root -> root.split().readsFiles())
                ? Optional.empty()
                : Optional.of(new MergeByFile(tables, merged));
    }

    private static List<Relation> decomposed(List<Relation> roots, ColumnNames names) {
        return DeferFailures.apply(Trees.rewrite(roots, (Relation node, List<Relation> inputs) -> {
            Optional<String> file =
                    inputs.stream().findFirst().flatMap(input -> input.split().file());
            return node.operation() instanceof Aggregate aggregate
                            && file.isPresent()
                            && !aggregate.keys().contains(file.get())
                            && aggregate.measures().values().stream().allMatch(Measure::merges)
                    ? inTwoLevels(inputs.get(0), aggregate, file.get(), names, node.origin())
                    : node.over(inputs);
        }));
    }

    private static Relation inTwoLevels(
            Relation rows, Aggregate aggregate, String file, ColumnNames names, Origin origin) {
        Map<String, String> columns = new HashMap<>();
        Map<String, Measure> partials = new LinkedHashMap<>();
        Map<String, Measure> wholes = new LinkedHashMap<>();
        aggregate.measures().forEach((name, measure) -> {
            List<String> stored = new ArrayList<>();
            for (Scalar partial : measure.partials()) {
                String column = columns.computeIfAbsent(partial.template(), template -> names.fresh(name + "_part"));
                partials.put(column, Measure.indivisible(partial.template()));
                stored.add(Scalar.hole(column));
            }
            wholes.put(name, Measure.indivisible(Sql.fill(measure.combine(), stored.toArray())));
        });
        return rows.then(
                        new Aggregate(
                                Stream.concat(Stream.of(file), aggregate.keys().stream())
                                        .toList(),
                                partials),
                        origin)
                .then(new Store(Optional.of(file)))
                .then(new Aggregate(aggregate.keys(), wholes));
    }

    private static Relation cut(Relation store, String file, List<Relation> tables) {
        Map<String, Scalar> written = new LinkedHashMap<>(Map.of(FILE, Scalar.column(file)));
        Map<String, String> read = new LinkedHashMap<>();
        for (String column : store.columns()) {
            read.put(column, column.equals(file) ? FILE : column);
            written.put(requireNonNull(read.get(column)), Scalar.column(column));
        }
        tables.add(store.input().then(new Output(written, Optional.empty())));
        return Relation.of(
                new Scan(tableName(tables.size() - 1), read, List.of(), Optional.empty()), List.of(), store.origin());
    }
}
