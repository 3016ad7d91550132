package dev.edk.cli.command;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Terminal;
import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code edk errors}. */
@Command(description = "Explain error codes.", subcommands = ErrorCommands.Lookup.class)
public final class ErrorCommands {
    public static Code named(String name) {
        List<String> names = Arrays.stream(Code.values()).map(Code::name).toList();
        String wanted = name.toUpperCase(Locale.ROOT).replace('-', '_');
        if (!names.contains(wanted)) {
            throw Code.INVALID_USAGE
                    .because("There is no error code " + Text.quote(name) + ".")
                    .withHelp("`edk errors lookup` lists them all.")
                    .suggesting(wanted, names)
                    .error();
        }
        return Code.valueOf(wanted);
    }

    public static Object data(Code code) {
        int exitCode = code.category().exitCode();
        return Outcome.object("code", code.name(), "exitCode", exitCode, "meaning", code.meaning(), "fix", code.fix());
    }

    @Command(name = "lookup", description = "Explain a code and its fix, or all of them.")
    static final class Lookup extends LeafCommand {
        @Parameters(arity = "0..1", paramLabel = "CODE", description = "As in FAN_OUT.")
        @Nullable
        String name;

        @Override
        public Outcome run(Terminal terminal) {
            List<Code> codes = name == null ? List.of(Code.values()) : List.of(named(name));
            return new Outcome(
                    name == null ? codes.stream().map(ErrorCommands::data).toList() : data(codes.get(0)),
                    codes.stream()
                            .map(code -> code + " (exit code " + code.category().exitCode() + ")\n  " + code.meaning()
                                    + "\n" + (code.fix().isEmpty() ? "" : "  fix: " + code.fix() + "\n"))
                            .collect(Collectors.joining("\n")));
        }
    }
}
