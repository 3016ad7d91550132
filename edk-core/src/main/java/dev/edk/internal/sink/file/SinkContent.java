package dev.edk.internal.sink.file;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.format.Printer;
import dev.edk.internal.export.Draft;
import dev.edk.internal.export.Export;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.export.TextExport;
import dev.edk.internal.sink.Sink;
import dev.edk.internal.value.Sha256;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** What a sink writes to its file or object. */
record SinkContent(Sink sink, Map<String, String> descriptions, Consumer<Message> messages) {

    /** Writes a draft in the format that the file's name says, and gives its hash. */
    String write(Path file, Draft draft, Function<Sink, List<Map.Entry<String, StreamRows>>> sheets) {
        long guarded = new Export(
                        file, sheets.apply(sink), sink.exact() ? Printer.EXACT_CSV : Printer.CSV, descriptions)
                .writeTo(draft)
                .guarded();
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
