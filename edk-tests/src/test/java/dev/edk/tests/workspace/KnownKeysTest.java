package dev.edk.tests.workspace;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.*;
import dev.edk.format.Printer;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import dev.edk.type.Field;
import dev.edk.type.KeyPart;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is inferred or remembered of keys, beside the keys that the rows have. */
class KnownKeysTest extends Sandboxed {
    @Schema
    record Triple(
            @Nullable Long a, @Nullable Long b, @Nullable Long c) {}

    @Schema
    record Stamp(Instant at) {}

    private static TripleFields triple(IntegerExpr a, IntegerExpr b, IntegerExpr c) {
        return new TripleFields(a, b, c);
    }

    private static CollectionStream<TripleFields> rows(String name, Random random) {
        return source(
                name,
                TripleFields.TYPE,
                Stream.generate(() -> new Triple(
                                maybe(random, (long) random.nextInt(3)),
                                maybe(random, (long) random.nextInt(3)),
                                random.nextBoolean() ? null : (long) random.nextInt(3)))
                        .limit(6)
                        .toList());
    }

    /** A step that may or may not keep a key in a column. */
    private static CollectionStream<TripleFields> step(
            CollectionStream<TripleFields> rows, CollectionStream<TripleFields> other, Random random) {
        var byA = other.aggregate(f -> f.a, f -> triple(f.a, Maximum(f.b), Count()));
        List<Function<TripleFields, IntegerExpr>> picks = List.of(
                f -> f.a,
                f -> Last(f.a, f.c),
                f -> First(f.a, Const(1)),
                f -> Unique(f.a),
                f -> Mode(f.a).weightedBy(f.c),
                f -> Maximum(f.a).where(f.b.greaterThan(0)),
                f -> Minimum(f.b));
        var picked = pick(random, picks);
        return switch (random.nextInt(11)) {
            case 0, 1 -> rows.aggregate(f -> f.a, f -> triple(picked.apply(f), Maximum(f.b), Minimum(f.c)));
            case 2 -> rows.aggregate(f -> Row.of(f.a, f.b), f -> triple(picked.apply(f), f.b, Count()));
            case 3 -> rows.select(f -> triple(f.b, f.a, f.a));
            case 4 -> rows.leftJoin(byA, f -> f.a, r -> r.a, (f, r) -> triple(r.a, f.b, f.a));
            case 5 -> rows.innerJoinMany(byA, f -> f.a, r -> r.a, (f, r) -> triple(r.a, f.b, r.b));
            case 6 -> rows.leftJoinMany(other.alias(), (f, r) -> f.a.equalTo(r.a), (f, r) -> triple(f.a, r.a, r.b));
            case 7 ->
                rows.filter(f -> f.a.isNotNull())
                        .aggregate(f -> f.a, f -> triple(f.a, Maximum(f.b), Count()))
                        .outerJoin(
                                byA, f -> f.a, r -> r.a, (f, r) -> triple(Coalesce(r.a, f.a), f.a, Coalesce(f.b, r.b)));
            case 8 -> rows.union(byA);
            case 9 -> rows.rollup(f -> Row.of(f.a, f.b), f -> triple(f.a, f.b, Count()));
            default -> rows.disaggregate(f -> ArrayOf(f.b, f.c).toSet(), (f, item) -> triple(f.a, item, f.b));
        };
    }

    private static Object at(Type type, Object value, List<String> path) {
        if (path.isEmpty() || value == null) {
            return value;
        }
        return at(
                type.field(path.get(0)),
                ((List<?>) value).get(type.indexOf(path.get(0))),
                path.subList(1, path.size()));
    }

