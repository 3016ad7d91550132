package dev.edk.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.PipelineTypes;
import dev.edk.internal.graph.step.EarlierRows;
import dev.edk.internal.graph.step.RowMapping;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.lower.rows.StepInputs;
import dev.edk.internal.pipeline.failing.FailingRowsSql;
import dev.edk.internal.pipeline.failing.RowOrigins;
import dev.edk.internal.pipeline.refresh.BatchedSteps;
import dev.edk.internal.program.Batching;
import dev.edk.internal.program.Count;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Program;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Term;
import dev.edk.internal.step.PipelineStep;
import dev.edk.internal.step.StepSite;
import dev.edk.internal.step.check.CheckStep;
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
    private final Map<String, Pipeline> unnamed = new HashMap<>();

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

    FailingRowsSql failing(Function<String, Optional<Pipeline>> earlier) {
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
        if (stream.equals(Pipeline.NOTHING)) {
            return Stage.oneRow(script);
        }
        Pipeline steps = unnamed.get(stream);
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
                            .orElseGet(() -> Stage.scan(script, stream, layout, false));
                });
    }

    @Override
    public List<String> contents(String stream) {
        Pipeline steps = unnamed.get(stream);
        return steps == null
                ? List.of(stream)
                : steps.reads().stream()
                        .flatMap(name -> contents(name).stream())
                        .distinct()
                        .toList();
    }

    @Override
    public List<Pipeline> steps(String stream) {
        return Stream.ofNullable(unnamed.get(stream))
                .flatMap(own ->
                        Stream.concat(Stream.of(own), own.reads().stream().flatMap(name -> steps(name).stream())))
                .toList();
    }

    @Override
    public Optional<Stage> history() {
        return lowering.history()
                .map(layout -> Stage.scan(script, lowering.pipeline().name(), layout, false));
    }

    private Stage chain(Pipeline pipeline, boolean batched) {
        PipelineTypes types = Optional.ofNullable(owners.get(pipeline.name()))
                .orElseGet(() -> new PipelineTypes(
                        pipeline, name -> lowering.layouts().apply(name).type()));
        for (Pipeline each : pipeline.unnamed()) {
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
            if (!(steps.get(i) instanceof CheckStep)) {
                script.checks().endGroup();
            }
            script.figures().add("", "rows_in", Count.rows(stage.relation()));
            Step step = steps.get(i);
            Stage input = stage;
            stage = batches.map(each -> each.lower(step, input, rows -> step(step, rows, types)))
                    .orElseGet(() -> step(step, input, types));
            script.figures().add("", "rows_out", Count.rows(stage.relation()));
            lowered.put(first.apply(i + 1), stage);
        }
        return stage;
    }

    private Stage step(Step step, Stage input, PipelineTypes types) {
        RowMapping mapping = step.mapping();
        Optional<Stage> right = mapping.joined().map(other -> read(other.stream()));
        VisibleRows next = input.visible().then(step, types::of);
        Function<String, Stage> added = stream ->
                input.batched().isPresent() ? batches.orElseThrow().settled(read(stream, true)) : read(stream);
        Stage output = script.loweredSteps()
                .watch(
                        step,
                        input,
                        right,
                        () -> ((PipelineStep) step).lower(new StepSite(script, input, right, next.type(), added)));
        Map<String, Term> earlier = EarlierRows.after(
                mapping.effect(),
                input.visible().stage(),
                input.variables(),
                right.map(Stage::variables).orElse(Map.of()));
        right.ifPresent(any -> earlier.putAll(output.earlier()));
        return new Stage(
                output.relation(),
                next,
                output.key(),
                output.columns(),
                earlier,
                mapping.order().isPresent()
                        ? output.order()
                        : next.type().order().isEmpty() ? List.of() : input.order(),
                output.batched());
    }
}
