package dev.edk.internal.workspace.record;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.edk.diagnostic.Code;
import dev.edk.graph.Provenance;
import dev.edk.internal.text.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One whole state of a workspace. {@code kept} lists the earlier commits that can be restored, newest first. A clone has {@code originals}:
 * the workspace that it was made from, and those of that one. {@code positions} has the sequence of each producer's last batch.
 */
public record Commit(
        int formatVersion,
        long number,
        String time,
        String reason,
        List<Long> kept,
        Optional<Deployed> template,
        List<StoredStream> streams,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Original> originals,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        Map<String, Long> positions) {
    public static final int FORMAT_VERSION = 3;

    /** What a workspace holds before its first commit. */
    public static final Commit NONE =
            new Commit(FORMAT_VERSION, 0, "", "", List.of(), Optional.empty(), List.of(), List.of(), Map.of());

    /** A stored template.json, the hash of its text, where its relative paths start, and where it came from. */
    public record Deployed(
            DataFile file,
            String hash,
            String base,
            @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<Provenance> provenance) {}

    /** A workspace that was cloned, and the files and tables that its sinks wrote then. */
    public record Original(String folder, List<String> targets) {
        /** Follows the original of a trial, and has every target there is. */
        public static final Original EVERYTHING = new Original("", List.of());
    }

    /** Stands in the history for a commit that cannot be read. */
    public static Commit unreadable(long number) {
        return new Commit(0, number, "", "damaged", List.of(), Optional.empty(), List.of(), List.of(), Map.of());
    }

    /** Whether its entry or one of its manifests is lost or unreadable, so that only its number is known. */
    public boolean damaged() {
        return formatVersion == 0;
    }

    /** Where the template's relative paths start. */
    public Path base() {
        return Path.of(template.map(Deployed::base).orElse("."));
    }

    public Provenance provenance() {
        return template.flatMap(Deployed::provenance).orElse(Provenance.UNKNOWN);
    }

    /**
     * Whether it already records this template, so that deploying it needs no new commit. Another Git revision alone
     * needs none, unless it replaces a revision that had uncommitted changes by a clean one.
     */
    public boolean records(Optional<Deployed> next) {
        if (template.isEmpty() || next.isEmpty()) {
            return template.equals(next);
        }
        Provenance other = next.get().provenance().orElse(Provenance.UNKNOWN);
        boolean committedSince = provenance().revision().orElse("").endsWith(Provenance.DIRTY)
                && !other.revision().orElse(Provenance.DIRTY).endsWith(Provenance.DIRTY);
        return template.get().file().equals(next.get().file())
                && template.get().base().equals(next.get().base())
                && provenance().withRevision("").equals(other.withRevision(""))
                && !committedSince;
    }

    /** Refuses one that is {@link #damaged}. */
    public Commit readable() {
        if (damaged()) {
            throw Code.DAMAGED_DATA.error(
                    "Commit " + number
                            + " is damaged: its entry in the log, or a manifest that it names, cannot be read.",
                    "Name another commit. `edk workspace history` lists them.");
        }
        return this;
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
