package dev.edk.internal.run;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Written;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.pipeline.Lowering;
import dev.edk.internal.pipeline.failing.FailingRowsSql;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Retry;
import dev.edk.internal.sql.Layout;
import dev.edk.type.Field;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Finds all the rows behind the problems that a run of a pipeline has reported, in a run of its own over whole inputs. */
public final class RowSearch {
    /** Rows in scratch files, as {@link FailingRowsSql} writes them. */
    public record Found(Written rows, Layout layout, List<Field> columns) {}

    private final Lowering lowering;
    private final Function<String, Optional<Pipeline>> earlier;
    private final Engine engine;
    private final Streams streams;
    private final Supplier<Path> scratch;

    /** The searches that have been matched to a problem: the problem's code and place, and the search's index. */
    private final Set<List<Object>> used = new HashSet<>();

    /** {@code earlier} gives the stored pipelines through which rows may be followed back. */
    public RowSearch(
            Lowering lowering,
            Function<String, Optional<Pipeline>> earlier,
            Engine engine,
            Streams streams,
            Supplier<Path> scratch) {
        this.lowering = lowering;
        this.earlier = earlier;
        this.engine = engine;
        this.streams = streams;
        this.scratch = scratch;
    }

    /** Ask in the order of the report. It is empty for a problem of a whole value or a group. */
    public Optional<Found> find(Diagnostic problem) {
        Precautions first = Precautions.NONE.and(Retry.WIDE_NUMBERS);
        int searches = lowering.failing(first, earlier).searches(problem).size();
        for (int i = 0; i < searches; i++) {
            List<Object> search = List.of(problem.code(), problem.location(), i);
            if (!used.contains(search)) {
                Found found = run(problem, i, first);
                String count = Long.toString(found.rows().rows());
                if (found.rows().rows() > 0
                        && problem.details().getOrDefault("count", count).equals(count)) {
                    used.add(search);
                    return Optional.of(found);
                }
            }
        }
        return Optional.empty();
    }

    private Found run(Diagnostic problem, int number, Precautions first) {
        Deque<FailingRowsSql.Search> tried = new ArrayDeque<>();
        Written rows = Retries.run(
                first,
                taken -> {
                    tried.push(lowering.failing(taken, earlier)
                            .searches(problem)
                            .get(number)
                            .get());
                    return tried.element().program();
                },
                program -> new Statements(engine, program, streams, scratch).writeResult());
        return new Found(
                rows,
                Layout.computed(tried.element().written()),
                tried.element().columns());
    }
}
