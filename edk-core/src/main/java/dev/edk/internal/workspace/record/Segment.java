package dev.edk.internal.workspace.record;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.edk.diagnostic.Message;
import dev.edk.internal.value.Sha256;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The files that hold a stream, or what one input file gave it. {@code origin} is that file's path within its folder, and {@code content} its hash.
 * Many small input files may share a segment, which then lists them as {@code packed}, and has the origin of the first. A landing folder has one of the {@code arrivals} for each input file.
 */
public record Segment(
        String origin,
        String content,
        List<DataFile> files,
        long rows,
        List<Message> messages,

        @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<Input> packed,

        @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<Arrival> arrivals) {
    /** A hash of a file's rows in any order, and whether they were {@code converted} from another definition's. */
    public record Arrival(
            String digest,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean converted) {}
    /** One input file. */
    public record Input(String origin, String content, long rows) {}

    public Segment(String origin, String content, List<DataFile> files, long rows, List<Message> messages) {
        this(origin, content, files, rows, messages, List.of(), List.of());
    }

    public static Segment packing(List<Input> inputs, List<DataFile> files, List<Message> messages) {
        return new Segment(
                inputs.get(0).origin(),
                Sha256.of(inputs.stream()
                        .flatMap(input -> Stream.of(input.origin(), input.content()))
                        .toList()),
                files,
                inputs.stream().mapToLong(Input::rows).sum(),
                messages,
                inputs,
                List.of());
    }

    public static List<DataFile> filesOf(Collection<Segment> segments) {
        return segments.stream().flatMap(segment -> segment.files().stream()).toList();
    }

    public Segment with(List<Arrival> others) {
        return new Segment(origin, content, files, rows, messages, packed, others);
    }

    /** The input files whose arrival passes a test. */
    public Stream<Input> arrived(Predicate<Arrival> test) {
        return IntStream.range(0, arrivals.size())
                .filter(i -> test.test(arrivals.get(i)))
                .mapToObj(inputs()::get);
    }

    public Segment withoutMessages() {
        return new Segment(origin, content, files, rows, List.of(), packed, arrivals);
    }

    public List<Input> inputs() {
        return packed.isEmpty() ? List.of(new Input(origin, content, rows)) : packed;
    }
}
