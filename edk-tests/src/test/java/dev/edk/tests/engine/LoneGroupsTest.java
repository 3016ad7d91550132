package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A wide aggregate passes on the rows that are alone in their group, and groups only the others. */
@Tag("engine")
@AlwaysMerging
class LoneGroupsTest extends Sandboxed {
    @Schema
    record Lone(
            long a,
            Long b,
            String c,
            Long n,
            Double x,
            @Decimal(precision = 9, scale = 2) BigDecimal d) {}

    /** From groups that are nearly all shared to all alone. */
    @ParameterizedTest
    @ValueSource(ints = {3, 40, 1_000_000})
    void givesWhatGroupingAllRowsWould(int values) {
        Random random = new Random(values);
        List<Lone> entries = Stream.generate(() -> new Lone(
                        random.nextInt(values),
                        maybe(random, random.nextLong(3)),
                        pick(random, List.of("", "é")),
                        maybe(random, random.nextLong(-50, 50)),
                        maybe(random, random.nextInt(-64, 64) / 8.0),
                        BigDecimal.valueOf(random.nextInt(1000), 2)))
                .limit(80)
                .toList();

        List<String> queries = queriesOf(() -> box.deploy(from("Groups", source("Entries", LoneFields.TYPE, entries))
                .aggregate(f -> Row.of(f.a, f.b, f.c), f -> new Row() {
                    IntegerExpr rows = Count(), counted = Count(f.n), total = Sum(f.n), least = Minimum(f.n);
                    FloatExpr floats = Sum(f.x);
                    DecimalExpr money = Sum(f.d);
                })));

        assertThat(String.join("\n", queries)).contains("SEMI JOIN");
        assertThat(box.values("Groups"))
                .containsExactlyInAnyOrderElementsOf(entries.stream()
                        .collect(Collectors.groupingBy(entry -> Arrays.<Object>asList(entry.a(), entry.b(), entry.c())))
                        .entrySet()
                        .stream()
                        .map(group -> List.of(group.getKey(), measures(group.getValue())))
                        .toList());
    }

    private static List<Object> measures(List<Lone> group) {
        List<Long> numbers =
                group.stream().map(Lone::n).filter(Objects::nonNull).toList();
        return Arrays.asList(
                (long) group.size(),
                (long) numbers.size(),
                numbers.stream().mapToLong(n -> n).sum(),
                numbers.stream().min(Comparator.naturalOrder()).orElse(null),
                group.stream()
                        .map(Lone::x)
                        .filter(Objects::nonNull)
                        .mapToDouble(x -> x)
                        .sum(),
                group.stream().map(Lone::d).reduce(BigDecimal::add).orElseThrow());
    }

    @Test
    void aKeyThatFailsIsReportedAsInAnyAggregate() {
        var entries = source("Entries", LoneFields.TYPE, List.of(new Lone(1, 0L, "", 1L, 1.0, BigDecimal.ONE)));
        assertThat(box.failure(from("Groups", entries)
                                .aggregate(
                                        f -> Row.of(Map.of("a", f.a.quotient(f.b), "b", f.b, "c", f.c)),
                                        f -> new Row() {
                                            IntegerExpr rows = Count(), total = Sum(f.n), least = Minimum(f.n);
                                        }))
                        .code())
                .isEqualTo(Code.DIVISION_BY_ZERO);
    }
}
