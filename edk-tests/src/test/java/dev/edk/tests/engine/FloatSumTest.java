package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.tests.Sandboxed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A float sum is the exact total rounded once, to the last bit, beside BigDecimal. */
@Tag("engine")
class FloatSumTest extends Sandboxed {
    @Schema
    record Addend(Long group, Double x) {}

    private static final List<List<Double>> USUAL =
            List.of(List.of(0.1, 0.2, 0.3), List.of(1e12, 0.001, -1e12), Collections.nCopies(40, 1e12 + 0.3));

    private static final List<List<Double>> UNUSUAL = List.of(
            List.of(1e308, 1e308, -1e308),
            List.of(0x1p53, 1.0, 0x1p-900),
            List.of(0x1p53, 1.0),
            List.of(Double.MIN_VALUE, Double.MIN_VALUE),
            List.of(Double.MAX_VALUE, Double.MAX_VALUE),
            Arrays.asList(1e100, 1.0, null, -1e100, 0.0, 2.0, 3.0, 4.0),
            List.of(1.0, Double.POSITIVE_INFINITY, 1e50, 2.0, Double.NEGATIVE_INFINITY, 3.0, 4.0, 5.0),
            List.of(Double.NaN, 1e-50, 1.0, 2.0),
            // Each side of the edges between bands.
            IntStream.rangeClosed(-14, 14)
                    .mapToObj(band -> Math.scalb(1.0, 70 * band - 31))
                    .flatMap(edge -> Stream.of(edge, -Math.nextDown(edge), -edge, Math.nextDown(edge)))
                    .toList());

    /** The given groups, then random ones whose exponents lie in a range. */
    private static List<List<Double>> groups(List<List<Double>> given, int count, int from, int until) {
        Random random = new Random(4);
        List<List<Double>> groups = new ArrayList<>(given);
        Stream.generate(() -> random.ints(1 + random.nextInt(20), from, until)
                        .mapToObj(exponent ->
                                Math.scalb((1 + random.nextDouble()) * (random.nextBoolean() ? 1 : -1), exponent))
                        .toList())
                .limit(count)
                .forEach(groups::add);
        return groups;
    }

    /** The last group's key is null. */
    private static CollectionPipeline<AddendFields> addends(List<List<Double>> groups) {
        return from(
                "Sums",
                source(
                        "Addends",
                        AddendFields.TYPE,
                        IntStream.range(0, groups.size())
                                .boxed()
                                .flatMap(i -> groups.get(i).stream()
                                        .map(x -> new Addend(i + 1 < groups.size() ? (Long) i.longValue() : null, x)))
                                .toList()));
    }

    private static TemplatePart totals(List<List<Double>> groups) {
        return addends(groups).aggregate(f -> f.group, f -> new Row() {
            FloatExpr total = Sum(f.x);
        });
    }

    private static Object sum(List<Double> xs, int from, int until) {
        return Reference.sum(xs.subList(Math.max(0, from), Math.min(xs.size(), until)), 0.0);
    }

    private Stream<Object> column(String name) {
        return box.records("Sums").stream().map(row -> row.get(name));
    }

    private void checkTotals(List<List<Double>> groups) {
        assertThat(column("total"))
                .containsExactlyElementsOf(
                        groups.stream().map(xs -> sum(xs, 0, xs.size())).toList());
    }

    @Test
    void usualValuesNeedNoSecondRun() {
        List<List<Double>> groups = groups(USUAL, 300, -32, 40);
        box.deploy(totals(groups));
        checkTotals(groups);
    }

    @Test
    void anyValuesInGroups() {
        List<List<Double>> groups = groups(UNUSUAL, 300, -1074, 1020);
        box.deployHard(totals(groups));
        checkTotals(groups);
    }

    /** So many sums are all rounded in Java, and a few mostly by the engine. */
    @Test
    void manySumsAtOnce() {
        List<List<Double>> groups = groups(List.of(), 100, -25, 30);
        box.deploy(addends(groups)
                .aggregate(
                        f -> f.group,
                        f -> Row.of(IntStream.rangeClosed(1, 40)
                                .boxed()
                                .collect(Collectors.toMap(i -> "times" + i, i -> Sum(f.x.times(i)))))));
        IntStream.rangeClosed(1, 40)
                .forEach(i -> assertThat(column("times" + i))
                        .containsExactlyElementsOf(groups.stream()
                                .map(xs -> sum(xs.stream().map(x -> x * i).toList(), 0, xs.size()))
                                .toList()));
    }

    @Test
    void tinyAndHugeValuesInFramesTakeOneMoreDigit() {
        checkFrames(groups(
                List.of(List.of(1e15, 5e-17, -1e15), List.of(0x1p53, 1.0, 0x1p-70), List.of(-0x1p53, -1.0, -0x1p-70)),
                60,
                -70,
                64));
        assertThat(box.figures("Sums", "retry")).hasSize(1);
    }

    @Test
    void anyValuesInFrames() {
        checkFrames(groups(UNUSUAL, 20, -120, 120));
    }

    private void checkFrames(List<List<Double>> groups) {
        box.deployHard(addends(groups).select(f -> new Row() {
            FloatExpr running = Sum(f.x).over(PartitionBy(f.group).cumulative());
            FloatExpr moving = Sum(f.x).over(PartitionBy().rows(2, 1));
        }));
        assertThat(column("running"))
                .containsExactlyElementsOf(groups.stream()
                        .flatMap(xs -> IntStream.range(0, xs.size()).mapToObj(i -> sum(xs, 0, i + 1)))
                        .toList());
        List<Double> all = groups.stream().flatMap(List::stream).toList();
        assertThat(column("moving"))
                .containsExactlyElementsOf(IntStream.range(0, all.size())
                        .mapToObj(i -> sum(all, i - 2, i + 2))
                        .toList());
    }
}
