package dev.edk.internal.graph;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.edk.diagnostic.Code;
import dev.edk.internal.graph.expression.GraphStyle;
import dev.edk.internal.graph.step.Step;
import dev.edk.type.StreamType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.immutables.value.Value;

/** Steps applied to another stream, or to {@link #NOTHING}. */
@Value.Immutable
@GraphStyle
@SuppressWarnings("immutables:subtype") // Its factory takes the inherited name and place first.
@JsonTypeName(StreamDefinition.STORED_AS + "Pipeline")
@JsonDeserialize(as = ImmutablePipeline.class)
public interface Pipeline extends StreamDefinition {
    /** The input of a pipeline that reads no rows: one value that says nothing. */
    String NOTHING = "";

    String input();

    List<Step> steps();

    /** Whether it is never stored, so that its readers compute it. */
    @Value.Default
    @Value.Parameter(false)
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    @Override
    default boolean view() {
        return false;
    }

    /** The steps without a name that it reads, each under a name made for it, and after those that it reads in turn. */
    @Value.Parameter(false)
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    List<Pipeline> unnamed();

    /** Its own steps, and those without a name. */
    @Override
    default Stream<Step> allSteps() {
        return Stream.concat(unnamed().stream().flatMap(Pipeline::allSteps), steps().stream());
    }

    /** Whether it calls the author's own Java. */
    default boolean runsCode() {
        return allSteps().anyMatch(Step::runsCode);
    }

    @Override
    default List<String> reads() {
        List<String> own = unnamed().stream().map(Pipeline::name).toList();
        return Stream.of(
                        Stream.of(input()),
                        steps().stream().flatMap(Step::reads),
                        unnamed().stream().flatMap(each -> each.reads().stream()))
                .flatMap(names -> names)
                .filter(name -> !name.equals(NOTHING) && !own.contains(name))
                .distinct()
                .toList();
    }

    @Override
    default StreamType inferType(Graph graph) {
        requirePrefix(PIPELINE, REJECTED, SOURCE);
        if (view() && runsCode()) {
            throw Code.MISPLACED.error(
                    "A view cannot call custom code, because its readers compute it, and a read never runs stored code.",
                    "Store it, as a named pipeline without view().");
        }
        List<Step> versions =
                allSteps().filter(step -> step.versionKey().isPresent()).toList();
        List<Step> lastStep = steps().subList(Math.max(0, steps().size() - 1), steps().size());
        if (!versions.isEmpty() && (view() || !versions.equals(lastStep))) {
            throw Code.MISPLACED
                    .because(
                            "`versions` adds to what its pipeline has stored, so it is the last step of a named pipeline that is no view.")
                    .withHelp("Write new PipelineBuilder(\"History\").from(rows).versions(...), and read that.")
                    .at(versions.get(0).at())
                    .error();
        }
        return new PipelineTypes(this, graph::type).result(this).type();
    }

    @Override
    default boolean keyedByPosition() {
        return false;
    }

    @Override
    default Pipeline rewrite(UnaryOperator<Step> change) {
        return ImmutablePipeline.copyOf(this)
                .withSteps(steps().stream().map(change).toList())
                .withUnnamed(
                        unnamed().stream().map(each -> each.rewrite(change)).toList());
    }

    /** Whether a reader can run it again to the same rows. A read runs no stored code, and a commit lacks the versions that a run started from. */
    default boolean repeatable() {
        return !runsCode() && !keepsVersions();
    }
}
