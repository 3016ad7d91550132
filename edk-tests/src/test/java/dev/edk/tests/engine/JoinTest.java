package dev.edk.tests.engine;

import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.dsl.BooleanExpr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.tests.Sandboxed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Joins, beside nested loops. */
@Tag("engine")
@SuppressWarnings("UnnecessaryLambda") // Written as an author passes them.
class JoinTest extends Sandboxed {
    @Schema
    record Side(@Nullable String name, Long part, long value) {}

    private static final BiFunction<SideFields, SideFields, Row> BOTH = (l, r) -> new Row() {
        IntegerExpr left = l.value;
        IntegerExpr right = r.value;
        BooleanExpr matched = l.isNotNull().and(r.isNotNull());
    };
    private static final Function<SideFields, Row> KEY = f -> Row.of(f.name, f.part);

    private static List<Side> sides(Random random, int count, boolean unique) {
        Set<List<Object>> seen = new HashSet<>();
        return IntStream.range(0, count)
                .mapToObj(i -> new Side(
                        maybe(random, pick(random, List.of("a", "b", "c", ""))),
                        maybe(random, (long) random.nextInt(4)),
                        i))
                .filter(side -> !unique
                        || side.name() == null
                        || side.part() == null
                        || seen.add(List.of(side.name(), side.part())))
                .toList();
    }

    private static boolean matches(Side l, Side r) {
        return l.name() != null
                && l.part() != null
                && l.name().equals(r.name())
                && l.part().equals(r.part());
    }

    private static List<String> pairs(List<Side> lefts, List<Side> rights, boolean keepLeft, boolean keepRight) {
        List<String> rows = new ArrayList<>();
        for (Side l : lefts) {
            rights.stream().filter(r -> matches(l, r)).forEach(r -> rows.add(l.value() + "," + r.value() + ",true"));
            if (keepLeft && rights.stream().noneMatch(r -> matches(l, r))) {
                rows.add(l.value() + ",,false");
            }
        }
        rights.stream()
                .filter(r -> keepRight && lefts.stream().noneMatch(l -> matches(l, r)))
                .forEach(r -> rows.add("," + r.value() + ",false"));
        return rows;
    }

    @ParameterizedTest
    @CsvSource({"30, 20", "0, 5", "5, 0"})
    void everyKindOnACompoundKey(int leftRows, int rightRows) {
        Random random = new Random(6);
        List<Side> lefts = sides(random, leftRows, true);
        List<Side> rights = sides(random, rightRows, true);
        List<Side> many = sides(random, 2 * rightRows, false);
        var l = source("L", SideFields.TYPE, lefts);
        var r = source("R", SideFields.TYPE, rights);
        var m = source("M", SideFields.TYPE, many);
        box.deploy(
                from("Inner", l).innerJoin(r, KEY, KEY, BOTH),
                from("Left", l).leftJoin(r, KEY, KEY, BOTH),
                from("Right", l).rightJoin(r, KEY, KEY, BOTH),
                from("Outer", l).outerJoin(r, KEY, KEY, BOTH),
                from("InnerMany", l).innerJoinMany(m, KEY, KEY, BOTH),
                from("LeftMany", l).leftJoinMany(m, KEY, KEY, BOTH).filter(f -> Const(true)),
                from("Semi", l).semiJoin(m, KEY, KEY).select(f -> Row.of(f.value)),
                from("Anti", l).antiJoin(m, KEY, KEY).select(f -> Row.of(f.value)));
        assertThat(box.rows("Inner")).isEqualTo(pairs(lefts, rights, false, false));
        assertThat(box.rows("Left")).isEqualTo(pairs(lefts, rights, true, false));
        assertThat(box.rows("Right")).containsExactlyInAnyOrderElementsOf(pairs(lefts, rights, false, true));
        assertThat(box.rows("Outer")).isEqualTo(pairs(lefts, rights, true, true));
        assertThat(box.rows("InnerMany")).isEqualTo(pairs(lefts, many, false, false));
        assertThat(box.rows("LeftMany")).isEqualTo(pairs(lefts, many, true, false));
        Map<Boolean, List<String>> found = lefts.stream()
                .collect(Collectors.partitioningBy(
                        side -> many.stream().anyMatch(other -> matches(side, other)),
                        Collectors.mapping(side -> "" + side.value(), Collectors.toList())));
        assertThat(box.rows("Semi")).isEqualTo(found.get(true));
        assertThat(box.rows("Anti")).isEqualTo(found.get(false));
        assertThat(box.figures("LeftMany", "unmatched_left"))
                .containsExactly("" + found.get(false).size());
        assertThat(box.figures("LeftMany", "rows_out"))
                .containsOnly("" + pairs(lefts, many, true, false).size());
        assertThat(box.figures("Inner", "unmatched_right"))
                .containsExactly(
                        "" + (rights.size() - pairs(lefts, rights, false, false).size()));
        assertThat(box.stored("Left").type().value())
                .hasToString("StructType<{ left: IntegerType; right: Nullable<IntegerType>; matched: BooleanType; }>");
        assertThat(box.stored("Outer").type().key().orElseThrow())
                .hasToString("StructType<{ left: Nullable<IntegerType>; right: Nullable<IntegerType>; }>");
    }

