package dev.edk.internal.run;

import dev.edk.diagnostic.Figure;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.QueryFailure;
import dev.edk.internal.pipeline.Lowering;
import dev.edk.internal.program.AuditFigure;
import dev.edk.internal.program.Count;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Program;
import dev.edk.internal.program.Queries;
import dev.edk.internal.sql.Raised;
import dev.edk.internal.tree.Relation;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The audit figures of a program. A deploy counts one that needs its own query only if it is audited. */
public final class Audit {
    /** The value of a figure whose own query fails, on a row that the result does not need. */
    private static final String UNKNOWN = "unknown";

    private final Program program;
    private final Map<Count, String> known = new HashMap<>();

    Audit(Program program, Streams streams) {
        this.program = program;
        program.figures().stream()
                .flatMap(AuditFigure::counts)
                .forEach(count ->
                        count.stream().ifPresent(stream -> known.put(count, Long.toString(streams.rows(stream)))));
    }

    /** All figures of a pipeline that has run, counted now. */
    public static List<Figure> of(
            Lowering lowering, Precautions precautions, Engine engine, Streams streams, Supplier<Path> scratch) {
        return Retries.run(precautions, lowering::lower, program -> {
            Audit audit = new Audit(program, streams);
            audit.count(Queries.counts(program, audit.missing()), new Statements(engine, program, streams, scratch));
            return audit.figures();
        });
    }

    List<Count> missing() {
        return program.figures().stream()
                .flatMap(AuditFigure::counts)
                .filter(count -> !known.containsKey(count))
                .distinct()
                .toList();
    }

    void put(Count count, long value) {
        known.put(count, Long.toString(value));
    }

    void count(Map<List<Count>, Relation> queries, Statements statements) {
        try {
            queries.forEach((counts, tree) -> {
                List<@Nullable String> row = statements.query(tree).get(0);
                IntStream.range(0, counts.size()).forEach(i -> known.put(counts.get(i), String.valueOf(row.get(i))));
            });
        } catch (QueryFailure failure) {
            Optional<Raised> raised = failure.raised();
            if (raised.isEmpty() || program.failures().retryOf(raised.get()).isPresent()) {
                throw failure;
            }
            missing().forEach(count -> known.put(count, UNKNOWN));
        }
    }

    List<Figure> figures() {
        return program.figures().stream()
                .map(figure -> new Figure(
                        figure.origin().step(),
                        figure.origin().operation(),
                        figure.subject(),
                        figure.name(),
                        value(figure)))
                .distinct()
                .toList();
    }

    private String value(AuditFigure figure) {
        List<String> values = figure.counts()
                .map(count -> known.getOrDefault(count, Figure.UNCOUNTED))
                .toList();
        return values.stream()
                .filter(value -> value.equals(Figure.UNCOUNTED) || value.equals(UNKNOWN))
                .findFirst()
                .orElseGet(() -> switch (values.size()) {
                    case 0 -> "0";
                    case 1 -> values.get(0);
                    default -> Long.toString(Long.parseLong(values.get(0)) - Long.parseLong(values.get(1)));
                });
    }
}
