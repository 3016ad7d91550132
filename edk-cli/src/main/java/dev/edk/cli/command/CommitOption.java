package dev.edk.cli.command;

import dev.edk.cli.render.Terminal;
import dev.edk.internal.read.CommitReader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commit that a command reads. */
final class CommitOption {
    static final String HELP = "A number from `workspace history`. Default: the current commit.";

    @Mixin
    WorkspaceOption workspace;

    @Option(names = "--commit", paramLabel = "N", description = HELP)
    @Nullable
    Long number;

    CommitReader reader(Terminal terminal) {
        return new CommitReader(workspace.workspace(terminal), workspace.settings(), LeafCommand.optional(number));
    }
}
