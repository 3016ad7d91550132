package dev.edk.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.cli.command.CodegenCommand;
import dev.edk.cli.command.CompletionCommand;
import dev.edk.cli.command.ErrorCommands;
import dev.edk.cli.command.FetchCommand;
import dev.edk.cli.command.InitCommand;
import dev.edk.cli.command.LeafCommand;
import dev.edk.cli.command.ManifestCommand;
import dev.edk.cli.command.QueryCommand;
import dev.edk.cli.command.StreamCommands;
import dev.edk.cli.command.TaskCommands;
import dev.edk.cli.command.TemplateCommands;
import dev.edk.cli.command.WarmUp;
import dev.edk.cli.command.WorkspaceCommands;
import dev.edk.cli.mcp.McpCommand;
import dev.edk.cli.render.Resources;
import dev.edk.cli.render.Terminal;
import dev.edk.deploy.Cancellation;
import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.place.Places;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** The {@code edk} command. */
@Command(
        name = "edk",
        description = "Typed data pipelines for Java.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        usageHelpAutoWidth = false,
        usageHelpWidth = 100)
public final class Main {
    /** Deep expressions are walked recursively. */
    private static final long STACK_BYTES = 256L << 20;

    private static final long WIND_DOWN_MILLIS = 10_000;
    private static final Map<String, Class<?>> COMMANDS = new TreeMap<>(Map.ofEntries(
            Map.entry("template", TemplateCommands.class),
            Map.entry("stream", StreamCommands.class),
            Map.entry("task", TaskCommands.class),
            Map.entry("workspace", WorkspaceCommands.class),
            Map.entry("manifest", ManifestCommand.class),
            Map.entry("errors", ErrorCommands.class),
            Map.entry("fetch", FetchCommand.class),
            Map.entry("init", InitCommand.class),
            Map.entry("codegen", CodegenCommand.class),
            Map.entry("mcp", McpCommand.class),
            Map.entry("completion", CompletionCommand.class),
            Map.entry("query", QueryCommand.class)));

    private Main() {}

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"edk " + Resources.version()};
        }
    }

    public static void main(String[] args) throws InterruptedException {
        // Libraries would say that nobody takes their logs.
        System.setProperty("slf4j.internal.verbosity", "ERROR");
        // The parser would search the class path for Groovy, and load converters that no option needs.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        WarmUp.start(args);
        PrintWriter err = new PrintWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.err), UTF_8));
        Terminal terminal = new Terminal(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                err,
                Places.defaultHome(),
                interactive(),
                new Cancellation());
        // What a template prints must not end up in the data on stdout.
        System.setOut(System.err);
        AtomicInteger exitCode = new AtomicInteger(Category.ENGINE.exitCode());
        Thread work = new Thread(null, () -> exitCode.set(run(terminal, args)), "edk", STACK_BYTES);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> windDown(work, terminal)));
        work.start();
        work.join();
        System.exit(exitCode.get());
    }

    /** The start script knows whether stdin and stderr are terminals. Java alone can tell only of stdin and stdout. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean interactive() {
        return Boolean.getBoolean("edk.terminal")
                || ("console".equals(System.getProperty("edk.terminal")) && System.console() != null);
    }

    /** On a signal, lets a change stop its engine and sweep up. A command that is only reading has nothing to finish. */
    private static void windDown(Thread work, Terminal terminal) {
        try {
            WarmUp.stop(WIND_DOWN_MILLIS);
            if (work.isAlive() && terminal.cancellation().cancel()) {
                work.join(WIND_DOWN_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** All commands, or only the one that the arguments name: building the others would slow every start. Completion needs them all. */
    private static CommandLine commandLine(String... args) {
        // Its warnings repeat the arguments, which may be secrets.
        CommandLine.tracer().setLevel(CommandLine.TraceLevel.OFF);
        CommandLine line = new CommandLine(new Main());
        COMMANDS.forEach((name, type) -> {
            if (args.length == 0
                    || args[0].equals("completion")
                    || !COMMANDS.containsKey(args[0])
                    || args[0].equals(name)) {
                line.addSubcommand(name, type);
            }
        });
        return line.registerConverter(Path.class, Main::localPath)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false);
    }

    /** A URL would pass for a folder named "s3:". */
    private static Path localPath(String text) {
        if (Address.isRemote(text)) {
            throw new CommandLine.TypeConversionException(
                    "it takes a local path. A template's sources and sinks reach S3.");
        }
        return Path.of(text);
    }

    /** Runs a command, and gives its exit code. */
    public static int run(Terminal terminal, String... args) {
        boolean json = List.of(args).contains("--json");
        try {
            CommandLine line = commandLine(args);
            ParseResult parsed = line.parseArgs(args);
            CommandLine last =
                    parsed.asCommandLineList().get(parsed.asCommandLineList().size() - 1);
            StringWriter help = new StringWriter();
            if (CommandLine.executeHelpRequest(
                            line.setOut(new PrintWriter(help)).getParseResult())
                    != null) {
                terminal.print(help.toString());
                return 0;
            }
            if (!(last.getCommand() instanceof LeafCommand leaf)) {
                if (!json) {
                    terminal.status(last.getUsageMessage(CommandLine.Help.Ansi.OFF));
                }
                throw new ParameterException(last, "A command is missing.");
            }
            return terminal.show(json, leaf.run(terminal));
        } catch (ParameterException e) {
            return terminal.fail(json, usage(e));
        } catch (EdkException e) {
            return terminal.fail(json, e);
        } catch (IOException e) {
            return closedPipe(e) ? 0 : terminal.fail(false, EdkException.io("write the output", e));
        } catch (InvalidPathException e) {
            String problem = Text.quote(e.getInput()) + " is not a path: " + e.getReason();
            return terminal.fail(json, Code.INVALID_USAGE.error(problem));
        } catch (OutOfMemoryError e) {
            return terminal.fail(
                    json,
                    Code.OUT_OF_MEMORY.error("Java ran out of memory.", "Give it more, as in EDK_JAVA_OPTS=-Xmx4g."));
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            if (System.getenv("EDK_DEBUG") != null) {
                e.printStackTrace(terminal.err());
            }
            return terminal.fail(
                    json,
                    Code.INTERNAL_ERROR.error(
                            "EDK failed unexpectedly: " + e,
                            "This is a fault in EDK. Set EDK_DEBUG=1 to see where it arose."));
        }
    }

    private static boolean closedPipe(IOException e) {
        return String.valueOf(e.getMessage()).matches("(?i).*(broken pipe|pipe (is being closed|has been ended)).*");
    }

    private static EdkException usage(ParameterException e) {
        CommandLine command = e.getCommandLine();
        Diagnostic problem = Code.INVALID_USAGE
                .because(String.valueOf(e.getMessage()))
                .withHelp("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
        if (e instanceof CommandLine.UnmatchedArgumentException unknown
                && !unknown.getUnmatched().isEmpty()) {
            problem = problem.suggesting(
                    unknown.getUnmatched().get(0),
                    Stream.concat(
                                    command.getSubcommands().keySet().stream(),
                                    command.getCommandSpec().optionsMap().keySet().stream()
                                            .filter(name -> name.length() > 2))
                            .toList());
        }
        return problem.error();
    }
}
