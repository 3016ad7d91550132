package dev.edk.dsl;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.graph.ImmutableStreamDefinition;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepTypes;
import dev.edk.type.StreamType;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stream under construction, with all that it pulls into a template. One that is broken holds its problems instead. */
final class Part {
    private final String name;
    private final @Nullable StreamDefinition definition;
    private final @Nullable StreamType type;
    private final List<Part> needs;
    private final List<Diagnostic> problems;

    private Part(
            String name,
            @Nullable StreamDefinition definition,
            @Nullable StreamType type,
            List<Part> needs,
            List<Diagnostic> problems) {
        this.name = name;
        this.definition = definition;
        this.type = type;
        this.needs = needs;
        this.problems = problems;
    }

    static Part of(StreamDefinition definition, StreamType type, Collection<Part> needs) {
        return new Part(definition.name(), definition, type, List.copyOf(needs), List.of());
    }

    /** Keeps a mistake for {@link Template#of}, which reports it together with those of other streams. */
    static Part attempt(String name, Supplier<Part> build) {
        try {
            return Caller.placing(build);
        } catch (EdkException e) {
            return new Part(
                    name,
                    null,
                    null,
                    List.of(),
                    e.map(each -> each.inStream(name)).diagnostics());
        }
    }

    String name() {
        return name;
    }

    List<Part> needs() {
        return needs;
    }

    List<Diagnostic> problems() {
        return problems;
    }

    Part checked() {
        if (!problems.isEmpty()) {
            throw new EdkException(problems);
        }
        return this;
    }

    StreamDefinition definition() {
        return requireNonNull(checked().definition);
    }

    StreamType type() {
        return requireNonNull(checked().type);
    }

    /** None for a source, or for a pipeline that is broken. */
    List<Step> steps() {
        return definition instanceof StreamDefinition.Pipeline pipeline ? pipeline.steps() : List.of();
    }

    /** This pipeline with one more step. */
    Part then(Function<Binder, Step> make) {
        return attempt(name, () -> {
            Binder binder = new Binder();
            var pipeline = ImmutableStreamDefinition.Pipeline.copyOf((StreamDefinition.Pipeline) definition());
            Step step = make.apply(binder);
            Set<Part> all = new LinkedHashSet<>(needs);
            all.addAll(binder.reads());
            StreamType output = StepTypes.output(
                    step,
                    type(),
                    read -> binder.reads().stream()
                            .filter(part -> part.name.equals(read))
                            .findFirst()
                            .orElseThrow()
                            .type());
            return of(
                    pipeline.withSteps(Stream.concat(pipeline.steps().stream(), Stream.of(step))
                            .toList()),
                    output,
                    all);
        });
    }

    /** This stream, pulling another into the template with it. */
    Part along(Part companion) {
        return problems.isEmpty()
                ? of(
                        definition(),
                        type(),
                        Stream.concat(needs.stream(), Stream.of(companion)).toList())
                : this;
    }
}
