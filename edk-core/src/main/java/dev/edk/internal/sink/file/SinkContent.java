package dev.edk.internal.sink.file;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.format.Printer;
import dev.edk.internal.export.Draft;
import dev.edk.internal.export.Export;
import dev.edk.internal.export.TextExport;
import dev.edk.internal.sink.Delivery;
import dev.edk.internal.sink.Sink;
import dev.edk.internal.value.Sha256;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/** What a sink writes to its file or object. */
record SinkContent(Sink sink, Map<String, String> descriptions, Consumer<Message> messages) {

    /** Writes a draft in the format that the file's name says, and gives its hash. */
    String write(Path file, Draft draft, Delivery.Sheets sheets) {
        Printer csv = sink.exact() ? Printer.EXACT_CSV : Printer.CSV;
        Export export = new Export(file, sheets.of(sink), csv, descriptions);
        long guarded = export.writeTo(draft).guarded();
        if (guarded > 0) {
            messages.accept(new Message(
                    Level.LOG,
                    Code.LOGGED
                            .because(TextExport.guardNote(guarded))
                            .withHelp("Add .exact() to the sink to write the text untouched.")
                            .at(sink.at())));
        }
        return Sha256.of(draft.path());
    }
}
