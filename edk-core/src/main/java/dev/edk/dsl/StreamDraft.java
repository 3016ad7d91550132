package dev.edk.dsl;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.GraphJson;
import dev.edk.internal.graph.ImmutablePipeline;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.internal.value.Lists;
import dev.edk.internal.value.Sha256;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stream under construction, with all that it pulls into a template. A broken draft holds its problems instead. Steps without a name
 * go by the name of the stream that they start from. {@link CollectionStream#of} tells drafts apart by identity.
 */
final class StreamDraft {
    /** What a draft without problems holds. {@code ancestry} does not yet list the draft itself as an origin. */
    private record Valid(
            StreamDefinition definition,
            boolean named,
            VisibleRows visible,
            Ancestry ancestry,
            List<StreamDraft> needs) {}

    private final String name;
    private final @Nullable Valid valid;
    private final List<Diagnostic> problems;
    private @Nullable String reference;
    private boolean localTimes;

    private StreamDraft(String name, @Nullable Valid valid, List<Diagnostic> problems) {
        this.name = name;
        this.valid = valid;
        this.problems = problems;
    }

    private StreamDraft(Valid valid) {
        this(valid.definition().name(), valid, List.of());
    }

    static StreamDraft of(StreamDefinition definition, StreamType type, Collection<StreamDraft> needs) {
        return new StreamDraft(
                new Valid(definition, true, VisibleRows.of(type), Ancestry.of(type), List.copyOf(needs)));
    }

    /** Of a stream that reads no other. */
    static StreamDraft source(StreamDefinition definition) {
        return of(definition, new Graph(List.of(definition), List.of()).type(definition.name()), List.of());
    }

    /** Of a pipeline that has no input, and no step yet. */
    static StreamDraft fromNothing(Pipeline start) {
        return of(start, StreamType.single(Type.BOOLEAN), List.of());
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

    /** Notes, of the new draft of a source or a SQL step, whether it was declared with a {@code LocalDateTime}. */
    StreamDraft withLocalTimes(boolean declared) {
        localTimes = declared;
        return this;
    }

    boolean hasLocalTimes() {
        return localTimes;
    }

    String name() {
        return name;
    }

    /** For messages. */
    String shown() {
        if (named()) {
            return name;
        }
        Location end = steps().isEmpty()
                ? definition().at()
                : steps().get(steps().size() - 1).at();
        return "the steps on " + name + " that end at " + end;
    }

    boolean named() {
        return valid == null || valid.named();
    }

    List<StreamDraft> needs() {
        return valid == null ? List.of() : valid.needs();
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

    private Valid valid() {
        return requireNonNull(checked().valid);
    }

    StreamDefinition definition() {
        return valid().definition();
    }

    StreamType type() {
        return visible().type();
    }

    /** What its next step sees. */
    VisibleRows visible() {
        return valid().visible();
    }

    Ancestry ancestry() {
        return valid().ancestry().withOrigin(this);
    }

    /** What another pipeline sees of its rows. */
    VisibleRows visibleToReaders() {
        return named() ? VisibleRows.of(type()) : visible();
    }

    /** Where another pipeline can read what its rows came from. */
    Ancestry ancestryForReaders() {
        return named() ? ancestry().stored() : ancestry();
    }

    /** None for a source, or for a pipeline that is broken. */
    List<Step> steps() {
        return valid != null && valid.definition() instanceof Pipeline pipeline ? pipeline.steps() : List.of();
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
    StreamDraft startPipeline(String as, boolean named, Location at, boolean view, Map<String, String> descriptions) {
        return attempt(as, () -> {
            var start = named()
                    ? ImmutablePipeline.of(as, at, name, List.of())
                    : pipeline().withName(as).withAt(at);
            List<StreamDraft> needs = named() ? List.of(this) : Lists.append(needs(), this);
            return new StreamDraft(new Valid(
                    start.withView(view).withDescriptions(descriptions),
                    named,
                    visibleToReaders(),
                    ancestryForReaders(),
                    needs));
        });
    }

    /** The same rows, as if of another stream. */
    StreamDraft alias() {
        return attempt(
                name,
                () -> new StreamDraft(
                        new Valid(definition(), named(), visible(), Ancestry.of(type()), Lists.append(needs(), this))));
    }

    /** This pipeline with one more step. */
    StreamDraft then(Function<Binder, Step> make) {
        return attempt(name, () -> {
            Binder binder = new Binder();
            var pipeline = pipeline();
            Step step = make.apply(binder);
            step.expressions().forEach(OpenAggregations::refusingNullableExtremes);
            Function<String, StreamDraft> read = wanted -> binder.reads().stream()
                    .filter(draft -> draft.reference().equals(wanted))
                    .findFirst()
                    .orElseThrow();
            VisibleRows output =
                    visible().then(step, wanted -> read.apply(wanted).visibleToReaders());
            Pipeline longer =
                    pipeline.withSteps(Lists.append(pipeline.steps(), step)).withUnnamed(unnamedWith(binder.reads()));
            // The right side of a join is the first stream that its step reads.
            Optional<StreamDraft> right = step.mapping()
                    .joined()
                    .map(joined -> binder.reads().iterator().next());
            Ancestry ancestry = ancestry().then(step, visible().stage(), output.type(), right);
            List<StreamDraft> needs = Stream.concat(needs().stream(), binder.reads().stream())
                    .distinct()
                    .toList();
            return new StreamDraft(new Valid(longer, named(), output, ancestry, needs)).withLocalTimes(localTimes);
        });
    }

    /** The unnamed pipelines that this one reads once it also reads these streams. Each comes once, after those that it reads. */
    private Collection<Pipeline> unnamedWith(Collection<StreamDraft> reads) {
        List<Pipeline> all = new ArrayList<>(pipeline().unnamed());
        for (StreamDraft read : reads) {
            if (!read.named()) {
                all.addAll(read.pipeline().unnamed());
                all.add(read.pipeline().withName(read.reference()).withUnnamed(List.of()));
            }
        }
        Map<String, Pipeline> byName = new LinkedHashMap<>();
        all.forEach(each -> byName.putIfAbsent(each.name(), each));
        return byName.values();
    }

    /** This pipeline with a change that leaves its type as it is. */
    StreamDraft redefined(UnaryOperator<ImmutablePipeline> change) {
        return attempt(
                name,
                () -> new StreamDraft(
                                new Valid(change.apply(pipeline()), named(), visible(), valid().ancestry(), needs()))
                        .withLocalTimes(localTimes));
    }

    /** The same rows by other steps, pulling another stream into the template with them. */
    StreamDraft withCompanion(StreamDefinition definition, StreamDraft companion) {
        return new StreamDraft(
                new Valid(definition, named(), visible(), valid().ancestry(), Lists.append(needs(), companion)));
    }
}
