package dev.edk.internal.workspace.record;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One whole state of a workspace. {@code kept} lists the earlier commits that can be restored, newest first.
 */
public record Commit(
        int formatVersion,
        long number,
        String time,
        String reason,
        List<Long> kept,
        Optional<Deployed> template,
        List<StoredStream> streams) {
    public static final int FORMAT_VERSION = 2;

    /** What a workspace holds before its first commit. */
    public static final Commit NONE = new Commit(FORMAT_VERSION, 0, "", "", List.of(), Optional.empty(), List.of());

    /** A stored template.json, the hash of its text, and where its relative paths start. */
    public record Deployed(DataFile file, String hash, String base) {}

    /** Stands in the history for a commit whose file cannot be read. */
    public static Commit unreadable(long number) {
        return new Commit(0, number, "", "damaged", List.of(), Optional.empty(), List.of());
    }

    /** Whether its file is lost or unreadable, so that only its number is known. */
    public boolean damaged() {
        return formatVersion == 0;
    }

    /** Where the template's relative paths start. */
    public Path base() {
        return Path.of(template.map(Deployed::base).orElse("."));
    }

    public Optional<StoredStream> find(String name) {
        return streams.stream().filter(stream -> stream.name().equals(name)).findFirst();
    }

    public StoredStream stream(String name) {
        return find(name)
                .orElseThrow(() -> Code.UNKNOWN_STREAM
                        .because("The workspace has no stream " + Text.quote(name) + ".")
                        .suggesting(
                                name, streams.stream().map(StoredStream::name).toList())
                        .error());
    }

    public Stream<DataFile> files() {
        return Stream.concat(
                template.stream().map(Deployed::file), streams.stream().flatMap(StoredStream::allFiles));
    }
}
