package dev.edk.internal.deploy.publish;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.format.Printer;
import dev.edk.internal.format.export.Draft;
import dev.edk.internal.format.export.Export;
import dev.edk.internal.format.export.StreamRows;
import dev.edk.internal.format.export.TextExport;
import dev.edk.internal.graph.Sink;
import dev.edk.internal.value.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** A sink's file: written beside its target before the commit, and renamed into place after it. */
final class FileSink implements Publisher.Delivery {
    private final Map<String, String> descriptions;
    private final Publications publications;
    private final Consumer<Message> messages;
    private final Path file;
    private final Publications.Target target;
    private final boolean due;
    private final Draft draft;
    private String written = "";

    /** Refuses a sink that would destroy a file. */
    FileSink(
            Map<String, String> descriptions,
            Publications publications,
            Consumer<Message> messages,
            Sink sink,
            Path file,
            String fingerprint) {
        this.descriptions = descriptions;
        this.publications = publications;
        this.messages = messages;
        this.file = file;
        draft = Draft.resumed(file);
        target = new Publications.Target(sink, file.toString(), state(file), fingerprint);
        publications.requireOwn(target);
        due = !publications.isCurrent(target);
    }

    private static Optional<String> state(Path file) {
        if (Files.isDirectory(file)) {
            throw Code.FILE_EXISTS
                    .because(file + " is a folder.")
                    .withHelp("Give the sink the path of a file.")
                    .error();
        }
        try {
            return Files.exists(file) ? Optional.of(Sha256.of(file)) : Optional.empty();
        } catch (IOException e) {
            throw EdkException.io("read " + file, e);
        }
    }

    @Override
    public List<Publications.Target> due() {
        return due ? List.of(target) : List.of();
    }

    @Override
    public void prepare(Function<Sink, List<Map.Entry<String, StreamRows>>> sheets) {
        Sink sink = target.sink();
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
        written = state(draft.path()).orElseThrow();
        target.requireStill(state(file));
        publications.begin(target, written, Optional.empty(), Optional.empty());
    }

    @Override
    public void publish() {
        target.requireStill(state(file));
        draft.publish();
        publications.complete(target, written, Optional.empty(), Optional.empty());
    }

    @Override
    public void close() {
        draft.close();
    }
}
