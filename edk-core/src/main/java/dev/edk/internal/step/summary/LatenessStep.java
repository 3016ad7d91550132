package dev.edk.internal.step.summary;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Typing;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.graph.step.Scope.Place;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.step.Phrases;
import dev.edk.internal.step.StepSite;
import dev.edk.internal.step.SubsetStep;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Keeps the rows that are late for their window in the group key, or else the others. The time is read from the source, by row key. */
@JsonTypeName(Step.STORED_AS + "Lateness")
public record LatenessStep(Location at, String source, Node time, long allowedMicros, Node key, boolean keepsLate)
        implements SubsetStep {

    @Override
    public String name() {
        return "watermark";
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return new LatenessStep(at, source, change.apply(time), allowedMicros, change.apply(key), keepsLate);
    }

    @Override
    public StreamType type(StepInput input) {
        StreamType watched = input.scope().stream(source);
        Typing.require(
                watched.key().equals(input.type().key()) && allowedMicros >= 0,
                "A watermark needs the rows' keys from " + source + ", and a lateness that is not negative.");

        Scope.of(VisibleRows.of(watched), input.streams()).check(time, Place.ROW);
        GroupKeys.check(input.scope(), key);
        Typing.require(
                Nodes.groupers(key).stream()
                                .filter(call -> ((Grouper) call.function()).timed())
                                .count()
                        == 1,
                "Under a watermark, a group key holds one time window only.");
        Type marked = time.type().required();
        for (Node.Call call : Nodes.groupers(key)) {
            Type grouped = call.operands().get(0).type().required();
            if (((Grouper) call.function()).timed() && !grouped.equals(marked)) {
                throw Code.TYPE_MISMATCH
                        .because("The watermark is on " + marked + ", but "
                                + call.function().label() + " is on " + grouped
                                + ". A date ends at another time in each zone.")
                        .withHelp("Give both the same, converting one with toDate() or atStartOfDay().")
                        .at(call.at())
                        .error();
            }
        }
        return input.type();
    }

    @Override
    public Stage lower(StepSite site) {
        return new LatenessSql(site.script(), site.input(), this).lower();
    }

    @Override
    public String sentence() {
        return (keepsLate ? "Keeps" : "Drops") + " the rows that came too late for their " + Phrases.key(key) + ".";
    }

    @Override
    public String detail() {
        return (keepsLate ? "keeps" : "drops") + " rows late for " + Formula.of(key);
    }

    @Override
    public List<String> named() {
        return List.of(source);
    }

    @Override
    public Optional<Step> opposite() {
        return keepsLate ? Optional.empty() : Optional.of(new LatenessStep(at, source, time, allowedMicros, key, true));
    }
}
