package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.tests.Sandboxed;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Subtotals, beside a grouping for each level in Java. */
@Tag("engine")
class RollupTest extends Sandboxed {
    @Schema
    record Item(@Nullable String a, Long b, Long n) {}

    private static Row summary(ItemFields f) {
        return new Row() {
            IntegerExpr total = Sum(f.n);
            IntegerExpr kinds = DistinctCount(f.n);
        };
    }

    private static List<String> groups(List<Item> items, Function<Item, String> key) {
        return items.stream().collect(Collectors.groupingBy(key)).entrySet().stream()
                .map(group -> {
                    List<Long> values = group.getValue().stream()
                            .map(Item::n)
                            .filter(Objects::nonNull)
                            .toList();
                    return group.getKey() + ","
                            + values.stream().mapToLong(n -> n).sum() + ","
                            + Set.copyOf(values).size();
                })
                .toList();
    }

    private static String text(Object value) {
        return Objects.toString(value, "");
    }

    @Test
    void eachLevelIsTakenFromTheRows() {
        Random random = new Random(3);
        List<Item> items = Stream.generate(() -> new Item(
                        maybe(random, pick(random, List.of("x", "y"))),
                        maybe(random, (long) random.nextInt(3)),
                        maybe(random, (long) random.nextInt(5))))
                .limit(50)
                .toList();
        var rows = source("Items", ItemFields.TYPE, items);
        box.deploy(
                from("Rollup", rows).rollup(f -> Row.of(f.a, f.b), RollupTest::summary),
                from("Cube", rows).cube(f -> Row.of(f.a, f.b), RollupTest::summary));
        assertThat(box.rows("Rollup"))
                .containsExactlyInAnyOrderElementsOf(Stream.of(
                                groups(items, i -> text(i.a()) + "," + text(i.b()) + ",0"),
                                groups(items, i -> text(i.a()) + ",,1"),
                                groups(items, i -> ",,2"))
                        .flatMap(List::stream)
                        .toList());
        assertThat(box.rows("Cube").stream().map(row -> row.replace("\"", "")).toList())
                .containsExactlyInAnyOrderElementsOf(Stream.of(
                                groups(items, i -> text(i.a()) + "," + text(i.b()) + ",0,[]"),
                                groups(items, i -> text(i.a()) + ",,1,[b]"),
                                groups(items, i -> "," + text(i.b()) + ",1,[a]"),
                                groups(items, i -> ",,2,[a,b]"))
                        .flatMap(List::stream)
                        .toList());
    }

    @Test
    void noRowsStillHaveATotal() {
        var rows = source("Items", ItemFields.TYPE, List.of());
        box.deploy(
                from("Rollup", rows).rollup(f -> Row.of(f.a, f.b), RollupTest::summary),
                from("Cube", rows).cube(f -> f.a, RollupTest::summary));
        assertThat(box.rows("Rollup")).containsExactly(",,2,0,0");
        assertThat(box.get("Cube")).contains("a:null,level:1,totalled:[a]", "total:0,kinds:0");
    }
}
