package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Report;
import dev.edk.dsl.*;
import dev.edk.dsl.Aggregator;
import dev.edk.dsl.BooleanExpr;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.FloatExpr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.internal.program.Count;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Refreshing an aggregate over a folder by merging. */
@Tag("engine")
@AlwaysMerging
class MergeTest extends Sandboxed {
    @Schema
    record Line(@Nullable String k, Long n, Double x) {}

    private static final CollectionStream<LineFields> LINES =
            new SourceBuilder("Lines").files(LineFields.TYPE, "in", "*.csv").outputStream();

    private static final List<Double> SIZES = List.of(1e3, 1e3, 1e3, 1e3, 1e-15, 1e16);

    private static Row summary(LineFields f) {
        return new Row() {
            IntegerExpr rows = Count();
            IntegerExpr n = Sum(f.n);
            FloatExpr x = Sum(f.x);
            FloatExpr mean = Mean(f.x);
            IntegerExpr span = Span(f.n);
            IntegerExpr only = Unique(f.n);
            IntegerExpr kinds = DistinctCount(f.n);
            IntegerExpr gaps = NullCount(f.x);
            BooleanExpr any = Any(f.n.greaterThan(3));
            IntegerExpr hash = Custom(new CustomCodeTest.Hash(Aggregator.Mode.MERGES), f.n);
        };
    }

    private static List<Object> expected(List<Line> lines) {
        List<Long> ns = lines.stream().map(Line::n).toList();
        List<Double> xs = lines.stream().map(Line::x).toList();
        return Arrays.asList(
                (long) lines.size(),
                Reference.sum(ns, 0L),
                Reference.sum(xs, 0.0),
                Reference.mean(xs, Reference.present(xs).size(), 0.0),
                Reference.span(ns),
                Reference.unique(ns),
                Reference.present(ns).stream().distinct().count(),
                (long) Collections.frequency(xs, null),
                Reference.present(ns).stream().anyMatch(n -> n > 3),
                Reference.present(ns).stream().reduce(0L, (state, n) -> 31 * state + n));
    }

    private void save(String name, List<Line> lines) {
        box.write(
                "in/" + name,
                "k,n,x,id\n"
                        + lines.stream()
                                .map(line -> Stream.of(line.k(), line.n(), line.x(), 1)
                                        .map(cell -> Objects.toString(cell, ""))
                                        .collect(Collectors.joining(",", "", "\n")))
                                .collect(Collectors.joining()));
    }

    @Test
    void anyHistoryOfFilesGivesTheSameBitsAsAFreshRun() throws IOException {
        Random random = new Random(12);
        boolean exact = false;
        Map<String, List<Line>> files = new TreeMap<>(Map.of("empty.csv", List.of()));
        save("empty.csv", List.of());
        for (int round = 0; round < (SPARK ? 4 : 25); round++) {
            String name = random.nextInt(5) + ".csv";
            if (files.containsKey(name) && random.nextInt(3) == 0) {
                files.remove(name);
                Files.delete(box.root.resolve("in/" + name));
            } else {
                files.put(
                        name,
                        Stream.generate(() -> new Line(
                                        maybe(random, pick(random, List.of("a", "b", "c"))),
                                        maybe(random, (long) random.nextInt(5)),
                                        maybe(random, pick(random, SIZES) * (random.nextDouble() - 0.3))))
                                .limit(1 + random.nextInt(12))
                                .toList());
                save(name, files.get(name));
            }
            Report report = box.deployHard(
                    from("Groups", LINES)
                            .filter(f -> f.n.notEqualTo(0))
                            .aggregate(f -> f.k, MergeTest::summary)
                            .filter(f -> Expressions.Const(true)),
                    from("All", LINES).aggregate(MergeTest::summary));
            List<Line> all = files.values().stream().flatMap(List::stream).toList();
            List<Line> kept =
                    all.stream().filter(line -> !Objects.equals(line.n(), 0L)).toList();
            assertThat(box.values("All")).containsExactly(expected(all));
            assertThat(box.values("Groups"))
                    .isEqualTo(kept.stream()
                            .map(Line::k)
                            .distinct()
                            .sorted(Reference::compare)
                            .map(k -> Arrays.asList(
                                    k,
                                    expected(kept.stream()
                                            .filter(line -> Objects.equals(line.k(), k))
                                            .toList())))
                            .toList());
            // The first value of an unusual size takes the exact form of the sums, which starts afresh.
            if (exact) {
                assertThat(report.action("Pipeline.Groups")).isEqualTo(Action.MERGED);
            }
            exact = !box.figures("Groups", "retry").isEmpty();
        }
    }

    @Test
    void aFirstValueThatNeedsTheExactFormRebuildsOnce() {
        save("1.csv", List.of(new Line("a", 1L, 1.0)));
        TemplatePart sum = from("Sum", LINES).aggregate(f -> Sum(f.x));
        box.deploy(sum);
        save("2.csv", List.of(new Line("a", 2L, 1e300)));
        assertThat(box.edk.plan(Template.of(sum), box.root, options()).action("Pipeline.Sum"))
                .isEqualTo(Action.MERGED);
        assertThat(box.deployHard(sum).action("Pipeline.Sum")).isEqualTo(Action.BUILT);
        save("3.csv", List.of(new Line("a", 2L, -1e300)));
        assertThat(box.deploy(sum).action("Pipeline.Sum")).isEqualTo(Action.MERGED);
        assertThat(box.values("Sum")).containsExactly(1.0);
    }
}
