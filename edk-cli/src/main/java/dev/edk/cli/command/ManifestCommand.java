package dev.edk.cli.command;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Terminal;
import dev.edk.internal.function.Manifest;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

/** {@code edk manifest}. */
@Command(description = "List every operator with its operands, result, merge class and audit figures.")
public final class ManifestCommand extends Leaf {
    @Override
    public Outcome run(Terminal terminal) {
        return new Outcome(
                Outcome.object("operators", Manifest.all()),
                Manifest.all().stream()
                        .map(each -> each.kind() + " " + each.name() + "(" + String.join(", ", each.operands()) + "): "
                                + each.result() + "\n  " + each.description() + "\n"
                                + (each.merge().isEmpty()
                                        ? ""
                                        : "  merge class: " + each.merge() + "; with no values: " + each.whenEmpty()
                                                + "\n")
                                + (each.figures().isEmpty()
                                        ? ""
                                        : "  audit figures: " + String.join(", ", each.figures()) + "\n"))
                        .collect(Collectors.joining()));
    }
}
