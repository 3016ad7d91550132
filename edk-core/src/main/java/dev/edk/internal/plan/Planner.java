package dev.edk.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.edk.deploy.Action;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.change.Sizes;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.observe.Facts;
import dev.edk.internal.source.Source;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.record.Discards;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares a graph and the facts about its sources with a commit. It is a pure function, and touches no file. */
public final class Planner {
    /** The input that ties a stream's versions to those that they were added to. */
    public static final String HISTORY = "its earlier versions";

    private final Graph graph;
    private final Facts facts;
    private final Map<String, StoredStream> written;
    private final Discards discards;
    private final Map<String, Plan.Item> items = new LinkedHashMap<>();
    private final List<Diagnostic> warnings = new ArrayList<>();

    private Planner(Graph graph, Facts facts, Map<String, StoredStream> written, Set<String> discard) {
        this.graph = graph;
        this.facts = facts;
        this.written = written;
        this.discards = Discards.of(discard, facts.head());
    }

    /**
     * A source that was not looked at stays as it is stored. {@code written} has the new values of writeable streams and the versions that are set, and {@code discard} names what goes of the rows that cannot be computed again. A mistake in the command is thrown, together with all other problems.
     */
    public static Plan plan(
            Graph graph, Facts facts, Map<String, StoredStream> written, Set<String> discard, Selection selection) {
        return new Planner(graph, facts, written, discard).plan(selection);
    }

    private Plan plan(Selection selection) {
        Problems problems = new Problems();
        IrreplaceableData.guard(facts, graph, discards, problems);
        List<Diagnostic> failures = new ArrayList<>();
        for (StreamDefinition stream : graph.streams()) {
            try {
                boolean selected = selection.has(stream.name());
                if (selected && facts.failures().containsKey(stream.name())) {
                    throw new EdkException(facts.failures().get(stream.name()));
                }
                if (items.keySet().containsAll(stream.reads())) {
                    items.put(
                            stream.name(),
                            selected
                                    ? item(stream)
                                    : new UnselectedPlanner(
                                                    stream,
                                                    graph,
                                                    facts,
                                                    selection.failed().contains(stream.name()),
                                                    this::planned)
                                            .plan(() -> item(stream)));
                }
            } catch (EdkException e) {
                failures.addAll(e.at(stream.at())
                        .map(each -> each.inStream(stream.name()))
                        .diagnostics());
            }
        }
        // These are mistakes in the template or the command, which no deploy goes on with.
        if (!problems.isEmpty()
                || failures.stream()
                        .anyMatch(failure ->
                                failure.code() == Code.WOULD_DISCARD || failure.code() == Code.INVALID_USAGE)) {
            problems.addAll(failures);
            problems.throwIfAny();
        }
        return new Plan(
                List.copyOf(items.values()),
                facts.head().streams().stream()
                        .filter(stream -> !graph.has(stream.name()))
                        .toList(),
                warnings,
                failures);
    }

    private Plan.Item item(StreamDefinition stream) {
        return stream instanceof Pipeline pipeline ? pipeline(pipeline) : source((Source) stream);
    }

    private Plan.Held held(StoredStream rows) {
        return new Plan.Held(rows, IrreplaceableData.conversion(rows, graph, discards));
    }

    /** The same inputs under another type give other rows if a column was dropped on the way, so the identity follows from the old one. */
    private Plan.Item converted(Source stream, Plan.Held held) {
        Map<String, String> inputs = new HashMap<>(held.rows().identity().inputs());
        inputs.put("its earlier type", held.rows().fingerprint() + discards.partsOf(stream.name()));
        return item(
                stream,
                Identity.of(stream.meaning(graph), inputs),
                Action.BUILT,
                "its rows take the new type",
                before(stream),
                new Plan.Convert(held, List.of()));
    }

