package dev.edk.internal.workspace.record;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.text.Text;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the user lets go of the rows that cannot be computed again: whole {@code streams}, and by stream some {@code parts}, which are columns or files. */
public record Discards(Set<String> streams, Map<String, Set<String>> parts) {
    /** Each term is the name of one of the commit's streams, or "stream:part". */
    public static Discards of(Collection<String> terms, Commit head) {
        Set<String> streams = new TreeSet<>();
        Map<String, Set<String>> parts = new TreeMap<>();
        for (String term : terms) {
            head.streams().stream()
                    .map(StoredStream::name)
                    .filter(name -> head.find(term).isEmpty() && term.startsWith(name + ":"))
                    .max(Comparator.comparingInt(String::length))
                    .ifPresentOrElse(
                            name -> parts.computeIfAbsent(name, any -> new TreeSet<>())
                                    .add(term.substring(name.length() + 1)),
                            () -> streams.add(term));
        }
        return new Discards(streams, parts);
    }

    /** The rejected rows of a source go with its own. */
    private static Stream<String> withOwner(String stream) {
        return stream.startsWith(StreamDefinition.REJECTED)
                ? Stream.of(stream, StreamDefinition.SOURCE + stream.substring(StreamDefinition.REJECTED.length()))
                : Stream.of(stream);
    }

    public boolean whole(String stream) {
        return withOwner(stream).anyMatch(streams::contains);
    }

    public Set<String> partsOf(String stream) {
        return withOwner(stream)
                .flatMap(name -> parts.getOrDefault(name, Set.of()).stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The option that lets a part go, for a message. */
    public static String option(String stream, String part) {
        return "--discard " + Text.quote(stream + ":" + part);
    }

    public static EdkException nothingIn(String stream, String part) {
        return Code.INVALID_USAGE.error(
                "This change takes nothing named " + Text.quote(part) + " from " + stream + ".",
                "After the colon of --discard, name a column that the template drops or narrows, or a file of a landing folder that is gone or has changed.");
    }
}
