package dev.edk.internal.graph.expression;

import dev.edk.diagnostic.Text;
import dev.edk.internal.function.Operator;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.function.scalar.NumberFunction;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.graph.step.EarlierRows;
import dev.edk.internal.graph.step.Frame;
import dev.edk.internal.graph.step.SortKey;
import dev.edk.internal.value.ScalarText;
import dev.edk.type.Field;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prints an expression for people. */
public final class Formula implements Node.Visitor<String> {
    private static final Map<Operator, String> INFIX = Map.ofEntries(
            Map.entry(NumberFunction.PLUS, "+"),
            Map.entry(NumberFunction.MINUS, "-"),
            Map.entry(NumberFunction.TIMES, "*"),
            Map.entry(NumberFunction.DIVIDED_BY, "/"),
            Map.entry(LogicFunction.EQUAL_TO, "="),
            Map.entry(LogicFunction.LESS_THAN, "<"),
            Map.entry(LogicFunction.LESS_THAN_OR_EQUAL_TO, "<="),
            Map.entry(LogicFunction.GREATER_THAN, ">"),
            Map.entry(LogicFunction.GREATER_THAN_OR_EQUAL_TO, ">="),
            Map.entry(LogicFunction.AND, "and"),
            Map.entry(LogicFunction.OR, "or"));
    private static final Formula INSTANCE = new Formula();

    private Formula() {}

    public static String of(Node node) {
        return node.accept(INSTANCE);
    }

    public static String of(List<Node> nodes) {
        return nodes.stream().map(Formula::of).collect(Collectors.joining(", "));
    }

    public static String order(List<SortKey> order) {
        return order.stream()
                .map(key -> of(key.value()) + (key.descending() ? " descending" : ""))
                .collect(Collectors.joining(", "));
    }

    @Override
    public String literal(Node.Literal node) {
        Object value = node.constant().value();
        return value instanceof Number
                ? ScalarText.print(value)
                : Text.shorten(node.constant().toString(), 60);
    }

    /** A name that starts with '#' has leaked from another step: "#7:row.amount". */
    @Override
    public String variable(Node.Variable node) {
        return EarlierRows.original(node.name().replaceFirst("^#\\d+:", "")).replaceFirst("^row\\.", "");
    }

    @Override
    public String streamValue(Node.StreamValue node) {
        return node.stream();
    }

    @Override
    public String get(Node.Get node) {
        return of(node.struct()) + "." + node.field();
    }

    @Override
    public String struct(Node.Struct node) {
        return IntStream.range(0, node.names().size())
                .mapToObj(i -> {
                    String value = of(node.values().get(i));
                    return value.equals(node.names().get(i))
                            ? value
                            : node.names().get(i) + ": " + value;
                })
                .collect(Collectors.joining(", ", "{", "}"));
    }

    @Override
    public String call(Node.Call node) {
        if (node.function().runsCode()) {
            return custom(node.operands());
        }
        String symbol = INFIX.get(node.function());
        if (symbol == null) {
            return node.function().label() + "(" + of(node.operands()) + ")";
        }
        return node.operands().stream()
                .map(operand -> operand instanceof Node.Call inner && INFIX.containsKey(inner.function())
                        ? "(" + of(operand) + ")"
                        : of(operand))
                .collect(Collectors.joining(" " + symbol + " "));
    }

    @Override
    public String lambda(Node.Lambda node) {
        return node.parameters().stream().map(Field::name).collect(Collectors.joining(", ", "(", ") -> "))
                + of(node.body());
    }

    @Override
    public String aggregate(Node.Aggregate node) {
        boolean rows = node.function() == Aggregation.COUNT && node.operands().get(0) instanceof Node.Literal;
        return (node.function() == Aggregation.CUSTOM
                        ? custom(node.operands())
                        : node.function().label() + "(" + (rows ? "" : of(node.operands())) + ")")
                + node.where().map(condition -> ".where(" + of(condition) + ")").orElse("")
                + node.weight()
                        .map(weight ->
                                (weight.survey() ? ".surveyWeightedBy(" : ".weightedBy(") + of(weight.value()) + ")")
                        .orElse("");
    }

    @Override
    public String over(Node.Over node) {
        Frame frame = node.frame();
        return of(node.function()) + " over PartitionBy(" + of(node.partition()) + ")"
                + (node.order().isEmpty() ? "" : ".orderBy(" + order(node.order()) + ")")
                + (frame.equals(Frame.WHOLE)
                        ? ""
                        : frame.equals(Frame.CUMULATIVE)
                                ? ".cumulative()"
                                : frame.range().isPresent()
                                        ? ".range(" + frame.range().get() + ")"
                                        : ".rows(" + frame.before() + ", " + frame.after() + ")");
    }

    private static String custom(List<Node> operands) {
        return Nodes.operands(operands).code(1).name() + "(" + of(operands.get(0)) + ")";
    }
}
