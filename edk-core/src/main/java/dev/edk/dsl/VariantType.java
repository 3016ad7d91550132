package dev.edk.dsl;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.graph.expression.AuthorCall;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.value.Values;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The type of a {@link Schema} sealed interface: the {@code TYPE} of its generated variant class. Its methods are for generated code. */
public final class VariantType<E extends VariantExpr, T> extends DataType<E, T> {
    /** One of the records that the interface permits. */
    public record Case<R extends Row, C>(String name, Class<C> java, RowType<R, C> type) {
        private Object encode(Object value) {
            return Values.tuple(name, type.encode(java.cast(value)));
        }
    }

    /** What a match gives for one case. */
    public record Branch<V extends Expr<?>>(String name, V result) {}

    private VariantType(Type type, E model, Map<String, Column> annotations, List<Case<?, ? extends T>> cases) {
        super(
                type,
                model,
                annotations,
                value -> cases.stream()
                        .filter(each -> each.java().isInstance(value))
                        .findFirst()
                        .orElseThrow()
                        .encode(value),
                value -> requireNonNull(cases.stream()
                        .filter(each -> each.name().equals(Values.parts(value).get(0)))
                        .findFirst()
                        .orElseThrow()
                        .type()
                        .decode(Values.parts(value).get(1))),
                cases.stream().map(Case::type).toList());
    }

    /** The type of these cases. For generated code. */
    public static <E extends VariantExpr, T> VariantType<E, T> of(E blank, List<Case<?, ? extends T>> cases) {
        Type type = Type.variant(cases.stream()
                .map(each -> new Field(each.name(), each.type().type()))
                .toList());
        Map<String, Column> annotations = new TreeMap<>();
        cases.forEach(each ->
                each.type().annotations().forEach((path, column) -> annotations.put(each.name() + "." + path, column)));
        return new VariantType<>(type, Calls.like(blank, Calls.blank(type)), annotations, cases);
    }

    /** A variant of the named case. For generated code. */
    public E make(String name, Row value) {
        return expression(Calls.call(LogicFunction.VARIANT_OF, Expressions.Null(this), name, value));
    }

    /** The result of a match for the named case. For generated code. */
    public <R extends Row, V extends Expr<?>> Branch<V> branch(
            E variant, String name, RowType<R, ?> type, Function<R, V> result) {
        return new Branch<>(
                name, result.apply(type.expression(Calls.call(LogicFunction.VARIANT_VALUE, variant, name))));
    }

    /** The result of the branch of the variant's case. For generated code. */
    public <V extends Expr<?>> V match(E variant, List<Branch<V>> branches) {
        Branch<V> last = branches.get(branches.size() - 1);
        Node chosen = last.result().node();
        List<Object> written = new ArrayList<>(List.of(variant));
        for (Branch<V> branch : branches.subList(0, branches.size() - 1)) {
            Collections.addAll(written, branch.name(), branch.result());
            chosen = Calls.call(LogicFunction.IF_ELSE, variant.type().equalTo(branch.name()), branch.result(), chosen);
        }
        if (variant.node().type().nullable()) {
            chosen = Calls.call(LogicFunction.IF_ELSE, variant.isNull(), Nodes.nullLike(chosen), chosen);
        }
        written.add(last.result());
        return Calls.like(last.result(), AuthorCall.record(chosen, "match", Calls.nodes(written.toArray())));
    }
}
