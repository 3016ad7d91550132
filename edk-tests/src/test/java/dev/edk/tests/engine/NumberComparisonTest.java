package dev.edk.tests.engine;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.ArrayExpr;
import dev.edk.dsl.BooleanExpr;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.Expr;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.NumberExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.TemplatePart;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Comparisons between kinds of number, against {@link BigDecimal}. */
@Tag("engine")
class NumberComparisonTest extends Sandboxed {
    /** Each is written as the number that it stands for. */
    private static final List<String> FLOATS = Arrays.asList(
            null,
            "NaN",
            "Infinity",
            "-Infinity",
            "-0.0",
            "0.07",
            "0.07000000000000002",
            "0.1",
            "7",
            "1e-300",
            "9007199254740992",
            "9007199254740994",
            "-9007199254740992",
            "9223372036854775808",
            "-9223372036854775808",
            "99999999999999997748809823456034029568");

    private static final List<Long> WHOLE = Arrays.asList(
            null, 0L, 7L, 1L << 53, (1L << 53) + 1, (1L << 53) + 2, -(1L << 53) - 1, Long.MAX_VALUE, Long.MIN_VALUE);
    private static final List<String> MONEY =
            Arrays.asList(null, "0", "7", "0.07", "0.1", "-0.01", "9999999999999.99", "7.01", "6.99");
    private static final List<String> WIDE = Arrays.asList(
            null,
            "0",
            "7",
            "9007199254740993",
            "9223372036854775808",
            "9223372036854775807",
            "9".repeat(38),
            "99999999999999997748809823456034029568",
            "99999999999999997748809823456034029567");
    private static final List<String> FINE = Arrays.asList(
            null,
            "0",
            "7",
            "0.1",
            "0.1" + "0".repeat(35) + "1",
            "0.0" + "9".repeat(36),
            "0.07",
            "7." + "0".repeat(36) + "1",
            "-0.1");

    @Schema
    record Numbers(
            Double x,
            Long n,
            @Nullable @Decimal(precision = 15, scale = 2) BigDecimal money,
            @Nullable @Decimal(precision = 38, scale = 0) BigDecimal wide,
            @Nullable @Decimal(precision = 38, scale = 37) BigDecimal fine) {}

    private static BigDecimal decimal(String text) {
        return text == null ? null : new BigDecimal(text);
    }

    private static BigDecimal meant(String text) {
        return decimal(text == null ? null : text.replace("Infinity", "1e400").replace("NaN", "1e500"));
    }

    private static List<Boolean> expected(BigDecimal a, BigDecimal b) {
        if (a == null || b == null) {
            boolean both = a == null && b == null;
            return Arrays.asList(both, !both, null, null, null, null);
        }
        int order = a.compareTo(b);
        return List.of(order == 0, order != 0, order < 0, order <= 0, order > 0, order >= 0);
    }

    private static ArrayExpr<BooleanExpr> compared(NumberExpr<?, ?> a, NumberExpr<?, ?> b) {
        return Expressions.ArrayOf(
                a.equalTo(b),
                a.notEqualTo(b),
                a.lessThan(b),
                a.lessThanOrEqualTo(b),
                a.greaterThan(b),
                a.greaterThanOrEqualTo(b));
    }

    @Test
    void everyTwoKindsCompareToTheLastDigit() {
        List<Numbers> rows = new ArrayList<>();
        List<List<BigDecimal>> exact = new ArrayList<>();
        for (int f = 0; f < FLOATS.size(); f++) {
            for (int i = 0; i < WHOLE.size(); i++) {
                String x = FLOATS.get(f);
                Long n = WHOLE.get((i + f) % WHOLE.size());
                Numbers row = new Numbers(
                        x == null ? null : Double.valueOf(x),
                        n,
                        decimal(MONEY.get(i)),
                        decimal(WIDE.get(i)),
                        decimal(FINE.get(i)));
                rows.add(row);
                exact.add(Arrays.asList(
                        meant(x), n == null ? null : BigDecimal.valueOf(n), row.money(), row.wide(), row.fine()));
            }
        }
        int[][] pairs = {{0, 1}, {1, 0}, {2, 0}, {0, 3}, {4, 0}, {1, 2}, {3, 1}, {1, 4}};
        box.deployHard(from("P", source("S", NumbersFields.TYPE, rows)).select(f -> {
            List<NumberExpr<?, ?>> columns = List.of(f.x, f.n, f.money, f.wide, f.fine);
            Map<String, Expr<?>> results = new LinkedHashMap<>();
            for (int[] pair : pairs) {
                results.put("c" + pair[0] + pair[1], compared(columns.get(pair[0]), columns.get(pair[1])));
            }
            return Row.of(results);
        }));
        List<Map<String, Object>> found = box.records("P");
        for (int i = 0; i < rows.size(); i++) {
            for (int[] pair : pairs) {
                assertThat(found.get(i).get("c" + pair[0] + pair[1]))
                        .as("%s of %s", Arrays.toString(pair), rows.get(i))
                        .isEqualTo(
                                expected(exact.get(i).get(pair[0]), exact.get(i).get(pair[1])));
            }
        }
    }

