package dev.edk.tests.spark;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.*;
import dev.edk.dsl.CollectionPipeline;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Order;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SetExpr;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.TemplatePart;
import dev.edk.dsl.Types;
import dev.edk.format.Printer;
import dev.edk.internal.program.Count;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Generated pipelines give the same bytes, or the same kind of error, on both engines. */
@Tag("spark")
class ParityTest extends Sandboxed {
    @Schema
    record Item(
            @Nullable String s,
            Long n,
            Double x,
            @Nullable @Decimal(precision = 12, scale = 2) BigDecimal d) {}

    private static CollectionStream<ItemFields> items(String name, Random random) {
        return source(
                name,
                ItemFields.TYPE,
                Stream.generate(() -> new Item(
                                maybe(random, pick(random, List.of("", "a", "É", "ß b", "12", "😀"))),
                                maybe(random, (long) random.nextInt(9) - 4),
                                maybe(random, random.nextInt(12) == 0 ? -0.0 : 100 * random.nextGaussian()),
                                maybe(random, BigDecimal.valueOf(random.nextInt(2001) - 1000, 2))))
                        .limit(40)
                        .toList());
    }

    private static IntegerExpr integer(ItemFields f, Random random, int depth) {
        Supplier<IntegerExpr> inner = () -> integer(f, random, depth - 1);
        return switch (depth == 0 ? random.nextInt(2) : random.nextInt(9)) {
            case 0 -> f.n;
            case 1 -> f.s.length();
            case 2 -> inner.get().times(inner.get());
            case 3 -> inner.get().remainder(3).minus(inner.get());
            case 4 -> f.d.toInteger(pick(random, List.of(RoundingMode.HALF_EVEN, RoundingMode.FLOOR, RoundingMode.UP)));
            case 5 -> IfElse(f.x.greaterThan(0), inner.get(), inner.get().orElse(1));
            case 6 -> text(f, random, depth - 1).parseOrNull(Types.INTEGER).orElse(inner.get());
            case 7 -> ArrayOf(inner.get(), f.n, Const(0)).sort().get(1);
            default -> f.x.toInteger(RoundingMode.HALF_UP).quotient(7);
        };
    }

