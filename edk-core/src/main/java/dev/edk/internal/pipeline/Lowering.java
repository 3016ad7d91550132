package dev.edk.internal.pipeline;

import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.pipeline.failing.FailingRowsSql;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Program;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.sql.Layout;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/**
 * Lowers a pipeline to a {@link Program}. {@code layouts} gives the form of each named stream that it reads, and {@code views} the
 * definition of those that are not stored. Only versions read {@code now}.
 */
public record Lowering(
        Pipeline pipeline,
        Function<String, Layout> layouts,
        Function<String, Optional<Pipeline>> views,

        Dialect dialect,
        Instant now) {
    public static Lowering of(Pipeline pipeline, Graph graph, Dialect dialect) {
        return new Lowering(
                pipeline,
                name -> Layout.of(graph.stream(name), graph.type(name)),
                name -> graph.stream(name) instanceof Pipeline other && other.view()
                        ? Optional.of(other)
                        : Optional.empty(),
                dialect,
                Instant.now());
    }

    public Lowering at(Instant time) {
        return new Lowering(pipeline, layouts, views, dialect, time);
    }

    /** The searches for failing rows. {@code earlier} gives the stored pipelines through which a row may be followed to its file. */
    public FailingRowsSql failing(Precautions precautions, Function<String, Optional<Pipeline>> earlier) {
        return new StepChains(this, precautions).failing(earlier);
    }

    public Program lower(Precautions precautions) {
        return new StepChains(this, precautions).program();
    }
}
