package dev.edk.cli.command;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Terminal;
import dev.edk.internal.describe.KnownOperators;
import dev.edk.internal.function.Manifest;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code edk manifest}. */
@Command(description = "List the operators, with their parameters, an example, when to use each and what it costs.")
public final class ManifestCommand extends LeafCommand {
    @Parameters(arity = "0..1", paramLabel = "OPERATOR", description = "Only this one.")
    @Nullable
    String name;

    @Mixin
    ProfileOption profile;

    @Override
    public Outcome run(Terminal terminal) {
        KnownOperators known = new KnownOperators(profile.read());
        List<Manifest> operators = name == null ? known.manifest() : List.of(known.named(name));
        return new Outcome(
                Outcome.object("operators", operators),
                operators.stream().map(ManifestCommand::entry).collect(Collectors.joining()));
    }

    private static String entry(Manifest operator) {
        String example = operator.example().code() + " → " + operator.example().result();
        String merge = operator.merge().isEmpty() ? "" : operator.merge() + "; with no values: " + operator.whenEmpty();
        return operator.kind() + " " + operator.name() + "(" + operator.signature() + "): " + operator.result() + "\n  "
                + operator.description() + "\n" + line("when", operator.use()) + line("example", example)
                + line("cost", operator.cost()) + line("merge class", merge)
                + line("audit figures", String.join(", ", operator.figures()));
    }

    private static String line(String label, String text) {
        return text.isEmpty() ? "" : "  " + label + ": " + text + "\n";
    }
}
