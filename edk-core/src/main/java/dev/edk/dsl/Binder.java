package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.SortKey;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The variables of one step or lambda. While the author's code runs they have names of their own, so that an expression
 * smuggled in from another step is refused instead of silently reading this step's row.
 */
final class Binder {
    /** The variable that {@link Aggregations#Namesake} gives, until the names of a step's columns are known. */
    static final String NAMESAKE = "#0:namesake";

    private static final AtomicLong SERIAL = new AtomicLong();

    private final String prefix = "#" + SERIAL.incrementAndGet() + ":";
    private final Set<StreamDraft> reads = new LinkedHashSet<>();
    private final Map<Node, Diagnostic> refusals = new HashMap<>();

    /** The step's own input, which is the first row that it binds. */
    private @Nullable Row first;

    /** Another stream's value. It holds that stream's draft, so that the step which uses it comes to depend on the stream. */
    record Read(StreamDraft draft) implements Node.StreamValue {
        @Override
        public String stream() {
            return draft.name();
        }

        @Override
        public Type type() {
            return draft.type().whole();
        }
    }

    Node variable(String name, Type type) {
        return Nodes.variable(prefix + name, type);
    }

    /** Stands for a value that is out of reach. It is an error only if the step uses it. */
    Node refused(Type type, Diagnostic problem) {
        Node node = variable("refused" + refusals.size(), type);
        refusals.put(node, problem);
        return node;
    }

    /** An input row that has come from no earlier rows. */
    <E extends Expr<?>> E input(E model, StreamType type) {
        return rows(model, Ancestry.of(type), VisibleRows.of(type), name -> name, Optional.empty());
    }

    /** The row that the next step of a pipeline gets. */
    <E extends Expr<?>> E input(E model, StreamDraft pipeline) {
        return rows(model, pipeline.ancestry(), pipeline.visible(), name -> name, Optional.empty());
    }

    /** {@code side} is the variable that says whether the row is there, where a join may have none. */
    <E extends Expr<?>> E rows(
            E model, Ancestry ancestry, VisibleRows rows, UnaryOperator<String> names, Optional<String> side) {
        VisibleRows visible = rows.optionalIf(side.isPresent());
        StreamType type = visible.type();
        Map<String, Node> fields = new LinkedHashMap<>();
        for (Field column : type.columns()) {
            fields.put(column.name(), variable(names.apply(Scope.ROW + column.name()), column.type()));
        }
        Node whole = type.compound()
                ? Nodes.struct(fields)
                : fields.values().iterator().next();
        E bound = Calls.like(model, whole);
        if (bound instanceof Row row) {
            type.key().ifPresent(each -> row.keyWith(variable(names.apply(Scope.KEY), each)));
            if (first == null) {
                first = row;
            }
            Optional<Node> present = side.map(name -> variable(name, Type.BOOLEAN));
            present.ifPresent(row::presentIf);
            row.cameFrom(new EarlierRow(this, ancestry, visible, names, present));
        }
        return bound;
    }

    /** Notes a stream that the step names, and gives its name. */
    String read(StreamDraft draft) {
        reads.add(draft.checked());
        return draft.reference();
    }

    Set<StreamDraft> reads() {
        return reads;
    }

    /** The node as the graph holds it: with this step's variables under their final names, and with the streams that it reads noted. */
    Node close(Object expression) {
        Node open = Calls.node(expression);
        return Nodes.rewrite(first == null ? open : withNamesakes(open, first), node -> {
            if (Nodes.isVariable(node, NAMESAKE)) {
                throw Caller.error(Code.MISPLACED, "Namesake(...) stands only in a column of a step's new row.");
            }
            if (node instanceof Node.Variable && refusals.containsKey(node)) {
                throw refusals.get(node).error();
            }
            if (node instanceof Read value) {
                return Optional.of(ImmutableNode.StreamValue.of(read(value.draft()), value.type()));
            }
            return node instanceof Node.Variable variable && variable.name().startsWith(prefix)
                    ? Optional.of(Nodes.variable(variable.name().substring(prefix.length()), variable.type()))
                    : Optional.empty();
        });
    }

    /** Replaces each {@link #NAMESAKE} in a column of the new row with the input's column of that name. */
    private static Node withNamesakes(Node output, Row input) {
        if (!(output instanceof Node.Struct row)) {
            return output;
        }
        return row.rebuild(Lists.zip(
                row.names(),
                row.values(),
                (name, value) -> Nodes.rewrite(
                        value,
                        node -> Nodes.isVariable(node, NAMESAKE)
                                ? Optional.of(input.checkedColumn(name, node.type()))
                                : Optional.empty())));
    }

    List<SortKey> closeOrder(Sortable order) {
        return Order.keys(order).stream()
                .map(key ->
                        new SortKey(OpenAggregations.refusingNullableExtremes(close(key.value())), key.descending()))
                .toList();
    }

    /** A lambda node. Its parameters are named by how many lambdas nest inside it, so equal lambdas are equal nodes. */
    static Node lambda(List<Type> types, Function<List<Node>, Object> function) {
        Binder binder = new Binder();
        List<Node> open = IntStream.range(0, types.size())
                .mapToObj(i -> binder.variable("element" + i, types.get(i)))
                .toList();
        Node body = Calls.node(function.apply(open));
        int height = height(body) + 1;
        List<Field> parameters = new ArrayList<>();
        Map<Node, Node> closed = new HashMap<>();
        for (int i = 0; i < types.size(); i++) {
            String name = (i == types.size() - 1 ? "x" : "state") + height;
            parameters.add(new Field(name, types.get(i)));
            closed.put(open.get(i), Nodes.variable(name, types.get(i)));
        }
        return ImmutableNode.Lambda.of(parameters, Nodes.substitute(body, closed));
    }

    private static int height(Node node) {
        return node.children().stream().mapToInt(Binder::height).max().orElse(0)
                + (node instanceof Node.Lambda ? 1 : 0);
    }
}
