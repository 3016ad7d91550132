package dev.edk.cli.command;

import dev.edk.cli.Main;
import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Terminal;
import picocli.CommandLine.Command;

/** {@code edk completion}. */
@Command(description = "Print the completion script for bash and zsh: source <(edk completion)")
public final class CompletionCommand extends Leaf {
    @Override
    public Outcome run(Terminal terminal) {
        String script = picocli.AutoComplete.bash("edk", Main.commandLine());
        return new Outcome(Outcome.object("script", script), script);
    }
}
