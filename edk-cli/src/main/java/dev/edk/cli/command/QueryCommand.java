package dev.edk.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Terminal;
import dev.edk.diagnostic.Code;
import dev.edk.format.Printer;
import dev.edk.internal.query.StoredResult;
import dev.edk.internal.read.CommitReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code edk query}. */
@Command(description = "Run a DuckDB SELECT over a workspace's streams, and print its rows as a table.")
public final class QueryCommand extends LeafCommand {
    @Mixin
    CommitOption commit;

    @Mixin
    TextOptions text;

    @Parameters(
            paramLabel = "SQL",
            description = "As in 'SELECT * FROM Totals WHERE qty > 3', or - to read it from stdin.")
    String sql;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write a .parquet, .csv, .jsonl, .json or .xlsx file instead.")
    @Nullable
    Path output;

    @Option(names = "--overwrite", description = "Replace the file if it exists.")
    boolean overwrite;

    @Override
    public Outcome run(Terminal terminal) throws IOException {
        Printer format = text.printer(json, TextOptions.Format.TABLE);
        if (output != null && text.format != null) {
            throw Code.INVALID_USAGE.error("With -o, the file's extension gives the format.", "Leave out --format.");
        }
        String query = sql.equals("-") ? new String(terminal.in().readAllBytes(), UTF_8) : sql;
        try (CommitReader reader = commit.reader(terminal)) {
            if (output != null) {
                // Before a query that may take long.
                refuseOutput(reader, output, overwrite);
            }
            try (StoredResult answer =
                    new StoredResult(reader, query, List.of(), text.limit(), terminal.cancellation())) {
                if (output == null) {
                    TextOptions.print(terminal, json, format, answer::print, answer.warnings());
                    return Outcome.SILENT;
                }
                Printer.Printed printed =
                        answer.materialize(output, text.exact ? Printer.EXACT_CSV : Printer.CSV, replacing(overwrite));
                return TextOptions.written(terminal, output, printed, answer.warnings());
            }
        }
    }
}
