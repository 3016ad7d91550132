package dev.edk.internal.lower;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.graph.PipelineTypes;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.step.EarlierRows;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.internal.lower.failing.FailingRowsSql;
import dev.edk.internal.lower.failing.RowOrigins;
import dev.edk.internal.lower.refresh.BatchedSteps;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.lower.rows.StepInputs;
import dev.edk.internal.program.Batching;
import dev.edk.internal.program.Count;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Program;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lowers the chains of steps in one program: the pipeline's own, and in their places its views and its steps without a name. */
final class StepChains implements StepInputs {
    private final Lowering lowering;
    private final Script script;
    private final Map<String, StreamDefinition.Pipeline> unnamed = new HashMap<>();

    /** For steps without a name, the types of the pipeline that lists them. */
    private final Map<String, PipelineTypes> owners = new HashMap<>();

    /** Chains that begin alike share that work, and run its checks once. */
    private final Map<Beginning, Stage> lowered = new HashMap<>();

    private final Optional<BatchedSteps> batches;

    private record Beginning(String input, boolean batched, List<Step> steps) {}

    StepChains(Lowering lowering, Precautions precautions, boolean batched) {
        this.lowering = lowering;
        this.script = new Script(lowering.dialect(), precautions, this, batched);
        this.batches = batched ? Optional.of(new BatchedSteps(script)) : Optional.empty();
    }

    Program program() {
        Stage result = chain(lowering.pipeline(), batches.isPresent());
        return script.finish(result, batches.map(steps -> steps.finish(result)).orElse(Batching.NONE));
    }

    FailingRowsSql failing(Function<String, Optional<StreamDefinition.Pipeline>> earlier) {
        script.failures().tolerate();
        chain(lowering.pipeline(), false);
        return new FailingRowsSql(
                script,
                new RowOrigins(
                        script,
                        lowering.layouts(),
                        name -> earlier.apply(name)
                                .map(stored -> script.within(Script.Role.VIEW, () -> chain(stored, false)))));
    }

    @Override
    public Stage read(String stream) {
        return read(stream, false);
    }

    private Stage read(String stream, boolean batched) {
        if (stream.equals(StreamDefinition.Pipeline.NOTHING)) {
            return script.nothing();
        }
        StreamDefinition.Pipeline steps = unnamed.get(stream);
        if (steps != null) {
            return script.within(Script.Role.UNNAMED, () -> chain(steps, batched));
        }
        return lowering.views()
                .apply(stream)
                .map(view -> script.within(Script.Role.VIEW, () -> chain(view, batched)))
                .map(rows -> new Stage(rows.relation(), rows.type(), rows.key(), rows.columns()).in(rows.batched()))
                .orElseGet(() -> {
                    Layout layout = lowering.layouts().apply(stream);
                    return batches.map(each -> each.scan(stream, layout, batched))
                            .orElseGet(() -> script.scan(stream, layout, false));
                });
    }

    @Override
    public List<String> contents(String stream) {
        StreamDefinition.Pipeline steps = unnamed.get(stream);
        return steps == null
                ? List.of(stream)
                : steps.reads().stream()
                        .flatMap(name -> contents(name).stream())
                        .distinct()
                        .toList();
    }

    @Override
    public List<StreamDefinition.Pipeline> steps(String stream) {
        return Stream.ofNullable(unnamed.get(stream))
                .flatMap(own ->
                        Stream.concat(Stream.of(own), own.reads().stream().flatMap(name -> steps(name).stream())))
                .toList();
    }

    @Override
    public Optional<Stage> history() {
        return lowering.history().map(layout -> script.scan(lowering.pipeline().name(), layout, false));
    }

    private Stage chain(StreamDefinition.Pipeline pipeline, boolean batched) {
        PipelineTypes types = Optional.ofNullable(owners.get(pipeline.name()))
                .orElseGet(() -> new PipelineTypes(
                        pipeline, name -> lowering.layouts().apply(name).type()));
        for (StreamDefinition.Pipeline each : pipeline.unnamed()) {
            unnamed.put(each.name(), each);
            owners.put(each.name(), types);
        }
        List<Step> steps = pipeline.steps();
        IntFunction<Beginning> first = count -> new Beginning(pipeline.input(), batched, steps.subList(0, count));
        int done = IntStream.rangeClosed(1, steps.size())
                .filter(count -> lowered.containsKey(first.apply(count)))
                .max()
                .orElse(0);
        Stage stage = done > 0
                ? requireNonNull(lowered.get(first.apply(done))).renamed(script)
                : read(pipeline.input(), batched);
        for (int i = done; i < steps.size(); i++) {
            script.begin(i + 1, steps.get(i));
            script.figure("", "rows_in", Count.rows(stage.relation()));
            Step step = steps.get(i);
            Stage input = stage;
            stage = batches.map(each -> each.lower(step, input, rows -> step(step, rows, types)))
                    .orElseGet(() -> step(step, input, types));
            script.figure("", "rows_out", Count.rows(stage.relation()));
            lowered.put(first.apply(i + 1), stage);
        }
        return stage;
    }

    private Stage step(Step step, Stage input, PipelineTypes types) {
        Optional<Stage> right = step instanceof Step.Join join ? Optional.of(read(join.stream())) : Optional.empty();
        VisibleRows next = input.visible().then(step, types::of);
        Function<String, Stage> added = stream ->
                input.batched().isPresent() ? batches.orElseThrow().settled(read(stream, true)) : read(stream);
        Stage output = script.suspects()
                .watch(step, input, right, () -> step.accept(new StepSql(script, input, right, next.type(), added)));
        Map<String, Term> earlier = EarlierRows.after(
                step,
                input.visible().stage(),
                input.variables(),
                right.map(Stage::variables).orElse(Map.of()));
        if (step instanceof Step.Join) {
            earlier.putAll(output.earlier());
        }
        return new Stage(
                output.relation(),
                next,
                output.key(),
                output.columns(),
                earlier,
                step instanceof Step.OrderBy
                        ? output.order()
                        : next.type().order().isEmpty() ? List.of() : input.order(),
                output.batched());
    }
}