    @Test
    void plainValuesAndColumnsAreBoundsOfAnyKind() {
        Function<NumbersFields, Row> tests = f -> new Row() {
            BooleanExpr asWritten = f.money.between(0.05, 0.07);
            BooleanExpr pastFloats = f.x.lessThan((1L << 53) + 1);
            BooleanExpr noSuchFloat = f.x.equalTo((1L << 53) + 1);
            BooleanExpr fraction = f.n.greaterThan(new BigDecimal("6.5"));
            BooleanExpr columns = f.n.between(f.money, f.x);
            BooleanExpr mixed = f.n.between(8, f.x);
        };
        List<Numbers> rows = List.of(
                new Numbers(0x1p53, 7L, decimal("0.05"), null, null),
                new Numbers(0x1p53, (1L << 53) + 1, decimal("0.07"), null, null),
                new Numbers(null, 6L, decimal("0.08"), null, null));
        box.deploy(
                from("P", source("S", NumbersFields.TYPE, rows)).select(tests),
                from("None", source("Empty", NumbersFields.TYPE, List.of())).select(tests));
        assertThat(box.rows("P"))
                .containsExactly(
                        "true,true,false,true,true,false",
                        "true,true,false,true,false,false",
                        "false,,false,false,,false");
        assertThat(box.rows("None")).isEmpty();
    }

    @Test
    void aDecimalAndAnIntegerMeetInAPlainComparison() {
        var cheap = from(
                        "P",
                        source("S", NumbersFields.TYPE, List.of(new Numbers(null, 7L, decimal("6.99"), null, null))))
                .filter(f -> f.x.isNull().and(f.money.lessThan(f.n)))
                .select(f -> Row.of(f.n));
        assertThat(Sandbox.queriesOf(() -> box.deploy(cheap)))
                .filteredOn(query -> query.contains(" < "))
                .isNotEmpty()
                .allSatisfy(query -> assertThat(query).doesNotContain("CASE", "edk_decimal", "edk_float"));
        assertThat(box.rows("P")).containsExactly("7");
    }

    @Test
    void aJoinsConditionTakesThemToo() {
        long big = 1L << 53;
        var rows = source(
                "S",
                NumbersFields.TYPE,
                List.of(
                        new Numbers(0x1p53, big, decimal("7"), null, null),
                        new Numbers(null, big + 1, null, null, null),
                        new Numbers(null, 7L, null, null, null),
                        new Numbers(null, null, null, null, null)));
        Map<String, BiFunction<NumbersFields, NumbersFields, BooleanExpr>> conditions = Map.of(
                "Same", (l, r) -> l.n.equalTo(r.x),
                "Other", (l, r) -> l.n.notEqualTo(r.x),
                "Above", (l, r) -> l.n.greaterThan(r.x),
                "Money", (l, r) -> l.n.equalTo(r.money));
        box.deploy(conditions.entrySet().stream()
                .map(each -> from(each.getKey(), rows)
                        .semiJoin(rows.alias(), each.getValue())
                        .select(f -> Row.of(f.n)))
                .toArray(TemplatePart[]::new));
        assertThat(box.rows("Same")).containsExactly("" + big);
        assertThat(box.rows("Other")).containsExactly("" + (big + 1), "7");
        assertThat(box.rows("Above")).containsExactly("" + (big + 1));
        assertThat(box.rows("Money")).containsExactly("7");
    }
}