    private void assertCopiesHoldTheKey(String name, StreamType type) {
        for (Object entry : box.values(name)) {
            Object key = ((List<?>) entry).get(0);
            type.keyCopies()
                    .forEach((column, place) -> assertThat(at(type.value(), ((List<?>) entry).get(1), List.of(column)))
                            .as("%s of %s in %s", column, name, entry)
                            .isEqualTo(type.keyParts().values().stream()
                                    .filter(part -> part.place().equals(place))
                                    .map(KeyPart::paths)
                                    .findFirst()
                                    .orElse(List.of(place))
                                    .stream()
                                    .map(path -> at(type.key().orElseThrow(), key, path))
                                    .filter(Objects::nonNull)
                                    .findFirst()
                                    .orElse(null)));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aColumnStandsForAKeyOnlyWhereItHoldsIt(int seed) {
        Random random = new Random(seed);
        var first = rows("First", random);
        var second = rows("Second", random);
        List<CollectionStream<TripleFields>> made = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            made.add(from("P" + i, step(step(first, second, random), second, random))
                    .outputStream());
        }
        box.deployHard(made.toArray(TemplatePart[]::new));
        for (int i = 0; i < made.size(); i++) {
            try (Snapshot snapshot = box.edk.snapshot()) {
                assertCopiesHoldTheKey("P" + i, snapshot.type("Pipeline.P" + i));
            }
            // A keyBy skips its check where the old key is known to decide the new.
            List<List<Object>> keys = box.records("P" + i).stream()
                    .map(row -> Arrays.asList(row.get("a"), row.get("b")))
                    .toList();
            var keyed = from("Keyed", made.get(i)).keyBy(f -> Row.of(f.a, f.b));
            assertThat(outcome(
                            box,
                            Template.of(Stream.concat(made.stream(), Stream.of(keyed))
                                    .toArray(TemplatePart[]::new))))
                    .as("P%d", i)
                    .isEqualTo(keys.stream().distinct().count() == keys.size() ? "" : "DUPLICATE_KEY");
        }
    }

    private static String outcome(Sandbox box, Template template) {
        try {
            box.edk.deploy(template, box.root);
            return "";
        } catch (EdkException e) {
            return e.code().name();
        }
    }

    @Test
    void aGroupWhoseOrdersAreAllNullKeepsItsKey() {
        var last = from(
                        "Last",
                        source(
                                "S",
                                TripleFields.TYPE,
                                List.of(new Triple(1L, 5L, 0L), new Triple(2L, null, 0L), new Triple(3L, null, 0L))))
                .aggregate(f -> f.a, f -> new Row() {
                    IntegerExpr a = Last(f.a, f.b);
                });
        box.deploy(last);
        assertThat(box.print("Pipeline.Last", Printer.CSV)).isEqualTo("key.a,a\n1,1\n2,\n3,\n");
        assertThat(box.failure(from("P", last.outputStream()).keyBy(f -> f.a)).code())
                .isEqualTo(Code.DUPLICATE_KEY);
    }

    /** One workspace sees all templates, and so remembers each earlier answer. Integer keys are counted by blocks of 32. */
    @Test
    void aRememberedAnswerIsTheOneThatTheRowsGive() {
        Random random = new Random(4);
        for (int round = 0; round < 24; round++) {
            List<Instant> times = IntStream.range(0, 3)
                    .mapToObj(
                            i -> Instant.parse("2024-01-01T23:30:00Z").plusSeconds(3600L * (i == 2 ? 64 * 24 : 22 * i)))
                    .limit(2 + round / 12)
                    .toList();
            ZoneId zone = ZoneId.of(pick(random, List.of("UTC", "Europe/Berlin", "Asia/Tokyo")));
            boolean hours = random.nextInt(3) == 0;
            var days = source(
                            "Stamps",
                            StampFields.TYPE,
                            times.stream().map(Stamp::new).toList())
                    .select(f -> new Row() {
                        IntegerExpr n = hours ? f.at.hour() : f.at.toDate().dayOfMonth();
                    });
            List<Integer> keys = times.stream()
                    .map(time -> hours
                            ? time.atZone(zone).getHour()
                            : time.atZone(zone).getDayOfMonth())
                    .toList();
            var asked = source(
                    "Asked",
                    TripleFields.TYPE,
                    IntStream.range(0, 32)
                            .mapToObj(n -> new Triple((long) n, null, null))
                            .toList());
            assertThat(outcome(
                            box,
                            Template.of(from("P", asked).leftJoin(days, f -> f.a, d -> d.n))
                                    .inZone(zone)))
                    .as("%s in %s", keys, zone)
                    .isEqualTo(keys.stream().distinct().count() == keys.size() ? "" : "FAN_OUT");
        }
    }

    @Test
    void twinsAreFoundAmongAnyIntegers() {
        Random random = new Random(5);
        List<Long> bases = List.of(0L, -32L, 31L, 1L << 32, Long.MIN_VALUE, Long.MAX_VALUE - 70);
        for (int round = 0; round < 12; round++) {
            List<Long> keys = Stream.generate(() -> pick(random, bases) + random.nextInt(70))
                    .limit(22)
                    .toList();
            var rows = source(
                    "S",
                    TripleFields.TYPE,
                    keys.stream().map(key -> new Triple(key, null, null)).toList());
            assertThat(outcome(box, Template.of(from("P", rows).innerJoin(rows.alias(), f -> f.a, r -> r.a))))
                    .as("%s", keys)
                    .isEqualTo(keys.stream().distinct().count() == keys.size() ? "" : "FAN_OUT");
        }
    }

    private List<String> flat(TemplatePart part) {
        box.deploy(part);
        try (Snapshot snapshot = box.edk.snapshot()) {
            return Stream.concat(
                            Stream.of(String.join(
                                    ",",
                                    snapshot.type("Pipeline.P").flatColumns().stream()
                                            .map(Field::name)
                                            .toList())),
                            box.rows("P").stream())
                    .toList();
        }
    }

    @Test
    void flatOutputHasEachValueOfAKeyOnceAndNoPosition() {
        var rows = source("S", TripleFields.TYPE, List.of(new Triple(1L, 2L, 7L), new Triple(2L, 3L, 8L)));
        var byA = rows.keyBy(f -> f.a);
        var byB = rows.keyBy(f -> f.b);
        var first = byA.filter(f -> f.a.equalTo(1));
        assertThat(flat(from("P", first).crossJoin(rows.union(rows.alias()), (l, r) -> Row.of(r.c))))
                .containsExactly("a,c", "1,7", "1,8", "1,7", "1,8");
        assertThat(flat(from("P", first).crossJoin(byA.alias(), (l, r) -> Row.of(r.c))))
                .containsExactly("left.a,right.a,c", "1,1,7", "1,2,8");
        assertThat(flat(from("P", first).crossJoin(byA.alias(), (l, r) -> Row.of(Map.of("x", l.a, "y", r.a)))))
                .containsExactly("x,y", "1,1", "1,2");
        assertThat(flat(from("P", byA).leftJoinMany(byB, l -> l.a, r -> r.b, (l, r) -> Row.of(r.c))))
                .containsExactly("a,c", "1,", "2,7");
        assertThat(flat(from("P", byA).outerJoin(byB, l -> l.a, r -> r.b, (l, r) -> Row.of(r.c))))
                .containsExactly("a,c", "1,", "2,7", "3,8");
        assertThat(flat(from("P", byA)
                        .outerJoin(byB, l -> l.a, r -> r.b, (l, r) -> Row.of(Map.of("id", l.a.orElse(r.b))))))
                .containsExactly("id", "1", "2", "3");
        assertThat(flat(from("P", first)
                        .crossJoin(rows.alias(), (l, r) -> Row.of(r.c))
                        .disaggregate(f -> ArrayOf(f.integer("c")), (f, item) -> Row.of(Map.of("n", item)))))
                .containsExactly("a,n", "1,7", "1,8");
        assertThat(flat(from("P", first.select(f -> Row.of(f.c)))
                        .concatenate("from", "x", Map.of("y", rows.select(f -> Row.of(f.c))))))
                .containsExactly("a,c,from", "1,7,x", ",7,y", ",8,y");
        var pairs = first.crossJoin(byB.alias(), (l, r) -> Row.of(r.c));
        assertThat(flat(from("P", first.select(f -> Row.of(f.c))).concatenate("from", "x", Map.of("y", pairs))))
                .containsExactly("a,b,c,from", "1,,7,x", "1,2,7,y", "1,3,8,y");
        try (Snapshot snapshot = box.edk.snapshot()) {
            snapshot.materialize(List.of("Pipeline.P"), box.root.resolve("out.csv"), List.of("b:desc"), Printer.CSV);
        }
        assertThat(box.root.resolve("out.csv")).hasContent("a,b,c,from\n1,3,8,y\n1,2,7,y\n1,,7,x\n");
        assertThat(flat(from("P", first).concatenate("from", "x", Map.of("y", rows)))
                        .get(0))
                .isEqualTo("a,b,c,from");
    }
}
