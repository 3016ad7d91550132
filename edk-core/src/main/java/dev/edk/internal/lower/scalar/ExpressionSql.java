package dev.edk.internal.lower.scalar;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.function.Operator;
import dev.edk.internal.function.scalar.CollectionFunction;
import dev.edk.internal.function.scalar.CustomFunction;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.function.scalar.NumberFunction;
import dev.edk.internal.function.scalar.TextFunction;
import dev.edk.internal.function.scalar.TimeFunction;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.value.Constant;
import dev.edk.internal.value.Lists;
import dev.edk.type.Type;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Lowers an expression over one relation. Parts that need other rows or streams are already in {@code columns}.
 * The expression lies in the lambdas of the calls {@code within}, the outermost first.
 */
public record ExpressionSql(
        CallSite site,
        Map<String, String> variables,
        Map<Node, String> columns,
        ShortLists shortLists,
        List<Node.Call> within)
        implements Node.Visitor<String> {
    public ExpressionSql(CallSite site, Map<String, String> variables) {
        this(site, variables, Map.of(), new ShortLists(), List.of());
    }

    /** A function of values that are lowered already, and then of its settings. */
    public static Term apply(CallSite site, Operator function, List<Term> operands, Constant... settings) {
        Map<String, String> variables = new HashMap<>();
        List<Node> nodes = new ArrayList<>();
        for (Term operand : operands) {
            variables.put("operand" + nodes.size(), operand.sql());
            nodes.add(Nodes.variable("operand" + nodes.size(), operand.type()));
        }
        Arrays.stream(settings).map(ImmutableNode.Literal::of).forEach(nodes::add);
        return new ExpressionSql(site, variables).lower(ImmutableNode.Call.of(function, nodes, site.at()));
    }

    /** A number that is lowered already, rounded to an Integer. */
    public static String toInteger(CallSite site, Term number, RoundingMode mode) {
        return apply(site, NumberFunction.TO_INTEGER, List.of(number), new Constant(Type.STRING, mode.name()))
                .sql();
    }

    public Term lower(Node node) {
        String column = columns.get(node);
        return new Term(column == null ? node.accept(this) : column, node.type());
    }

    /** For a WHERE or an ON alone. Its comparisons stay plain, for an engine to push down or to join by: see {@link Sql#isWide}. */
    public String condition(Node node) {
        if (columns.containsKey(node) || !(node instanceof Node.Call call)) {
            return lower(node).sql();
        }
        if (call.function() == LogicFunction.AND
                && !Nodes.fallible(call.operands().get(1))) {
            return Sql.chain("AND", call.operands(), this::condition);
        }
        String operator = LogicSql.ORDERINGS.get(call.function());
        if (operator == null) {
            return lower(node).sql();
        }
        CallSql sides = new CallSql(
                site.at(call.at()),
                call.operands().stream().map(this::lower).toList(),
                Nodes.operands(call.operands()),
                call.type());
        return (Nodes.canFail(call) ? Scalar.CAN_FAIL : "")
                + LogicSql.ordered(site.sql(), LogicSql.comparable(sides), operator);
    }

    @Override
    public String literal(Node.Literal node) {
        return site.sql().literal(node.type(), node.constant().value());
    }

    @Override
    public String variable(Node.Variable node) {
        return requireNonNull(variables.get(node.name()), node.name());
    }

    @Override
    public String get(Node.Get node) {
        Node part = Nodes.get(node.struct(), node.field());
        // A stored template may read a field of a whole neighbouring row, which is a column by now.
        return !part.equals(node) && !columns.containsKey(node.struct())
                ? lower(part).sql()
                : site.sql().field(lower(node.struct()), node.field()).sql();
    }

    @Override
    public String struct(Node.Struct node) {
        return site.sql()
                .struct(node.type(), node.values().stream().map(this::lower).toList());
    }

    @Override
    public String call(Node.Call node) {
        return (Nodes.canFail(node) ? Scalar.CAN_FAIL : "") + unmarked(node);
    }

    private String unmarked(Node.Call node) {
        CallSite here = site.at(node.at());
        Optional<String> narrowed = shortLists.of(within, node);
        List<Term> terms = new ArrayList<>();
        for (Node operand : node.function().runsCode() ? node.operands().subList(0, 1) : node.operands()) {
            if (narrowed.isPresent() && terms.isEmpty()) {
                terms.add(new Term(narrowed.get(), operand.type()));
            } else if (!(operand instanceof Node.Lambda)) {
                terms.add(lower(operand));
            }
        }
        CallSql call = new CallSql(here, terms, Nodes.operands(node.operands()), node.type());
        Operator function = node.function();
        if (function instanceof LogicFunction logic) {
            return LogicSql.lower(logic, call, node);
        }
        if (function instanceof NumberFunction number) {
            return NumberSql.lower(number, call);
        }
        if (function instanceof TextFunction text) {
            return StringSql.lower(text, call);
        }
        if (function instanceof TimeFunction time) {
            return TimeSql.lower(time, call);
        }
        if (function instanceof CustomFunction) {
            return CustomReply.call(call);
        }
        if (function instanceof Grouper grouper) {
            return BucketSql.lower(grouper, call);
        }
        return CollectionSql.lower((CollectionFunction) function, call, parameters -> applyLambda(node, parameters));
    }

    private Term applyLambda(Node.Call call, List<Term> parameters) {
        Node.Lambda lambda = (Node.Lambda) call.operands().get(call.operands().size() - 1);
        Map<String, String> inner = new HashMap<>(variables);
        for (int i = 0; i < parameters.size(); i++) {
            inner.put(lambda.parameters().get(i).name(), parameters.get(i).sql());
        }
        return new ExpressionSql(site, inner, columns, shortLists, Lists.append(within, call)).lower(lambda.body());
    }

    @Override
    public String lambda(Node.Lambda node) {
        throw unplaced(node);
    }

    @Override
    public String streamValue(Node.StreamValue node) {
        throw unplaced(node);
    }

    @Override
    public String aggregate(Node.Aggregate node) {
        throw unplaced(node);
    }

    @Override
    public String over(Node.Over node) {
        throw unplaced(node);
    }

    private static IllegalStateException unplaced(Node node) {
        return new IllegalStateException("No column holds " + Formula.of(node));
    }
}
