package dev.edk.internal.graph.expression;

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
import dev.edk.internal.graph.expression.AuthorCall.Operand;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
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
            CollectionFunction.INTEGERS_BETWEEN,
            TimeFunction.DATES_BETWEEN,
            TimeFunction.FROM_EPOCH_MICROS);

    /** The operators whose method has another name. */
    private static final Map<Operator, String> METHODS = Map.of(
            LogicFunction.VARIANT_TYPE, "type",
            NumberFunction.TIMES_ROUNDED, "times",
            NumberFunction.DIVIDED_EXACTLY, "dividedBy");

    /** The operators whose last operand chooses between a method and its twin that ends in "OrNull". */
    private static final Map<Operator, String> OR_NULL_PAIRS = Map.of(
            CollectionFunction.ELEMENT,
            "get",
            CollectionFunction.LOOKUP,
            "get",
            TextFunction.PARSE,
            "parse",
            TextFunction.PARSE_JSON,
            "parseJson",
            TimeFunction.PARSE_TIME,
            "parseDateTime",
            TimeFunction.PARSE_STANDARD_TIME,
            "parseDateTime");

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

    /** A node as the receiver of a method call. */
    private String receiver(Node node) {
        return node instanceof Node.Literal ? "Const(" + print(node) + ")" : bracketed(node);
    }

    private String bracketed(Node node) {
        if (!(node instanceof Node.Call call)) {
            return print(node);
        }
        List<Operand> written = written(call);
        if (written.isEmpty()) {
            return signs.containsKey(call.function()) ? "(" + print(node) + ")" : print(node);
        }
        return method(call).equals(AuthorCall.IMPLICIT)
                ? bracketed(written.get(0).node())
                : print(node);
    }

    /** The operands of the author's call, or none if the node records no call. */
    private static List<Operand> written(Node.Call node) {
        return node.authorCall().map(call -> call.operands(node)).orElse(List.of());
    }

    private static String method(Node.Call node) {
        return node.authorCall().map(AuthorCall::method).orElse("");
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
                && start.operands().get(0) instanceof Node.Get edge
                && node.values().get(1) instanceof Node.Get end
                && end.struct().equals(edge.struct())) {
            return including(edge.struct(), start);
        }
        List<String> values = node.values().stream().map(this::print).toList();
        if (!signs.isEmpty()) {
            List<String> fields =
                    Lists.zip(node.names(), values, (name, value) -> value.equals(name) ? name : name + ": " + value);
            return "{" + String.join(", ", fields) + "}";
        }
        if (values.equals(node.names())) {
            return "Row.of(" + String.join(", ", values) + ")";
        }
        List<String> fields = Lists.zip(node.names(), values, (name, value) -> name + " = " + value + "; ");
        return "new Row() { " + String.join("", fields) + "}";
    }

    @Override
    public String call(Node.Call node) {
        if (node.authorCall().filter(call -> call.paths().isEmpty()).isPresent()) {
            return method(node) + "()";
        }
        List<Operand> written = written(node);
        if (!written.isEmpty()) {
            return asWritten(node, written);
        }
        Operator function = node.function();
        List<Node> operands = node.operands();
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
            return "StringJoin("
                    + print(operands.stream().map(Formula::beforeToText).toList()) + ")";
        }
        if (OR_NULL_PAIRS.containsKey(function)) {
            int last = operands.size() - 1;
            boolean lenient = operands.get(last) instanceof Node.Literal flag
                    && Boolean.TRUE.equals(flag.constant().value());
            return invocation(OR_NULL_PAIRS.get(function) + (lenient ? "OrNull" : ""), children(node, 0, last));
        }
        boolean isStatic = STATIC.contains(function) || function instanceof Grouper || function instanceof Analytic;
        return invocation(
                isStatic ? function.label() : METHODS.getOrDefault(function, uncapitalized(function.label())),
                children(node, 0, operands.size()));
    }

    private String asWritten(Node.Call node, List<Operand> operands) {
        List<Node> nodes = operands.stream().map(Operand::node).toList();
        Node last = nodes.get(nodes.size() - 1);
        return switch (method(node)) {
            case AuthorCall.IMPLICIT -> print(last);
            case "When" -> "When(" + print(nodes.subList(0, nodes.size() - 1)) + ")" + restOfChoice(last);
            case "plus" -> receiver(nodes.get(0)) + ".plus(" + duration(last) + ")";
            case "match" -> match(nodes);
            default ->
                overEntries(method(node), nodes)
                        .orElseGet(() -> invocation(
                                        method(node),
                                        operands,
                                        node.authorCall().orElseThrow().words())
                                + modifiers(node, nodes));
        };
    }

    private String restOfChoice(Node rest) {
        boolean continues = rest instanceof Node.Call next
                && method(next).equals("When")
                && !written(next).isEmpty();
        return continues
                ? "." + uncapitalized(print(rest))
                : rest instanceof Node.Literal last && last.constant().value() == null
                        ? ".orNull()"
                        : ".otherwise(" + print(rest) + ")";
    }

    private String duration(Node node) {
        return node instanceof Node.Literal literal
                        && !literal.hidden()
                        && literal.constant().value() instanceof Long micros
                ? JavaConstants.duration(micros)
                : print(node);
    }

    /** What {@code where}, a weight or {@code over} has added to the aggregations within an expansion. */
    private String modifiers(Node expansion, List<Node> operands) {
        if (operands.contains(expansion)) {
            return "";
        }
        if (expansion instanceof Node.Over over) {
            return modifiers(over.function(), operands) + ".over(" + partition(over) + ")";
        }
        return expansion instanceof Node.Aggregate aggregate
                ? whereAndWeight(aggregate)
                : expansion.children().stream()
                        .map(child -> modifiers(child, operands))
                        .filter(text -> !text.isEmpty())
                        .findFirst()
                        .orElse("");
    }

    private String invocation(String method, List<Operand> operands) {
        return invocation(method, operands, Map.of());
    }

    /** A name that starts with a capital is a static method. Any other is called on its first operand. */
    private String invocation(String method, List<Operand> operands, Map<Integer, String> words) {
        return Character.isUpperCase(method.charAt(0))
                ? method + arguments(operands)
                : receiver(operands.get(0).node()) + "." + method
                        + arguments(operands.subList(1, operands.size()), words);
    }

    private static List<Operand> children(Node parent, int from, int until) {
        return IntStream.range(from, until)
                .mapToObj(i -> new Operand(parent, i))
                .toList();
    }

    private String arguments(List<Operand> operands) {
        return arguments(operands, Map.of());
    }

    private String arguments(List<Operand> operands, Map<Integer, String> words) {
        List<String> texts = new ArrayList<>(operands.stream()
                .map(operand -> JavaConstants.setting(operand).orElseGet(() -> print(operand.node())))
                .toList());
        new TreeMap<>(words).forEach((place, word) -> texts.add(Math.max(0, Math.min(place, texts.size())), word));
        return texts.stream().filter(text -> !text.isEmpty()).collect(Collectors.joining(", ", "(", ")"));
    }

    /** The methods whose one lambda takes or gives a dict's entry, where the author has the key and the value apart. */
    private Optional<String> overEntries(String method, List<Node> operands) {
        if (!Set.of("toDict", "map", "filter").contains(method)
                || !(operands.get(operands.size() - 1) instanceof Node.Lambda lambda)) {
            return Optional.empty();
        }
        String start = receiver(operands.get(0)) + "." + method + "(";
        Field parameter = lambda.parameters().get(0);
        if (method.equals("toDict")) {
            return Optional.of(Nodes.spread(lambda.body()).stream()
                    .map(part -> parameter.name() + " -> " + print(part))
                    .collect(Collectors.joining(", ", start, ")")));
        }
        String depth = parameter.name().replaceFirst("^x(1$)?", "");
        Node entry = Nodes.variable(parameter.name(), parameter.type());
        Map<Node, Node> parts = entry.type().fields().stream()
                .collect(Collectors.toMap(
                        part -> Nodes.get(entry, part.name()),
                        part -> Nodes.variable(part.name() + depth, part.type())));
        Node body = method.equals("map") ? Nodes.get(lambda.body(), "value") : lambda.body();
        return Optional.of(
                start + "(key" + depth + ", value" + depth + ") -> " + print(Nodes.substitute(body, parts)) + ")");
    }

    /** The operands are the variant, each case's name with its result, and the result of the one case that is left. */
    private String match(List<Node> operands) {
        List<String> left = new ArrayList<>(operands.get(0).type().names());
        List<String> branches = new ArrayList<>();
        for (int i = 1; i < operands.size() - 1; i += 2) {
            String name = Nodes.operands(operands).text(i);
            left.remove(name);
            branches.add(uncapitalized(name) + " -> " + print(operands.get(i + 1)));
        }
        branches.add(uncapitalized(left.get(0)) + " -> " + print(operands.get(operands.size() - 1)));
        return receiver(operands.get(0)) + ".match(" + String.join(", ", branches) + ")";
    }

    private static String uncapitalized(String name) {
        return Character.toLowerCase(name.charAt(0)) + name.substring(1);
    }

    private static Node beforeToText(Node part) {
        return part instanceof Node.Call call && call.function() == TextFunction.TO_TEXT
                ? call.operands().get(0)
                : part;
    }

    private String including(Node bucket, Node.Call call) {
        List<Node> listed = call.operands().subList(1, call.operands().size());
        return "Including(" + print(bucket) + ", "
                + (listed.get(0).type().kind() == Kind.SET ? print(listed) : "List.of(" + print(listed) + ")") + ")";
    }

    @Override
    public String lambda(Node.Lambda node) {
        String names = node.parameters().stream().map(Field::name).collect(Collectors.joining(", "));
        return (node.parameters().size() == 1 ? names : "(" + names + ")") + " -> " + print(node.body());
    }

    @Override
    public String aggregate(Node.Aggregate node) {
        return (node.function() == Aggregation.CUSTOM ? custom(node.operands()) : summary(node)) + whereAndWeight(node);
    }

    private String whereAndWeight(Node.Aggregate node) {
        return node.where().map(condition -> ".where(" + print(condition) + ")").orElse("")
                + node.weight()
                        .map(weight ->
                                (weight.survey() ? ".surveyWeightedBy(" : ".weightedBy(") + print(weight.value()) + ")")
                        .orElse("");
    }

    private String summary(Node.Aggregate node) {
        Aggregation function = node.function();
        List<Node> operands = node.operands();
        if (function == Aggregation.PENALIZED_REGRESSION) {
            return Aggregation.LINEAR_REGRESSION.label() + arguments(children(node, 2, operands.size())) + ".penalized("
                    + print(operands.subList(0, 2)) + ")";
        }
        if (!node.descending().isEmpty()) {
            List<Node> terms = node.descending().size() == 1 ? operands.subList(1, 2) : Nodes.spread(operands.get(1));
            String order = terms(Lists.zip(terms, node.descending(), SortKey::new));
            return function.label() + "(" + print(operands.get(0)) + ", "
                    + (terms.size() == 1 ? order : "Order.by(" + order + ")") + ")";
        }
        // Counting rows counts a constant, and collecting without an order sorts by one.
        boolean implicitLast = (function == Aggregation.COUNT || function == Aggregation.COLLECT_ARRAY)
                && operands.get(operands.size() - 1) instanceof Node.Literal last
                && last.constant().value() != null;
        Type first = operands.get(0).type();
        boolean decimals = (function == Aggregation.SPARSE_DICT_MEAN
                        && first.value().kind() == Kind.DECIMAL)
                || (function == Aggregation.ARRAY_MEAN && first.element().kind() == Kind.DECIMAL);
        return (decimals ? function.label().replace("Mean", "DecimalMean") : function.label())
                + arguments(children(node, 0, operands.size() - (implicitLast ? 1 : 0)));
    }

    @Override
    public String over(Node.Over node) {
        return print(node.function()) + ".over(" + partition(node) + ")";
    }

    private String partition(Node.Over node) {
        return "PartitionBy(" + print(node.partition()) + ")"
                + (node.order().isEmpty() ? "" : ".orderBy(" + terms(node.order()) + ")")
                + JavaConstants.frame(node.frame());
    }

    private String terms(List<SortKey> order) {
        return order.stream()
                .map(key -> key.descending() ? receiver(key.value()) + ".descending()" : print(key.value()))
                .collect(Collectors.joining(", "));
    }

    private String custom(List<Node> operands) {
        return Nodes.operands(operands).code(1).name() + "(" + print(operands.get(0)) + ")";
    }
}
