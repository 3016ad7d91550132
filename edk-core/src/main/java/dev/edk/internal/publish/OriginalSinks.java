package dev.edk.internal.publish;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.sink.Sink;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.ObjectStore;
import dev.edk.internal.template.TemplateJson;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.place.Places;
import dev.edk.internal.workspace.record.Commit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The files and tables that a clone must not publish to: those that its originals wrote when it was cloned, and
 * those that they write now.
 */
public final class OriginalSinks {

    /** Each target, with the name of its workspace. */
    private final Map<String, String> owners = new HashMap<>();

    private OriginalSinks() {}

    /** The sinks that a workspace publishes. Each of the rest gets a note. */
    static List<Sink> own(Workspace workspace, Commit head, List<Sink> all, Path base, Consumer<Message> notes) {
        OriginalSinks sinks = recorded(workspace, head);
        others(workspace, head)
                .filter(any -> !all.stream().map(sink -> sink.target(base)).allMatch(sinks.owners::containsKey))
                .forEach(original -> sinks.add(original, presentTargets(() -> Places.at(original.folder()))));
        return sinks.own(all, base, notes);
    }

    /** What a clone of one of a workspace's commits must record. */
    public static List<Commit.Original> forClone(Workspace source, Commit commit) {
        List<String> targets = Stream.concat(targets(source, commit).stream(), presentTargets(() -> source).stream())
                .distinct()
                .toList();
        return Stream.concat(
                        others(source, commit),
                        Stream.of(new Commit.Original(source.address().text(), targets)))
                .toList();
    }

    /** The originals, except one in the workspace's own folder: a clone that was moved there has replaced it. */
    private static Stream<Commit.Original> others(Workspace workspace, Commit commit) {
        return commit.originals().stream()
                .filter(original -> !original.equals(Commit.Original.EVERYTHING)
                        && !original.folder().equals(workspace.address().text()));
    }

    private static OriginalSinks recorded(Workspace workspace, Commit commit) {
        OriginalSinks sinks = new OriginalSinks();
        others(workspace, commit).forEach(original -> sinks.add(original, original.targets()));
        return sinks;
    }

    private void add(Commit.Original owner, List<String> targets) {
        targets.forEach(target -> owners.put(target, new Address(owner.folder()).name()));
    }

    /** None for a workspace that is gone or may not be read, which a clone outlives. A store that cannot be reached says nothing of that. */
    private static List<String> presentTargets(Supplier<Workspace> workspace) {
        try (Workspace.Pinned now = workspace.get().peek()) {
            return targets(now.workspace(), now.commit());
        } catch (EdkException unreadable) {
            if (unreadable.code() == Code.STORE_FAILURE && !ObjectStore.isDenial(unreadable)) {
                throw unreadable.map(problem ->
                        problem.withMessage("A clone must know where its original publishes. " + problem.message()));
            }
            return List.of();
        }
    }

    private static List<String> targets(Workspace workspace, Commit commit) {
        Set<String> left = recorded(workspace, commit).owners.keySet();
        return sinks(TemplateJson.graphOf(workspace, commit)).stream()
                .map(sink -> sink.target(commit.base()))
                .filter(target -> !left.contains(target))
                .toList();
    }

    static List<Sink> sinks(Graph graph) {
        return graph.sinks().stream().map(Sink.class::cast).toList();
    }

    private List<Sink> own(List<Sink> sinks, Path base, Consumer<Message> notes) {
        List<Sink> own = new ArrayList<>();
        for (Sink sink : sinks) {
            String owner = owners.isEmpty() ? null : owners.get(sink.target(base));
            if (owner == null) {
                own.add(sink);
            } else {
                Diagnostic note = Code.LOGGED
                        .because(
                                "Sink " + Text.quote(sink.name()) + " is not published: this workspace is a clone, and "
                                        + sink.path() + " belongs to " + Text.quote(owner) + ".")
                        .withHelp("To publish from a clone, give the sink another target, as with a variable.");
                notes.accept(new Message(Level.LOG, note.at(sink.at())));
            }
        }
        return own;
    }
}
