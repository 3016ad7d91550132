package dev.edk.cli.command;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.StreamView;
import dev.edk.cli.render.Terminal;
import dev.edk.format.Printer;
import dev.edk.internal.export.TextTable;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.workspace.record.StoredStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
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
            FeedCommand.Append.class,
            FeedCommand.Upsert.class,
            FeedCommand.Remove.class,
            StreamCommands.Delete.class,
            StreamCommands.Materialize.class
        })
public final class StreamCommands {
    @Command(name = "get", description = "Print a stream's value as JSON, in its own order or else by key.")
    static final class Get extends LeafCommand {
        @Mixin
        CommitOption commit;

        @Mixin
        TextOptions text;

        @Parameters(paramLabel = "STREAM", description = "As in \"Pipeline.Totals\".")
        String name;

        @Override
        public Outcome run(Terminal terminal) throws IOException {
            OptionalLong limit = text.limit();
            Printer printer = text.printer(json, TextOptions.Format.JSON);
            try (CommitReader reader = commit.reader(terminal)) {
                reader.stream(name);
                terminal.status("▹▹▹▹▹ Attempting to stream " + name + " to stdout");
                TextOptions.print(
                        terminal,
                        json,
                        printer,
                        (format, out) -> reader.print(name, format, limit, out),
                        reader.staleness(List.of(name)));
                terminal.status("✔ Download complete");
            }
            return Outcome.SILENT;
        }
    }

    @Command(name = "list", description = "List a workspace's streams.")
    static final class ListAll extends LeafCommand {
        @Mixin
        CommitOption commit;

        @Override
        public Outcome run(Terminal terminal) {
            List<StoredStream> streams;
            try (CommitReader reader = commit.reader(terminal)) {
                streams = reader.streams();
            }
            List<List<String>> table = new ArrayList<>(List.of(List.of("stream", "rows", "holds")));
            streams.forEach(
                    stream -> table.add(List.of(stream.name(), StreamView.size(stream), StreamView.shape(stream))));
            var data = streams.stream().map(StreamView::summary).toList();
            return new Outcome(Outcome.object("streams", data), TextTable.of(table, Set.of(1)));
        }
    }

    @Command(name = "describe", description = "Show a stream's type, its files and the audit figures of its last run.")
    static final class Describe extends LeafCommand {
        @Mixin
        CommitOption commit;

        @Parameters(paramLabel = "STREAM", description = "As in \"Pipeline.Totals\".")
        String name;

        @Override
        public Outcome run(Terminal terminal) {
            try (CommitReader reader = commit.reader(terminal)) {
                StreamView view = StreamView.of(reader, name);
                return new Outcome(view.details(), view::describe, reader.staleness(List.of(name)));
            }
        }
    }

    @Command(
            name = "set",
            description =
                    "Write a value to a writeable stream, or load the versions of a pipeline, and recompute what depends on it.")
    static final class SetValue extends ChangeCommand {
        @Parameters(index = "0", paramLabel = "STREAM", description = "As in \"Writeable.Threshold\".")
        String name;

        @Parameters(
                index = "1",
                paramLabel = "FILE",
                description = "JSON as `stream get` prints it; for a collection also CSV, JSON Lines, Parquet or xlsx.")
        Path file;

        @Option(
                names = "--discard",
                paramLabel = "STREAM",
                description = "Let go the versions that the pipeline has and the file lacks.")
        List<String> discard = new ArrayList<>();

        @Override
        public Outcome run(Terminal terminal) {
            return change(terminal, "Set " + name, (edk, options) -> edk.set(name, file, options.withDiscard(discard)));
        }
    }

    @Command(name = "delete", description = "Drop a writeable stream's written value, and restore its default.")
    static final class Delete extends ChangeCommand {
        @Parameters(paramLabel = "STREAM", description = "As in \"Writeable.Threshold\".")
        String name;

        @Override
        public Outcome run(Terminal terminal) {
            return change(terminal, "Reset " + name, (edk, options) -> edk.reset(name, options));
        }
    }

    @Command(name = "materialize", description = "Write streams to a file, atomically.")
    static final class Materialize extends LeafCommand {
        @Mixin
        CommitOption commit;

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

        @Option(names = "--exact", description = TextOptions.EXACT)
        boolean exact;

        @Option(names = "--strict", description = "Refuse a column whose description is weak or missing.")
        boolean strict;

        @Option(names = "--overwrite", description = "Replace the file if it exists.")
        boolean overwrite;

        @Override
        public Outcome run(Terminal terminal) {
            try (CommitReader reader = commit.reader(terminal)) {
                refuseOutput(reader, output, overwrite);
                if (strict) {
                    reader.requireDescriptions(names);
                }
                Printer.Printed printed = reader.materialize(
                        names, output, sort, exact ? Printer.EXACT_CSV : Printer.CSV, replacing(overwrite));
                return TextOptions.written(terminal, output, printed, reader.staleness(names));
            }
        }
    }
}
