package dev.edk.cli.command;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.ReportView;
import dev.edk.cli.render.Terminal;
import dev.edk.deploy.Exported;
import dev.edk.internal.export.TextTable;
import dev.edk.internal.query.DatabaseExport;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code edk workspace export}. */
@Command(name = "export", description = "Write streams as the named tables of a DuckDB file, for BI tools.")
final class ExportCommand extends LeafCommand {
    @Mixin
    CommitOption commit;

    @Parameters(arity = "0..*", paramLabel = "STREAM", description = "Default: all that have a value.")
    List<String> streams = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE",
            description = "A .duckdb file.")
    Path output;

    @Option(names = "--overwrite", description = "Replace the file if it exists.")
    boolean overwrite;

    @Override
    public Outcome run(Terminal terminal) {
        try (CommitReader reader = commit.reader(terminal)) {
            Exported exported =
                    new DatabaseExport(reader, terminal.cancellation()).write(streams, output, replacing(overwrite));
            List<List<String>> table = new ArrayList<>(List.of(List.of("table", "rows", "stream")));
            exported.tables()
                    .forEach(each -> table.add(List.of(each.name(), ReportView.number(each.rows()), each.stream())));
            return new Outcome(
                    Outcome.object("file", output.toAbsolutePath().toString(), "tables", exported.tables()),
                    () -> TextTable.of(table, Set.of(1)) + "✔ Wrote "
                            + Text.count(exported.tables().size(), "table") + " to " + output + "\n",
                    exported.warnings());
        }
    }
}
