package dev.edk.internal.run;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Figure;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Written;
import dev.edk.internal.pipeline.Lowering;
import dev.edk.internal.program.Check;
import dev.edk.internal.program.Count;
import dev.edk.internal.program.MergeQueries;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Program;
import dev.edk.internal.program.Queries;
import dev.edk.internal.program.Retry;
import dev.edk.internal.render.Statement;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a pipeline on an engine: first as SQL that is close to what one would write by hand, and then with the {@link Retries} that it needs. */
public final class ProgramRun {
    /** What the steps gave. */
    public record Outcome<T>(T rows, List<Figure> figures) {}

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

    /** {@code audited} counts every audit figure on the way. */
    public Outcome<Written> run(Lowering lowering, Precautions first, boolean audited) {
        return Retries.run(first, taken -> lowering.lower(taken, false), program -> attempt(program, audited));
    }

    /** As {@link #run}, but by merging where the steps allow. A run that blames a row needs them all at hand, and so never merges. */
    public Outcome<Storage.InFiles> merge(Lowering lowering, Precautions first, boolean audited, Merging merging) {
        return Retries.run(
                first,
                taken -> Optional.of(taken)
                        .filter(each -> !each.has(Retry.BLAME))
                        .map(each -> lowering.lower(each, true))
                        .filter(merging::suits)
                        .orElseGet(() -> lowering.lower(taken, false)),
                program -> {
                    if (program.batching().inputs().isEmpty()) {
                        Outcome<Written> whole = attempt(program, audited);
                        return new Outcome<>(
                                Storage.InFiles.computed(List.of(merging.transaction()
                                        .adopt(
                                                whole.rows().files(),
                                                whole.rows().rows()))),
                                whole.figures());
                    }
                    return attemptMerge(program, audited ? Optional.of(lowering) : Optional.empty(), merging);
                });
    }

    /** Audit figures cover all rows, and so are counted by the {@code audited} lowering of the whole. */
    private Outcome<Storage.InFiles> attemptMerge(Program program, Optional<Lowering> audited, Merging merging) {
        MergeQueries queries =
                MergeQueries.of(program, passed(program, Statements.over(streams, engine, program, scratch)));
        MergeRun merge = new MergeRun(merging, engine, streams, program, queries);
        Statements statements = merge.bringUpToDate();
        Audit audit = new Audit(program, streams);
        runChecks(
                program,
                queries.checks(),
                true,
                statements,
                i -> statements.query(requireNonNull(queries.samples().get(i))),
                audit);
        Storage.InFiles storage = merge.storage(queries.result().map(statements::write));
        audit.put(
                Count.rows(program.result()),
                storage.segments().stream().mapToLong(Segment::rows).sum());
        return new Outcome<>(
                storage,
                Stream.of(
                                audited
                                        .map(whole -> Audit.of(whole, program.precautions(), engine, streams, scratch))
                                        .orElseGet(audit::figures)
                                        .stream(),
                                merge.figures(),
                                Retries.figures(program.precautions()))
                        .flatMap(each -> each)
                        .toList());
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
                    samples(program, statements),
                    audit);
            audit.count(Queries.counts(program, audited ? audit.missing() : List.of()), statements);
            return figures(audit, program);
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

    private Outcome<Written> attempt(Program program, boolean audited) {
        Statements statements = Statements.over(streams, engine, program, scratch);
        Set<Integer> passed = passed(program, statements);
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

        boolean inPassing =
                passed.size() + queries.checks().size() < program.checks().size();
        runChecks(program, queries.checks(), inPassing, statements, samples(program, statements), audit);
        Written written = statements.write(queries.result());
        audit.put(resultRows, written.rows());
        audit.count(queries.counts(), statements);
        return new Outcome<>(written, figures(audit, program));
    }

    private static List<Figure> figures(Audit audit, Program program) {
        return Stream.concat(audit.figures().stream(), Retries.figures(program.precautions()))
                .toList();
    }

    private static IntFunction<List<List<@Nullable String>>> samples(Program program, Statements statements) {
        return i -> statements.query(Queries.samples(program, program.checks().get(i)));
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

    /** {@code inPassing} says that further checks run by other means. {@code samples} fetches the rows to show for a check. */
    private void runChecks(
            Program program,
            Map<Integer, Statement> queries,
            boolean inPassing,
            Statements statements,
            IntFunction<List<List<@Nullable String>>> samples,
            Audit audit) {
        messages.clear();
        Problems errors = new Problems();
        for (int i = 0; i < program.checks().size(); i++) {
            Check check = program.checks().get(i);
            if (i > 0 && program.checks().get(i - 1).group() != check.group()) {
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
                throw Retries.blame();
            }
            if (count > 0) {
                report(check, CheckReport.of(check, count, samples.apply(i)), errors);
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
