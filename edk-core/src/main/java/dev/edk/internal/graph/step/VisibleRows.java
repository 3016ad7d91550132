package dev.edk.internal.graph.step;

import dev.edk.diagnostic.EdkException;
import dev.edk.type.Field;
import dev.edk.type.OrderTerm;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
        List<Field> columns = type.columns().stream()
                .map(column -> new Field(column.name(), column.type().orNull()))
                .toList();
        StreamType optional = new StreamType(type.key().map(Type::orNull), type.keyName(), Type.struct(columns));
        return new VisibleRows(optional, nullable, stage);
    }

    /** Checks a step, and infers what the next one sees. */
    public VisibleRows then(Step step, Function<String, VisibleRows> streams) {
        StreamType output = output(step, new StepInput(this, streams));
        RowMapping mapping = step.mapping();
        List<String> optional = mapping.optionalSides();
        boolean leftMissing = optional.contains(Scope.HAS_LEFT);
        List<OrderTerm> order = mapping.order()
                .map(terms -> terms.stream()
                        .map(key -> new OrderTerm(key.value().type(), key.descending()))
                        .toList())
                .orElse(mapping.effect() == RowMapping.Effect.REPLACES || leftMissing ? List.of() : type.order());
        Map<String, Type> left = optionalIf(leftMissing).variables();
        Map<String, Type> right = mapping.joined()
                .map(other -> streams.apply(other.stream()).optionalIf(optional.contains(Scope.HAS_RIGHT)))
                .map(VisibleRows::variables)
                .orElse(Map.of());
        Map<String, Type> next = EarlierRows.after(mapping.effect(), stage, left, right);
        optional.forEach(side -> next.put(EarlierRows.marker(stage, side), Type.BOOLEAN.orNull()));
        return new VisibleRows(output.withOrder(order), next, mapping.stageAfter(stage));
    }

    private StreamType output(Step step, StepInput input) {
        try {
            if (!step.takesValue()) {
                StepInput.requireCollection(type, "The input of this step");
            }
            StreamType output = step.type(input);
            return output.withKeyCopies(output.keyed() ? step.keyCopies(input) : Map.of());
        } catch (EdkException e) {
            throw e.at(step.at());
        }
    }
}