    private Plan.Item source(Source stream) {
        String helpIfDamaged =
                "It held a written value, so write that again with `edk stream set`, or drop it with `edk stream delete`.";
        Optional<StoredStream> value = Optional.ofNullable(written.get(stream.name()))
                .or(() -> irreplaceable(stream, before(stream).filter(StoredStream::written), helpIfDamaged));
        Optional<Plan.Held> retyped =
                value.map(this::held).filter(held -> held.conversion().isPresent());
        if (retyped.isPresent()) {
            return converted(stream, retyped.get());
        }
        if (value.isPresent()) {
            return before(stream).map(StoredStream::fingerprint).equals(value.map(StoredStream::fingerprint))
                    ? keep(
                            stream,
                            value.get(),
                            Action.UNCHANGED,
                            value.get().fed() ? "" : "it keeps the value written with `stream set`")
                    : keep(
                            stream,
                            value.get(),
                            value.get().fed() ? Action.MERGED : Action.BUILT,
                            value.get().fed() ? "rows were written to it" : "its value was set");
        }
        if (stream.awaitsValue()) {
            return waiting(stream, List.of(stream.name()), Optional.empty());
        }
        Map<String, String> contents = facts.contents().get(stream.name());
        if (contents == null) {
            damage(stream).ifPresent(problem -> {
                throw problem.error();
            });
            return keep(stream, facts.head().stream(stream.name()), Action.UNCHANGED, "");
        }
        Identity identity = Identity.of(stream.meaning(graph), contents);
        Optional<StoredStream> earlier = storedUnderAnyName(stream, identity);
        StoredStream old = earlier.orElse(null);
        if (old != null && old.written() && old.identity().equals(identity) && !facts.damaged(stream.name())) {
            // A discarded value that equals the default keeps its rows, but no longer counts as written.
            Storage rows = Storage.InFiles.computed(old.segments());
            return keep(
                    stream,
                    new StoredStream(stream.name(), old.layout(), identity, rows, old.run()),
                    Action.UNCHANGED,
                    "");
        }
        return reasonToBuild(stream, earlier, identity)
                .map(reason -> item(stream, identity, Action.BUILT, reason, earlier, new Plan.Load()))
                .orElseGet(() -> unchanged(stream, earlier.orElseThrow(), identity, Action.UNCHANGED));
    }

    /** What the workspace has of a stream: under its own name, unless it was renamed. */
    private Optional<StoredStream> storedUnderAnyName(StreamDefinition stream, Identity identity) {
        Optional<StoredStream> own = before(stream);
        if (own.filter(stored -> stored.identity().definition().equals(identity.definition())
                                || stored.irreplaceable().isPresent())
                        .isPresent()
                || stream.keepsVersions()) {
            return own;
        }
        String kind = stream.name().substring(0, stream.name().indexOf('.') + 1);
        return facts.head().streams().stream()
                .filter(stored -> stored.name().startsWith(kind)
                        && stored.identity().definition().equals(identity.definition())
                        && !graph.has(stored.name())
                        && !stored.written()
                        && !facts.damaged(stored.name()))
                .max(Comparator.comparing(stored -> stored.fingerprint().equals(identity.fingerprint())))
                .or(() -> own);
    }

    private Plan.Item unchanged(StreamDefinition stream, StoredStream stored, Identity identity, Action action) {

        String reason = stored.name().equals(stream.name()) ? "" : "it was " + stored.name();
        return keep(stream, stored.as(stream.name(), stored.layout(), identity), action, reason);
    }

    private Plan.Item pipeline(Pipeline stream) {
        Optional<StoredStream> history = Optional.ofNullable(written.get(stream.name()))
                .or(() -> irreplaceable(
                        stream,
                        before(stream).flatMap(StoredStream::history),
                        "It held versions, which cannot be computed again. Restore the file from a backup, go back with `edk workspace rollback`, or start anew with --discard "
                                + Text.quote(stream.name()) + "."));
        List<String> awaited = stream.reads().stream()
                .flatMap(name -> planned(name).waitingFor().stream())
                .distinct()
                .toList();
        if (!awaited.isEmpty()) {
            return waiting(stream, awaited, history);
        }
        String definition = stream.meaning(graph);
        Map<String, String> inputs = new LinkedHashMap<>();
        stream.reads().forEach(name -> inputs.put(name, planned(name).identity().fingerprint()));
        // Versions are up to date while their inputs stay, whatever they were once added to.
        history.map(stored -> stored.identity().inputs().get(HISTORY))
                .ifPresent(earlier -> inputs.put(HISTORY, earlier));
        Identity identity = Identity.ofOrdered(definition, inputs);
        Optional<StoredStream> earlier = storedUnderAnyName(stream, identity);
        Optional<String> reason = reasonToBuild(stream, earlier, identity);
        if (reason.isEmpty()) {
            return unchanged(stream, earlier.orElseThrow(), identity, stream.view() ? Action.VIEW : Action.UNCHANGED);
        }
        history.ifPresent(stored ->
                inputs.put(HISTORY, stored.fingerprint() + String.join(",", discards.partsOf(stream.name()))));
        if (stream.readsClock()) {
            inputs.merge(HISTORY, facts.now(), Sha256::of);
        }
        Action action = stream.view()
                ? Action.VIEW
                : earlier.isPresent() && likelyMerges(stream, earlier.get(), identity) ? Action.MERGED : Action.BUILT;
        return item(
                stream,
                Identity.ofOrdered(definition, inputs),
                action,
                discards.whole(stream.name()) && stream.keepsVersions() ? "its versions are discarded" : reason.get(),
                earlier,
                new Plan.Compute(stream, history.map(this::held)));
    }

    /** A forecast for the report: only the run learns how many rows have changed. */
    private boolean likelyMerges(Pipeline stream, StoredStream stored, Identity identity) {
        return stored.kept().isPresent()
                && !stream.readsClock()
                && !facts.damaged(stored.name())
                && stored.identity().definition().equals(identity.definition())
                && Sizes.of(earlierRows(stream)).merges();
    }

