package dev.edk.internal.program;

import dev.edk.diagnostic.Level;
import dev.edk.internal.pass.Passes;
import dev.edk.internal.pass.PlaceChecks;
import dev.edk.internal.pass.SkipLoneRows;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.tree.ColumnNames;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation.Aggregate;
import dev.edk.internal.tree.Operation.Output;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The trees of a program's queries, which share their common parts. {@code checks} count the offenders of the checks that neither run
 * within the result nor have passed already, and {@code samples} show those of the checks that only warn. Both go by a check's index.
 */
public record Queries(
        Map<Integer, Relation> checks,
        Map<Integer, Relation> samples,
        Optional<Relation> result,
        Map<List<Count>, Relation> counts) {
    /** {@code passed} are the checks that need no query, and {@code wanted} the audit counts to take along. */
    public static Queries of(Program program, Set<Integer> passed, List<Count> wanted) {
        Set<Integer> within = program.precautions().has(Retry.BLAME) ? Set.of() : PlaceChecks.within(program.result());
        return of(program, passed, within, Optional.of(program.result()), wanted);
    }

    /** As {@link #of}, of a view, whose result is not wanted. */
    public static Queries ofView(Program program, Set<Integer> passed, List<Count> wanted) {
        return of(program, passed, Set.of(), Optional.empty(), wanted);
    }

    private static Queries of(
            Program program, Set<Integer> passed, Set<Integer> within, Optional<Relation> result, List<Count> wanted) {
        Map<Integer, Relation> checks = new TreeMap<>();
        Map<Integer, Relation> samples = new TreeMap<>();
        for (int i = 0; i < program.checks().size(); i++) {
            Check check = program.checks().get(i);
            if (!passed.contains(i) && !within.contains(i)) {
                checks.put(i, counting(program, List.of(check.offenders())));
                if (check.level() != Level.ERROR) {
                    samples.put(i, check.samples());
                }
            }
        }
        Map<List<Count>, Relation> counts = new LinkedHashMap<>();
        byRows(wanted).forEach(group -> counts.put(group, counting(program, group)));
        return new Queries(checks, samples, result, counts).map(roots -> simplified(program, roots, within));
    }

    /** Counts on their own, of a program whose checks have passed. */
    public static Map<List<Count>, Relation> counts(Program program, List<Count> wanted) {
        Set<Integer> all = IntStream.range(0, program.checks().size()).boxed().collect(Collectors.toSet());
        return ofView(program, all, wanted).finished(program).counts();
    }

    /** The tree of one count, which shares nothing with other queries. */
    public static Relation count(Program program, Count count) {
        return alone(program, counting(program, List.of(count)));
    }

    /** One of the program's trees on its own, with all checks taken as passed. */
    public static Relation alone(Program program, Relation root) {
        return simplified(program, List.of(root), Set.of()).get(0);
    }

    /** The rows that the tree of a count counts. */
    public static Relation counted(Relation count) {
        return count.input().input();
    }

    private static List<Relation> simplified(Program program, List<Relation> roots, Set<Integer> guarded) {
        return Passes.simplify(
                PlaceChecks.apply(roots, guarded), program.precautions().has(Retry.BLAME));
    }

    /** Ready for the renderer, as queries over all rows. */
    public Queries finished(Program program) {
        Sql sql = new Sql(program.dialect());
        return map(roots -> Passes.finish(SkipLoneRows.apply(roots, sql), sql));
    }

    /** Without some checks, and with or without the result. */
    public Queries rest(Set<Integer> settled, Optional<Relation> openResult) {
        Queries rest = new Queries(new TreeMap<>(checks), new TreeMap<>(samples), openResult, counts);
        rest.checks.keySet().removeAll(settled);
        rest.samples.keySet().removeAll(settled);
        return rest;
    }

    /** Rewrites all trees together. */
    public Queries map(UnaryOperator<List<Relation>> pass) {
        List<Relation> roots = Stream.of(
                        checks.values().stream(), samples.values().stream(), result.stream(), counts.values().stream())
                .flatMap(each -> each)
                .toList();
        Iterator<Relation> next = pass.apply(roots).iterator();
        return new Queries(take(checks, next), take(samples, next), result.map(any -> next.next()), take(counts, next));
    }

    private static <K> Map<K, Relation> take(Map<K, Relation> earlier, Iterator<Relation> next) {
        Map<K, Relation> taken = new LinkedHashMap<>(earlier);
        taken.replaceAll((key, tree) -> next.next());
        return taken;
    }

    private static List<List<Count>> byRows(List<Count> counts) {
        return List.copyOf(counts.stream()
                .distinct()
                .collect(Collectors.groupingBy(Count::rows, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    /** One row of text, from counts of the same rows. */
    private static Relation counting(Program program, List<Count> counts) {
        Sql sql = new Sql(program.dialect());
        Map<String, Measure> measures = new LinkedHashMap<>();
        ColumnNames names = program.names().copy();
        counts.forEach(count -> measures.put(names.fresh("n"), count.measure()));
        Map<Field, Scalar> texts = new LinkedHashMap<>();
        measures.keySet()
                .forEach(name -> texts.put(
                        new Field(name, Type.STRING.orNull()), Scalar.of(sql.cast(Scalar.hole(name), Type.STRING))));
        return counts.get(0).rows().then(new Aggregate(List.of(), measures)).then(new Output(texts));
    }
}
