package dev.edk.internal.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.edk.internal.function.scalar.CollectionFunction;
import dev.edk.internal.function.scalar.NumberFunction;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.function.summary.Analytic;
import dev.edk.internal.function.summary.Grouper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** What helps to choose an operator: an example, when to use it, its parameters' names and its cost. */
public final class OperatorGuide {
    private static final List<List<String>> EXAMPLES = table("operator-examples.txt");
    private static final List<List<String>> USES = table("operator-uses.txt");

    private OperatorGuide() {}

    private static List<List<String>> table(String name) {
        try (InputStream in = requireNonNull(OperatorGuide.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> List.of(line.split(" :: ", -1)))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The cells of every line of operator-examples.txt. */
    public static List<List<String>> examples() {
        return EXAMPLES;
    }

    private static Optional<List<String>> line(List<List<String>> table, Operator operator) {
        String label = operator.label();
        return table.stream()
                .filter(cells -> cells.get(0).equals(label) || cells.get(0).startsWith(label + "("))
                .findFirst();
    }

    static Manifest.Example example(Operator operator) {
        return line(EXAMPLES, operator)
                .map(cells -> new Manifest.Example(cells.get(1), cells.get(2)))
                .orElse(new Manifest.Example("", ""));
    }

    static String use(Operator operator) {
        return line(USES, operator).map(cells -> cells.get(1)).orElse("");
    }

    /** Those that operator-uses.txt gives, or else by their kinds. Two of one kind are the left and the right. */
    static List<String> parameters(Operator operator) {
        List<String> head = line(USES, operator)
                .map(cells -> List.of(cells.get(0).split("[(), ]+")))
                .orElse(List.of());
        if (head.size() > 1) {
            return head.subList(1, head.size());
        }
        List<String> names = operator.descriptor().operands().stream()
                .map(OperatorGuide::parameter)
                .toList();
        return names.size() == 2 && Collections.frequency(names, names.get(0)) == 2 ? List.of("left", "right") : names;
    }

    private static String parameter(Accepts kind) {
        return switch (kind) {
            case BOOLEAN -> "condition";
            case STRING -> "text";
            case DATE -> "date";
            case DATE_TIME, TIME -> "time";
            case ARRAY -> "array";
            case SET -> "set";
            case DICT -> "dict";
            case SEQUENCE -> "elements";
            case VARIANT -> "variant";
            case LAMBDA -> "function";
            case ROUNDING -> "rounding";
            case ZONE -> "zone";
            case REGEX -> "regex";
            case TIME_PATTERN -> "pattern";
            case CODE -> "code";
            default -> "value";
        };
    }

    static String cost(Operator operator) {
        if (operator.runsCode()) {
            return "Each value goes from the engine to Java, which is far slower than a built-in operator.";
        }
        if (operator instanceof Aggregation aggregation) {
            return switch (aggregation.definition().reach()) {
                case FRAMES ->
                    "One pass, with a small state for each group. It merges, and runs along a cumulative frame.";
                case MERGES ->
                    "A state for each group that grows with its different values, keys or operands. It merges.";
                case WHOLE_GROUP -> "It holds and sorts every value of a group, and a refresh reads all rows again.";
            };
        }
        if (operator instanceof Grouper grouper) {
            return switch (grouper.reach()) {
                case ROW -> "One computation for each row.";
                case SOME_ROWS -> "One test for each row, and fewer rows to summarise.";
                case SEVERAL -> "Each row is summarised once for each of its buckets.";
                case ALL_ROWS -> "It sorts all rows before any has a bucket, and a refresh reads them all again.";
            };
        }
        if (operator instanceof Analytic || (operator instanceof NumberFunction number && number.readsFit())) {
            return "It holds each partition, sorted if it has an order, and a refresh reads all rows again.";
        }
        List<Accepts> operands = operator.descriptor().operands();
        if (operator instanceof CollectionFunction
                && operator != CollectionFunction.SIZE
                && operator != CollectionFunction.ELEMENT) {
            return "For each row, work that grows with the number of elements.";
        }
        if (operands.contains(Accepts.ZONE)) {
            return "For each row, a look-up in the zone's rules.";
        }
        return operands.contains(Accepts.STRING)
                ? "For each row, work that grows with the length of the text."
                : "One computation for each row.";
    }
}
