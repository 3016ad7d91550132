package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Groupers.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.dsl.Aggregator;
import dev.edk.dsl.Bucketer;
import dev.edk.dsl.DataType;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Types;
import dev.edk.internal.program.Count;
import dev.edk.tests.Sandboxed;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The author's own aggregations and groupers. */
@Tag("engine")
class CustomCodeTest extends Sandboxed {
    @Schema
    record Tick(@Nullable String part, Long n) {}

    /** A polynomial hash, which any change of order would change. */
    static class Hash implements Aggregator<IntegerExpr, Long, long[], IntegerExpr, Long> {
        private static final long serialVersionUID = 1;
        private final Mode mode;

        Hash(Mode mode) {
            this.mode = mode;
        }

        @Override
        public DataType<IntegerExpr, Long> input() {
            return Types.INTEGER;
        }

        @Override
        public DataType<IntegerExpr, Long> output() {
            return Types.INTEGER;
        }

        @Override
        public Mode mode() {
            return mode;
        }

        @Override
        public long[] start() {
            return new long[] {0, 1, 0};
        }

        @Override
        public long[] add(long[] state, Long value) {
            if (value == -13) {
                throw new IllegalArgumentException("unlucky");
            }
            if (value == -14) {
                return add(add(state, value), value);
            }
            return new long[] {31 * state[0] + value, 31 * state[1], state[2] + value % 2};
        }

        @Override
        public long[] merge(long[] a, long[] b) {
            return new long[] {a[0] * b[1] + b[0], a[1] * b[1], a[2] + b[2]};
        }

        @Override
        public Long finish(long[] state) {
            return state[0];
        }

        @Override
        public List<String> figureNames() {
            return List.of("odd");
        }

        @Override
        public Map<String, Long> figures(long[] state) {
            return Map.of("odd", state[2]);
        }
    }

    static final class WrongMerge extends Hash {
        private static final long serialVersionUID = 1;

        WrongMerge() {
            super(Mode.MERGES);
        }

        @Override
        public long[] merge(long[] a, long[] b) {
            return super.merge(b, a);
        }
    }

    static final class NoMerge extends Hash {
        private static final long serialVersionUID = 1;

        NoMerge() {
            super(Mode.MERGES);
        }

        @Override
        public long[] merge(long[] a, long[] b) {
            throw new UnsupportedOperationException("later");
        }
    }

    static final class Hoarder extends Hash {
        private static final long serialVersionUID = 1;

        Hoarder() {
            super(Mode.STREAMS);
        }

        @Override
        public long[] add(long[] state, Long value) {
            return Arrays.copyOf(state, state.length + 1);
        }
    }

    static final class Secretive extends Hash {
        private static final long serialVersionUID = 1;

        Secretive() {
            super(Mode.WHOLE_GROUP);
        }

        @Override
        public List<String> figureNames() {
            return List.of();
        }
    }

    static final class Forgetful extends Hash {
        private static final long serialVersionUID = 1;
        static long factor = 1;

        Forgetful() {
            super(Mode.WHOLE_GROUP);
        }

        @Override
        public Long finish(long[] state) {
            return factor * state[0];
        }
    }

    record Divisors(boolean several) implements Bucketer<IntegerExpr, Long, IntegerExpr, Long> {
        @Override
        public DataType<IntegerExpr, Long> input() {
            return Types.INTEGER;
        }

        @Override
        public DataType<IntegerExpr, Long> output() {
            return Types.INTEGER;
        }

        @Override
        public List<Long> keys(Long value) {
            return LongStream.of(2, 3)
                    .filter(divisor -> value % divisor == 0)
                    .boxed()
                    .toList();
        }
    }

    record Parity() implements Bucketer<IntegerExpr, Long, StringExpr, String> {
        @Override
        public DataType<IntegerExpr, Long> input() {
            return Types.INTEGER;
        }

        @Override
        public DataType<StringExpr, String> output() {
            return Types.STRING;
        }

        @Override
        public List<String> keys(Long value) {
            return List.of(value % 2 == 0 ? "even" : "odd");
        }
    }

    private static long hash(Stream<Tick> ticks) {
        return ticks.map(Tick::n).filter(Objects::nonNull).reduce(0L, (state, n) -> 31 * state + n);
    }

