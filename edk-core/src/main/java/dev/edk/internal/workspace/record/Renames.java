package dev.edk.internal.workspace.record;

import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import java.util.HashMap;
import java.util.Map;

/** The streams of a commit that a template has under new names. {@code formerNames} goes by the new name. */
public record Renames(Map<String, String> formerNames) {
    /** A former name counts only while the commit lacks the new one. Rejected rows follow their stream. */
    public static Renames of(Graph graph, Commit commit) {
        Map<String, String> former = new HashMap<>();
        for (StreamDefinition stream : graph.streams()) {
            String prefix = stream.name().substring(0, stream.name().indexOf('.') + 1);
            stream.formerNames().stream()
                    .filter(name -> commit.find(stream.name()).isEmpty()
                            && commit.find(prefix + name).isPresent()
                            && !former.containsValue(prefix + name))
                    .findFirst()
                    .ifPresent(name -> {
                        former.put(stream.name(), prefix + name);
                        String rejected = StreamDefinition.REJECTED + stream.shortName();
                        if (graph.has(rejected)
                                && commit.find(rejected).isEmpty()
                                && commit.find(StreamDefinition.REJECTED + name).isPresent()) {
                            former.put(rejected, StreamDefinition.REJECTED + name);
                        }
                    });
        }
        return new Renames(former);
    }

    /** From one commit to another, of which either may be the later. The other takes the place of the template. */
    public static Renames between(Graph graph, Commit commit, Graph otherGraph, Commit other) {
        Map<String, String> former = new HashMap<>(of(otherGraph, commit).formerNames);
        of(graph, other).formerNames.forEach((own, theirs) -> former.putIfAbsent(theirs, own));
        return new Renames(former);
    }

    /** The name that the commit has for a stream of the template. */
    public String before(String name) {
        return formerNames.getOrDefault(name, name);
    }

    /** The name that the template has for a stream of the commit. */
    public String after(String name) {
        return formerNames.keySet().stream()
                .filter(each -> name.equals(formerNames.get(each)))
                .findFirst()
                .orElse(name);
    }

    /** The commit, as if its streams had always had the new names. */
    public Commit applied(Commit commit) {
        return formerNames.isEmpty()
                ? commit
                : new Commit(
                        commit.formatVersion(),
                        commit.number(),
                        commit.time(),
                        commit.reason(),
                        commit.kept(),
                        commit.template(),
                        commit.streams().stream()
                                .map(stream -> stream.named(after(stream.name())))
                                .toList(),
                        commit.originals(),
                        commit.positions());
    }
}
