package dev.edk.tests.engine;

import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.tests.Sandboxed;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Joins on a condition, beside nested loops. */
@Tag("engine")
@SuppressWarnings("UnnecessaryLambda") // Written as an author passes them.
class ConditionJoinTest extends Sandboxed {
    @Schema
    record Span(long id, @Nullable String name, Long from, Long to) {}

    private record Condition(BiFunction<SpanFields, SpanFields, BooleanExpr> written, BiPredicate<Span, Span> meant) {}

    private static final BiFunction<SpanFields, SpanFields, Row> BOTH = (l, r) -> new Row() {
        IntegerExpr first = l.id;
        IntegerExpr second = r.id;
    };

    private static final List<Condition> CONDITIONS = List.of(
            new Condition(
                    (l, r) -> l.name.equalTo(r.name).and(l.from.lessThan(r.to)),
                    (l, r) -> same(l, r) && less(l.from(), r.to())),
            new Condition(
                    (l, r) -> r.from.lessThan(l.from).and(l.from.lessThan(r.to)).and(r.id.greaterThan(2)),
                    (l, r) -> less(r.from(), l.from()) && less(l.from(), r.to()) && r.id() > 2),
            new Condition(
                    (l, r) -> l.name.equalTo(r.name).or(l.to.plus(3).lessThan(r.from)),
                    (l, r) -> same(l, r) || (l.to() != null && less(l.to() + 3, r.from()))),
            new Condition(
                    (l, r) -> l.name.notEqualTo(r.name)
                            .and(l.from.lessThan(r.from).not()),
                    (l, r) -> l.name() != null && r.name() != null && !same(l, r) && !less(l.from(), r.from())),
            new Condition(
                    (l, r) -> Row.of(l.name, l.from).equalTo(Row.of(r.name, r.from)),
                    (l, r) -> same(l, r) && equal(l.from(), r.from())),
            new Condition(
                    (l, r) -> Row.of(l.name, Row.of(l.from))
                            .equalTo(Row.of(r.name, Row.of(r.from)))
                            .or(l.id.equalTo(r.id)),
                    (l, r) -> (same(l, r) && equal(l.from(), r.from())) || l.id() == r.id()),
            new Condition(
                    (l, r) -> ArrayOf(r.from, r.to).contains(l.from),
                    (l, r) -> equal(l.from(), r.from()) || equal(l.from(), r.to())),
            new Condition(
                    (l, r) -> ArrayOf(l.from)
                            .equalTo(ArrayOf(r.from))
                            .and(ArrayOf(l.name).equalTo(ArrayOf(r.name)).or(l.id.equalTo(r.id))),
                    (l, r) -> equal(l.from(), r.from()) && (same(l, r) || l.id() == r.id())));

    private static boolean equal(Long a, Long b) {
        return a != null && a.equals(b);
    }

    private static boolean same(Span l, Span r) {
        return l.name() != null && l.name().equals(r.name());
    }

    private static boolean less(Long a, Long b) {
        return a != null && b != null && a < b;
    }

    private static List<Span> spans(Random random, int count) {
        return LongStream.range(0, count)
                .mapToObj(id -> new Span(
                        id,
                        maybe(random, pick(random, List.of("a", "b", ""))),
                        maybe(random, (long) random.nextInt(8)),
                        maybe(random, (long) random.nextInt(8))))
                .toList();
    }