    @ParameterizedTest
    @EnumSource(Aggregator.Mode.class)
    void seesEachGroupInKeyOrder(Aggregator.Mode mode) {
        Random random = new Random(11);
        List<Tick> ticks = Stream.concat(
                        Stream.generate(() -> new Tick(maybe(random, "a"), maybe(random, (long) random.nextInt(1000))))
                                .limit(20_000),
                        Stream.of(new Tick("void", null)))
                .toList();
        var source = source("Ticks", TickFields.TYPE, ticks);
        box.deploy(
                from("Parts", source).aggregate(f -> f.part, f -> new Row() {
                    IntegerExpr hash = Custom(new Hash(mode), f.n);
                }),
                from("All", source).aggregate(f -> Custom(new Hash(mode), f.n)),
                from("None", source).filter(f -> f.n.lessThan(0)).aggregate(f -> Custom(new Hash(mode), f.n)));
        assertThat(box.rows("Parts"))
                .containsExactly(
                        "a," + hash(ticks.stream().filter(tick -> "a".equals(tick.part()))),
                        "void,0",
                        "," + hash(ticks.stream().filter(tick -> tick.part() == null)));
        assertThat(box.values("All")).containsExactly(hash(ticks.stream()));
        assertThat(box.values("None")).containsExactly(0L);
        assertThat(box.figures("Parts", "odd"))
                .containsExactly(""
                        + ticks.stream()
                                .filter(tick -> tick.n() != null && tick.n() % 2 == 1)
                                .count());
    }

    @Test
    void groupersGiveOneKeyOrSeveral() {
        var ticks = source(
                "Ticks",
                TickFields.TYPE,
                Stream.of(6L, 4L, 5L, null).map(n -> new Tick("a", n)).toList());
        box.deploy(
                from("Several", ticks).aggregate(f -> Buckets(new Divisors(true), f.n), f -> new Row() {
                    IntegerExpr rows = Count();
                }),
                from("One", ticks).aggregate(f -> Buckets(new Parity(), f.n), f -> new Row() {
                    IntegerExpr rows = Count();
                }));
        assertThat(box.rows("Several")).containsExactly("2,2", "3,1", ",2");
        assertThat(box.rows("One")).containsExactly("even,2", "odd,1", ",1");
    }

    @Test
    void aFalseDeclarationIsRefusedBeforeAnythingRuns() {
        var ticks = source("Ticks", TickFields.TYPE, List.of());
        Map.of(
                        new WrongMerge(),
                        "wrong merge",
                        new NoMerge(),
                        "declares that it merges",
                        new Hoarder(),
                        "its state grows",
                        new Secretive(),
                        "does not declare",
                        new Forgetful(),
                        "static field factor is not final")
                .forEach((aggregator, words) -> {
                    Diagnostic problem = box.failure(from("Out", ticks).aggregate(f -> Custom(aggregator, f.n)));
                    assertThat(problem.code()).isEqualTo(Code.INVALID_CUSTOM_CODE);
                    assertThat(problem.message()).contains(aggregator.getClass().getSimpleName(), words);
                });
        assertThat(box.failure(from("Out", ticks)
                                .aggregate(f -> Buckets(new Divisors(false), f.n), f -> Row.of(Map.of("n", Count()))))
                        .message())
                .contains("declares one key");
    }

    @Test
    void storedCodeServesAWrittenValueAndItsExceptionNamesTheGroup() {
        box.deploy(from("Out", source("Ticks", TickFields.TYPE, List.of())).aggregate(f -> f.part, f -> new Row() {
            IntegerExpr hash = Custom(new Hash(Aggregator.Mode.MERGES), f.n);
        }));
        box.edk.set("Writeable.Ticks", box.write("ticks.csv", "part,n\na,1\na,2\n"), options());
        assertThat(box.rows("Out")).containsExactly("a,33");
        Diagnostic problem =
                problem(() -> box.edk.set("Writeable.Ticks", box.write("ticks.csv", "part,n\nb,-13\n"), options()));
        assertThat(problem.message())
                .contains(
                        "Hash threw java.lang.IllegalArgumentException: unlucky at CustomCodeTest.java",
                        "key is \"b\"");
    }

    @Test
    void endlessRecursionIsTheAuthorsFailure() {
        var ticks = source("Ticks", TickFields.TYPE, List.of(new Tick("a", -14L)));
        assertThat(box.failure(from("Out", ticks).aggregate(f -> Custom(new Hash(Aggregator.Mode.MERGES), f.n)))
                        .message())
                .contains("Hash threw java.lang.StackOverflowError");
    }
}
