package dev.edk.internal.lower;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.graph.PipelineTypes;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.step.EarlierRows;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.internal.lower.failing.FailingRowsSql;
import dev.edk.internal.lower.failing.RowOrigins;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.lower.rows.StepInputs;
import dev.edk.internal.program.Count;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Program;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Lowers the chains of steps in one program: the pipeline's own, and in their places its views and its steps without a name. */
final class StepChains implements StepInputs {
    private final Lowering lowering;
    private final Script script;
    private final Map<String, StreamDefinition.Pipeline> unnamed = new HashMap<>();

    /** For steps without a name, the types of the pipeline that lists them. */
    private final Map<String, PipelineTypes> owners = new HashMap<>();

    /** Chains that begin alike share that work, and run its checks once. */
    private final Map<Beginning, Stage> lowered = new HashMap<>();

    private record Beginning(String input, List<Step> steps) {}

    StepChains(Lowering lowering, Precautions precautions) {
        this.lowering = lowering;
        this.script = new Script(lowering.dialect(), precautions, this);
    }

    Program program(boolean byFile) {
        return script.finish(chain(lowering.pipeline(), byFile));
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
        if (stream.equals(StreamDefinition.Pipeline.NOTHING)) {
            return script.nothing();
        }
        StreamDefinition.Pipeline steps = unnamed.get(stream);
        if (steps != null) {
            return script.within(Script.Role.UNNAMED, () -> chain(steps, false));
        }
        return lowering.views()
                .apply(stream)
                .map(view -> script.within(Script.Role.VIEW, () -> chain(view, false)))
                .map(rows -> new Stage(rows.relation(), rows.type(), rows.key(), rows.columns()))
                .orElseGet(() -> script.scan(stream, lowering.layouts().apply(stream), false));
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
    public Optional<Stage> history() {
        return lowering.history().map(layout -> script.scan(lowering.pipeline().name(), layout, false));
    }

    private Stage chain(StreamDefinition.Pipeline pipeline, boolean byFile) {
        PipelineTypes types = Optional.ofNullable(owners.get(pipeline.name()))
                .orElseGet(() -> new PipelineTypes(
                        pipeline, name -> lowering.layouts().apply(name).type()));
        for (StreamDefinition.Pipeline each : pipeline.unnamed()) {
            unnamed.put(each.name(), each);
            owners.put(each.name(), types);
        }
        List<Step> steps = pipeline.steps();
        IntFunction<Beginning> first = count -> new Beginning(pipeline.input(), steps.subList(0, count));
        int done = IntStream.rangeClosed(1, steps.size())
                .filter(count -> lowered.containsKey(first.apply(count)))
                .max()
                .orElse(0);
        Stage stage = done > 0
                ? requireNonNull(lowered.get(first.apply(done))).renamed(script)
                : byFile
                        ? script.scan(pipeline.input(), lowering.layouts().apply(pipeline.input()), true)
                        : read(pipeline.input());
        for (int i = done; i < steps.size(); i++) {
            script.begin(i + 1, steps.get(i));
            script.figure("", "rows_in", Count.rows(stage.relation()));
            stage = step(steps.get(i), stage, types);
            script.figure("", "rows_out", Count.rows(stage.relation()));
            if (!byFile) {
                lowered.put(first.apply(i + 1), stage);
            }
        }
        return stage;
    }

    private Stage step(Step step, Stage input, PipelineTypes types) {
        Optional<Stage> right = step instanceof Step.Join join ? Optional.of(read(join.stream())) : Optional.empty();
        VisibleRows next = input.visible().then(step, types::of);
        Stage output = script.suspects()
                .watch(step, input, right, () -> step.accept(new StepSql(script, input, right, next.type())));
        return new Stage(
                output.relation(),
                next,
                output.key(),
                output.columns(),
                EarlierRows.after(
                        step,
                        input.visible().stage(),
                        input.variables(),
                        right.map(Stage::variables).orElse(Map.of())),
                step instanceof Step.OrderBy
                        ? output.order()
                        : next.type().order().isEmpty() ? List.of() : input.order());
    }
}
