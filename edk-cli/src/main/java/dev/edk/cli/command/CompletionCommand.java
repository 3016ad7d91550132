package dev.edk.cli.command;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code edk completion}. */
@Command(description = "Print the completion script for bash and zsh: source <(edk completion)")
public final class CompletionCommand extends LeafCommand {
    @Spec
    CommandSpec spec;

    @Override
    public Outcome run(Terminal terminal) {
        String script = picocli.AutoComplete.bash("edk", spec.root().commandLine());
        return new Outcome(Outcome.object("script", script), script);
    }
}
