package dev.edk.cli.command;

import dev.edk.cli.render.Terminal;
import dev.edk.engine.ImmutableSettings;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.workspace.Workspace;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The workspace of a command, and what the embedded engine may use. */
public final class WorkspaceOption {
    @Option(
            names = {"-w", "--workspace"},
            required = true,
            paramLabel = "NAME",
            description = "The workspace: a name, or s3://bucket/prefix.")
    String name;

    @Mixin
    EngineOptions engine;

    public Workspace workspace(Terminal terminal) {
        return terminal.workspaces().named(name);
    }

    public ImmutableSettings settings() {
        return engine.settings();
    }

    public CommitReader reader(Terminal terminal) {
        return new CommitReader(workspace(terminal), settings());
    }
}
