package dev.edk.internal.run;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Figure;
import dev.edk.internal.engine.QueryFailure;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Program;
import dev.edk.internal.program.Retry;
import dev.edk.internal.sql.Raised;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs a pipeline again with one more precaution, for as long as a failure names one that is not taken yet. */
public final class Retries {
    private static final String FIGURE = "retry";

    private Retries() {}

    static <T> T run(Precautions first, Function<Precautions, Program> lowering, Function<Program, T> attempt) {
        Precautions taken = first;
        while (true) {
            Program program = lowering.apply(taken);
            try {
                return attempt.apply(program);
            } catch (QueryFailure failure) {
                Retry retry = cures(failure, program)
                        .filter(each -> !program.precautions().has(each))
                        .findFirst()
                        .orElseThrow(() -> failure);
                String note = "A run is repeated for " + retry.reason().label();
                System.getLogger("dev.edk").log(System.Logger.Level.DEBUG, note, failure);
                taken = taken.and(retry);
            }
        }
    }

    private static Stream<Retry> cures(QueryFailure failure, Program program) {
        return switch (failure.kind()) {
            case RAISED -> {
                Raised raised = failure.raised().orElseThrow();
                yield Stream.of(program.failures()
                        .retryOf(raised)
                        .orElseThrow(() -> program.failures().problemOf(raised).error()));
            }
            case BAD_VALUE -> Stream.of(Retry.WIDE_NUMBERS, Retry.BLAME);
            case OUT_OF_MEMORY -> Stream.of(Retry.SPILL);
            case INVALID_QUERY -> {
                EdkException fault = Code.INTERNAL_ERROR.error("The engine refused the SQL that EDK wrote. "
                        + failure.diagnostics().get(0).message());
                fault.initCause(failure);
                throw fault;
            }
            case OTHER -> Stream.empty();
        };
    }

    /** Whether a failure only asks for the exact form of one operator. */
    static boolean needsExactForm(EdkException failure, Program program) {
        return failure instanceof QueryFailure query
                && query.raised()
                        .flatMap(program.failures()::retryOf)
                        .filter(retry -> retry.reason() == Retry.Reason.EXACT)
                        .isPresent();
    }

    /** Gives up on a run that has met a fault, for one that can report it in full. */
    static QueryFailure blame() {
        return new QueryFailure(QueryFailure.Kind.RAISED, Code.ENGINE_FAILURE.because(Raised.message(0, "CHECK")));
    }

    /** A run records its retries among its audit figures. */
    static Stream<Figure> figures(Precautions taken) {
        return taken.retries().stream()
                .map(retry -> new Figure(
                        retry.step(),
                        "run",
                        retry.operator(),
                        FIGURE,
                        retry.reason().label()));
    }

    /** The operators whose fast form an earlier run had to give up. The data that caused it is likely still there. */
    public static Precautions learnedFrom(List<Figure> figures) {
        return new Precautions(
                figures.stream()
                        .filter(figure -> figure.name().equals(FIGURE)
                                && figure.operation().equals("run")
                                && figure.step() > 0)
                        .map(figure -> new Retry(Retry.Reason.EXACT, figure.step(), figure.subject()))
                        .toList(),
                false);
    }
}
