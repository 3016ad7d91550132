package dev.edk.internal.describe;

import dev.edk.diagnostic.Location;
import java.util.List;
import java.util.stream.Stream;

/** How a stream computes a value: its formulas, each after those that it builds on, and the columns of named streams that they read. */
public record Derivation(List<Computation> formulas, List<Column> inputs) {
    static final Derivation NONE = new Derivation(List.of(), List.of());

    /** A flat column of a named stream. */
    public record Column(String stream, String name) {}

    /** A value that one step names. {@code context} says over which rows, as in "for each region", or is empty. */
    public record Computation(String name, String formula, String context, Location at) {}

    static Derivation reading(String stream, String column) {
        return new Derivation(List.of(), List.of(new Column(stream, column)));
    }

    /** With a further condition on each formula. */
    Derivation within(String context) {
        return new Derivation(
                formulas.stream()
                        .map(each -> new Computation(
                                each.name,
                                each.formula,
                                each.context.isEmpty() ? context : each.context + ", " + context,
                                each.at))
                        .toList(),
                inputs);
    }

    Derivation and(Derivation other) {
        return new Derivation(
                Stream.concat(formulas.stream(), other.formulas.stream())
                        .distinct()
                        .toList(),
                Stream.concat(inputs.stream(), other.inputs.stream()).distinct().toList());
    }
}
