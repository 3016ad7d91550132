package dev.edk.internal.graph;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Location;
import dev.edk.graph.Provenance;
import dev.edk.internal.function.scalar.TextFunction;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.value.ScalarText;
import dev.edk.internal.value.Values;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of the hidden variables that a template has put into its steps, paths or queries. It stores them, and nothing shows them. */
public record Secrets(List<String> values) {
    public static final Secrets NONE = new Secrets(List.of());

    /** A secret shorter than this is hidden only where it is a whole constant, since any text may hold it by chance. */
    private static final int SHORTEST_IN_TEXT = 4;

    public Secrets {
        values = values.stream()
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    /** Of the variables that were given. */
    public static Secrets of(Map<String, String> variables) {
        return new Secrets(variables.entrySet().stream()
                .filter(each -> Provenance.hides(each.getKey(), each.getValue()))
                .map(each -> each.getValue().strip())
                .filter(value -> !value.isEmpty())
                // A number is stored and printed without the zeros that it may have been typed with.
                .flatMap(value -> Stream.of(value, plain(value)))
                .toList());
    }

    private static String plain(String value) {
        return value.matches(ScalarText.NUMBER)
                ? new BigDecimal(value).stripTrailingZeros().toPlainString()
                : value;
    }

    /**
     * The secrets that occur in a graph, which are the only ones to be stored. A value that is the name of a column or of a stream, as that of
     * a variable "sortKey" may be, is no secret.
     */
    public Secrets within(Graph graph) {
        if (values.isEmpty()) {
            return this;
        }
        Set<String> names = graph.streams().stream()
                .flatMap(stream -> Stream.concat(
                        Stream.of(stream.shortName()),
                        graph.type(stream.name()).flatColumns().stream().map(Field::name)))
                .collect(Collectors.toSet());
        List<String> stored = Stream.concat(graph.streams().stream(), graph.sinks().stream())
                .map(GraphJson::canonical)
                .toList();
        return new Secrets(values.stream()
                .filter(value -> !names.contains(value))
                .filter(value -> {
                    String quoted = GraphJson.canonical(value);
                    return stored.stream().anyMatch(text -> text.contains(quoted.substring(1, quoted.length() - 1)));
                })
                .toList());
    }

    /** Also hides the start of a secret that was cut short, which an ellipsis follows. */
    public String mask(String text) {
        String masked = text;
        for (String value : values) {
            if (value.length() >= SHORTEST_IN_TEXT) {
                masked = masked.replace(value, Provenance.HIDDEN).replace(value.replace("'", "''"), Provenance.HIDDEN);
            }
        }
        for (String value : values) {
            // What has lost its start has lost its end when read backwards.
            masked = reversed(maskCutShort(
                    reversed(maskCutShort(masked, value, Provenance.HIDDEN)),
                    reversed(value),
                    reversed(Provenance.HIDDEN)));
        }
        return masked;
    }

    private static String reversed(String text) {
        return new StringBuilder(text).reverse().toString();
    }

    /** Looks only before each ellipsis, since the text may be a whole page. It goes backwards, so that earlier places stay put. */
    private static String maskCutShort(String text, String secret, String mark) {
        StringBuilder masked = new StringBuilder(text);
        int end = text.lastIndexOf('…');
        while (end >= 0) {
            int length = Math.min(secret.length(), end);
            while (length >= SHORTEST_IN_TEXT && !text.regionMatches(end - length, secret, 0, length)) {
                length--;
            }
            int start = end;
            if (length >= SHORTEST_IN_TEXT) {
                start -= length;
                masked.replace(start, end, mark);
            }
            end = text.lastIndexOf('…', start - 1);
        }
        return masked.toString();
    }

    public Diagnostic mask(Diagnostic problem) {
        Map<String, String> details = new TreeMap<>(problem.details());
        details.replaceAll((name, text) -> name.equals("stream") || name.startsWith(Step.NOTED) ? text : mask(text));
        Location place = problem.location();
        return new Diagnostic(
                problem.code(),
                mask(problem.message()),
                mask(place.file()).equals(place.file()) ? place : new Location(mask(place.file()), place.line()),
                mask(problem.help()),
                details);
    }

    /** The definition, with each constant that holds a secret marked as hidden. */
    StreamDefinition marked(StreamDefinition stream) {
        return values.isEmpty()
                ? stream
                : stream.rewrite(step -> step.rewrite(this::marked).rewriteMessage(this::withoutSecrets));
    }

    /** A check's message is made to be shown, and is kept with the rows that fail. */
    private Node withoutSecrets(Node message) {
        if (message instanceof Node.Literal text
                && text.hidden()
                && text.constant().value() instanceof String value) {
            return Nodes.literal(Type.STRING, mask(value).equals(value) ? Provenance.HIDDEN : mask(value));
        }
        return message instanceof Node.Call call && call.function() == TextFunction.STRING_JOIN
                ? call.rebuild(
                        call.operands().stream().map(this::withoutSecrets).toList())
                : message;
    }

    private Node marked(Node root) {
        return Nodes.rewrite(
                root,
                node -> node instanceof Node.Literal literal
                                && holds(literal.constant().value())
                        ? Optional.of(ImmutableNode.Literal.copyOf(literal).withHidden(true))
                        : Optional.empty());
    }

    private boolean holds(@Nullable Object value) {
        if (value instanceof List<?>) {
            return Values.parts(value).stream().anyMatch(this::holds);
        }
        return Stream.ofNullable(value)
                .map(ScalarText::print)
                .anyMatch(text ->
                        values.contains(plain(text.strip())) || !mask(text).equals(text));
    }
}
