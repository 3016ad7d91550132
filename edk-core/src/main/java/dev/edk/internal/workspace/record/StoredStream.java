package dev.edk.internal.workspace.record;

import dev.edk.internal.sql.Layout;
import dev.edk.type.StreamType;
import java.util.List;
import java.util.stream.Stream;

/**
 * A stream in a commit. {@code written} marks a value from {@code stream set}. A stream that waits for writeable sources has no
 * segments. {@code partials} are per-file results that a later run may merge.
 */
public record StoredStream(
        String name,
        Layout layout,
        Identity identity,
        List<Segment> segments,
        List<Segment> partials,
        boolean written,
        List<String> waitingFor,
        Run run) {
    public StreamType type() {
        return layout.type();
    }

    public long rows() {
        return segments.stream().mapToLong(Segment::rows).sum();
    }

    public boolean waiting() {
        return !waitingFor.isEmpty();
    }

    public List<DataFile> files() {
        return segments.stream().flatMap(segment -> segment.files().stream()).toList();
    }

    public Stream<DataFile> allFiles() {
        return Stream.concat(segments.stream(), partials.stream()).flatMap(segment -> segment.files().stream());
    }

    public List<Message> messages() {
        return Stream.concat(segments.stream().flatMap(segment -> segment.messages().stream()), run.messages().stream())
                .toList();
    }
}
