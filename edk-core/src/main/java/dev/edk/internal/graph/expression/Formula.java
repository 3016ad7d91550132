package dev.edk.internal.graph.expression;

import static java.util.Objects.requireNonNull;

import dev.edk.graph.Provenance;
import dev.edk.internal.function.Operator;
import dev.edk.internal.function.scalar.CollectionFunction;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.function.scalar.NumberFunction;
import dev.edk.internal.function.scalar.TextFunction;
import dev.edk.internal.function.scalar.TimeFunction;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.function.summary.Analytic;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prints an expression as its author wrote it, with columns by their bare names. */
public final class Formula implements Node.Visitor<String> {
    private static final Map<Operator, String> SIGNS = Map.ofEntries(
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

    /** The scalar functions that are not methods of their first operand. */
    private static final Set<Operator> STATIC = Set.of(
            LogicFunction.IF_ELSE,
            LogicFunction.LEAST,
            LogicFunction.LEAST_OR_NULL,
            LogicFunction.LEAST_SKIPPING_NULLS,
            LogicFunction.GREATEST,
            LogicFunction.GREATEST_OR_NULL,
            LogicFunction.GREATEST_SKIPPING_NULLS,
            TextFunction.STRING_JOIN,
            TextFunction.HASH,
            CollectionFunction.ARRAY_OF,
            TimeFunction.DATE_OF,
            TimeFunction.DATES_BETWEEN,
            TimeFunction.FROM_EPOCH_MICROS);

    private static final Pattern HOLE = Pattern.compile("(, )?\\$([?#]?)([A-D])(?=(\\.?))");
    private static final String ENTRY = "(key, value)";
    private static final Formula BRIEF = new Formula(SIGNS);
    private static final Formula JAVA = new Formula(Map.of());

    private final Map<Operator, String> signs;

    private Formula(Map<Operator, String> signs) {
        this.signs = signs;
    }

    /** For a line of a table or a message: with signs for arithmetic and comparisons, and braces for a row. */
    public static String of(Node node) {
        return BRIEF.print(node);
    }

    public static String of(List<Node> nodes) {
        return BRIEF.print(nodes);
    }

    /** With every operator as its method. */
    public static String java(Node node) {
        return JAVA.print(node);
    }

    public static String order(List<SortKey> order) {
        return order.stream()
                .map(key -> of(key.value()) + (key.descending() ? " descending" : ""))
                .collect(Collectors.joining(", "));
    }

    private String print(Node node) {
        return node.accept(this);
    }

    private String print(List<Node> nodes) {
        return nodes.stream().map(this::print).collect(Collectors.joining(", "));
    }

    /** Before a dot. */
    private String receiver(Node node) {
        return node instanceof Node.Literal ? "Const(" + print(node) + ")" : bracketed(node);
    }

    private String bracketed(Node node) {
        return node instanceof Node.Call call
                        && signs.containsKey(call.function())
                        && shorthand(call, new EnumMap<>(Shape.Hole.class)).isEmpty()
                ? "(" + print(node) + ")"
                : print(node);
    }

    @Override
    public String literal(Node.Literal node) {
        return node.hidden()
                ? Provenance.HIDDEN
                : signs.isEmpty() ? JavaConstants.of(node.constant()) : JavaConstants.plain(node.constant());
    }

    /** A name that starts with '#' has leaked from another step: "#7:row.amount". */
    @Override
    public String variable(Node.Variable node) {
        return Nodes.originalName(node.name().replaceFirst("^#\\d+:", "")).replaceFirst("^row\\.", "");
    }

    @Override
    public String streamValue(Node.StreamValue node) {
        return node.stream();
    }

    @Override
    public String get(Node.Get node) {
        return receiver(node.struct()) + "." + node.field();
    }

    @Override
    public String struct(Node.Struct node) {
        if (node.names().equals(List.of("start", "end"))
                && node.values().get(0) instanceof Node.Call start
                && start.function() == Grouper.INCLUDING
                && start.operands().get(0) instanceof Node.Get edge) {
            return including(edge.struct(), start);
        }
        List<String> values = node.values().stream().map(this::print).toList();
        IntStream places = IntStream.range(0, values.size());
        if (!signs.isEmpty()) {
            return places.mapToObj(i -> (values.get(i).equals(node.names().get(i))
                                    ? ""
                                    : node.names().get(i) + ": ")
                            + values.get(i))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return values.equals(node.names())
                ? "Row.of(" + String.join(", ", values) + ")"
                : places.mapToObj(i -> node.names().get(i) + " = " + values.get(i) + "; ")
                        .collect(Collectors.joining("", "new Row() { ", "}"));
    }

    @Override
    public String call(Node.Call node) {
        Map<Shape.Hole, Shape.Found> found = new EnumMap<>(Shape.Hole.class);
        Operator function = node.function();
        List<Node> operands = SIGNS.containsKey(function) ? unwidened(node) : node.operands();
        Optional<String> composed =
                shorthand(node, found).map(java -> filled(java, found)).or(() -> choice(node));
        if (composed.isPresent()) {
            return composed.get();
        }
        if (signs.containsKey(function)) {
            return operands.stream().map(this::bracketed).collect(Collectors.joining(" " + signs.get(function) + " "));
        }
        if (function.runsCode()) {
            return custom(operands);
        }
        if (function == Grouper.INCLUDING) {
            return including(operands.get(0), node);
        }
        if (function == LogicFunction.VARIANT_OF) {
            return Nodes.operands(operands).text(1) + "(" + print(operands.get(2)) + ")";
        }
        if (function == LogicFunction.VARIANT_VALUE) {
            return uncapitalized(Nodes.operands(operands).text(1));
        }
        if (function == TextFunction.STRING_JOIN) {
            return joined(operands);
        }
        return STATIC.contains(function) || function instanceof Grouper || function instanceof Analytic
                ? function.label() + arguments(function, operands, 0)
                : receiver(operands.get(0)) + "." + uncapitalized(function.label()) + arguments(function, operands, 1);
    }

    private static String uncapitalized(String name) {
        return Character.toLowerCase(name.charAt(0)) + name.substring(1);
    }

    /** The builders convert one side to the other's kind of number, and both for a division. */
    private static List<Node> unwidened(Node.Call call) {
        List<Node> bare = call.operands().stream().map(Shape::unwidened).toList();
        boolean compares = call.type().kind() == Kind.BOOLEAN;
        boolean integers = IntStream.range(0, 2)
                .allMatch(i -> bare.get(i).equals(call.operands().get(i))
                        || bare.get(i).type().kind() == Kind.INTEGER);
        boolean oneSide = IntStream.range(0, 2)
                .anyMatch(i -> bare.get(i).equals(call.operands().get(i)));
        return (oneSide && compares) || (integers && (oneSide || call.function() == NumberFunction.DIVIDED_BY))
                ? bare
                : call.operands();
    }

    private String arguments(Operator function, List<Node> operands, int first) {
        return IntStream.range(first, operands.size())
                .mapToObj(i -> Optional.of(operands.get(i))
                        .flatMap(operand -> operand instanceof Node.Literal literal && !literal.hidden()
                                ? JavaConstants.setting(
                                        literal.constant(),
                                        function,
                                        i,
                                        operands.get(0).type())
                                : Optional.empty())
                        .orElseGet(() -> print(operands.get(i))))
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private static Optional<String> shorthand(Node node, Map<Shape.Hole, Shape.Found> found) {
        for (Shorthand each : Shorthand.ALL) {
            found.clear();
            if (each.shape().matches(new Shape.Found(node), found)) {
                return Optional.of(each.java());
            }
        }
        return Optional.empty();
    }

    private String filled(String java, Map<Shape.Hole, Shape.Found> found) {
        String form = java;
        if (java.contains(ENTRY)) {
            Node entry = requireNonNull(found.get(Shape.Hole.D)).node();
            String depth = print(entry).replaceFirst("^x(1$)?", "");
            Map<Node, Node> parts = new LinkedHashMap<>();
            entry.type()
                    .fields()
                    .forEach(part ->
                            parts.put(Nodes.get(entry, part.name()), Nodes.variable(part.name() + depth, part.type())));
            found.put(
                    Shape.Hole.B,
                    new Shape.Found(Nodes.substitute(
                            requireNonNull(found.get(Shape.Hole.B)).node(), parts)));
            form = java.replace(ENTRY, "(key" + depth + ", value" + depth + ")");
        }
        return HOLE.matcher(form).replaceAll(hole -> {
            Shape.Found part = requireNonNull(found.get(Shape.Hole.valueOf(hole.group(3))));
            String text = hole.group(2).equals("#")
                    ? JavaConstants.type(part.node().type())
                    : java.startsWith(".over(", Math.max(0, hole.start() - ".over(".length()))
                                    && part.node() instanceof Node.Over over
                            ? partition(over)
                            : !hole.group(4).isEmpty()
                                    ? receiver(part.node())
                                    : part.node() instanceof Node.Literal literal && !literal.hidden()
                                            ? JavaConstants.setting(literal.constant(), part.role())
                                                    .orElseGet(() -> print(literal))
                                            : print(part.node());
            boolean unsaid = text.isEmpty() || (hole.group(2).equals("?") && text.equals(JavaConstants.UTC));
            return unsaid ? "" : Matcher.quoteReplacement((hole.group(1) == null ? "" : ", ") + text);
        });
    }

    private String joined(List<Node> parts) {
        List<Node> bare = parts.stream()
                .map(part -> part instanceof Node.Call call && call.function() == TextFunction.TO_TEXT
                        ? call.operands().get(0)
                        : part)
                .toList();
        return parts.size() == 2 && !(parts.get(0) instanceof Node.Literal)
                ? receiver(parts.get(0)) + ".concat(" + print(parts.get(1)) + ")"
                : "StringJoin(" + print(bare) + ")";
    }

    private String including(Node bucket, Node.Call call) {
        List<Node> listed = call.operands().subList(1, call.operands().size());
        return "Including(" + print(bucket) + ", "
                + (listed.get(0).type().kind() == Kind.SET ? print(listed) : "List.of(" + print(listed) + ")") + ")";
    }

    /** A chain of {@code When}, or a variant's {@code match}. */
    private Optional<String> choice(Node node) {
        Shape when = Shape.call(
                LogicFunction.IF_ELSE,
                Shape.call(LogicFunction.OR_ELSE, Shape.Hole.A, false),
                Shape.Hole.B,
                Shape.Hole.C);
        StringBuilder chain = new StringBuilder();
        Node rest = node;
        for (List<Node> parts = when.parts(rest); !parts.isEmpty(); parts = when.parts(rest)) {
            chain.append(chain.isEmpty() ? "When(" : ".when(")
                    .append(print(parts.subList(0, 2)))
                    .append(")");
            rest = parts.get(2);
        }
        return chain.isEmpty() ? match(node) : Optional.of(chain + ".otherwise(" + print(rest) + ")");
    }

    private Optional<String> match(Node node) {
        Shape branch = Shape.call(
                LogicFunction.IF_ELSE,
                Shape.call(LogicFunction.EQUAL_TO, Shape.call(LogicFunction.VARIANT_TYPE, Shape.Hole.A), Shape.Hole.B),
                Shape.Hole.C,
                Shape.Hole.D);
        List<Node> guard = Shape.call(
                        LogicFunction.IF_ELSE,
                        Shape.call(LogicFunction.IS_NULL, Shape.Hole.A),
                        Shape.nullLiteral(),
                        Shape.Hole.B)
                .parts(node);
        Node rest = guard.isEmpty() ? node : guard.get(1);
        List<Node> parts = branch.parts(rest);
        if (parts.isEmpty() || !(guard.isEmpty() || guard.get(0).equals(parts.get(0)))) {
            return Optional.empty();
        }
        Node variant = parts.get(0);
        List<String> left = new ArrayList<>(variant.type().names());
        List<String> branches = new ArrayList<>();
        for (; left.size() > 1 && !parts.isEmpty() && parts.get(0).equals(variant); parts = branch.parts(rest)) {
            if (!(parts.get(1) instanceof Node.Literal name
                    && name.constant().value() instanceof String label
                    && left.remove(label))) {
                return Optional.empty();
            }
            branches.add(uncapitalized(label) + " -> " + print(parts.get(2)));
            rest = parts.get(3);
        }
        Collections.reverse(branches);
        branches.add(uncapitalized(left.get(0)) + " -> " + print(rest));
        return left.size() > 1
                ? Optional.empty()
                : Optional.of(receiver(variant) + ".match(" + String.join(", ", branches) + ")");
    }

    @Override
    public String lambda(Node.Lambda node) {
        String names = node.parameters().stream().map(Field::name).collect(Collectors.joining(", "));
        return (node.parameters().size() == 1 ? names : "(" + names + ")") + " -> " + print(node.body());
    }

    @Override
    public String aggregate(Node.Aggregate node) {
        return (node.function() == Aggregation.CUSTOM
                        ? custom(node.operands())
                        : summary(node.function(), node.operands()))
                + node.where()
                        .map(condition -> ".where(" + print(condition) + ")")
                        .orElse("")
                + node.weight()
                        .map(weight ->
                                (weight.survey() ? ".surveyWeightedBy(" : ".weightedBy(") + print(weight.value()) + ")")
                        .orElse("");
    }

    private String summary(Aggregation function, List<Node> operands) {
        if (function == Aggregation.PENALIZED_REGRESSION) {
            return summary(Aggregation.LINEAR_REGRESSION, operands.subList(2, operands.size())) + ".penalized("
                    + print(operands.subList(0, 2)) + ")";
        }
        // Counting rows counts a constant, and collecting without an order sorts by one.
        boolean unsaid = (function == Aggregation.COUNT || function == Aggregation.COLLECT_ARRAY)
                && operands.get(operands.size() - 1) instanceof Node.Literal;
        boolean decimals = (function == Aggregation.SPARSE_DICT_MEAN || function == Aggregation.ARRAY_MEAN)
                && operands.get(0)
                                .type()
                                .fields()
                                .get(function == Aggregation.ARRAY_MEAN ? 0 : 1)
                                .type()
                                .kind()
                        == Kind.DECIMAL;
        return (decimals ? function.label().replace("Mean", "DecimalMean") : function.label())
                + arguments(function, operands.subList(0, operands.size() - (unsaid ? 1 : 0)), 0);
    }

    @Override
    public String over(Node.Over node) {
        return print(node.function()) + ".over(" + partition(node) + ")";
    }

    private String partition(Node.Over node) {
        return "PartitionBy(" + print(node.partition()) + ")"
                + (node.order().isEmpty()
                        ? ""
                        : node.order().stream()
                                .map(key ->
                                        key.descending() ? receiver(key.value()) + ".descending()" : print(key.value()))
                                .collect(Collectors.joining(", ", ".orderBy(", ")")))
                + JavaConstants.frame(node.frame());
    }

    private String custom(List<Node> operands) {
        return Nodes.operands(operands).code(1).name() + "(" + print(operands.get(0)) + ")";
    }
}
