package dev.edk.cli.report;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Location;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.SortKey;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.step.summary.CrosstabStep;
import dev.edk.internal.step.summary.RollupStep;
import dev.edk.internal.value.JsonValueReader;
import dev.edk.internal.value.Values;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells which nulls of a stream mean "all". {@code step} is the rollup, cube or cross table whose key the stream has, if there is one. */
record Subtotals(StreamType type, Optional<Step> step) {
    private static final String MARGIN = CrosstabStep.MARGIN;

    Subtotals {
        step = step.filter(each -> each instanceof RollupStep || each instanceof CrosstabStep);
    }

    private List<String> parts() {
        return step.orElseThrow() instanceof RollupStep rollup
                ? rollup.key().type().names()
                : List.of("row", "column");
    }

    private List<String> columns() {
        return type.flatColumns().stream().map(Field::name).toList();
    }

    private String columnOf(String part) {
        return type.flatKey().get(type.key().orElseThrow().indexOf(part));
    }

    private String cell(List<@Nullable String> row, String part) {
        return requireNonNull(row.get(columns().indexOf(columnOf(part))));
    }

    /** The parts of the key that a row totals over. */
    private List<?> over(List<@Nullable String> row) {
        List<String> parts = parts();
        if (step.orElseThrow() instanceof RollupStep rollup) {
            return rollup.cube()
                    ? Values.parts(new JsonValueReader(Type.set(Type.STRING)).parse(cell(row, RollupStep.TOTALLED)))
                    : parts.subList(parts.size() - Integer.parseInt(cell(row, RollupStep.LEVEL)), parts.size());
        }
        String margin = cell(row, MARGIN);
        return parts.stream()
                .filter(part -> !margin.equals("cell") && !margin.equals(part))
                .toList();
    }

    /** The places of the flat columns that a row totals over. */
    Set<Integer> totalled(List<@Nullable String> row) {
        if (step.isEmpty()) {
            return Set.of();
        }
        List<String> columns = columns();
        List<?> parts = over(row);
        return IntStream.range(0, columns.size())
                .filter(i -> parts.stream()
                        .anyMatch(part -> columns.get(i).equals(columnOf((String) part))
                                || List.of(part).equals(type.keyCopies().get(columns.get(i)))))
                .boxed()
                .collect(Collectors.toSet());
    }

    boolean isTotal(List<@Nullable String> row) {
        return step.isPresent() && over(row).size() == parts().size();
    }

    /** An order in which the total comes first. */
    List<SortKey> totalFirst() {
        Node key = Nodes.variable(Scope.KEY, type.key().orElseThrow());
        return List.of(new SortKey(
                step.orElseThrow() instanceof RollupStep
                        ? Nodes.get(key, RollupStep.LEVEL)
                        : ImmutableNode.Call.of(
                                LogicFunction.EQUAL_TO,
                                List.of(Nodes.get(key, MARGIN), Nodes.literal(Type.STRING, "grand")),
                                Location.UNKNOWN),
                true));
    }
}
