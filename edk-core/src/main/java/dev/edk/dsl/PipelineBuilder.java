package dev.edk.dsl;

import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.ImmutablePipeline;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.value.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Starts the pipeline {@code Pipeline.<name>}. */
public final class PipelineBuilder {
    private final String name;
    private final Location at;
    private final boolean view;
    private final Map<String, String> descriptions;
    private final List<String> formerNames;

    /** The name is that of its stream, after "Pipeline.". */
    public PipelineBuilder(String name) {
        this(name, Caller.location(), false, Map.of(), List.of());
    }

    private PipelineBuilder(
            String name, Location at, boolean view, Map<String, String> descriptions, List<String> formerNames) {
        this.name = name;
        this.formerNames = formerNames;
        this.at = at;
        this.view = view;
        this.descriptions = descriptions;
    }

    /** A pipeline that has a name and is never stored. Its checks run at each deploy that changes it, and whatever reads it computes it. */
    public PipelineBuilder view() {
        return new PipelineBuilder(name, at, true, descriptions, formerNames);
    }

    /** Says what the stream is, for {@code stream describe} and the report. A new text rebuilds nothing. */
    public PipelineBuilder describedAs(String text) {
        return new PipelineBuilder(name, at, view, Map.of(StreamDefinition.ITSELF, text.strip()), formerNames);
    }

    /** Gives the pipeline's earlier names, so that it keeps its versions. A name counts in a workspace that has it and lacks the new one. */
    public PipelineBuilder formerly(String... names) {
        return new PipelineBuilder(name, at, view, descriptions, List.of(names));
    }

    /** Reads a named stream, or goes on from steps that have no name. */
    public <R extends Row> CollectionPipeline<R> from(CollectionStream<R> input) {
        return new CollectionPipeline<>(start(input.draft), input.model, input.watermark);
    }

    /** Reads a stream of one value. */
    public <E extends Expr<?>> ValuePipeline<E> from(ValueStream<E> input) {
        return new ValuePipeline<>(start(input.draft), input::model);
    }

    /**
     * Starts with the rows of one DuckDB {@code SELECT}, which reads the given streams by their names. It is checked
     * now, and runs on the embedded engine with DuckDB's arithmetic. The record is a contract, as with
     * {@link CollectionStream#as}. Rows are keyed by their place: in its {@code ORDER BY}, and then by all columns.
     * <pre>{@code
     * new PipelineBuilder("Paid").sql(SaleFields.TYPE, "SELECT id, amount FROM orders WHERE status = 'paid'", orders)
     * }</pre>
     */
    public <R extends Row> CollectionPipeline<R> sql(RowType<R, ?> type, String sql, TemplatePart... streams) {
        return SqlSteps.typed(query(() -> sql, Optional.empty(), Optional.of(type), streams), type);
    }

    /** As {@link #sql(RowType, String, TemplatePart...)}, with columns that may all be null and are read by name. */
    public CollectionPipeline<Row> sql(String sql, TemplatePart... streams) {
        return SqlSteps.untyped(query(() -> sql, Optional.empty(), Optional.empty(), streams));
    }

    /**
     * As {@link #sql(RowType, String, TemplatePart...)}, from a file in the template's folder, which is read now.
     * <pre>{@code new PipelineBuilder("Sales").sqlFile(SaleFields.TYPE, "models/sales.sql", orders)}</pre>
     */
    public <R extends Row> CollectionPipeline<R> sqlFile(RowType<R, ?> type, String path, TemplatePart... streams) {
        return SqlSteps.typed(query(() -> SqlFiles.read(path), Optional.of(path), Optional.of(type), streams), type);
    }

    /** As {@link #sql(String, TemplatePart...)}, from a file in the template's folder, which is read now. */
    public CollectionPipeline<Row> sqlFile(String path, TemplatePart... streams) {
        return SqlSteps.untyped(query(() -> SqlFiles.read(path), Optional.of(path), Optional.empty(), streams));
    }

    private StreamDraft query(
            Supplier<String> sql, Optional<String> file, Optional<RowType<?, ?>> type, TemplatePart... streams) {
        String full = StreamDefinition.PIPELINE + name;
        StreamDraft start = StreamDraft.attempt(full, () -> {
            Names.check("pipeline", name);
            return StreamDraft.fromNothing(ImmutablePipeline.of(full, at, Pipeline.NOTHING, List.of())
                    .withView(view)
                    .withDescriptions(descriptions)
                    .withFormerNames(formerNames));
        });
        return SqlSteps.query(start, sql, file, type, List.of(streams))
                .withLocalTimes(type.map(DataType::hasLocalTimes).orElse(false));
    }

    private StreamDraft start(StreamDraft input) {
        String full = StreamDefinition.PIPELINE + name;
        return StreamDraft.attempt(full, () -> {
            Names.check("pipeline", name);
            return input.checked()
                    .startPipeline(full, true, at, view, descriptions)
                    .redefined(pipeline -> pipeline.withFormerNames(formerNames));
        });
    }
}
