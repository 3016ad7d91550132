package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.Count;
import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.dsl.Expressions.Apply;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.DataType;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Row;
import dev.edk.dsl.ScalarFunction;
import dev.edk.dsl.Schema;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Types;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Functions in the author's own Java. */
@Tag("engine")
class ScalarFunctionTest extends Sandboxed {
    @Schema
    record Numeral(@Nullable String digits, int radix) {}

    @Schema
    record Spelt(
            @Nullable @Decimal(precision = 6, scale = 2) BigDecimal half, List<String> letters, LocalDate day) {}

    record InRadix(int radix) implements ScalarFunction<StringExpr, String, IntegerExpr, Long> {
        @Override
        public DataType<StringExpr, String> input() {
            return Types.STRING;
        }

        @Override
        public DataType<IntegerExpr, Long> output() {
            return Types.INTEGER;
        }

        @Override
        public Long apply(String digits) {
            return Long.parseLong(digits, radix);
        }
    }

    record Spell() implements ScalarFunction<NumeralFields, Numeral, SpeltFields, Spelt> {
        @Override
        public DataType<NumeralFields, Numeral> input() {
            return NumeralFields.TYPE;
        }

        @Override
        public DataType<SpeltFields, Spelt> output() {
            return SpeltFields.TYPE.nullable();
        }

        @Override
        public Spelt apply(Numeral numeral) {
            return numeral.digits() == null
                    ? null
                    : new Spelt(
                            BigDecimal.valueOf(numeral.radix() * 5L, 1),
                            numeral.digits()
                                    .codePoints()
                                    .mapToObj(Character::toString)
                                    .toList(),
                            LocalDate.ofEpochDay(numeral.radix()));
        }
    }

    static class Echo implements ScalarFunction<StringExpr, String, StringExpr, String> {
        private static final long serialVersionUID = 1;

        @Override
        public DataType<StringExpr, String> input() {
            return Types.STRING;
        }

        @Override
        public DataType<StringExpr, String> output() {
            return Types.STRING;
        }

        @Override
        public String apply(String text) {
            return text.equals("none") ? null : text;
        }
    }

    static final class Fickle extends Echo {
        private static final long serialVersionUID = 1;

        @Override
        public String apply(String text) {
            return UUID.randomUUID().toString();
        }
    }

    static final class Prefixed extends Echo {
        private static final long serialVersionUID = 1;
        static String prefix = "";

        @Override
        public String apply(String text) {
            return prefix + text;
        }
    }

    static final class FailsItsSample extends Echo {
        private static final long serialVersionUID = 1;

        @Override
        public List<String> samples() {
            return List.of("a");
        }

        @Override
        public String apply(String text) {
            return text.substring(2);
        }
    }

    private static CollectionStream<NumeralFields> numerals(String... digits) {
        return source(
                "Numerals",
                NumeralFields.TYPE,
                Stream.of(digits).map(each -> new Numeral(each, 3)).toList());
    }

    @Test
    void itGoesWhereverAnExpressionGoesAndSkipsNulls() {
        var numerals = numerals("ff", null, "10", "ff");
        var hex = new InRadix(16);
        box.deploy(
                from("Each", numerals)
                        .select(f -> Row.of(Map.of("a", Apply(hex, f.digits), "b", Apply(new InRadix(17), f.digits)))),
                from("Total", numerals.filter(f -> Apply(hex, f.digits).greaterThan(16)))
                        .aggregate(f -> Sum(Apply(hex, f.digits))),
                from("Groups", numerals).aggregate(f -> Apply(hex, f.digits), f -> Row.of(Map.of("n", Count()))),
                from("Elements", numerals)
                        .select(f -> Row.of(Map.of(
                                "n",
                                f.digits
                                        .concat(",a")
                                        .split(",")
                                        .map(each -> Apply(hex, each))
                                        .toText()))),
                from("Joined", numerals)
                        .semiJoin(
                                numerals.alias(), (l, r) -> Apply(hex, l.digits).lessThan(Apply(hex, r.digits))),
                from("None", numerals)
                        .filter(f -> f.radix.lessThan(0))
                        .select(f -> Row.of(Map.of("n", Apply(hex, f.digits)))));
        assertThat(box.rows("Each")).containsExactly("255,270", ",", "16,17", "255,270");
        assertThat(box.values("Total")).containsExactly(510L);
        assertThat(box.rows("Groups")).containsExactly("16,1", "255,2", ",1");
        assertThat(box.records("Elements"))
                .extracting(row -> row.get("n"))
                .containsExactly("[\"255\",\"10\"]", null, "[\"16\",\"10\"]", "[\"255\",\"10\"]");
        assertThat(box.rows("Joined")).containsExactly("10,3");
        assertThat(box.rows("None")).isEmpty();
    }

