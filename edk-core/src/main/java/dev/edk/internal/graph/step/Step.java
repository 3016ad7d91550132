package dev.edk.internal.graph.step;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.edk.diagnostic.Location;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.type.StreamType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One operation of a pipeline, as data. Its kinds are in the package {@code step}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "step")
public interface Step {
    /** The start of each kind's name in template.json. Stored templates depend on it. */
    String STORED_AS = "ImmutableStep$";

    /** The start of each detail in which a step's message notes a value for later deploys. Nothing masks those. */
    String NOTED = "noted ";

    Location at();

    /** The method that an author calls for it. */
    String name();

    /** The same step with each of its expressions changed. */
    Step rewrite(UnaryOperator<Node> change);

    /** Checks it against its input, and infers its output. */
    StreamType type(StepInput input);

    RowMapping mapping();

    /** What it does, for someone who reads no Java. The formulas of its columns are left to the lineage. */
    String sentence();

    /** What follows its name in {@code --explain}. */
    default String detail() {
        return Formula.of(expressions());
    }

    /** The other streams that it names, apart from those in its expressions. */
    default List<String> named() {
        return List.of();
    }

    /** Whether its input may be one value, and need not be a collection. */
    default boolean takesValue() {
        return false;
    }

    /** The columns that repeat a part of its key. A step overrides this where it knows more, or less, than its mapping shows. */
    default Map<String, List<String>> keyCopies(StepInput input) {
        return new KeyCopies(mapping(), input).columns();
    }

    /** For a step that adds to what its pipeline has stored: the key and the time of those versions. */
    default Optional<Node> versionKey() {
        return Optional.empty();
    }

    /** Whether it writes the command's time into its rows. Its pipeline does not run for that alone. */
    default boolean readsClock() {
        return false;
    }

    /** The same step with a change to the message that it reports, if it has one. */
    default Step rewriteMessage(UnaryOperator<Node> change) {
        return this;
    }

    /** The same step in a template's zone, where that is not a matter of its expressions. */
    default Step inZone(ZoneId zone) {
        return this;
    }

    /** Whether it can drop, repeat or add rows, which the report then counts. */
    default boolean choosesRows() {
        return false;
    }

    /** A step that keeps just the rows that this one drops. */
    default Optional<Step> opposite() {
        return Optional.empty();
    }

    /** What follows "One row for each" after it, given the same for its input and for other streams. */
    default String each(String before, UnaryOperator<String> others) {
        return before;
    }

    /** For a summary, the rows that each aggregation covers, as in "for each region". The functions word a value and a group key. */
    default String groups(Function<Node, String> formula, Function<Node, String> group) {
        return "";
    }

    default List<Node> expressions() {
        List<Node> found = new ArrayList<>();
        rewrite(node -> {
            found.add(node);
            return node;
        });
        return found;
    }

    /** Every node of every expression. */
    default Stream<Node> nodes() {
        return expressions().stream().flatMap(Nodes::all);
    }

    /** The other streams that it reads, in expressions too. */
    default Stream<String> reads() {
        return Stream.concat(named().stream(), expressions().stream().flatMap(Nodes::streamsRead));
    }

    /** Whether it calls the author's own Java. */
    default boolean runsCode() {
        return nodes().anyMatch(node ->
                (node instanceof Node.Aggregate aggregate && aggregate.function() == Aggregation.CUSTOM)
                        || (node instanceof Node.Call call && call.function().runsCode()));
    }
}
