package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.ArrayExpr;
import dev.edk.dsl.BooleanExpr;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.DictExpr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SetExpr;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Searches of another stream's value run as joins, beside Java's own maps and sets. */
@Tag("engine")
class StreamLookupTest extends Sandboxed {
    @Schema
    record Sought(long id, Long code) {}

    @Schema
    record Listed(Long code, long size) {}

    private static final long HUGE = Long.MAX_VALUE;

    private static CollectionStream<SoughtFields> sought(List<Long> codes) {
        return Sandbox.source(
                "Sought",
                SoughtFields.TYPE,
                IntStream.range(0, codes.size())
                        .mapToObj(i -> new Sought(i, codes.get(i)))
                        .toList());
    }

    private static CollectionStream<ListedFields> listed(Map<Long, Long> sizes) {
        return Sandbox.source(
                "Listed",
                ListedFields.TYPE,
                sizes.entrySet().stream()
                        .map(each -> new Listed(each.getKey(), each.getValue()))
                        .toList());
    }

    private static DictExpr<IntegerExpr, ListedFields> dict(CollectionStream<ListedFields> listed) {
        return Sandbox.from("ByCode", listed).keyBy(f -> f.code).outputStream().value(IntegerExpr.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 30})
    void givesWhatASearchOfTheWholeValueWould(int entries) {
        Random random = new Random(8);
        Map<Long, Long> sizes = new HashMap<>();
        IntStream.range(0, entries)
                .forEach(i -> sizes.put(i == 0 ? null : (Long) random.nextLong(40), random.nextLong(40)));
        List<Long> codes = Stream.generate(() -> Sandbox.maybe(random, random.nextLong(40)))
                .limit(60)
                .toList();
        var listed = listed(sizes);
        var dict = dict(listed);
        var gathered = Sandbox.from("Gathered", listed)
                .aggregate(f -> CollectSet(f.size))
                .outputStream();

        List<String> queries = Sandbox.queriesOf(() ->
                box.deploy(Sandbox.from("Found", sought(codes)).select(f -> new Row() {
                    IntegerExpr size = dict.getOrNull(f.code).size;
                    IntegerExpr twice =
                            dict.getOrNull(dict.getOrNull(f.code).size.plus(1)).size;
                    BooleanExpr known = dict.containsKey(f.code);
                    BooleanExpr inSet = gathered.value().contains(f.code);
                    BooleanExpr inArray = dict.values().map(row -> row.size).contains(f.id);
                })));

        assertThat(box.records("Found").stream()
                        .map(row -> Arrays.asList(row.values().toArray())))
                .containsExactlyElementsOf(IntStream.range(0, codes.size())
                        .mapToObj(i -> {
                            Long size = sizes.get(codes.get(i));
                            return Arrays.<Object>asList(
                                    size,
                                    sizes.get(size == null ? null : (Long) (size + 1)),
                                    sizes.containsKey(codes.get(i)),
                                    sizes.containsValue(codes.get(i)),
                                    sizes.containsValue((long) i));
                        })
                        .toList());
        assertThat(queries.get(queries.size() - 1).split("LEFT JOIN", -1)).hasSize(1 + 5);
    }