    private List<String> pairs(String pipeline) {
        return box.records(pipeline).stream()
                .map(row -> row.get("first") + " " + row.get("second"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "0, 14, 12",
        "1, 14, 12",
        "2, 14, 12",
        "3, 14, 12",
        "4, 40, 40",
        "5, 40, 40",
        "6, 14, 12",
        "7, 40, 40",
        "0, 0, 3",
        "1, 3, 0"
    })
    void manyMatches(int which, int leftRows, int rightRows) {
        Random random = new Random(which);
        Condition on = CONDITIONS.get(which);
        List<Span> lefts = spans(random, leftRows);
        List<Span> rights = spans(random, rightRows);
        var l = source("L", SpanFields.TYPE, lefts);
        var r = source("R", SpanFields.TYPE, rights);
        box.deploy(
                from("Inner", l).innerJoinMany(r, on.written(), BOTH),
                from("Left", l).leftJoinMany(r, on.written(), BOTH),
                from("Semi", l).semiJoin(r, on.written()),
                from("Anti", l).antiJoin(r, on.written()));
        Function<Span, List<String>> matches = a -> rights.stream()
                .filter(b -> on.meant().test(a, b))
                .map(b -> a.id() + " " + b.id())
                .toList();
        assertThat(pairs("Inner"))
                .isEqualTo(
                        lefts.stream().flatMap(a -> matches.apply(a).stream()).toList());
        assertThat(pairs("Left"))
                .isEqualTo(lefts.stream()
                        .flatMap(a ->
                                matches.apply(a).isEmpty() ? Stream.of(a.id() + " null") : matches.apply(a).stream())
                        .toList());
        for (String kept : List.of("Semi", "Anti")) {
            assertThat(box.records(kept).stream().map(row -> row.get("id")).toList())
                    .isEqualTo(lefts.stream()
                            .filter(a -> matches.apply(a).isEmpty() == kept.equals("Anti"))
                            .map(Span::id)
                            .toList());
        }
    }

    private final CollectionStream<SpanFields> points = source(
            "Points",
            SpanFields.TYPE,
            List.of(
                    new Span(0, "a", 1L, null),
                    new Span(1, "a", 5L, null),
                    new Span(2, "a", null, null),
                    new Span(3, "a", 20L, null)));
    private final CollectionStream<SpanFields> bands = source(
            "Bands",
            SpanFields.TYPE,
            List.of(new Span(10, "a", 0L, 5L), new Span(11, "a", 5L, 9L), new Span(12, "a", 30L, null)));

    private static BooleanExpr within(SpanFields point, SpanFields band) {
        return band.from.lessThanOrEqualTo(point.from).and(point.from.lessThan(band.to));
    }

    @Test
    void oneMatch() {
        box.deploy(
                from("Inner", points).innerJoin(bands, ConditionJoinTest::within, BOTH),
                from("Left", points).leftJoin(bands, ConditionJoinTest::within, BOTH),
                from("Right", points).rightJoin(bands, ConditionJoinTest::within, BOTH),
                from("Outer", points).outerJoin(bands, ConditionJoinTest::within, BOTH),
                from("Lookup", points).filter(f -> f.id.lessThan(2)).lookup(bands, ConditionJoinTest::within, BOTH));
        assertThat(pairs("Inner")).containsExactly("0 10", "1 11").isEqualTo(pairs("Lookup"));
        assertThat(pairs("Left")).containsExactly("0 10", "1 11", "2 null", "3 null");
        assertThat(pairs("Right")).containsExactly("0 10", "1 11", "null 12");
        assertThat(pairs("Outer")).containsExactly("0 10", "1 11", "2 null", "3 null", "null 12");
        assertThat(box.figures("Left", "unmatched_left")).containsExactly("2");
    }

    @Test
    void aMissOrASecondMatchFails() {
        assertThat(box.failure(from("Out", points).lookup(bands, ConditionJoinTest::within))
                        .code())
                .isEqualTo(Code.NO_MATCH);
        BiFunction<SpanFields, SpanFields, BooleanExpr> closed =
                (p, b) -> b.from.lessThanOrEqualTo(p.from).and(p.from.lessThanOrEqualTo(b.to));
        for (var join : List.of(
                from("Out", points).innerJoin(bands, closed),
                from("Out", points).leftJoin(bands, closed),
                from("Out", points).rightJoin(bands, closed),
                from("Out", points).outerJoin(bands, closed))) {
            assertThat(box.failure(join).code()).isEqualTo(Code.FAN_OUT);
        }
    }

    @Test
    void everyPair() {
        box.deploy(
                from("Out", points).filter(f -> f.id.lessThan(2)).crossJoin(bands, BOTH),
                from("None", points).crossJoin(bands.filter(f -> Const(false)), BOTH));
        assertThat(pairs("Out")).containsExactly("0 10", "0 11", "0 12", "1 10", "1 11", "1 12");
        assertThat(pairs("None")).isEmpty();
    }
}
