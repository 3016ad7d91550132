package dev.edk.internal.lower;

import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepOutline;
import dev.edk.internal.graph.step.StepTypes;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.program.Count;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Program;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.tree.Origin;
import java.util.List;
import java.util.function.Function;

/** Lowers a pipeline's steps to a {@link Program}. {@code layouts} gives the stored form of each stream that they read. */
public record Lowering(String input, List<Step> steps, Function<String, Layout> layouts, Dialect dialect) {
    /** With {@code byFile}, the input is a folder whose files each give partial results. */
    public Program lower(Precautions precautions, boolean byFile) {
        Script script = new Script(dialect, precautions, layouts);
        Stage stage = script.scan(input, byFile);
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            script.begin(new Origin(i + 1, StepOutline.of(step).name(), step.at()));
            script.figure("", "rows_in", Count.rows(stage.relation()));
            stage = step.accept(new StepSql(script, stage, StepTypes.output(step, stage.type(), script::type)));
            script.figure("", "rows_out", Count.rows(stage.relation()));
        }
        return script.finish(stage);
    }
}
