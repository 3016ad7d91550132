package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.internal.function.scalar.DatePeriod;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.step.time.FillGapsStep;
import dev.edk.internal.step.time.VersionsStep;
import dev.edk.internal.text.Text;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Makes the steps that key rows by a group and a time. */
final class TimeSteps {
    private TimeSteps() {}

    private static Node key(Binder binder, Expr<?> group, String name, Expr<?> time) {
        Map<String, Node> parts = Grouping.namedParts(binder, group);
        if (parts.put(name, binder.close(time)) != null) {
            throw Caller.error(
                    Code.DUPLICATE_NAME,
                    "The key would have " + Text.quote(name)
                            + " twice, since the time becomes a part of it. Leave it out of the group.");
        }
        return Nodes.struct(parts, Grouping.describedParts(group));
    }

    static <R extends Row> CollectionPipeline<R> fillGaps(
            CollectionPipeline<R> input,
            Function<R, ? extends Expr<?>> group,
            Function<R, DateExpr> date,
            TemporalUnit period,
            List<DateExpr> bounds) {
        StreamDraft filled = input.draft.then(binder -> {
            DatePeriod counted = Calls.period(period);
            R row = input.input(binder);
            DateExpr day = date.apply(row);
            Node key = key(binder, group.apply(row), day.nameOr("date"), day);
            Ancestry ancestry = input.draft.ancestry();
            Map<String, String> copies = new TreeMap<>();
            row.columns()
                    .forEach((name, column) -> key.type().names().stream()
                            .filter(part -> ancestry.tokenOf(Nodes.get(key, part))
                                    .equals(ancestry.tokenOf(binder.close(column))))
                            .findFirst()
                            .ifPresent(part -> copies.put(name, part)));
            return new FillGapsStep(
                    Caller.location(),
                    key,
                    counted,
                    bounds.stream().map(binder::close).toList(),
                    copies);
        });
        return new CollectionPipeline<>(filled, input.model, Optional.empty());
    }

    static <R extends Row, T extends ScalarExpr<T, ?>> VersionedStream<R, T> versions(
            CollectionPipeline<R> input,
            Function<R, ? extends Expr<?>> key,
            Function<R, T> time,
            List<VersionsStep.Timing> timings) {
        OutputModel<T> when = new OutputModel<>();
        StreamDraft versions = input.draft.then(binder -> {
            if (!input.draft.named()) {
                throw Code.MISPLACED.error(
                        "`versions` adds to what its pipeline has stored, so that pipeline needs a name.",
                        "Write new PipelineBuilder(\"History\").from(rows).versions(...).");
            }
            R row = input.input(binder);
            when.keep(binder, time.apply(row));
            return new VersionsStep(
                    Caller.location(),
                    key(binder, key.apply(row), VersionsStep.FROM, when.get()),
                    timings,
                    Optional.empty());
        });
        return new VersionedStream<>(
                versions.redefined(
                        pipeline -> pipeline.withHistories(RowFields.histories(RowFields.annotations(input.model())))),
                input.model,
                when);
    }
}
