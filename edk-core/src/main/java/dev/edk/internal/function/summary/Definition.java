package dev.edk.internal.function.summary;

import dev.edk.internal.function.Operator;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** How an aggregation finishes from partial states. Grouping, frames, merging and its merge class all follow from this. */
public sealed interface Definition {
    /** The aggregation's first operand. */
    static Definition value() {
        return new Operand();
    }

    /** The least that any of its states allows. */
    PartialState.Reach reach();

    /** Whether all its states are sums over rows, which a weight can multiply. */
    default boolean takesWeights() {
        return false;
    }

    static Definition fromState(PartialState state) {
        return new FromState(state);
    }

    /** A function or another aggregation, of definitions and of booleans. */
    static Definition apply(Operator function, Object... operands) {
        return new Apply(
                function,
                Arrays.stream(operands)
                        .map(operand ->
                                operand instanceof Definition definition ? definition : new Flag((Boolean) operand))
                        .toList());
    }

    /** It is read off one state of its operands. */
    record FromState(PartialState state) implements Definition {
        @Override
        public PartialState.Reach reach() {
            return state.reach();
        }

        @Override
        public boolean takesWeights() {
            return Set.of(PartialState.COUNT, PartialState.TOTAL, PartialState.SPREAD, PartialState.MOMENTS)
                    .contains(state);
        }
    }

    /** See {@link #value}. */
    record Operand() implements Definition {
        @Override
        public PartialState.Reach reach() {
            return PartialState.Reach.FRAMES;
        }
    }

    /** A constant. */
    record Flag(boolean value) implements Definition {
        @Override
        public PartialState.Reach reach() {
            return PartialState.Reach.FRAMES;
        }
    }

    /** See {@link #apply}. */
    record Apply(Operator function, List<Definition> operands) implements Definition {
        @Override
        public PartialState.Reach reach() {
            return Stream.concat(
                            operands.stream(),
                            function instanceof Aggregation inner ? Stream.of(inner.definition()) : Stream.empty())
                    .map(Definition::reach)
                    .min(Comparator.naturalOrder())
                    .orElse(PartialState.Reach.FRAMES);
        }

        @Override
        public boolean takesWeights() {
            return function instanceof Aggregation inner
                    ? inner.takesWeights()
                    : operands.stream().allMatch(Definition::takesWeights);
        }
    }

    /** A dict of another aggregation, of the last operand, for each value of the first. */
    record PerKey(Aggregation each) implements Nested {}

    /** An array of another aggregation, for each index of the operand's arrays. */
    record PerIndex(Aggregation each) implements Nested {}

    /** A collection with one result of another aggregation for each part of the rows. */
    sealed interface Nested extends Definition {
        Aggregation each();

        @Override
        default PartialState.Reach reach() {
            return Collections.min(
                    List.of(PartialState.Reach.MERGES, each().definition().reach()));
        }

        @Override
        default boolean takesWeights() {
            return each().takesWeights();
        }
    }
}
