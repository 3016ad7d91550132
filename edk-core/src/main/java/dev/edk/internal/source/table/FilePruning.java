package dev.edk.internal.source.table;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.format.spelling.Spellings;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.step.row.FilterStep;
import dev.edk.internal.table.SchemaColumn;
import dev.edk.internal.table.TableFile;
import dev.edk.internal.table.TableSnapshot.Comparison;
import dev.edk.internal.table.TableSnapshot.Operator;
import dev.edk.internal.value.BadValue;
import dev.edk.type.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the files of a table that a pipeline needs, from the filters that come first wherever it reads the table. */
public record FilePruning(DeclaredTable table, Graph graph) {
    /** How a column on the left compares, and one on the right. */
    private static final Map<LogicFunction, List<Operator>> OPERATORS = Map.of(
            LogicFunction.EQUAL_TO, List.of(Operator.IN, Operator.IN),
            LogicFunction.IS_IN, List.of(Operator.IN, Operator.IN),
            LogicFunction.LESS_THAN, List.of(Operator.LESS, Operator.MORE),
            LogicFunction.LESS_THAN_OR_EQUAL_TO, List.of(Operator.AT_MOST, Operator.AT_LEAST),
            LogicFunction.GREATER_THAN, List.of(Operator.MORE, Operator.LESS),
            LogicFunction.GREATER_THAN_OR_EQUAL_TO, List.of(Operator.AT_LEAST, Operator.AT_MOST));

    /** Their paths within the table. */
    public Set<String> needed(Pipeline pipeline) {
        Set<List<Comparison>> readings = new HashSet<>();
        collect(pipeline, readings, new HashSet<>());
        return readings.contains(List.of())
                ? table.files().keySet()
                : readings.stream()
                        .flatMap(comparisons -> table.snapshot().files(comparisons).stream()
                                .filter(file -> comparisons.stream().allMatch(each -> partitionAllows(file, each))))
                        .map(TableFile::origin)
                        .collect(Collectors.toSet());
    }

    /** A partition's value is read just as it is for the file's rows. One that is bad is left for that reading to refuse. */
    private boolean partitionAllows(TableFile file, Comparison comparison) {
        return table.columns().stream()
                .filter(column -> column.name().equals(comparison.column())
                        && file.partition().containsKey(column.name()))
                .allMatch(column -> {
                    try {
                        return table.constant(file, column)
                                .map(text -> Spellings.standard(
                                        comparison.type(), text, table.options().zoneId()))
                                .filter(value -> comparison.allows(Optional.of(value), Optional.of(value)))
                                .isPresent();
                    } catch (BadValue e) {
                        return true;
                    }
                });
    }

    /** Views and steps without a name are part of the pipeline's own queries. */
    private void collect(Pipeline chain, Set<List<Comparison>> readings, Set<String> views) {
        String name = table.source().name();
        if (chain.input().equals(name)) {
            readings.add(leading(chain.steps()));
        }
        if (chain.steps().stream().flatMap(Step::reads).anyMatch(name::equals)) {
            readings.add(List.of());
        }
        chain.unnamed().forEach(each -> collect(each, readings, views));
        for (String read : chain.reads()) {
            if (graph.has(read) && graph.stream(read) instanceof Pipeline view && view.view() && views.add(read)) {
                collect(view, readings, views);
            }
        }
    }

    /** A condition that looks at other rows must see every row that reaches it. */
    private List<Comparison> leading(List<Step> steps) {
        return steps.stream()
                .takeWhile(step -> step instanceof FilterStep filter && rowByRow(filter.condition()))
                .flatMap(step -> Nodes.conjuncts(((FilterStep) step).condition()))
                .flatMap(condition -> comparison(condition).stream())
                .toList();
    }

    private static boolean rowByRow(Node condition) {
        return Nodes.groupers(condition).isEmpty() && Nodes.all(condition).noneMatch(Node.Over.class::isInstance);
    }

    private Optional<Comparison> comparison(Node condition) {
        if (!(condition instanceof Node.Call call
                && call.function() instanceof LogicFunction function
                && OPERATORS.containsKey(function))) {
            return Optional.empty();
        }
        List<Node> operands = new ArrayList<>(call.operands());
        int side = operands.size() == 2 && operands.get(0) instanceof Node.Literal ? 1 : 0;
        Node compared = operands.remove(side);
        Optional<SchemaColumn> column = column(compared);
        List<Object> values = operands.stream()
                .flatMap(operand -> operand instanceof Node.Literal literal
                        ? Stream.ofNullable(literal.constant().value())
                        : Stream.empty())
                .toList();
        return column.filter(found -> values.size() == operands.size())
                .map(found -> new Comparison(
                        found.name(),
                        compared.type(),
                        requireNonNull(OPERATORS.get(function)).get(side),
                        values));
    }

    /** A column whose declared values are the table's own. Statistics leave out NaN, and know no zone. */
    private Optional<SchemaColumn> column(Node operand) {
        Kind kind = operand.type().kind();
        if (!(operand instanceof Node.Variable variable && variable.name().startsWith(Scope.ROW))
                || kind == Kind.FLOAT) {
            return Optional.empty();
        }
        int index = table.source().row().indexOf(variable.name().substring(Scope.ROW.length()));
        SchemaColumn column = table.columns().get(index);
        return column.scalar()
                .filter(scalar -> !(scalar.clock() && table.source().zone().isPresent()))
                .flatMap(SchemaColumn.Scalar::type)
                .filter(type -> type.kind() == kind)
                .map(type -> column);
    }
}
