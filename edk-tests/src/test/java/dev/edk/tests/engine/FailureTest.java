package dev.edk.tests.engine;

import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.dsl.BooleanExpr;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.Expr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Types;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A failure at run time names the pipeline, the author's line and the row's key, and changes nothing. */
@Tag("engine")
class FailureTest extends Sandboxed {
    @Schema
    record Entry(
            long n,
            Long gap,
            double x,
            String text,
            @Decimal(precision = 38, scale = 2) BigDecimal d,
            Map<String, Long> stock,
            LocalDate day) {}

    private static final CollectionStream<EntryFields> ENTRIES = new SourceBuilder("Entries")
            .value(
                    EntryFields.TYPE,
                    Map.of(
                            "good",
                                    new Entry(
                                            1, 1L, 1, "1", BigDecimal.ONE, Map.of("tea", 1L), LocalDate.of(2024, 1, 1)),
                            "bad|>>",
                                    new Entry(
                                            Long.MIN_VALUE,
                                            null,
                                            Double.NaN,
                                            "2.6",
                                            new BigDecimal("9".repeat(36) + ".99"),
                                            Map.of(),
                                            LocalDate.of(9999, 12, 31))))
            .outputStream();

    private static Arguments fails(Code code, String words, Function<EntryFields, Expr<?>> expression) {
        return Arguments.of(code, words, expression);
    }

    static Stream<Arguments> failures() {
        return Stream.of(
                fails(Code.OVERFLOW, "-9223372036854775808 - 1 does not fit IntegerType", f -> f.n.minus(1)),
                fails(Code.OVERFLOW, "* 2 does not fit", f -> f.n.times(2)),
                fails(Code.OVERFLOW, "does not fit IntegerType", f -> f.n.abs()),
                fails(Code.OVERFLOW, "does not fit IntegerType", f -> f.n.quotient(-1)),
                fails(Code.OVERFLOW, "does not fit DecimalType<38, 2>", f -> f.d.plus(1)),
                fails(Code.OVERFLOW, "does not fit DecimalType<38, 2>", f -> f.d.times(2)),
                fails(Code.OVERFLOW, "does not fit DecimalType<5, 2>", f -> f.n.toDecimal(5, 2, RoundingMode.UP)),
                fails(Code.OVERFLOW, "NaN does not fit", f -> f.x.toInteger(RoundingMode.UP)),
                fails(Code.OVERFLOW, "outside the years", f -> f.day.plusDays(1)),
                fails(Code.DIVISION_BY_ZERO, "divided by zero", f -> f.n.remainder(f.gap.orElse(0))),
                fails(
                        Code.DIVISION_BY_ZERO,
                        "divided by zero",
                        f -> f.d.dividedBy(f.gap.orElse(0), 2, RoundingMode.UP)),
                fails(Code.FAILED_CONVERSION, "\"2.6\" is not a valid Integer", f -> f.text.parse(Types.INTEGER)),
                fails(Code.FAILED_CONVERSION, "no exact value", f -> f.d.round(0, RoundingMode.UNNECESSARY)),
                fails(
                        Code.FAILED_CONVERSION,
                        "no date 2023-2-31",
                        f -> DateOf(Const(2023), Const(2), f.day.dayOfMonth())),
                fails(Code.MISSING_VALUE, "no key \"tea\"", f -> f.stock.get("tea")),
                fails(Code.MISSING_VALUE, "no index 0", f -> f.stock.values().get(0)),
                fails(Code.MISSING_VALUE, "gap is null", f -> f.gap.orFail()),
                fails(
                        Code.DUPLICATE_KEY,
                        "the key \"1\" twice",
                        f -> f.text.split(".").toDict(piece -> piece.length(), piece -> piece)));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("failures")
    void namesThePlace(Code code, String words, Function<EntryFields, Expr<?>> expression) {
        Diagnostic problem =
                box.failure(from("Out", ENTRIES).select(f -> Row.of(Map.of("value", expression.apply(f)))));
        assertThat(problem.message())
                .startsWith("Pipeline.Out: ")
                .contains(words)
                .contains("The row's key is \"bad|>>\".\nrow \"bad|>>\": ", "day = 9999-12-31");
        assertThat(problem.code()).isEqualTo(code);
        assertThat(problem.location().file()).isEqualTo("FailureTest.java");
        assertThat(box.root.resolve("workspace/manifest.json")).doesNotExist();
    }

    @Test
    void whatIsNotReachedDoesNotFail() {
        var good = from("Good", ENTRIES).filter(f -> f.gap.isNotNull()).outputStream();
        box.deployHard(
                from("Branches", ENTRIES).select(f -> new Row() {
                    IntegerExpr chosen = IfElse(f.gap.isNull(), Const(0), f.text.parse(Types.INTEGER));
                    BooleanExpr guarded =
                            f.gap.isNotNull().and(f.stock.get("tea").greaterThan(0));
                    IntegerExpr fallback = f.n.orElse(f.n.times(2));
                }),
                from("Filters", ENTRIES)
                        .filter(f -> f.text.matches("[0-9]+"))
                        .filter(f -> f.n.minus(1).equalTo(0))
                        .select(f -> Row.of(f.n)),
                from("Joined", ENTRIES)
                        .semiJoin(good, f -> f.text, f -> f.text)
                        .filter(f -> f.n.times(3).greaterThan(f.n))
                        .select(f -> Row.of(f.n)));
        assertThat(box.rows("Branches")).containsExactly("bad|>>,0,false," + Long.MIN_VALUE, "good,1,true,1");
        assertThat(box.rows("Filters")).isEqualTo(box.rows("Joined")).containsExactly("good,1");
    }
}
