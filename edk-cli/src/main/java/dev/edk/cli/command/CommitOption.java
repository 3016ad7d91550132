package dev.edk.cli.command;

import dev.edk.cli.render.Terminal;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.workspace.KeptCommits;
import dev.edk.internal.workspace.Workspace;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commit that a command reads. */
final class CommitOption {
    static final String HELP = "A number from `workspace history`, or a tag. Default: the current commit.";

    @Mixin
    WorkspaceOption workspace;

    @Option(names = "--commit", paramLabel = "COMMIT", description = HELP)
    @Nullable
    String name;

    static OptionalLong number(Workspace workspace, @Nullable String commit) {
        return commit == null ? OptionalLong.empty() : OptionalLong.of(KeptCommits.resolve(workspace, commit));
    }

    CommitReader reader(Terminal terminal) {
        return new CommitReader(
                workspace.workspace(terminal), workspace.settings(), number(workspace.workspace(terminal), name));
    }
}
