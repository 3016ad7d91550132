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
import dev.edk.internal.program.Count;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Program;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Term;
import dev.edk.internal.step.PipelineStep;
import dev.edk.internal.step.StepSite;
import dev.edk.internal.step.check.CheckStep;
import dev.edk.internal.step.query.SqlStep;
import dev.edk.type.StreamType;
import java.time.Instant;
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

    private record Beginning(String input, List<Step> steps) {}

    StepChains(Lowering lowering, Precautions precautions) {
        this.lowering = lowering;
        this.script = new Script(lowering.dialect(), precautions, this);
    }

    Program program() {
        return script.finish(chain(lowering.pipeline()));
    }

    FailingRowsSql failing(Function<String, Optional<Pipeline>> earlier) {
        script.failures().tolerate();
        chain(lowering.pipeline());
        return new FailingRowsSql(
                script,
                new RowOrigins(
                        script,
                        lowering.layouts(),
                        name -> earlier.apply(name)
                                .map(stored -> script.within(Script.Role.VIEW, () -> chain(stored)))));
    }

    @Override
    public Stage read(String stream) {
        if (stream.equals(Pipeline.NOTHING)) {
            return Stage.oneRow(script);
        }
        Pipeline steps = unnamed.get(stream);
        if (steps != null) {
            return script.within(Script.Role.UNNAMED, () -> chain(steps));
        }
        return lowering.views()
                .apply(stream)
                .map(view -> script.within(Script.Role.VIEW, () -> chain(view)))
                .map(rows -> new Stage(rows.relation(), rows.type(), rows.key(), rows.columns()))
                .orElseGet(() -> Stage.scan(script, stream, lowering.layouts().apply(stream)));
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
    public Stage history(StreamType type) {
        return Stage.scan(script, lowering.pipeline().name(), Layout.computed(type));
    }

    @Override
    public Instant now() {
        return lowering.now();
    }

    private Stage chain(Pipeline pipeline) {
        PipelineTypes types = Optional.ofNullable(owners.get(pipeline.name()))
                .orElseGet(() -> new PipelineTypes(
                        pipeline, name -> lowering.layouts().apply(name).type()));
        for (Pipeline each : pipeline.unnamed()) {
            unnamed.put(each.name(), each);
            owners.put(each.name(), types);
        }
        List<Step> steps = pipeline.steps();
        IntFunction<Beginning> first = count -> new Beginning(pipeline.input(), steps.subList(0, count));
        int done = IntStream.rangeClosed(1, steps.size())
                .filter(count -> lowered.containsKey(first.apply(count)))
                .max()
                .orElse(0);
        Stage stage =
                done > 0 ? requireNonNull(lowered.get(first.apply(done))).renamed(script) : read(pipeline.input());
        for (int i = done; i < steps.size(); i++) {
            script.begin(i + 1, steps.get(i));
            if (!(steps.get(i) instanceof CheckStep)) {
                script.checks().endGroup();
            }
            if (!(steps.get(i) instanceof SqlStep)) {
                script.figures().add("", "rows_in", Count.rows(stage.relation()));
            }
            stage = step(steps.get(i), stage, types);
            script.figures().add("", "rows_out", Count.rows(stage.relation()));
            lowered.put(first.apply(i + 1), stage);
        }
        return stage;
    }

    private Stage step(Step step, Stage input, PipelineTypes types) {
        RowMapping mapping = step.mapping();
        Optional<Stage> right = mapping.joined().map(other -> read(other.stream()));
        VisibleRows next = input.visible().then(step, types::of);
        Stage output = script.loweredSteps()
                .watch(
                        step,
                        input,
                        right,
                        () -> ((PipelineStep) step).lower(new StepSite(script, input, right, next.type())));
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
                        : next.type().order().isEmpty() ? List.of() : input.order());
    }
}
