package dev.edk.cli;

import picocli.CommandLine.Command;

/** {@code edk completion}. */
@Command(description = "Print the completion script for bash and zsh: source <(edk completion)")
final class CompletionCommand extends Leaf {
    @Override
    Outcome run(Terminal terminal) {
        String script = picocli.AutoComplete.bash("edk", Main.commandLine());
        return new Outcome(Outcome.object("script", script), script);
    }
}
