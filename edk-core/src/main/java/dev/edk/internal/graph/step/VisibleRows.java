package dev.edk.internal.graph.step;

import dev.edk.internal.graph.expression.Scope;
import dev.edk.type.Field;
import dev.edk.type.OrderTerm;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What a step can see: its input's type, and the types of the {@link EarlierRows} at that stage. */
public record VisibleRows(StreamType type, Map<String, Type> earlier, int stage) {
    /** The start of a pipeline. A stream's order is for its readers, and not for the steps after it. */
    public static VisibleRows of(StreamType stream) {
        return new VisibleRows(stream.withOrder(List.of()), Map.of(), 0);
    }

    /** The row's columns, its key and the earlier rows. */
    public Map<String, Type> variables() {
        Map<String, Type> all = new LinkedHashMap<>();
        type.columns().forEach(column -> all.put(Scope.ROW + column.name(), column.type()));
        type.key().ifPresent(key -> all.put(Scope.KEY, key));
        all.putAll(earlier);
        return all;
    }

    /** As a side of a join that may have no row. */
    public VisibleRows optionalIf(boolean missing) {
        if (!missing) {
            return this;
        }
        Map<String, Type> nullable = new LinkedHashMap<>(earlier);
        nullable.replaceAll((name, each) -> each.orNull());
        return new VisibleRows(
                new StreamType(
                        type.key().map(Type::orNull),
                        type.keyName(),
                        Type.struct(type.columns().stream()
                                .map(column ->
                                        new Field(column.name(), column.type().orNull()))
                                .toList())),
                nullable,
                stage);
    }

    /** Checks a step, and infers what the next one sees. */
    public VisibleRows then(Step step, Function<String, VisibleRows> streams) {
        StreamType output = StepTypes.output(step, this, streams);
        Optional<Step.Join> join =
                Optional.of(step).filter(Step.Join.class::isInstance).map(Step.Join.class::cast);
        boolean leftMissing =
                join.filter(each -> each.kind().keepsUnmatchedRight()).isPresent();
        EarlierRows.Effect effect = EarlierRows.effect(step);
        List<OrderTerm> order = step instanceof Step.OrderBy sorted
                ? sorted.order().stream()
                        .map(key -> new OrderTerm(key.value().type(), key.descending()))
                        .toList()
                : effect == EarlierRows.Effect.REPLACES || leftMissing ? List.of() : type.order();
        Map<String, Type> next = EarlierRows.after(
                step,
                stage,
                optionalIf(leftMissing).variables(),
                join.map(each -> streams.apply(each.stream())
                                .optionalIf(each.kind().keepsUnmatchedLeft())
                                .variables())
                        .orElse(Map.of()));
        join.ifPresent(each -> each.kind()
                .optionalSides()
                .forEach(side -> next.put(EarlierRows.marker(stage, side), Type.BOOLEAN.orNull())));
        return new VisibleRows(output.withOrder(order), next, effect == EarlierRows.Effect.SAME ? stage : stage + 1);
    }
}
