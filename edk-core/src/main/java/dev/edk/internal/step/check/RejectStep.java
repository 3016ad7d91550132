package dev.edk.internal.step.check;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.step.Phrases;
import dev.edk.internal.step.PipelineStep;
import dev.edk.internal.step.StepSite;
import dev.edk.internal.step.SubsetStep;
import dev.edk.internal.step.row.FilterStep;
import dev.edk.type.StreamType;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Drops the rows where the condition is true, and warns of them. {@link Rejections} gives them a stream of their own. */
@JsonTypeName(Step.STORED_AS + "Reject")
public record RejectStep(Location at, Node condition, Node message) implements SubsetStep {
    private CheckStep check() {
        return new CheckStep(at, Level.WARNING, false, condition, message);
    }

    /** It keeps the rows that pass, also where the condition is null. */
    Step filter() {
        return new FilterStep(at, condition).opposite().orElseThrow();
    }

    @Override
    public String name() {
        return "rejectEvery";
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return new RejectStep(at, change.apply(condition), change.apply(message));
    }

    @Override
    public Step rewriteMessage(UnaryOperator<Node> change) {
        return new RejectStep(at, condition, change.apply(message));
    }

    @Override
    public StreamType type(StepInput input) {
        return check().type(input);
    }

    @Override
    public Stage lower(StepSite site) {
        check().lower(site, Level.WARNING, Code.CHECK_WARNED.because("`rejectEvery` set $0 aside."));
        return ((PipelineStep) filter()).lower(site);
    }

    @Override
    public String sentence() {
        return "Sets aside the rows where " + Phrases.condition(condition) + ".";
    }

    @Override
    public Optional<Step> opposite() {
        return Optional.of(new FilterStep(at, condition));
    }
}