    private static StringExpr text(ItemFields f, Random random, int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(5)) {
            case 0 -> f.s;
            case 1 -> text(f, random, depth - 1).toUpperCase();
            case 2 -> integer(f, random, depth - 1).toText();
            case 3 -> text(f, random, depth - 1).replaceAll("[aeiou]*", "_").substring(1, 4);
            default -> Row.of(f.x, f.d, f.s).toText();
        };
    }

    private static CollectionPipeline<ItemFields> step(
            CollectionPipeline<ItemFields> rows, CollectionStream<ItemFields> other, Random random) {
        return switch (random.nextInt(18)) {
            case 0 -> rows.filter(f -> integer(f, random, 2).lessThan(3).or(f.x.isNull()));
            case 1, 2 ->
                rows.select(f -> new ItemFields(
                        text(f, random, 2),
                        integer(f, random, 2),
                        f.x.dividedBy(f.n.orElse(0).times(2).plus(1)),
                        f.d.times(f.d).round(2, RoundingMode.HALF_DOWN).toDecimal(30, 2, RoundingMode.UNNECESSARY)));
            case 3 ->
                rows.aggregate(
                        f -> Row.of(Map.of("a", integer(f, random, 1), "b", f.s.isBlank())),
                        f -> new ItemFields(Mode(f.s), Median(f.n), Mean(f.x), Sum(f.d)));
            case 4 ->
                rows.topBy(
                        f -> f.s,
                        f -> Order.by(ArrayOf(f.n, integer(f, random, 1)).descending()),
                        3);
            case 5 ->
                rows.leftJoinMany(
                        other, f -> f.n, f -> f.n, (l, r) -> new ItemFields(r.s, l.n, l.x.plus(r.x), l.d.orElse(r.d)));
            case 6 -> rows.offset(f -> f.n, f -> f.x, 1, (f, next) -> new ItemFields(next.s, f.n, f.x, next.d));
            case 7 -> rows.union(other.filter(f -> integer(f, random, 1).lessThan(0)));
            case 8 -> rows.rollup(f -> Row.of(f.s, f.n), f -> new ItemFields(Mode(f.s), Count(), Mean(f.x), Sum(f.d)));
            case 9 ->
                rows.cube(f -> Row.of(f.s, f.n), f -> new ItemFields(Maximum(f.s), Sum(f.n), Sum(f.x), Minimum(f.d)));
            case 10 ->
                rows.select(f -> {
                    Partition near = PartitionBy(f.s).orderBy(f.n).range(2, 1);
                    return new ItemFields(
                            f.s,
                            Count().over(near),
                            Sum(f.x).over(near),
                            Maximum(f.d).over(near));
                });
            case 11 ->
                rows.distinct(f -> Row.of(f.s, f.n))
                        .fillGaps(f -> f.s, f -> Const(LocalDate.EPOCH).plusDays(f.n), ChronoUnit.DAYS);
            case 12 -> rows.orderBy(f -> Order.by(f.x.descending(), text(f, random, 1)));
            case 13 ->
                rows.warnUnlessUnique(f -> f.n)
                        .warnUnlessReferences(other, f -> f.s, f -> f.s)
                        .warnUnlessIn(f -> f.n, List.of(1L))
                        .warnUnlessPresent(f -> f.x);
            case 14 -> {
                CollectionStream<ItemFields> right = other.alias();
                yield rows.leftJoinMany(right, (l, r) -> l.s.equalTo(r.s).and(l.x.lessThan(r.x)))
                        .select(f -> new ItemFields(f.s, right.of(f).n, right.of(f).x, f.d));
            }
            case 15 -> rows.antiJoin(other, (l, r) -> l.d.greaterThan(r.d).and(l.n.lessThan(r.n.minus(4))));
            case 16 ->
                rows.crossJoin(other.topBy(f -> f.x, 2), (l, r) -> new ItemFields(l.s, r.n, l.x, r.d))
                        .as(ItemFields.TYPE);
            default -> rows.distinct(f -> Row.of(f.s, f.n));
        };
    }

    private static Object outcome(Sandbox sandbox, TemplatePart part) {
        try {
            sandbox.deployHard(part);
            return sandbox.print("Pipeline.Out", Printer.JSON);
        } catch (EdkException e) {
            assertThat(e.code().category()).as(e.getMessage()).isEqualTo(Category.DATA);
            return e.code();
        }
    }

    @Test
    void generatedPipelinesAgree() {
        Sandbox embedded = new Sandbox(box.root.resolve("embedded"), settings("duckdb"));
        for (int seed = 0; seed < 30; seed++) {
            Random random = new Random(seed);
            CollectionStream<ItemFields> other = items("Other", random);
            CollectionPipeline<ItemFields> pipeline = from("Out", items("Items", random));
            for (int steps = 0; steps < 4; steps++) {
                pipeline = step(pipeline, other, random);
            }
            assertThat(outcome(box, pipeline)).as("seed " + seed).isEqualTo(outcome(embedded, pipeline));
        }
    }

    @Test
    void eachEngineReadsAndRedeploysTheOthersWorkspace() {
        Sandbox embedded = new Sandbox(box.root, settings("duckdb"));
        var sums = from(
                        "Sums",
                        source(
                                "Items",
                                ItemFields.TYPE,
                                List.of(new Item("a", 1L, 0.5, null), new Item("a", 2L, null, null))))
                .aggregate(f -> f.s, f -> new Row() {
                    SetExpr<IntegerExpr> all = CollectSet(f.n);
                });
        var sizes = from("Sizes", sums.outputStream()).select(f -> new Row() {
            IntegerExpr size = f.all.size();
        });
        box.deploy(sums);
        assertThat(embedded.deploy(sizes).action("Pipeline.Sums")).isEqualTo(Action.UNCHANGED);
        assertThat(box.deploy(from("Total", sizes.outputStream()).aggregate(f -> Sum(f.size)))
                        .action("Pipeline.Sizes"))
                .isEqualTo(Action.UNCHANGED);
        assertThat(embedded.values("Total")).containsExactly(2L);
    }
}
