package dev.edk.internal.apply;

import com.fasterxml.jackson.databind.JsonNode;
import dev.edk.internal.publish.OriginalSinks;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.source.ProtectedPaths;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import java.util.List;

/** Makes a new workspace whose first commit is one of another's. */
public final class Cloning {
    /** Cached facts about the inputs, so that the clone's first deploy need not read them all again. */
    private static final List<String> CARRIED_NOTES = List.of("file-hashes", "unique-keys");

    private Cloning() {}

    /** The clone keeps away from the sinks of its originals, and from the {@code others}. */
    public static void copy(CommitReader reader, Workspace target, List<Commit.Original> others) {
        Workspace source = reader.workspace();
        Commit commit = reader.commit();
        target.refuseExisting();
        ProtectedPaths.refuseWorkspace(target.address(), source.address());
        source.data().survey(commit.files());
        source.data()
                .requireSound(
                        commit.files().distinct().toList(),
                        problem -> problem.withHelp("Deploy to " + Text.quote(source.name())
                                + " again to rebuild it, or clone another commit."));
        List<Commit.Original> originals = Lists.concat(OriginalSinks.forClone(source, commit), others);
        target.change(new Patience(reader.settings().lockTimeout()), change -> {
            change.workspace().refuseExisting();
            CARRIED_NOTES.forEach(name -> source.note(name, JsonNode.class).ifPresent(note -> change.note(name, note)));
            return change.commitCopy(source, commit, originals);
        });
    }
}
