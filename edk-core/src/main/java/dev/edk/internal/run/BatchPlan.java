package dev.edk.internal.run;

import dev.edk.internal.pass.CutKeptRows;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.record.Batches;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Which segments of a pipeline's inputs are read together. {@code changed} has the numbers of the batches that are new, differ or are gone.
 * It is a pure function of the inputs and of the batches of the last run.
 */
public record BatchPlan(List<Batches.Batch> batches, Map<Long, List<Segment>> segments, Set<Long> changed) {
    /** Small files share a batch of up to so many rows, or of a 32nd of their stream if that is less. */
    private static final long ROWS = 128_000;

    private static final int FEWEST = 32;
    /** Beyond about so many, opening the files of all batches would cost more than larger batches do. */
    private static final int MOST = 1024;
    /** So many batches that have grown too small for their stream are packed anew. */
    private static final int COMPACTED = 16;

    public static BatchPlan of(List<StoredStream> inputs, List<Batches.Batch> stored) {
        BatchPlan plan = new BatchPlan(new ArrayList<>(), new TreeMap<>(), new TreeSet<>());
        PrimitiveIterator.OfLong numbers = LongStream.iterate(
                        stored.stream().mapToLong(Batches.Batch::number).max().orElse(CutKeptRows.NO_BATCH) + 1,
                        n -> n + 1)
                .iterator();
        for (int i = 0; i < inputs.size(); i++) {
            int input = i;
            plan.add(
                    input,
                    inputs.get(input),
                    stored.stream().filter(batch -> batch.input() == input).toList(),
                    numbers);
        }
        return plan;
    }

    /** A stream that does not list its segments is one. */
    private static List<Segment> segmentsOf(StoredStream stream) {
        return stream.segments().isEmpty()
                ? List.of(new Segment(
                        "",
                        stream.identity().fingerprint(),
                        List.of(),
                        stream.rows().orElseThrow(),
                        List.of()))
                : stream.segments();
    }

    private void add(int input, StoredStream stream, List<Batches.Batch> stored, PrimitiveIterator.OfLong numbers) {
        Map<String, Segment> left = new LinkedHashMap<>();
        segmentsOf(stream).forEach(segment -> left.put(segment.origin(), segment));
        long total = rows(left.values());
        long size = Math.max(total / MOST, Math.min(total / FEWEST, ROWS));
        Function<Batches.Batch, List<Segment>> members = batch -> batch.segments().keySet().stream()
                .filter(left::containsKey)
                .map(left::get)
                .toList();
        List<Batches.Batch> small = stored.stream()
                .filter(batch -> 2 * rows(members.apply(batch)) <= size)
                .limit(COMPACTED)
                .toList();
        for (Batches.Batch batch : stored) {
            List<Segment> own = members.apply(batch);
            boolean dissolved = own.isEmpty() || (small.size() == COMPACTED && small.contains(batch));
            if (dissolved || !put(batch.number(), input, stream, own).equals(batch)) {
                changed.add(batch.number());
            }
            if (!dissolved) {
                own.forEach(segment -> left.remove(segment.origin()));
            }
        }
        for (Deque<Segment> rest = new ArrayDeque<>(left.values()); !rest.isEmpty(); ) {
            List<Segment> own = new ArrayList<>(List.of(rest.remove()));
            for (long rows = rows(own);
                    !rest.isEmpty() && rows + rest.element().rows() <= size;
                    own.add(rest.remove())) {
                rows += rest.element().rows();
            }
            changed.add(put(numbers.nextLong(), input, stream, own).number());
        }
    }

    private Batches.Batch put(long number, int input, StoredStream stream, List<Segment> own) {
        Map<String, String> versions = new TreeMap<>();
        own.forEach(segment -> versions.put(segment.origin(), version(stream, segment)));
        Batches.Batch batch = new Batches.Batch(number, input, versions);
        batches.add(batch);
        segments.put(number, own);
        return batch;
    }

    /** A data file never changes. What lies elsewhere is known by its content, and by how it is read. */
    private static String version(StoredStream stream, Segment segment) {
        return Sha256.of(Stream.concat(
                                Stream.of(stream.identity().definition(), segment.content()),
                                segment.files().stream().map(DataFile::name))
                        .toList())
                .substring(0, 32);
    }

    private static long rows(Collection<Segment> some) {
        return some.stream().mapToLong(Segment::rows).sum();
    }

    /** The number of input files that are read, or of those that are not. */
    long count(Predicate<Long> batch) {
        return segments.entrySet().stream()
                .filter(each -> batch.test(each.getKey()))
                .flatMap(each -> each.getValue().stream())
                .mapToLong(segment -> segment.inputs().size())
                .sum();
    }
}
