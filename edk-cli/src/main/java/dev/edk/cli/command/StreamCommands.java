package dev.edk.cli.command;

import dev.edk.cli.render.Envelope;
import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.ReportView;
import dev.edk.cli.render.StreamView;
import dev.edk.cli.render.Terminal;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Text;
import dev.edk.format.Printer;
import dev.edk.internal.deploy.read.CommitReader;
import dev.edk.internal.format.export.TextExport;
import dev.edk.internal.format.export.TextTable;
import dev.edk.internal.workspace.record.StoredStream;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code edk stream}. */
@Command(
        description = "Read, write and export datastreams.",
        subcommands = {
            StreamCommands.Get.class,
            StreamCommands.ListAll.class,
            StreamCommands.Describe.class,
            StreamCommands.SetValue.class,
            StreamCommands.Delete.class,
            StreamCommands.Materialize.class
        })
public final class StreamCommands {
    private static final String EXACT = "Write CSV text untouched, even where a spreadsheet would run it as a formula.";

    enum Format {
        JSON,
        JSONL,
        CSV,
        TABLE
    }

    private static void noteGuarded(Terminal terminal, Printer.Printed printed) {
        if (printed.guarded() > 0) {
            terminal.status(TextExport.guardNote(printed.guarded()) + " Pass --exact to leave it out.");
        }
    }

    @Command(name = "get", description = "Print a stream's value, in its own order or else by key.")
    static final class Get extends Leaf {
        @Mixin
        WorkspaceOption workspace;

        @Parameters(paramLabel = "STREAM", description = "As in \"Pipeline.Totals\".")
        String name;

        @Option(names = "--format", paramLabel = "FORMAT", description = "json (default), jsonl, csv or table.")
        Format format = Format.JSON;

        @Option(names = "--limit", paramLabel = "N", description = "Print only the first rows.")
        @Nullable
        Long limit;

        @Option(names = "--exact", description = EXACT)
        boolean exact;

        @Override
        public Outcome run(Terminal terminal) throws IOException {
            if (limit != null && limit < 0) {
                throw Code.INVALID_USAGE.because("--limit cannot be negative.").error();
            }
            if (json && format != Format.JSON) {
                throw Code.INVALID_USAGE
                        .because("--json wraps the json format only.")
                        .error();
            }
            try (CommitReader reader = workspace.reader(terminal)) {
                reader.commit().stream(name);
                terminal.status("▹▹▹▹▹ Attempting to stream " + name + " to stdout");
                Writer out = terminal.text();
                // This stays in the buffer if the stream turns out to be unreadable.
                out.write(json ? Envelope.START : "");
                Printer.Printed printed = reader.print(
                        name,
                        format == Format.CSV && exact ? Printer.EXACT_CSV : Printer.valueOf(format.name()),
                        limit == null ? OptionalLong.empty() : OptionalLong.of(limit),
                        out);
                List<Diagnostic> stale = reader.staleness(List.of(name));
                out.write(json ? Envelope.end(List.of(), stale) : "");
                out.flush();
                stale.forEach(warning -> terminal.status(warning.render("warning")));
                noteGuarded(terminal, printed);
                terminal.status("✔ Download complete");
            }
            return Outcome.SILENT;
        }
    }

    @Command(name = "list", description = "List a workspace's streams.")
    static final class ListAll extends Leaf {
        @Mixin
        WorkspaceOption workspace;

        @Override
        public Outcome run(Terminal terminal) {
            List<StoredStream> streams =
                    workspace.workspace(terminal).existing().head().streams();
            List<List<String>> table = new ArrayList<>(List.of(List.of("stream", "rows", "holds")));
            streams.forEach(stream -> table.add(
                    List.of(stream.name(), StreamView.size(stream, ReportView::number), StreamView.shape(stream))));
            return new Outcome(
                    Outcome.object(
                            "streams", streams.stream().map(StreamView::summary).toList()),
                    TextTable.of(table, Set.of(1)));
        }
    }

    @Command(name = "describe", description = "Show a stream's type, its files and the audit figures of its last run.")
    static final class Describe extends Leaf {
        @Mixin
        WorkspaceOption workspace;

        @Parameters(paramLabel = "STREAM", description = "As in \"Pipeline.Totals\".")
        String name;

        @Override
        public Outcome run(Terminal terminal) {
            try (CommitReader reader = workspace.reader(terminal)) {
                StreamView view = StreamView.of(reader, name);
                return new Outcome(view.details(), view.describe());
            }
        }
    }

    @Command(name = "set", description = "Write a value to a writeable stream, and recompute what depends on it.")
    static final class SetValue extends Changing {
        @Parameters(index = "0", paramLabel = "STREAM", description = "As in \"Writeable.Threshold\".")
        String name;

        @Parameters(
                index = "1",
                paramLabel = "FILE",
                description = "JSON as `stream get` prints it; for a collection also CSV, JSON Lines, Parquet or xlsx.")
        Path file;

        @Override
        public Outcome run(Terminal terminal) {
            return change(terminal, "Set " + name, (edk, options) -> edk.set(name, file, options));
        }
    }

    @Command(name = "delete", description = "Drop a writeable stream's written value, and restore its default.")
    static final class Delete extends Changing {
        @Parameters(paramLabel = "STREAM", description = "As in \"Writeable.Threshold\".")
        String name;

        @Override
        public Outcome run(Terminal terminal) {
            return change(terminal, "Reset " + name, (edk, options) -> edk.reset(name, options));
        }
    }

    @Command(name = "materialize", description = "Write streams to a file, atomically.")
    static final class Materialize extends Leaf {
        @Mixin
        WorkspaceOption workspace;

        @Parameters(arity = "1..*", paramLabel = "STREAM", description = "One stream, or for .xlsx one for each sheet.")
        List<String> names;

        @Option(
                names = {"-o", "--output"},
                required = true,
                paramLabel = "FILE",
                description = "A .parquet, .csv, .jsonl, .json or .xlsx file.")
        Path output;

        @Option(
                names = "--sort",
                paramLabel = "COLUMN[:desc]",
                split = ",",
                description = "Sort by these columns, then by key.")
        List<String> sort = new ArrayList<>();

        @Option(names = "--exact", description = EXACT)
        boolean exact;

        @Option(names = "--strict", description = "Refuse a column whose description is weak or missing.")
        boolean strict;

        @Option(names = "--overwrite", description = "Replace the file if it exists.")
        boolean overwrite;

        @Override
        public Outcome run(Terminal terminal) {
            try (CommitReader reader = workspace.reader(terminal)) {
                // First, so that nobody is told to pass --overwrite in vain.
                reader.refuseAsOutput(output);
                refuseExisting(output, overwrite);
                if (strict) {
                    reader.requireDescriptions(names);
                }
                Printer.Printed printed =
                        reader.materialize(names, output, sort, exact ? Printer.EXACT_CSV : Printer.CSV);
                noteGuarded(terminal, printed);
                return new Outcome(
                        Outcome.object("file", output.toAbsolutePath().toString(), "rows", printed.rows()),
                        () -> "✔ Wrote " + Text.count(printed.rows(), "row") + " to " + output + "\n",
                        reader.staleness(names));
            }
        }
    }
}
