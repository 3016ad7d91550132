package dev.edk.internal.lower;

import dev.edk.internal.program.Count;
import dev.edk.sql.Dialect;
import java.util.function.Function;
import dev.edk.sql.Layout;
import java.util.List;
import dev.edk.internal.tree.Origin;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Program;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.graph.Step;
import dev.edk.graph.StepOutline;
import dev.edk.graph.StepTypes;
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
