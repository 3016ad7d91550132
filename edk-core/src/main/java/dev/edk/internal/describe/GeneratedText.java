package dev.edk.internal.describe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Words a computed value: its Java, the {@code context} of its step, and what is said of its inputs. {@code inWords} rewords made-up names. */
record GeneratedText(String context, UnaryOperator<String> inWords) {
    private static final int MOST_BYTES = 1000;

    /** A long formula leaves room for the context, and a long input for the next. */
    private static final int MOST_BYTES_OF_A_PART = 600;

    private static final String CUT = "…";

    String of(String lead, Node value, Map<String, ColumnDescription> scope) {
        String inputs = Nodes.all(value)
                .filter(Node.Variable.class::isInstance)
                .map(Node.Variable.class::cast)
                .map(variable -> input(variable, scope.getOrDefault(variable.name(), ColumnDescription.NONE)))
                .distinct()
                .collect(Collectors.joining());
        return limited(lead
                + limited(inWords.apply(Formula.java(value)), MOST_BYTES_OF_A_PART)
                + inWords.apply(context)
                + inputs);
    }

    private static String input(Node variable, ColumnDescription description) {
        return description.text().isEmpty()
                ? ""
                : "; " + Formula.java(variable) + (description.written() ? ": " : " = ")
                        + limited(description.text(), MOST_BYTES_OF_A_PART);
    }

    static String limited(String text) {
        return limited(text, MOST_BYTES);
    }

    private static String limited(String text, int bytes) {
        if (text.getBytes(UTF_8).length <= bytes) {
            return text;
        }
        CharBuffer rest = CharBuffer.wrap(text);
        UTF_8.newEncoder().encode(rest, ByteBuffer.allocate(bytes - CUT.getBytes(UTF_8).length), true);
        return text.substring(0, rest.position()) + CUT;
    }
}