    @Test
    void anIntegerKeyThatOccursTwiceIsFoundAmongItsNeighbours() {
        List<Side> distinct = LongStream.concat(
                        LongStream.rangeClosed(-65, 65), LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE))
                .mapToObj(key -> new Side("a", key, 0))
                .toList();
        var lefts = source("Lefts", SideFields.TYPE, distinct);
        box.deploy(from("Out", lefts).innerJoin(source("Rights", SideFields.TYPE, distinct), f -> f.part, f -> f.part));
        assertThat(box.rows("Out")).hasSameSizeAs(distinct);
        for (long twin : List.of(Long.MIN_VALUE, -1L, 32L)) {
            var rights = source(
                    "Rights",
                    SideFields.TYPE,
                    Stream.concat(distinct.stream(), Stream.of(new Side("b", twin, 1)))
                            .toList());
            assertThat(box.failure(from("Out", lefts).innerJoin(rights, f -> f.part, f -> f.part))
                            .message())
                    .contains("match 1 row", twin + "\" has 2 matches");
        }
    }

    @Test
    void aSecondMatchOrAMissedLookupNamesTheKey() {
        var orders = source("Orders", SideFields.TYPE, List.of(new Side("tea", 1L, 0), new Side("jam", 1L, 1)));
        var prices = source(
                "Prices in US$0 over $5",
                SideFields.TYPE,
                List.of(
                        new Side("jam", 1L, 10),
                        new Side("jam", 2L, 11),
                        new Side("unsold", 1L, 12),
                        new Side("unsold", 1L, 13)));
        Diagnostic fanOut = box.failure(from("Lines", orders).leftJoin(prices, f -> f.name, f -> f.name, BOTH));
        assertThat(fanOut.code()).isEqualTo(Code.FAN_OUT);
        assertThat(fanOut.message())
                .contains("Pipeline.Lines", "US$0 over $5 match 1 row", "row \"1\": the join key \"jam\" has 2 matches")
                .doesNotContain("unsold");
        assertThat(box.failure(from("Lines", prices).rightJoin(orders, f -> f.name, f -> f.name, BOTH))
                        .code())
                .isEqualTo(Code.FAN_OUT);
        assertThat(box.failure(from("Lines", orders).lookup(prices, KEY, KEY, BOTH))
                        .message())
                .contains("row \"0\": the join key \"tea\", \"1\" has no matches");
    }

    @Schema
    record Route(String origin, String dest, long n) {}

    @Test
    void theSameNamesInAnotherOrderAreRefusedWithAFormForEachReading() {
        var routes = source("Routes", RouteFields.TYPE, List.of(new Route("A", "B", 10), new Route("B", "A", 7)));
        BiFunction<String, Function<RouteFields, Row>, TemplatePart> joined = (name, key) ->
                from(name, routes).leftJoin(routes, l -> Row.of(l.origin, l.dest), key, (l, r) -> Row.of(r.n));
        assertThat(box.failure(joined.apply("P", r -> Row.of(r.dest, r.origin))).help())
                .contains(
                        "r -> Row.of(r.origin, r.dest)",
                        "r -> new Row() { StringExpr origin = r.dest; StringExpr dest = r.origin; }");
        box.deploy(joined.apply("Same", r -> Row.of(r.origin, r.dest)), joined.apply("Back", r -> new Row() {
            StringExpr origin = r.dest;
            StringExpr dest = r.origin;
        }));
        assertThat(box.rows("Same")).containsExactly("10", "7");
        assertThat(box.rows("Back")).containsExactly("7", "10");
    }

    @Test
    void anAsOfJoinTakesTheLatestTimeAtOrBefore() {
        Random random = new Random(7);
        List<Side> lefts = sides(random, 60, false);
        List<Side> rights = sides(random, 14, true);
        var l = source("L", SideFields.TYPE, lefts);
        box.deploy(from("AsOf", l)
                .leftAsOfJoin(
                        source("R", SideFields.TYPE, rights),
                        f -> f.name,
                        f -> f.name,
                        f -> f.part,
                        f -> f.part,
                        BOTH));
        assertThat(box.rows("AsOf"))
                .isEqualTo(lefts.stream()
                        .map(side -> side.value() + ","
                                + rights.stream()
                                        .filter(r -> side.name() != null
                                                && side.name().equals(r.name())
                                                && side.part() != null
                                                && r.part() != null
                                                && r.part() <= side.part())
                                        .max(Comparator.comparing(Side::part))
                                        .map(r -> r.value() + ",true")
                                        .orElse(",false"))
                        .toList());
        var tied = source("Tied", SideFields.TYPE, List.of(new Side("a", 0L, 1), new Side("a", 0L, 2)));
        assertThat(box.failure(from("AsOf", l)
                                .leftAsOfJoin(tied, f -> f.name, f -> f.name, f -> f.part, f -> f.part, BOTH))
                        .code())
                .isEqualTo(Code.FAN_OUT);
        assertThat(box.failure(from("AsOf", l)
                                .asOfJoin(
                                        source("R", SideFields.TYPE, rights),
                                        f -> f.name,
                                        f -> f.name,
                                        f -> f.part,
                                        f -> f.part,
                                        BOTH))
                        .code())
                .isEqualTo(Code.NO_MATCH);
    }

    @Test
    void anOuterJoinRefusesToGiveTwoRowsOneKey() {
        var nameless = source("L", SideFields.TYPE, List.of(new Side(null, 1L, 1)));
        var named = source("R", SideFields.TYPE, List.of(new Side("a", 1L, 2)));
        var left = from("Left", nameless).keyBy(f -> f.name).outputStream();
        var right = from("Right", named).keyBy(f -> f.name).outputStream();
        box.deploy(from("Outer", left).outerJoin(right, KEY, KEY, BOTH));
        assertThat(box.values("Outer")).hasSize(2);
        assertThat(box.failure(from("Outer", left).outerJoin(left, KEY, KEY, BOTH))
                        .code())
                .isEqualTo(Code.DUPLICATE_KEY);
    }
}
