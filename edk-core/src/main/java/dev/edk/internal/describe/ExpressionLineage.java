package dev.edk.internal.describe;

import dev.edk.internal.function.scalar.CollectionFunction;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.SortKey;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Follows an expression to the variables and the streams that it reads. A struct that is only passed along keeps its fields apart. */
record ExpressionLineage(Map<String, ValueLineage> scope, Function<String, ValueLineage> streams)
        implements Node.Visitor<ValueLineage> {
    ValueLineage of(Node node) {
        return node.accept(this);
    }

    @Override
    public ValueLineage literal(Node.Literal node) {
        return ValueLineage.NONE;
    }

    @Override
    public ValueLineage variable(Node.Variable node) {
        return scope.getOrDefault(node.name(), ValueLineage.NONE);
    }

    @Override
    public ValueLineage streamValue(Node.StreamValue node) {
        return streams.apply(node.stream());
    }

    @Override
    public ValueLineage get(Node.Get node) {
        return of(node.struct()).field(node.field());
    }

    @Override
    public ValueLineage struct(Node.Struct node) {
        Map<String, ValueLineage> fields = new LinkedHashMap<>();
        for (int i = 0; i < node.names().size(); i++) {
            fields.put(node.names().get(i), of(node.values().get(i)));
        }
        return ValueLineage.struct(fields);
    }

    @Override
    public ValueLineage call(Node.Call node) {
        if (node.function().runsCode()) {
            return mixed(node.operands());
        }
        if (node.function() == CollectionFunction.MAP && node.operands().get(1) instanceof Node.Lambda lambda) {
            Node elements = node.operands().get(0);
            Map<String, ValueLineage> inside = new HashMap<>(scope);
            for (Field parameter : lambda.parameters()) {
                inside.put(parameter.name(), passed(List.of(elements), parameter.type()));
            }
            return new ExpressionLineage(inside, streams).of(lambda.body());
        }
        // A fold can move a value from one field of its state to another.
        return node.function() == CollectionFunction.REDUCE
                ? mixed(node.operands())
                : passed(node.operands(), node.type());
    }

    /** What its parameters stand for is another operand of the same call. */
    @Override
    public ValueLineage lambda(Node.Lambda node) {
        return of(node.body());
    }

    @Override
    public ValueLineage aggregate(Node.Aggregate node) {
        return node.function() == Aggregation.CUSTOM ? mixed(node.children()) : passed(node.children(), node.type());
    }

    /** The partition and the order only choose rows, except for a rank, which has nothing else. */
    @Override
    public ValueLineage over(Node.Over node) {
        return node.function() instanceof Node.Call call && call.operands().isEmpty()
                ? mixed(SortKey.values(node.order()))
                : of(node.function());
    }

    private ValueLineage mixed(List<Node> operands) {
        return ValueLineage.of(
                operands.stream().map(each -> of(each).whole()).reduce(Derivation.NONE, Derivation::and));
    }

    /** An operand that holds the same structs as the result gives it those, field by field. */
    private ValueLineage passed(List<Node> operands, Type result) {
        return operands.stream()
                .map(each -> held(each.type()).tryUnion(held(result)).isPresent() ? of(each) : mixed(List.of(each)))
                .reduce(ValueLineage.NONE, ValueLineage::and);
    }

    private static Type held(Type type) {
        return type.kind() == Kind.DICT ? held(type.value()) : type.kind().sequence() ? held(type.element()) : type;
    }
}
