package dev.edk.internal.sink.file;

import dev.edk.diagnostic.Code;
import dev.edk.internal.export.Draft;
import dev.edk.internal.sink.Publications;
import dev.edk.internal.value.Sha256;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A sink's file: written beside its target before the commit, and renamed into place after it. */
final class FileDelivery implements OneFile {
    private final SinkContent content;
    private final Publications publications;

    private final Path file;
    private final Publications.Target target;
    private final boolean due;
    private final Draft draft;
    private String written = "";

    /** Refuses a sink that would destroy a file. */
    FileDelivery(SinkContent content, Publications publications, Path file, String fingerprint) {
        this.content = content;
        this.publications = publications;

        this.file = file;
        draft = Draft.resumed(file);
        target = new Publications.Target(content.sink(), file.toString(), file.toString(), state(file), fingerprint);
        publications.requireOwn(target);
        due = !publications.isCurrent(target);
    }

    static Optional<String> state(Path file) {
        if (Files.isDirectory(file)) {
            throw Code.FILE_EXISTS.error(file + " is a folder.", "Give the sink the path of a file.");
        }
        return Optional.of(file).filter(Files::exists).map(Sha256::of);
    }

    @Override
    public List<Publications.Target> due() {
        return due ? List.of(target) : List.of();
    }

    @Override
    public void prepareFrom(Sheets sheets) {
        written = content.write(file, draft, sheets);
        target.requireStill(state(file));
        publications.begin(target, written);
    }

    @Override
    public void publish() {
        target.requireStill(state(file));
        draft.publish();
        publications.complete(target, written);
    }

    @Override
    public void close() {
        draft.close();
    }
}
