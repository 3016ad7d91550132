package dev.edk.internal.workspace.record;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where a stream's rows are. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Storage.InFiles.class, name = "files"),
    @JsonSubTypes.Type(value = Storage.External.class, name = "external"),
    @JsonSubTypes.Type(value = Storage.InTable.class, name = "table"),
    @JsonSubTypes.Type(value = Storage.View.class, name = "view"),
    @JsonSubTypes.Type(value = Storage.Waiting.class, name = "waiting")
})
public sealed interface Storage {
    /** Where the content of a workspace's files came from. Only what is computed can be made again. */
    enum Content {
        COMPUTED,
        /** A value from {@code stream set}. */
        WRITTEN,
        /** Rows that batches have written. */
        FED,
        /** The versions that deploys have added up. */
        HISTORY,
        /** The rows of a landing folder's files, which may be gone. */
        LANDED
    }

    /** In the workspace's own files: the segments, and after them the changes in their order. Earlier formats kept other things for a refresh. */
    @JsonIgnoreProperties({"partials", "batches"})
    record InFiles(
            Content content,
            List<Segment> segments,

            @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
            List<ChangeFiles> changes)
            implements Storage {
        public InFiles(Content content, List<Segment> segments) {
            this(content, segments, List.of());
        }

        public static InFiles computed(List<Segment> segments) {
            return new InFiles(Content.COMPUTED, segments);
        }

        public long rows() {
            return segments.stream().mapToLong(Segment::rows).sum()
                    + changes.stream()
                            .mapToLong(change -> change.came() - change.left())
                            .sum();
        }

        public Stream<DataFile> files() {
            return Stream.concat(
                    segments.stream().flatMap(segment -> segment.files().stream()),
                    changes.stream().flatMap(change -> change.files().stream()));
        }

        public long nextChange() {
            return changes.isEmpty() ? 1 : changes.get(changes.size() - 1).number() + 1;
        }

        public InFiles with(List<ChangeFiles> others) {
            return new InFiles(content, segments, others);
        }
    }

    /** In a folder that is read where it lies. Each of its files is a segment without data files, and with an even share of the rows. */
    record External(
            long rows, @JsonSetter(nulls = Nulls.AS_EMPTY) List<Segment> segments) implements Storage {}

    /** In the data files of a table's snapshot, a segment for each. {@code files} says how to read them, and what each segment holds. */
    record InTable(List<Segment> segments, DataFile files) implements Storage {}

    /** Nowhere: each reader computes them. */
    record View() implements Storage {}

    /** Nowhere, until these writeable sources are set. {@code history} keeps the versions that the stream held before. */
    record Waiting(List<String> sources, Optional<StoredStream> history) implements Storage {}
}
