package dev.edk.cli.command;

import dev.edk.cli.render.Envelope;
import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Terminal;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.format.Printer;
import dev.edk.internal.export.TextExport;
import dev.edk.internal.text.Text;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command prints rows. */
final class TextOptions {
    static final String EXACT = "Write CSV text untouched, even where a spreadsheet would run it as a formula.";

    enum Format {
        JSON,
        JSONL,
        CSV,
        TABLE
    }

    interface Rows {
        Printer.Printed print(Printer format, Writer out) throws IOException;
    }

    @Option(names = "--format", paramLabel = "FORMAT", description = "json, jsonl, csv or table.")
    @Nullable
    Format format;

    @Option(names = "--limit", paramLabel = "N", description = "Only the first rows.")
    @Nullable
    Long limit;

    @Option(names = "--exact", description = EXACT)
    boolean exact;

    OptionalLong limit() {
        if (limit != null && limit < 0) {
            throw Code.INVALID_USAGE.error("--limit cannot be negative.");
        }
        return LeafCommand.optional(limit);
    }

    Printer printer(boolean json, Format usual) {
        Format chosen = format != null ? format : json ? Format.JSON : usual;
        if (json && chosen != Format.JSON) {
            throw Code.INVALID_USAGE.error("--json wraps the json format only.");
        }
        return chosen == Format.CSV && exact ? Printer.EXACT_CSV : Printer.valueOf(chosen.name());
    }

    /** Prints rows to stdout, within an envelope under {@code json}, and then the warnings to stderr. */
    static void print(Terminal terminal, boolean json, Printer format, Rows rows, List<Diagnostic> warnings)
            throws IOException {
        Writer out = terminal.text();
        // This stays in the buffer if the rows turn out to be unreadable.
        out.write(json ? Envelope.START : "");
        Printer.Printed printed = rows.print(format, out);
        out.write(json ? Envelope.end(List.of(), warnings) : "");
        out.flush();
        noteGuarded(terminal, printed);
        warnings.forEach(warning -> terminal.status(warning.render("warning")));
    }

    /** The outcome of writing rows to a file. */
    static Outcome written(Terminal terminal, Path file, Printer.Printed printed, List<Diagnostic> warnings) {
        noteGuarded(terminal, printed);
        return new Outcome(
                Outcome.object("file", file.toAbsolutePath().toString(), "rows", printed.rows()),
                () -> "✔ Wrote " + Text.count(printed.rows(), "row") + " to " + file + "\n",
                warnings);
    }

    private static void noteGuarded(Terminal terminal, Printer.Printed printed) {
        if (printed.guarded() > 0) {
            terminal.status(TextExport.guardNote(printed.guarded()) + " Pass --exact to leave it out.");
        }
    }
}