    /** The later rounds merge changes of both streams. */
    @Test
    @AlwaysMerging
    void givesTheSameWithinLambdasAndOfACollectionThatMayBeNull() {
        Random random = new Random(9);
        Map<Long, Long> sizes = new HashMap<>();
        List<Long> codes = new ArrayList<>();
        for (int round = 0; round < (Sandbox.SPARK ? 1 : 4); round++) {
            for (int i = 0; i < 8; i++) {
                sizes.put(Sandbox.maybe(random, random.nextLong(20)), random.nextLong(20));
                codes.add(Sandbox.maybe(random, random.nextLong(20)));
            }
            var listed = listed(sizes);
            var dict = dict(listed);
            var groups = Sandbox.from("Groups", listed)
                    .aggregate(f -> f.size.remainder(1), f -> new Row() {
                        SetExpr<IntegerExpr> sizes = CollectSet(f.size);
                    })
                    .outputStream()
                    .value(IntegerExpr.class);
            Function<ArrayExpr<IntegerExpr>, ArrayExpr<IntegerExpr>> sized =
                    list -> list.map(code -> dict.getOrNull(code).size);
            List<String> queries = Sandbox.queriesOf(() ->
                    box.deploy(Sandbox.from("Found", sought(codes)).select(f -> new Row() {
                        ArrayExpr<IntegerExpr> own = sized.apply(ArrayOf(f.code, f.id, f.code));
                        // The same search, in a lambda over other elements.
                        ArrayExpr<IntegerExpr> next = sized.apply(ArrayOf(f.id.plus(1)));
                        ArrayExpr<IntegerExpr> nested = ArrayOf(f.id, f.id.plus(7))
                                .map(a -> ArrayOf(a, Const(3))
                                        .filter(b -> dict.containsKey(a.plus(b).minus(f.id)))
                                        .size());
                        IntegerExpr folded = ArrayOf(f.id, f.code)
                                .reduce(
                                        Const(0),
                                        (sum, code) -> sum.plus(dict.getOrNull(dict.getOrNull(code).size)
                                                .size
                                                .orElse(100)));
                        BooleanExpr inGroup = groups.getOrNull(Const(0)).sizes.contains(f.code);
                        BooleanExpr inNoGroup = groups.getOrNull(Const(1)).sizes.contains(f.code);
                    })));
            assertThat(box.records("Found").stream()
                            .map(row -> Arrays.asList(row.values().toArray())))
                    .containsExactlyElementsOf(LongStream.range(0, codes.size())
                            .mapToObj(id -> {
                                Long code = codes.get((int) id);
                                return Arrays.<Object>asList(
                                        Arrays.asList(sizes.get(code), sizes.get(id), sizes.get(code)),
                                        Collections.singletonList(sizes.get(id + 1)),
                                        Stream.of(id, id + 7)
                                                .map(a -> Stream.of(a, 3L)
                                                        .filter(b -> sizes.containsKey(a + b - id))
                                                        .count())
                                                .toList(),
                                        Stream.of((Long) id, code)
                                                .mapToLong(each -> sizes.getOrDefault(sizes.get(each), 100L))
                                                .sum(),
                                        sizes.containsValue(code),
                                        null);
                            })
                            .toList());
            if (round == 0) {
                // Five searches in lambdas have a short list, and two collections a mark that they are there.
                assertThat(Pattern.compile("AS .(elements|present)\\w*")
                                .matcher(String.join("\n", queries))
                                .results()
                                .map(MatchResult::group)
                                .distinct())
                        .hasSizeGreaterThanOrEqualTo(5 + 2);
            }
        }
    }

    @Test
    void aLambdaFailsInNoRowThatIsDropped() {
        var dict = dict(Sandbox.source("Listed", ListedFields.TYPE, List.of(new Listed(5L, 20))));
        box.deployHard(Sandbox.from("Kept", sought(List.of(2L, 0L, 10L)))
                .select(f -> new SoughtFields(f) {
                    IntegerExpr share = Const(10).quotient(f.code);
                })
                .select(f -> new SoughtFields(f) {
                    IntegerExpr found =
                            ArrayOf(f.share).filter(dict::containsKey).size();
                })
                .filter(f -> f.code.greaterThan(0)));
        assertThat(box.records("Kept").stream().map(row -> row.get("found"))).containsExactly(1L, 0L);
    }

    @Test
    void aSeriesIsListedOnlyWhereItsConditionHolds() {
        var dict = dict(Sandbox.source("Listed", ListedFields.TYPE, List.of(new Listed(5L, 20))));
        List<String> queries = Sandbox.queriesOf(() -> box.deploy(Sandbox.from("Found", sought(List.of(7L, 9_000_000L)))
                .select(f -> new Row() {
                    IntegerExpr found = IfElse(
                            f.code.lessThan(100),
                            IntegersBetween(Const(1), f.code)
                                    .filter(dict::containsKey)
                                    .size(),
                            Const(0));
                })));
        assertThat(box.rows("Found")).containsExactly("1", "0");
        assertThat(queries.get(queries.size() - 1)).doesNotContain("hash");
    }

    @Test
    void failsOnlyInARowThatSearches() {
        var dict = dict(Sandbox.source("Listed", ListedFields.TYPE, List.of(new Listed(2L, 20))));
        var sought = sought(List.of(1L, HUGE, 7L));
        box.deploy(Sandbox.from("Guarded", sought).select(f -> sizeBelow(f, dict, 2)));
        assertThat(box.records("Guarded").stream().map(row -> row.get("size"))).containsExactly(20L, 0L, 0L);

        Diagnostic missing = box.failure(Sandbox.from("Guarded", sought).select(f -> sizeBelow(f, dict, 10)));
        assertThat(missing.code()).isEqualTo(Code.MISSING_VALUE);
        assertThat(missing.message()).contains("The dict has no key \"8\"");
    }

    private static Row sizeBelow(SoughtFields f, DictExpr<IntegerExpr, ListedFields> dict, long below) {
        return new Row() {
            IntegerExpr size = IfElse(f.code.lessThan(below), dict.get(f.code.plus(1)).size, Const(0));
        };
    }
}
