package dev.edk.internal.run;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.change.Changes;
import dev.edk.internal.change.Signature;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.engine.Written;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.program.Check;
import dev.edk.internal.program.Count;
import dev.edk.internal.program.Program;
import dev.edk.internal.program.Queries;
import dev.edk.internal.run.ProgramRun.Work;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.workspace.record.Storage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One run of a lowered program: it merges what it can, computes the rest whole, and runs the checks. */
final class Attempt {
    private final Program program;
    private final Statements statements;
    private final RefreshStore store;
    private final Changes changes;
    private final Audit audit;
    private final Queries queries;
    private final Map<Relation, Signature> signatures = new HashMap<>();
    private final boolean checksInPassing;
    private boolean merged;

    Attempt(Pipeline pipeline, Program program, boolean audited, Refresh refresh, ProgramRun at) {
        this.program = program;
        statements = new Statements(at.engine(), program, at.streams(), at.scratch());
        store = new RefreshStore(refresh, pipeline.name(), at.engine(), program, statements);
        changes = new Changes(store, refresh.sizes(), program.dialect());
        audit = new Audit(program, at.streams());
        Set<Integer> passed = IntStream.range(0, program.checks().size())
                .boxed()
                .filter(i -> program.checks()
                        .get(i)
                        .premise()
                        .filter(premise -> holds(premise, at.premises()))
                        .isPresent())
                .collect(Collectors.toSet());
        List<Count> wanted = !audited
                ? List.of()
                : audit.missing().stream()
                        .filter(count -> (pipeline.view() || !count.equals(Count.rows(program.result())))
                                && program.checks().stream()
                                        .noneMatch(check -> check.offenders().equals(count)))
                        .toList();
        queries = pipeline.view() ? Queries.ofView(program, passed, wanted) : Queries.of(program, passed, wanted);
        checksInPassing =
                passed.size() + queries.checks().size() < program.checks().size();
    }

    private Signature signature(Relation root) {
        return signatures.computeIfAbsent(root, any -> Signature.of(root, program.dialect()));
    }

    private boolean holds(Check.Premise premise, ProgramRun.Premises premises) {
        Relation count = Queries.count(program, premise.duplicates());
        boolean holds =
                premises.holds(premise, () -> staysQuiet(count) || statements.count(statements.finished(count)) == 0);
        if (holds) {
            store.noteQuiet(signature(count));
        }
        return holds;
    }

    private boolean staysQuiet(Relation count) {
        return store.wasQuiet(signature(count)) && changes.staysEmpty(Queries.counted(count));
    }

    /** Merges the inputs' changes, and gives the queries that are still to run. */
    Queries merge() {
        Set<Integer> quiet = new HashSet<>();
        queries.checks().forEach((index, count) -> {
            if (staysQuiet(count)) {
                quiet.add(index);
            }
            if (program.checks().get(index).level() == Level.ERROR) {
                changes.keepNothingOf(count.input());
            }
        });
        Optional<String> key = queries.result()
                .filter(root -> root.columns().contains(Layout.KEY))
                .map(root -> Layout.KEY);
        merged = queries.result()
                .filter(root -> changes.merge(root, signature(root), key))
                .isPresent();
        return queries.rest(quiet, queries.result().filter(root -> !merged))
                .map(changes::whole)
                .finished(program);
    }

    /** Runs those queries. It adds to {@code messages} even if it then fails. */
    ProgramRun.Outcome finish(Queries rest, List<Message> messages) {
        runChecks(rest, messages);
        Optional<Written> written = rest.result().map(statements::writeStored);
        Optional<Signature> result = queries.result().map(this::signature);
        Optional<Storage.InFiles> stored = result.filter(any -> merged).map(store::takeResult);
        written.map(Written::rows)
                .or(() -> stored.map(Storage.InFiles::rows))
                .ifPresent(rows -> audit.put(Count.rows(program.result()), rows));
        audit.count(rest.counts(), statements);
        Work work = merged && !changes.inputsChanged()
                ? Work.NONE
                : merged || changes.mergedStates() ? Work.CHANGE : Work.WHOLE;
        return new ProgramRun.Outcome(
                work,
                written,
                stored,
                () -> store.kept(result),
                Stream.concat(audit.figures().stream(), Retries.figures(program.precautions()))
                        .toList());
    }

    private void runChecks(Queries rest, List<Message> messages) {
        Problems errors = new Problems();
        for (int i = 0; i < program.checks().size(); i++) {
            Check check = program.checks().get(i);
            if (i > 0 && program.checks().get(i - 1).group() != check.group()) {
                errors.throwIfAny();
            }
            long count = Optional.ofNullable(rest.checks().get(i))
                    .map(statements::count)
                    .orElse(0L);
            audit.put(check.offenders(), count);
            if (count == 0) {
                Optional.ofNullable(queries.checks().get(i))
                        .map(this::signature)
                        .ifPresent(store::noteQuiet);
            } else if (check.level() != Level.ERROR) {
                messages.add(new Message(
                        check.level(),
                        CheckReport.of(
                                check,
                                count,
                                statements.query(requireNonNull(rest.samples().get(i))))));
            } else if (checksInPassing) {
                // A check within the result has not run yet, and may have something to report too.
                throw Retries.blame();
            } else {
                errors.add(CheckReport.of(
                        check, count, statements.query(statements.finished(Queries.alone(program, check.samples())))));
            }
        }
        errors.throwIfAny();
    }
}
