package dev.edk.internal.program;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Level;
import dev.edk.internal.pass.AffectedKeys;
import dev.edk.internal.pass.AggregateByBatch;
import dev.edk.internal.pass.ChooseStores;
import dev.edk.internal.pass.CutKeptRows;
import dev.edk.internal.pass.Passes;
import dev.edk.internal.pass.PlaceChecks;
import dev.edk.internal.render.Renderer;
import dev.edk.internal.render.Statement;
import dev.edk.internal.render.Task;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.tree.ColumnNames;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.ScanInput;
import dev.edk.internal.tree.Trees;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a program over batches comes to. The {@code rounds} bring the kept tables up to date, in order. Then come the other {@code checks},
 * the {@code samples} of those that only warn, and the {@code result}, unless that is the last table itself.
 */
public record MergeQueries(
        Dialect dialect,
        List<Round> rounds,
        int tables,
        Map<Integer, Statement> checks,
        Map<Integer, Statement> samples,
        Optional<Statement> result) {

    /**
     * Queries that read the same batched {@code inputs}, which are streams and tables. With an {@code index}, the number of that table, they read
     * only the affected keys. Each of the {@code checks} counts offenders.
     */
    public record Round(
            Set<ScanInput> inputs, Optional<Integer> index, List<Relation> checks, Map<Integer, Relation> tables) {
        private List<Relation> roots() {
            return Lists.concat(checks, tables.values());
        }

        /** Whether the rows of a table have a batch. */
        public boolean batched(int table) {
            Operation.Output output =
                    (Operation.Output) requireNonNull(tables.get(table)).operation();
            return !requireNonNull(output.values().get(new Field(Layout.BATCH, Type.INTEGER)))
                    .columns()
                    .isEmpty();
        }
    }

    /** {@code passed} are the checks that need no query. */
    public static MergeQueries of(Program program, Set<Integer> passed) {
        Batching batching = program.batching();
        Set<Integer> within = PlaceChecks.within(program.result());
        List<Integer> counted = Queries.checksToQuery(program, passed, within);
        List<Integer> shown = counted.stream()
                .filter(i -> program.checks().get(i).level() != Level.ERROR)
                .toList();
        List<Relation> roots = new ArrayList<>(Queries.offenderCounts(program, counted));
        shown.forEach(i -> roots.add(program.checks().get(i).samples()));
        roots.addAll(batching.indexes());
        roots.add(program.result());
        CutKeptRows cut = CutKeptRows.of(
                Passes.simplify(AggregateByBatch.apply(PlaceChecks.apply(roots, within), program.names()), false));

        List<Relation> tables = new ArrayList<>(cut.tables());
        int firstIndex = counted.size() + shown.size();
        tables.addAll(cut.roots().subList(firstIndex, roots.size() - (batching.batchedResult() ? 0 : 1)));
        List<Relation> local = new ArrayList<>();
        List<Integer> global = new ArrayList<>();
        List<Relation> last = new ArrayList<>();
        for (int i = 0; i < counted.size(); i++) {
            if (batching.localChecks().contains(counted.get(i))) {
                local.add(cut.roots().get(i));
            } else {
                global.add(counted.get(i));
                last.add(cut.roots().get(i));
            }
        }
        last.addAll(cut.roots().subList(counted.size(), firstIndex));
        Relation result = cut.roots().get(roots.size() - 1);
        if (!batching.batchedResult()) {
            last.add(result);
        }

        Iterator<Statement> statements =
                render(program.dialect(), "", AffectedKeys.lifted(last)).iterator();
        Map<Integer, Statement> checks = Queries.take(global, statements);
        Map<Integer, Statement> samples = Queries.take(shown, statements);
        return new MergeQueries(
                program.dialect(),
                rounds(local, tables, cut.tables().size()),
                tables.size(),
                checks,
                samples,
                batching.batchedResult() ? Optional.empty() : Optional.of(statements.next()));
    }

    /** Whether a later run could use any of a program's rows again. */
    public static boolean merges(Program program) {
        return !program.batching().inputs().isEmpty()
                && (program.batching().batchedResult()
                        || Trees.inputsFirst(AggregateByBatch.apply(List.of(program.result()), new ColumnNames()))
                                .stream()
                                .anyMatch(node -> node.operation() instanceof Operation.Keep));
    }

    private static Stream<ScanInput> scans(Relation root) {
        return Trees.inputsFirst(List.of(root)).stream()
                .flatMap(node ->
                        node.operation() instanceof Operation.Scan scan ? Stream.of(scan.input()) : Stream.empty());
    }

    /** A round comes after those whose tables it reads, and after that of its index. */
    private static List<Round> rounds(List<Relation> checks, List<Relation> tables, int firstIndex) {
        Map<List<Object>, Round> rounds = new LinkedHashMap<>();
        Function<Relation, Round> roundOf = root -> {
            Set<ScanInput> inputs = scans(root)
                    .filter(input -> input instanceof ScanInput.Named named
                            ? named.batched()
                            : input instanceof ScanInput.KeptRows)
                    .collect(Collectors.toSet());
            Optional<Integer> index = scans(root)
                    .flatMap(input ->
                            input instanceof ScanInput.Affected keys ? Stream.of(keys.index()) : Stream.empty())
                    .findFirst()
                    .map(i -> firstIndex + i);
            return rounds.computeIfAbsent(
                    List.of(inputs, index), key -> new Round(inputs, index, new ArrayList<>(), new LinkedHashMap<>()));
        };
        checks.forEach(check -> roundOf.apply(check).checks().add(check));
        for (int i = 0; i < tables.size(); i++) {
            roundOf.apply(tables.get(i)).tables().put(i, tables.get(i));
        }
        return rounds.values().stream()
                .sorted(Comparator.<Round>comparingInt(round -> round.inputs().stream()
                                .mapToInt(input -> input instanceof ScanInput.KeptRows kept ? kept.table() : -1)
                                .max()
                                .orElse(-1))
                        .thenComparing(round -> round.index().isPresent()))
                .toList();
    }

    /** A round's checks and then its tables, over the affected keys or over all. */
    public List<Statement> statements(Round round, boolean affectedOnly) {
        return render(dialect, "changed", affectedOnly ? round.roots() : AffectedKeys.lifted(round.roots()));
    }

    private static List<Statement> render(Dialect dialect, String prefix, List<Relation> roots) {
        return ChooseStores.apply(roots).stream()
                .map(Renderer.anonymous(dialect, prefix)::render)
                .toList();
    }

    /** The text of all that the tables depend on, apart from their batches. The function says what a scan of a stream stands for. */
    public List<String> signature(Function<ScanInput.Named, String> stream) {
        List<String> texts = new ArrayList<>();
        for (Round round : rounds) {
            texts.add(round.tables().keySet().toString());
            for (Statement statement : statements(round, true)) {
                for (Task task : statement.tasks()) {
                    if (task instanceof Task.Scan scan) {
                        texts.add(
                                scan.input() instanceof ScanInput.Named named
                                        ? stream.apply(named)
                                        : scan.input().toString());
                    } else {
                        texts.add(task instanceof Task.Store store ? store.sql() : ((Task.Fold) task).sql());
                    }
                }
                texts.add(statement.sql());
            }
        }
        return texts;
    }
}
