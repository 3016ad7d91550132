package dev.edk.tests.engine;

import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.source;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Decimals of more than 18 digits, as every sum of decimals is, in enough rows for an engine to take many at once. */
@Tag("engine")
class WideDecimalTest extends Sandboxed {
    @Schema
    record Amounts(
            long id,
            long group,
            @Decimal(precision = 38, scale = 2) BigDecimal a,
            @Decimal(precision = 38, scale = 2) BigDecimal b) {}

    private static final Random RANDOM = new Random(5);
    private static final List<Amounts> PAIRS = IntStream.range(0, 600)
            .mapToObj(i -> new Amounts(
                    i,
                    i % 3,
                    BigDecimal.valueOf(RANDOM.nextInt(200) - 100, 2),
                    BigDecimal.valueOf(RANDOM.nextInt(200) - 100, 2)))
            .toList();
    private static final CollectionStream<AmountsFields> ROWS = source("Pairs", AmountsFields.TYPE, PAIRS);

    @Test
    void twoColumnsCompareAsInJava() {
        box.deploy(new PipelineBuilder("Out").from(ROWS).select(f -> new Row() {
            BooleanExpr less = f.a.lessThan(f.b),
                    atMost = f.a.lessThanOrEqualTo(f.b),
                    more = f.a.greaterThan(f.b),
                    atLeast = f.a.greaterThanOrEqualTo(f.b),
                    equal = f.a.equalTo(f.b),
                    other = f.a.notEqualTo(f.b),
                    held = ArrayOf(f.b).contains(f.a);
            IntegerExpr smaller = ArrayOf(f.a, f.a).filter(a -> a.lessThan(f.b)).size();
        }));
        assertThat(box.records("Out"))
                .extracting(row -> List.copyOf(row.values()))
                .containsExactlyElementsOf(PAIRS.stream()
                        .map(pair -> pair.a().compareTo(pair.b()))
                        .map(order -> List.<Object>of(
                                order < 0,
                                order <= 0,
                                order > 0,
                                order >= 0,
                                order == 0,
                                order != 0,
                                order == 0,
                                order < 0 ? 2L : 0L))
                        .toList());
    }

    @Test
    void topByKeepsTheGreatestOfEachGroup() {
        box.deploy(new PipelineBuilder("Top").from(ROWS).topBy(f -> f.group, f -> f.a.descending(), 20));
        assertThat(box.records("Top"))
                .extracting(row -> row.get("id"))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 3)
                        .boxed()
                        .flatMap(group -> PAIRS.stream()
                                .filter(pair -> pair.group() == group)
                                .sorted(Comparator.comparing(Amounts::a).reversed())
                                .limit(20))
                        .map(Amounts::id)
                        .toList());
    }

    @Test
    void filtersAndJoinsCompareThemToo() {
        box.deploy(
                new PipelineBuilder("Less")
                        .from(ROWS)
                        .filter(f -> f.a.lessThan(f.b))
                        .aggregate(f -> Aggregations.Count()),
                new PipelineBuilder("Joined")
                        .from(ROWS)
                        .leftJoinMany(
                                ROWS.alias(),
                                (l, r) -> l.group.equalTo(r.group).and(l.a.lessThan(r.b)),
                                (l, r) -> new Row() {
                                    IntegerExpr id = r.id;
                                })
                        .aggregate(f -> Aggregations.Count(f.id)));
        assertThat(box.values("Less"))
                .containsExactly(PAIRS.stream()
                        .filter(pair -> pair.a().compareTo(pair.b()) < 0)
                        .count());
        assertThat(box.values("Joined"))
                .containsExactly(PAIRS.stream()
                        .flatMap(l -> PAIRS.stream().filter(r -> l.group() == r.group() && l.a().compareTo(r.b()) < 0))
                        .count());
    }
}