    /** How many rows a pipeline's inputs have in the last commit. */
    private long earlierRows(StreamDefinition pipeline) {
        return pipeline.reads().stream()
                .map(this::planned)
                .mapToLong(input -> input.action() == Action.VIEW
                        ? earlierRows(input.definition())
                        : input.sound().map(stored -> stored.rows().orElse(0)).orElse(0L))
                .sum();
    }

    /**
     * Gives the written value or the versions that a stream holds, unless they are discarded. It throws if they are
     * damaged, since nothing can rebuild them.
     */
    private Optional<StoredStream> irreplaceable(
            StreamDefinition stream, Optional<StoredStream> held, String helpIfDamaged) {
        Optional<StoredStream> kept = held.filter(each -> !discards.whole(stream.name()));
        kept.flatMap(each -> damage(stream))
                .filter(problem -> !problem.details().containsKey(Facts.VERSIONS))
                .ifPresent(problem -> {
                    throw problem.withHelp(helpIfDamaged).error();
                });
        return kept;
    }

    private Plan.Item waiting(StreamDefinition stream, List<String> sources, Optional<StoredStream> history) {
        String reason = "it waits for a value of " + String.join(" and ", sources);
        Optional<Plan.Held> retyped =
                history.map(this::held).filter(held -> held.conversion().isPresent());
        if (retyped.isPresent()) {
            return item(
                    stream,
                    Identity.WAITING,
                    Action.WAITING,
                    reason,
                    before(stream),
                    new Plan.Convert(retyped.get(), sources));
        }
        Storage none = new Storage.Waiting(
                sources, history.map(versions -> versions.with(versions.storage(), Optional.empty())));
        StoredStream stored = new StoredStream(stream.name(), layout(stream), Identity.WAITING, none, Run.NONE);
        return keep(stream, stored, Action.WAITING, reason);
    }

    private Optional<String> reasonToBuild(StreamDefinition stream, Optional<StoredStream> before, Identity identity) {
        damage(stream)
                .ifPresent(problem ->
                        warnings.add(problem.withHelp("The stream is rebuilt.").inStream(stream.name())));
        if (before.isEmpty()) {
            return Optional.of(Plan.NEW);
        }
        if (before.get().waiting()) {
            return before.get().stale().or(() -> Optional.of("it waits no longer"));
        }
        return facts.damaged(before.get().name())
                ? Optional.of("a data file is missing or damaged")
                : difference(before.get().identity(), identity);
    }

    private static Optional<String> difference(Identity before, Identity after) {

        if (!before.definition().equals(after.definition())) {
            return Optional.of("its definition changed");
        }
        if (before.fingerprint().equals(after.fingerprint())) {
            return Optional.empty();
        }
        List<String> changes = Stream.concat(after.inputs().keySet().stream(), before.inputs().keySet().stream())
                .distinct()
                .filter(name -> !Objects.equals(
                        before.inputs().get(name), after.inputs().get(name)))
                .map(name -> name
                        + (!before.inputs().containsKey(name)
                                ? " is new"
                                : after.inputs().containsKey(name) ? " changed" : " is gone"))
                .toList();
        return changes.isEmpty()
                ? Optional.of("it reads its inputs in other places")
                : Optional.of(changes.stream().limit(3).collect(Collectors.joining(", "))
                        + (changes.size() > 3 ? ", and " + (changes.size() - 3) + " more" : ""));
    }

    private Plan.Item keep(StreamDefinition stream, StoredStream stored, Action action, String reason) {
        StoredStream kept = stored.withLayout(layout(stream)).withStale(Optional.empty());
        return item(stream, stored.identity(), action, reason, before(stream), new Plan.Keep(kept));
    }

    private Plan.Item item(
            StreamDefinition stream,
            Identity identity,
            Action action,
            String reason,
            Optional<StoredStream> before,
            Plan.Work work) {
        boolean intact = before.isEmpty() || !facts.damaged(before.get().name());
        String former = facts.renames().before(stream.name());
        String why = former.equals(stream.name()) || action == Action.WAITING
                ? reason
                : "it was " + former + (reason.isEmpty() ? "" : ", and " + reason);
        return new Plan.Item(stream, layout(stream), identity, action, why, before, intact, work);
    }

    private Plan.Item planned(String name) {
        return requireNonNull(items.get(name));
    }

    private Layout layout(StreamDefinition stream) {
        return Layout.of(stream, graph.type(stream.name()));
    }

    private Optional<StoredStream> before(StreamDefinition stream) {
        return facts.head().find(stream.name());
    }

    private Optional<Diagnostic> damage(StreamDefinition stream) {
        return Optional.ofNullable(facts.damage().get(stream.name()));
    }
}
