package dev.edk.tests.authoring;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Expressions.Const;
import static dev.edk.dsl.Expressions.Greatest;
import static dev.edk.dsl.Expressions.Least;
import static dev.edk.dsl.Groupers.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.dsl.CollectionPipeline;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.FloatExpr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Range;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplateDefinition;
import dev.edk.dsl.TemplatePart;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.program.Count;
import dev.edk.internal.template.TemplateJson;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Mistakes that compile, and are refused while the graph is built or read. */
class MistakeTest extends Sandboxed {
    @Schema
    record Item(String category, long value, Instant time) {}

    private static final CollectionStream<ItemFields> ITEMS =
            source("Items", ItemFields.TYPE, List.of(new Item("a", 1, Instant.EPOCH)));

    private static Arguments mistake(
            Code code, String words, Function<CollectionPipeline<ItemFields>, TemplatePart> step) {
        return Arguments.of(code, words, step);
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                mistake(
                        Code.NOT_AGGREGATED,
                        "\"value\" in column \"total\"",
                        p -> p.aggregate(f -> f.category, f -> new Row() {
                            IntegerExpr total = f.value.plus(Count());
                        })),
                mistake(
                        Code.MISPLACED,
                        "The aggregation Sum",
                        p -> p.filter(f -> Sum(f.value).greaterThan(1))),
                mistake(
                        Code.MISPLACED,
                        "The aggregation Count in column \"n\"",
                        p -> p.aggregate(f -> new Row() {
                            IntegerExpr n = Sum(Count());
                        })),
                mistake(
                        Code.MISPLACED,
                        "has no partition",
                        p -> p.select(f -> new Row() {
                            IntegerExpr n = RowNumber();
                        })),
                mistake(
                        Code.MISPLACED,
                        "only in a group key",
                        p -> p.select(f -> Session(f.time, Duration.ofHours(1)))),
                mistake(
                        Code.MISPLACED,
                        "narrows an aggregation",
                        p -> p.select(f -> new Row() {
                            IntegerExpr n = f.value.where(f.value.isNull());
                        })),
                mistake(
                        Code.MISPLACED,
                        "other buckets than the groups",
                        p -> p.crosstab(
                                f -> Session(f.time, Duration.ofHours(1)),
                                f -> f.category,
                                f -> Row.of(Map.of("n", Count())))),
                mistake(
                        Code.MISPLACED,
                        "one set twice",
                        p -> p.crosstab(
                                f -> PerElement(f.category.split(",").toSet()),
                                f -> PerElement(f.category.split(",").toSet()),
                                f -> Row.of(Map.of("n", Count())))),
                mistake(
                        Code.DUPLICATE_NAME,
                        "differ only in case",
                        p -> p.select(f -> new Row(f) {
                            IntegerExpr Value = f.value;
                        })),
                mistake(
                        Code.TYPE_MISMATCH,
                        "replaced with another type",
                        p -> p.select(f -> new ItemFields(f) {
                            FloatExpr value = f.value.toFloat();
                        })),
                mistake(
                        Code.TYPE_MISMATCH,
                        "is IntegerType, not StringType",
                        p -> p.filter(f -> f.string("value").isBlank())),
                mistake(
                        Code.TYPE_MISMATCH,
                        "do not line up",
                        p -> p.semiJoin(ITEMS, f -> Row.of(f.category, f.value), f -> Row.of(f.category))),
                mistake(
                        Code.UNKNOWN_COLUMN,
                        "no \"valeu\"",
                        p -> p.filter(f -> f.integer("valeu").isNull())),
                mistake(
                        Code.UNKNOWN_COLUMN,
                        "does not belong to this step",
                        p -> p.filter(f -> from("Inner", ITEMS)
                                .filter(g -> g.value.equalTo(f.value))
                                .aggregate(g -> Count())
                                .outputStream()
                                .value()
                                .isNull())),
                mistake(
                        Code.INVALID_ARGUMENT,
                        "longer than the size",
                        p -> p.aggregate(
                                f -> Hopping(f.time, Duration.ofHours(1), Duration.ofHours(2)),
                                f -> Row.of(Map.of("n", Count())))),
                mistake(
                        Code.INVALID_ARGUMENT,
                        "overlap",
                        p -> p.filter(f -> Ranges(f.value, Range.of("a", 0, 5), Range.atLeast("b", 4))
                                .isNull())),
                mistake(
                        Code.MISPLACED,
                        "an order and no frame",
                        p -> p.select(f ->
                                Row.of(Sum(f.value).over(PartitionBy(f.category).orderBy(f.time))))),
                mistake(
                        Code.TYPE_MISMATCH,
                        "Least(value.nullIf(0), 3) has an operand that may be null",
                        p -> p.select(f -> Row.of(Least(f.value.nullIf(0), Const(3))))),
                mistake(
                        Code.TYPE_MISMATCH,
                        "does not say what a null does",
                        p -> p.aggregate(f -> Greatest(Maximum(f.value), Const(0)))),
                mistake(Code.INVALID_ARGUMENT, "regular expression", p -> p.filter(f -> f.category.matches("(?=a)"))),
                mistake(
                        Code.INVALID_ARGUMENT,
                        "Write y for the year",
                        p -> p.filter(f -> f.category.parseDate("YYYY-MM-dd").isNull())),
                mistake(
                        Code.TOO_COMPLEX,
                        "10,000 windows",
                        p -> p.aggregate(
                                f -> Hopping(f.time, Duration.ofDays(1), Duration.ofSeconds(1)),
                                f -> Row.of(Map.of("n", Count())))),
                mistake(
                        Code.TOO_COMPLEX,
                        "neither cumulative",
                        p -> p.select(f -> new Row() {
                            IntegerExpr m = Median(f.value).over(PartitionBy().cumulative());
                        })),
                mistake(
                        Code.TOO_COMPLEX,
                        "250 levels",
                        p -> p.filter(f -> Stream.iterate(f.value, n -> n.plus(1))
                                .skip(300)
                                .findFirst()
                                .orElseThrow()
                                .isNull())),
                mistake(
                        Code.TOO_COMPLEX,
                        "100,000 nodes",
                        p -> p.filter(f -> Stream.iterate(f.value, n -> n.plus(n))
                                .skip(60)
                                .findFirst()
                                .orElseThrow()
                                .isNull())));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("mistakes")
    void isRefusedAtTheAuthorsLine(
            Code code, String words, Function<CollectionPipeline<ItemFields>, TemplatePart> step) {
        Diagnostic problem = problem(() -> Template.of(step.apply(from("Out", ITEMS))));
        assertThat(problem.message()).contains(words);
        assertThat(problem.code()).isEqualTo(code);
        assertThat(problem.location().file()).isEqualTo("MistakeTest.java");
    }

