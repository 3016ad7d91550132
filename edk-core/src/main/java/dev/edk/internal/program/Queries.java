package dev.edk.internal.program;

import dev.edk.internal.pass.ChooseStores;
import dev.edk.internal.pass.Passes;
import dev.edk.internal.pass.PlaceChecks;
import dev.edk.internal.render.Renderer;
import dev.edk.internal.render.Statement;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.tree.ColumnNames;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation.*;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The queries of a program, in the order to run them. They share stored subqueries. A check whose index is not in
 * {@code checks} runs within the result, or has passed already.
 */
public record Queries(
        Map<Integer, Statement> checks, Statement result, Relation tree, Map<List<Count>, Statement> counts) {
    /** {@code passed} are the checks that need no query, and {@code wanted} the audit counts to take along. */
    public static Queries of(Program program, Set<Integer> passed, List<Count> wanted) {
        boolean blaming = program.precautions().has(Retry.BLAME);

        Set<Integer> within = blaming ? Set.of() : PlaceChecks.within(program.result());
        List<Integer> separate = checksToQuery(program, passed, within);
        List<List<Count>> groups = byRows(wanted);
        List<Relation> roots = new ArrayList<>(offenderCounts(program, separate));
        roots.add(program.result());
        groups.forEach(group -> roots.add(counting(program, group)));
        Renderer renderer = new Renderer(program.dialect());
        List<Relation> chosen = ChooseStores.apply(Passes.simplify(PlaceChecks.apply(roots, within), blaming));
        Iterator<Statement> statements =
                chosen.stream().map(renderer::render).toList().iterator();
        Map<Integer, Statement> checks = take(separate, statements);
        Statement result = statements.next();
        return new Queries(checks, result, chosen.get(separate.size()), take(groups, statements));
    }

    /** Counts on their own, of a program whose checks have passed. */
    public static Map<List<Count>, Statement> counts(Program program, List<Count> wanted) {
        List<List<Count>> groups = byRows(wanted);
        List<Relation> roots =
                groups.stream().map(group -> counting(program, group)).toList();
        return take(groups, alone(program, "aside", roots).iterator());
    }

    /** The query for sample offenders. Only a check that fired needs it, so it shares nothing with other queries. */
    public static Statement samples(Program program, Check check) {
        return alone(program, "aside", List.of(check.samples())).get(0);
    }

    /** The checks that have not passed yet, by index and in order, of a program whose result is not wanted. */
    public static Map<Integer, Statement> checksAlone(Program program, Set<Integer> passed) {
        List<Integer> open = checksToQuery(program, passed, Set.of());
        return take(
                open, alone(program, "checked", offenderCounts(program, open)).iterator());
    }

    /** The result of a program whose checks have passed. */
    public static Statement resultAlone(Program program) {
        return alone(program, "", List.of(program.result())).get(0);
    }

    private static List<Statement> alone(Program program, String prefix, List<Relation> roots) {
        Renderer renderer = new Renderer(program.dialect(), prefix);
        return ChooseStores.apply(Passes.simplify(
                        PlaceChecks.apply(roots, Set.of()),
                        program.precautions().has(Retry.BLAME)))
                .stream()
                .map(renderer::render)
                .toList();
    }

    /** The indexes of the checks that have not passed and do not run within the result. */
    static List<Integer> checksToQuery(Program program, Set<Integer> passed, Set<Integer> within) {
        return IntStream.range(0, program.checks().size())
                .filter(i -> !passed.contains(i) && !within.contains(i))
                .boxed()
                .toList();
    }

    static List<Relation> offenderCounts(Program program, List<Integer> checks) {
        return checks.stream()
                .map(i -> counting(program, List.of(program.checks().get(i).offenders())))
                .toList();
    }

    /** Gives each key the next statement, in order. */
    static <K> Map<K, Statement> take(List<K> keys, Iterator<Statement> statements) {
        Map<K, Statement> taken = new LinkedHashMap<>();
        keys.forEach(key -> taken.put(key, statements.next()));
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
        // The names in one query must not depend on which others were run, since kept rows are known by their SQL.
        ColumnNames names = program.names().copy();
        counts.forEach(count -> measures.put(names.fresh("n"), count.measure()));
        Map<Field, Scalar> texts = new LinkedHashMap<>();
        measures.keySet()
                .forEach(name -> texts.put(
                        new Field(name, Type.STRING.orNull()), Scalar.of(sql.cast(Scalar.hole(name), Type.STRING))));
        return counts.get(0).rows().then(new Aggregate(List.of(), measures)).then(new Output(texts));
    }
}
