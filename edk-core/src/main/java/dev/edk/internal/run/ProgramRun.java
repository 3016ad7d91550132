package dev.edk.internal.run;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Figure;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.diagnostic.Problems;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.QueryFailure;
import dev.edk.internal.engine.Written;
import dev.edk.internal.lower.Lowering;
import dev.edk.internal.program.Check;
import dev.edk.internal.program.Count;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Program;
import dev.edk.internal.program.Queries;
import dev.edk.internal.program.Retry;
import dev.edk.internal.render.Statement;
import dev.edk.internal.sql.Raised;
import dev.edk.internal.workspace.record.Segment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a pipeline on an engine: first as SQL that is close to what one would write by hand, and then with the {@link Retries} that it needs. */
public final class ProgramRun {
    /** What the steps gave. {@code partials} are the results by file that a later run may merge. */
    public record Outcome(Written written, List<Segment> partials, List<Figure> figures, List<Message> messages) {}

    /** Knows, or finds out and remembers, whether a premise holds. */
    public interface Premises {
        boolean holds(Check.Premise premise, BooleanSupplier find);
    }

    private final Engine engine;
    private final Streams streams;
    private final Premises premises;
    private final Supplier<Path> scratch;
    private final List<Message> messages = new ArrayList<>();

    public ProgramRun(Engine engine, Streams streams, Premises premises, Supplier<Path> scratch) {
        this.engine = engine;
        this.streams = streams;
        this.premises = premises;
        this.scratch = scratch;
    }

    /** What was reported so far, also after a failure. */
    public List<Message> messages() {
        return List.copyOf(messages);
    }

    /** {@code audited} counts every audit figure on the way. A run that blames a row needs them all at hand, and so never merges. */
    public Outcome run(Lowering lowering, Precautions first, boolean audited, Optional<PartialResults> folder) {
        return Retries.run(
                first,
                taken -> lowering.lower(taken, folder.isPresent() && !taken.has(Retry.BLAME)),
                program -> attempt(program, audited, folder));
    }

    /** Runs the checks of a view, computes no more of it than they need, and gives its audit figures. */
    public List<Figure> check(Lowering view, Precautions first, boolean audited) {
        return Retries.run(first, taken -> view.lower(taken, false), program -> {
            Statements statements = Statements.over(streams, engine, program, scratch);
            Audit audit = new Audit(program, streams);
            runChecks(
                    program,
                    Queries.checksAlone(program, passed(program, statements)),
                    false,
                    statements,
                    statements,
                    audit);
            audit.count(Queries.counts(program, audited ? audit.missing() : List.of()), statements);
            return Stream.concat(audit.figures().stream(), Retries.figures(program.precautions()))
                    .toList();
        });
    }

    /** The rows of a view whose checks have passed. */
    public static Written unchecked(
            Lowering view, Precautions first, Engine engine, Streams streams, Supplier<Path> scratch) {
        return Retries.run(
                first,
                taken -> view.lower(taken, false),
                program -> Statements.over(streams, engine, program, scratch).write(Queries.resultAlone(program)));
    }

    private Outcome attempt(Program program, boolean audited, Optional<PartialResults> folder) {
        Statements whole = Statements.over(streams, engine, program, scratch);
        Set<Integer> passed = passed(program, whole);
        Audit audit = new Audit(program, streams);
        Count resultRows = Count.rows(program.result());
        List<Count> wanted = !audited
                ? List.of()
                : audit.missing().stream()
                        .filter(count -> !count.equals(resultRows)
                                && program.checks().stream()
                                        .noneMatch(check -> check.offenders().equals(count)))
                        .toList();
        Queries queries = Queries.of(program, passed, wanted);
        Optional<PartialResults.Merge> merge = folder.filter(
                        each -> !queries.tables().isEmpty())
                .map(partials -> partials.bringUpToDate(queries.tables(), engine, program, streams, scratch));
        Statements statements = merge.map(PartialResults.Merge::statements).orElse(whole);

        boolean inPassing =
                passed.size() + queries.checks().size() < program.checks().size();
        runChecks(program, queries.checks(), inPassing, statements, whole, audit);
        Written written = statements.write(queries.result());
        audit.put(resultRows, written.rows());
        audit.count(queries.counts(), statements);
        return new Outcome(
                written,
                merge.map(PartialResults.Merge::segments).orElse(List.of()),
                Stream.of(
                                audit.figures().stream(),
                                merge.stream().flatMap(each -> each.figures().stream()),
                                Retries.figures(program.precautions()))
                        .flatMap(each -> each)
                        .toList(),
                messages());
    }

    /** The checks whose premises hold. */
    private Set<Integer> passed(Program program, Statements whole) {
        return IntStream.range(0, program.checks().size())
                .boxed()
                .filter(i -> program.checks()
                        .get(i)
                        .premise()
                        .filter(premise -> holds(premise, program, whole))
                        .isPresent())
                .collect(Collectors.toSet());
    }

    /** {@code inPassing} says that further checks run within the result. The rows to show come from the {@code whole} input. */
    private void runChecks(
            Program program,
            Map<Integer, Statement> queries,
            boolean inPassing,
            Statements statements,
            Statements whole,
            Audit audit) {
        messages.clear();
        Problems errors = new Problems();
        for (int i = 0; i < program.checks().size(); i++) {
            Check check = program.checks().get(i);
            if (i > 0 && program.checks().get(i - 1).row() != check.row()) {
                errors.throwIfAny();
            }
            Statement query = queries.get(i);
            long count = query == null
                    ? 0
                    : Long.parseLong(
                            requireNonNull(statements.query(query).get(0).get(0)));
            audit.put(check.offenders(), count);
            if (count > 0 && check.level() == Level.ERROR && inPassing) {
                // A check within the result has not run yet, and may have something to report too.
                throw new QueryFailure(
                        QueryFailure.Kind.RAISED, Code.ENGINE_FAILURE.because(Raised.message(0, "CHECK")));
            }
            if (count > 0) {
                report(check, CheckReport.of(check, count, whole.query(Queries.samples(program, check))), errors);
            }
        }
        errors.throwIfAny();
    }

    private boolean holds(Check.Premise premise, Program program, Statements statements) {
        return premises.holds(
                premise,
                () -> Queries.counts(program, List.of(premise.duplicates())).values().stream()
                        .allMatch(query ->
                                "0".equals(statements.query(query).get(0).get(0))));
    }

    private void report(Check check, Diagnostic problem, Problems errors) {
        if (check.level() == Level.ERROR) {
            errors.add(problem);
        } else {
            messages.add(new Message(check.level(), problem));
        }
    }
}
