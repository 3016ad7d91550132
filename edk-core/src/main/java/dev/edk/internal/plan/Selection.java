package dev.edk.internal.plan;

import dev.edk.diagnostic.Code;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.SinkDefinition;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.source.Source;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The streams that a change brings up to date. With each it has all that it reads. Those that have {@code failed} are not among them. */
public record Selection(Set<String> streams, Set<String> failed) {
    private static final String AND_READERS = "+";
    private static final String SINK = "Sink.";

    private Selection(Set<String> streams) {
        this(streams, Set.of());
    }

    /** Without some streams that have failed, all that reads them, and the rejected rows that go with any of these. */
    public Selection without(Graph graph, Set<String> failures) {
        Set<String> left = new HashSet<>(failures);
        for (int known = 0; known < left.size(); ) {
            known = left.size();
            for (StreamDefinition stream : graph.streams()) {
                List<String> together = stream.name().startsWith(StreamDefinition.CLOCK)
                        ? List.of(stream.name())
                        : List.of(stream.name(), StreamDefinition.REJECTED + stream.shortName());
                if (!Collections.disjoint(left, Lists.concat(together, stream.reads()))) {
                    left.addAll(together);
                }
            }
        }
        return new Selection(
                streams.stream().filter(name -> !left.contains(name)).collect(Collectors.toSet()), failures);
    }

    public static Selection all(Graph graph) {
        return new Selection(
                graph.streams().stream().map(StreamDefinition::name).collect(Collectors.toSet()));
    }

    /**
     * Each term names a stream or a sink, with or without its prefix, and a final "+" adds whatever reads it. No terms select everything.
     * A stream that is to be discarded is selected too.
     */
    public static Selection of(Graph graph, Collection<String> terms, Set<String> discard) {
        if (terms.isEmpty()) {
            return all(graph);
        }
        Set<String> chosen = graph.streams().stream()
                .map(StreamDefinition::name)
                .filter(name -> discard.stream().anyMatch(term -> (term + ":").startsWith(name + ":")))
                .collect(Collectors.toCollection(HashSet::new));
        Set<String> upstream = new HashSet<>();
        for (String term : terms) {
            if (term.endsWith(AND_READERS) && named(graph, term).isEmpty()) {
                upstream.addAll(required(graph, term.substring(0, term.length() - 1)));
            } else {
                chosen.addAll(required(graph, term));
            }
        }
        for (StreamDefinition stream : graph.streams()) {
            if (stream.reads().stream().anyMatch(upstream::contains)) {
                upstream.add(stream.name());
            }
        }
        chosen.addAll(upstream);
        return needing(graph, chosen);
    }

    /** For a change that reads no source again: all streams that are not stale, and those that it sets. */
    public static Selection current(Graph graph, Commit head, Predicate<String> set) {
        return new Selection(all(graph).streams().stream()
                .filter(name -> set.test(name)
                        || head.find(name).flatMap(StoredStream::stale).isEmpty())
                .collect(Collectors.toSet()));
    }

    /** Adds all that the chosen streams read, and each source's rejected rows, which the same load produces. */
    private static Selection needing(Graph graph, Set<String> chosen) {
        Set<String> needed = new HashSet<>();
        for (Deque<String> next = new ArrayDeque<>(chosen); !next.isEmpty(); ) {
            String name = next.remove();
            if (graph.has(name) && needed.add(name)) {
                next.addAll(graph.stream(name).reads());
                next.add(StreamDefinition.REJECTED + graph.stream(name).shortName());
            }
        }
        return new Selection(needed);
    }

    private static List<String> named(Graph graph, String name) {
        if (graph.has(name)) {
            return List.of(name);
        }
        return Stream.of(StreamDefinition.PIPELINE, StreamDefinition.SOURCE, StreamDefinition.WRITEABLE)
                .map(prefix -> prefix + name)
                .filter(graph::has)
                .findFirst()
                .map(List::of)
                .orElseGet(() -> graph.sinks().stream()
                        .filter(sink -> name.equals(sink.name()) || name.equals(SINK + sink.name()))
                        .flatMap(sink -> sink.sheets().stream())
                        .map(SinkDefinition.Sheet::stream)
                        .toList());
    }

    private static List<String> required(Graph graph, String name) {
        List<String> found = named(graph, name);
        if (found.isEmpty()) {
            List<String> names = Stream.concat(
                            graph.streams().stream().map(StreamDefinition::shortName),
                            graph.sinks().stream().map(SinkDefinition::name))
                    .distinct()
                    .toList();
            throw Code.UNKNOWN_STREAM
                    .because("The template has no stream or sink " + Text.quote(name) + " to select.")
                    .withHelp("It has " + Text.quoteAll(names) + ".")
                    .suggesting(name.substring(name.indexOf('.') + 1), names)
                    .error();
        }
        return found;
    }

    public boolean has(String stream) {
        return streams.contains(stream);
    }

    /** Whether a deploy of this selection looks at a source. */
    public boolean observes(Source source) {
        return has(source.name()) || source.observed() != Source.Observed.IF_SELECTED;
    }
}