    @Test
    void itTakesAndGivesRecordsAndAnyText() {
        String odd = "\"😀\\\n\0";
        box.deploy(from("P", numerals(odd, null)).select(f -> new Row() {
            SpeltFields spelt = Apply(new Spell(), f);
            StringExpr same = Apply(new Echo(), f.digits);
        }));
        assertThat(box.records("P"))
                .extracting(row -> Arrays.asList(row.get("spelt"), row.get("same")))
                .containsExactly(
                        List.of(
                                List.of(
                                        new BigDecimal("1.50"),
                                        List.of("\"", "😀", "\\", "\n", "\0"),
                                        LocalDate.of(1970, 1, 4)),
                                odd),
                        Arrays.asList(null, null));
    }

    @Test
    void itSeesOnlyTheRowsThatReachItAndAFailureNamesTheRow() {
        box.deploy(from("P", numerals("12", "zz"))
                .filter(f -> f.digits.notEqualTo("zz"))
                .filter(f -> Apply(new InRadix(8), f.digits).equalTo(10)));
        assertThat(box.rows("P")).containsExactly("12,3");
        Diagnostic threw = problem(
                () -> box.edk.set("Writeable.Numerals", box.write("n.csv", "digits,radix\n7,3\n9,3\n"), options()));
        assertThat(threw.code()).isEqualTo(Code.CUSTOM_CODE_FAILED);
        assertThat(threw.message())
                .contains(
                        "InRadix threw java.lang.NumberFormatException",
                        "\"9\"",
                        "at ScalarFunctionTest.java",
                        "key is \"1\"");
        assertThat(threw.location().file()).isEqualTo("ScalarFunctionTest.java");
        assertThat(box.rows("P")).containsExactly("12,3");
    }

    @Test
    void aResultThatIsNotOfItsTypeNamesTheRow() {
        assertThat(box.failure(from("P", numerals("a", "none"))
                                .filter(f -> Apply(new Echo(), f.digits).equalTo("a")))
                        .message())
                .contains("Echo gave a result that is not of its type", "key is \"1\"");
    }

    @Test
    void itsFieldsArePartOfTheFingerprint() {
        for (int radix : List.of(2, 5)) {
            box.deploy(from("P", numerals("10")).aggregate(f -> Sum(Apply(new InRadix(radix), f.digits))));
            assertThat(box.values("P")).containsExactly((long) radix);
        }
    }

    @Test
    void codeThatCannotBeTrustedIsRefusedAlsoInAStepWithoutAName() {
        var none = numerals();
        Map.of(
                        new Fickle(),
                        "different result each time",
                        new Prefixed(),
                        "static field prefix is not final",
                        new FailsItsSample(),
                        "on sample values")
                .forEach((function, words) -> {
                    Diagnostic problem = box.failure(from("P", none)
                            .union(none.filter(f -> Apply(function, f.digits).isNull())));
                    assertThat(problem.code()).isEqualTo(Code.INVALID_CUSTOM_CODE);
                    assertThat(problem.message()).contains(function.getClass().getSimpleName(), words);
                });
    }

    @Test
    void readersNeverNeedIt() {
        var numerals = numerals("ff", "100", "f");
        Function<NumeralFields, IntegerExpr> value = f -> Apply(new InRadix(16), f.digits);
        assertThat(box.failure(new PipelineBuilder("V")
                                .view()
                                .from(numerals)
                                .filter(f -> value.apply(f).isNull()))
                        .message())
                .contains("view");
        box.deploy(from("P", numerals).orderBy(value));
        assertThat(box.rows("P")).containsExactly("f,3", "ff,3", "100,3");
    }
}
