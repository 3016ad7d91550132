package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Groupers.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Report;
import dev.edk.dsl.*;
import dev.edk.internal.program.Count;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.Sandboxed;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The author's own groupers: their figures, and those that see all rows first. */
@Tag("engine")
class CustomGrouperTest extends Sandboxed {
    @Schema
    record Scored(@Nullable String team, @Nullable Long score) {}

    /** The least and the greatest value. */
    record Extremes(Mode mode) implements Aggregator<IntegerExpr, Long, long[], ArrayExpr<IntegerExpr>, List<Long>> {
        @Override
        public DataType<IntegerExpr, Long> input() {
            return Types.INTEGER;
        }

        @Override
        public DataType<ArrayExpr<IntegerExpr>, List<Long>> output() {
            return Types.array(Types.INTEGER).nullable();
        }

        @Override
        public long[] start() {
            return new long[] {Long.MAX_VALUE, Long.MIN_VALUE};
        }

        @Override
        public long[] add(long[] state, Long value) {
            return merge(state, new long[] {value, value});
        }

        @Override
        public long[] merge(long[] a, long[] b) {
            return new long[] {Math.min(a[0], b[0]), Math.max(a[1], b[1])};
        }

        @Override
        public @Nullable List<Long> finish(long[] state) {
            if (state[0] == -13) {
                throw new IllegalStateException("unlucky start");
            }
            return state[0] >= state[1] ? null : List.of(state[0], state[1]);
        }
    }

    record EqualWidths(int count, Aggregator.Mode mode)
            implements TwoPassBucketer<IntegerExpr, Long, List<Long>, IntegerExpr, Long> {
        @Override
        public DataType<IntegerExpr, Long> input() {
            return Types.INTEGER;
        }

        @Override
        public DataType<IntegerExpr, Long> output() {
            return Types.INTEGER;
        }

        @Override
        public Extremes firstPass() {
            return new Extremes(mode);
        }

        @Override
        public List<Long> keys(List<Long> extent, Long value) {
            return List.of((value - extent.get(0)) * count / (extent.get(1) - extent.get(0) + 1));
        }

        @Override
        public List<String> figureNames() {
            return List.of("n_greatest");
        }

        @Override
        public Map<String, Long> figures(List<Long> extent, Long value) {
            if (value == -7) {
                throw new IllegalStateException("unlucky value");
            }
            return value.equals(extent.get(1)) ? Map.of("n_greatest", 1L) : Map.of();
        }
    }

    /** Gives the figure "large" from a limit on, whatever it declares. */
    record Divisors(List<String> figureNames, long limit) implements Bucketer<IntegerExpr, Long, IntegerExpr, Long> {
        @Override
        public DataType<IntegerExpr, Long> input() {
            return Types.INTEGER;
        }

        @Override
        public DataType<IntegerExpr, Long> output() {
            return Types.INTEGER;
        }

        @Override
        public boolean several() {
            return true;
        }

        @Override
        public List<Long> keys(Long value) {
            return Stream.of(2L, 3L).filter(n -> value % n == 0).toList();
        }

        @Override
        public Map<String, Long> figures(Long value) {
            return value >= limit ? Map.of("large", 1L) : Map.of();
        }
    }

    private static final EqualWidths THIRDS = new EqualWidths(3, Aggregator.Mode.MERGES);

    private static Row count(Row rows) {
        return new Row() {
            IntegerExpr rows = Count();
        };
    }

    private static CollectionStream<ScoredFields> scores(String name, @Nullable Long... scores) {
        return source(
                name,
                ScoredFields.TYPE,
                IntStream.range(0, scores.length)
                        .mapToObj(i -> new Scored(i < 2 ? "a" : "b", scores[i]))
                        .toList());
    }

    private static TemplatePart thirds(String name, CollectionStream<ScoredFields> scores) {
        return from(name, scores).aggregate(f -> Buckets(THIRDS, f.score), CustomGrouperTest::count);
    }

    @Test
    void theFirstPassSeesAllRows() {
        var scores = scores("Scores", 10L, 12L, 13L, 18L, 18L, null);
        box.deploy(
                thirds("Thirds", scores),
                thirds("Empty", scores("None")),
                thirds("Flat", scores("Same", 4L, 4L)),
                from("Teams", scores)
                        .aggregate(
                                f -> new Row() {
                                    StringExpr team = Including(f.team, Set.of("a"));
                                    IntegerExpr third = Buckets(new EqualWidths(3, Aggregator.Mode.STREAMS), f.score);
                                },
                                CustomGrouperTest::count));
        assertThat(box.rows("Thirds")).containsExactly("0,2", "1,1", "2,2", ",1");
        assertThat(box.figures("Thirds", "n_greatest")).containsExactly("2");
        assertThat(box.figures("Thirds", "n_by_bucket")).containsExactly("[0: 2, 1: 1, 2: 2, null: 1]");
        assertThat(box.rows("Teams")).containsExactly("a,0,2");
        assertThat(box.rows("Empty")).isEmpty();
        assertThat(box.figures("Empty", "n_greatest")).containsExactly("0");
        assertThat(box.rows("Flat")).containsExactly(",2");
    }

    @Test
    @AlwaysMerging
    void groupersGiveAFreshBuildsRowsAfterAChange() {
        var folder =
                new SourceBuilder("In").files(ScoredFields.TYPE, "in", "*.csv").outputStream();
        TemplatePart[] parts = {
            thirds("Thirds", folder),
            from("Divisors", folder)
                    .aggregate(f -> Buckets(new Divisors(List.of("large"), 6), f.score), CustomGrouperTest::count)
        };
        box.write("in/a.csv", "team,score\na,1\na,6\na,\n");
        box.deploy(parts);
        box.write("in/b.csv", "team,score\nb,30\nb,8\n");
        Report report = box.deploy(parts);
        assertThat(box.rows("Thirds")).containsExactly("0,3", "2,1", ",1");
        assertThat(report.action("Pipeline.Divisors")).isEqualTo(Action.MERGED);
        assertThat(box.rows("Divisors")).containsExactly("2,3", "3,2", ",2");
        assertThat(box.figures("Divisors", "large")).containsExactly("3");
        assertThat(box.figures("Divisors", "n_by_bucket")).containsExactly("[2: 3, 3: 2, null: 2]");
    }

    @Test
    void failuresNameTheCode() {
        assertThat(box.failure(thirds("Bad", scores("First", -13L, 1L))).message())
                .contains("Extremes threw", "unlucky start");
        assertThat(box.failure(thirds("Bad", scores("Second", -7L, 1L))).message())
                .contains("EqualWidths threw", "unlucky value");
        var scores = scores("Scores", 1_000_000L);
        Function<Divisors, String> problem = code -> box.failure(
                        from("Bad", scores).aggregate(f -> Buckets(code, f.score), CustomGrouperTest::count))
                .message();
        assertThat(problem.apply(new Divisors(List.of(), 0))).contains("figureNames() does not declare");
        assertThat(problem.apply(new Divisors(List.of(), 1_000_000))).contains("not all of which it declares");
        assertThat(problem.apply(new Divisors(List.of("n_null"), 0))).contains("which every grouper has");
        assertThat(box.failure(from("Bad", scores)
                                .filter(f -> Buckets(THIRDS, f.score).isNull()))
                        .message())
                .contains("only in a group key");
    }
}
