package dev.edk.internal.observe;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Renames;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * All that a plan depends on, apart from its graph. The maps go by stream: {@code contents} has the hashes of the parts of each source that was looked at,
 * {@code failures} says why a source could not be, and {@code damage} what is wrong with a stream's stored files. {@code versionKeys} has
 * the key and time by which a stream has kept its versions. The {@code head} and all these have the graph's names for the streams of {@code renames}. {@code now} is the command's time.
 */
public record Facts(
        Commit head,
        Map<String, Map<String, String>> contents,
        Map<String, List<Diagnostic>> failures,
        Map<String, Diagnostic> damage,
        Map<String, Node> versionKeys,
        Renames renames,
        String now) {
    /** The detail of a damage that has spared a stream's versions. */
    public static final String VERSIONS = "versions";

    /** Whether a stored file of this stream is missing or altered. */
    public boolean damaged(String stream) {
        return damage.containsKey(stream);
    }

    /** Says in words what differs in a later observation of the same sources. */
    public List<String> changesIn(Facts later) {
        if (!head.equals(later.head)) {
            return List.of("another command has changed the workspace");
        }
        return Stream.concat(
                        contents.keySet().stream()
                                .filter(name -> !Objects.equals(contents.get(name), later.contents.get(name)))
                                .map(name -> "the files of " + name + " have changed"),
                        later.damage.keySet().stream()
                                .filter(name -> !damaged(name))
                                .map(name -> "a data file of " + name + " has been damaged"))
                .sorted()
                .toList();
    }
}