    @Test
    void independentMistakesAreReportedTogetherAndOnce() {
        var broken = from("Broken", ITEMS).aggregate(f -> f.category, f -> Row.of(f.value, f.time));
        assertThat(problems(() -> Template.of(
                        from("After", broken.outputStream()).distinct(),
                        from("Items", ITEMS),
                        broken,
                        new SourceBuilder(" ").value(1L))))
                .extracting(Diagnostic::code)
                .containsExactlyInAnyOrder(
                        Code.NOT_AGGREGATED, Code.NOT_AGGREGATED, Code.DUPLICATE_NAME, Code.INVALID_NAME);
    }

    @Test
    void aBuilderCallLeavesItsReceiverAsItWas() {
        var start = from("Out", ITEMS);
        var filtered = start.filter(f -> f.value.lessThan(0));
        box.deploy(start);
        assertThat(box.rows("Out")).hasSize(1);
        box.deploy(filtered);
        assertThat(box.rows("Out")).isEmpty();
    }

    private List<Diagnostic> edited(UnaryOperator<String> edit) {
        var first = from("First", ITEMS).filter(f -> f.value.greaterThan(0));
        String json = new TemplateJson(
                        Templates.graph(
                                Template.of(from("Second", first.outputStream()).aggregate(f -> Sum(f.value)))),
                        ".")
                .text();
        return problems(() -> TemplateJson.read(box.write("template.json", edit.apply(json))));
    }

    @Test
    void aTemplateJsonIsValidated() {
        assertThat(edited(json -> json.replace("\"input\" : \"Writeable.Items\"", "\"input\" : \"Pipeline.Second\"")))
                .singleElement()
                .satisfies(problem -> {
                    assertThat(problem.message()).contains("Pipeline.First reads Pipeline.Second reads Pipeline.First");
                    assertThat(problem.location().file()).isEqualTo("Sandbox.java");
                });
        assertThat(edited(json -> json.replace("row.value", "row.category")))
                .singleElement()
                .extracting(Diagnostic::message)
                .asString()
                .contains("is read as IntegerType, but is StringType");
        assertThat(edited(json -> json.replaceAll("(\"row.value\",\\s*\"type\" : )\"Integer\"", "$1\"String\"")))
                .extracting(Diagnostic::code)
                .containsExactly(Code.TYPE_MISMATCH, Code.TYPE_MISMATCH);
        assertThat(edited(json -> json.replace("\"name\" : \"Pipeline.Second\"", "\"name\" : \"Pipeline.Items\""))
                        .get(0)
                        .code())
                .isEqualTo(Code.DUPLICATE_NAME);
        assertThat(edited(json -> json.replace("\"SUM\"", "\"SUMM\"")).get(0).message())
                .contains("SUMM");
        assertThat(edited(json -> json.replace("\"formatVersion\" : 2", "\"formatVersion\" : 3"))
                        .get(0)
                        .code())
                .isEqualTo(Code.NEWER_FORMAT);
    }

    @Test
    void variablesAreTypedAndKnown() {
        List<Object> read = new ArrayList<>();
        TemplateDefinition definition = vars -> {
            read.addAll(List.of(
                    vars.duration("window", Duration.ZERO),
                    vars.integer("limit"),
                    vars.decimal("rate", BigDecimal.ONE),
                    vars.string("name", "x")));
            return Template.of();
        };
        Template.define(definition, Map.of("window", "15m", "limit", "3", "rate", "0.10"));
        assertThat(read).containsExactly(Duration.ofMinutes(15), 3L, new BigDecimal("0.10"), "x");
        assertThat(problem(() -> Template.define(definition, Map.of())).code()).isEqualTo(Code.MISSING_VARIABLE);
        assertThat(problem(() -> Template.define(definition, Map.of("limit", "2.5")))
                        .message())
                .contains("must be a whole number");
        assertThat(problem(() -> Template.define(definition, Map.of("limit", "2", "widnow", "1h")))
                        .help())
                .isEqualTo("Did you mean \"window\"?");
    }
}
