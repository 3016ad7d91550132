package dev.edk.dsl;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.GraphJson;
import dev.edk.internal.graph.ImmutablePipeline;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.internal.value.Sha256;
import dev.edk.type.StreamType;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stream under construction, with all that it pulls into a template. One that is broken holds its problems instead. Steps without a name
 * go by the name of the stream that they start from. Each is its own handle for {@link CollectionStream#of}.
 */
final class StreamDraft {
    /** {@code ancestry} is that of its rows, apart from itself. */
    private record Sound(
            StreamDefinition definition,
            boolean named,
            VisibleRows visible,
            Ancestry ancestry,
            List<StreamDraft> needs) {}

    private final String name;
    private final @Nullable Sound sound;
    private final List<Diagnostic> problems;
    private @Nullable String reference;

    private StreamDraft(String name, @Nullable Sound sound, List<Diagnostic> problems) {
        this.name = name;
        this.sound = sound;
        this.problems = problems;
    }

    private StreamDraft(Sound sound) {
        this(sound.definition().name(), sound, List.of());
    }

    static StreamDraft of(StreamDefinition definition, StreamType type, Collection<StreamDraft> needs) {
        return new StreamDraft(
                new Sound(definition, true, VisibleRows.of(type), Ancestry.of(type), List.copyOf(needs)));
    }

    /** Keeps a mistake for {@link Template#of}, which reports it together with those of other streams. */
    static StreamDraft attempt(String name, Supplier<StreamDraft> build) {
        try {
            return Caller.placing(build);
        } catch (EdkException e) {
            return new StreamDraft(
                    name, null, e.map(each -> each.inStream(name)).diagnostics());
        }
    }

    String name() {
        return name;
    }

    /** For messages. */
    String shown() {
        return named()
                ? name
                : "the steps on " + name + " that end at "
                        + (steps().isEmpty()
                                ? definition().at()
                                : steps().get(steps().size() - 1).at());
    }

    boolean named() {
        return sound == null || sound.named();
    }

    List<StreamDraft> needs() {
        return sound == null ? List.of() : sound.needs();
    }

    List<Diagnostic> problems() {
        return problems;
    }

    StreamDraft checked() {
        if (!problems.isEmpty()) {
            throw new EdkException(problems);
        }
        return this;
    }

    private Sound sound() {
        return requireNonNull(checked().sound);
    }

    StreamDefinition definition() {
        return sound().definition();
    }

    StreamType type() {
        return visible().type();
    }

    /** What its next step sees. */
    VisibleRows visible() {
        return sound().visible();
    }

    Ancestry ancestry() {
        return sound().ancestry().being(this);
    }

    /** What another pipeline sees of its rows. */
    VisibleRows read() {
        return named() ? VisibleRows.of(type()) : visible();
    }

    /** Where another pipeline can read what its rows came from. */
    Ancestry seen() {
        return named() ? ancestry().stored() : ancestry();
    }

    /** None for a source, or for a pipeline that is broken. */
    List<Step> steps() {
        return sound != null && sound.definition() instanceof Pipeline pipeline ? pipeline.steps() : List.of();
    }

    private ImmutablePipeline pipeline() {
        return ImmutablePipeline.copyOf((Pipeline) definition());
    }

    /** The name by which a step reads it. Steps without one get a name made from what they do. */
    String reference() {
        if (reference == null) {
            reference = named()
                    ? name
                    : name + "#"
                            + Sha256.of(GraphJson.canonical(definition()), "").substring(0, 8);
        }
        return reference;
    }

    /** A pipeline that starts with these rows. It reads a named stream, and takes over steps that have no name. */
    StreamDraft continued(String as, boolean named, Location at, boolean view, Map<String, String> descriptions) {
        return attempt(
                as,
                () -> new StreamDraft(new Sound(
                        (named()
                                        ? ImmutablePipeline.of(as, at, name, List.of())
                                        : pipeline().withName(as).withAt(at))
                                .withView(view)
                                .withDescriptions(descriptions),
                        named,
                        read(),
                        seen(),
                        Stream.concat(named() ? Stream.empty() : needs().stream(), Stream.of(this))
                                .toList())));
    }

    /** The same rows, as if of another stream. */
    StreamDraft alias() {
        return attempt(
                name,
                () -> new StreamDraft(new Sound(
                        definition(),
                        named(),
                        visible(),
                        Ancestry.of(type()),
                        Stream.concat(needs().stream(), Stream.of(this)).toList())));
    }

    /** This pipeline with one more step. */
    StreamDraft then(Function<Binder, Step> make) {
        return attempt(name, () -> {
            Binder binder = new Binder();
            var pipeline = pipeline();
            Step step = make.apply(binder);
            step.expressions().forEach(Pending::refusingNullableExtremes);
            Function<String, StreamDraft> read = wanted -> binder.reads().stream()
                    .filter(part -> part.reference().equals(wanted))
                    .findFirst()
                    .orElseThrow();
            VisibleRows output =
                    visible().then(step, wanted -> read.apply(wanted).read());
            Map<String, Pipeline> unnamed = new LinkedHashMap<>();
            Stream.concat(
                            pipeline.unnamed().stream(),
                            binder.reads().stream()
                                    .filter(part -> !part.named())
                                    .flatMap(part -> Stream.concat(
                                            part.pipeline().unnamed().stream(),
                                            Stream.of(part.pipeline()
                                                    .withName(part.reference())
                                                    .withUnnamed(List.of())))))
                    .forEach(each -> unnamed.putIfAbsent(each.name(), each));
            return new StreamDraft(new Sound(
                    pipeline.withSteps(Stream.concat(pipeline.steps().stream(), Stream.of(step))
                                    .toList())
                            .withUnnamed(unnamed.values()),
                    named(),
                    output,
                    ancestry()
                            .then(
                                    step,
                                    visible().stage(),
                                    output.type(),
                                    step.mapping()
                                            .joined()
                                            .map(other ->
                                                    binder.reads().iterator().next())),
                    Stream.concat(needs().stream(), binder.reads().stream())
                            .distinct()
                            .toList()));
        });
    }

    /** The same rows by other steps, pulling another stream into the template with them. */
    StreamDraft along(StreamDefinition definition, StreamDraft companion) {
        return new StreamDraft(new Sound(
                definition,
                named(),
                visible(),
                sound().ancestry(),
                Stream.concat(needs().stream(), Stream.of(companion)).toList()));
    }
}
