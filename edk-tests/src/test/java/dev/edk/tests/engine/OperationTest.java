package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Report;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.dsl.*;
import dev.edk.dsl.Analytics;
import dev.edk.dsl.BooleanExpr;
import dev.edk.dsl.CollectionPipeline;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.Expr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Order;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.StringExpr;
import dev.edk.format.Printer;
import dev.edk.internal.program.Count;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each operation on rows with nulls, and on no rows. */
@Tag("engine")
class OperationTest extends Sandboxed {
    @Schema
    record Sale(
            @Nullable String region,
            String quarter,
            Long amount,
            @Nullable List<@Nullable String> tags) {}

    private static final List<Sale> SALES = List.of(
            new Sale("north", "Q1", 5L, List.of("b", "a", "b")),
            new Sale("north", "Q2", 9L, List.of()),
            new Sale(null, "Q1", 7L, null),
            new Sale("north", "Q2", null, Arrays.asList("c", null)),
            new Sale("south", "Q1", 9L, List.of("a")),
            new Sale("north", "Q2", 9L, List.of()));

    private record Operation(
            String name,
            BiFunction<CollectionPipeline<SaleFields>, CollectionStream<SaleFields>, CollectionPipeline<?>> apply,
            String expected) {
        @Override
        public String toString() {
            return name;
        }
    }

    private static Row amount(SaleFields f) {
        return Row.of(f.amount);
    }

    static List<Operation> operations() {
        return List.of(
                new Operation(
                        "filter",
                        (p, s) -> p.filter(f -> f.amount.lessThan(9)).select(OperationTest::amount),
                        "0 {amount:5} 2 {amount:7}"),
                new Operation(
                        "select keeps and replaces",
                        (p, s) -> p.filter(f -> f.region.isNull())
                                .select(f -> new SaleFields(f) {
                                    IntegerExpr amount = f.amount.times(2);
                                    IntegerExpr old = f.amount;
                                })
                                .select(f -> new SaleFields(f) {
                                    IntegerExpr key = Key(f, IntegerExpr.class);
                                })
                                .select(f -> Row.of(f.amount, f.integer("old"), f.key)),
                        "2 {amount:14,old:7,key:2}"),
                new Operation(
                        "distinct",
                        (p, s) -> p.distinct().select(OperationTest::amount),
                        "0 {amount:5} 1 {amount:9} 2 {amount:7} 3 {amount:null} 4 {amount:9}"),
                new Operation(
                        "distinct by",
                        (p, s) -> p.distinct(f -> f.region).select(OperationTest::amount),
                        "0 {amount:5} 2 {amount:7} 4 {amount:9}"),
                new Operation(
                        "topBy",
                        (p, s) -> p.topBy(f -> f.region, f -> f.amount.descending(), 2)
                                .select(OperationTest::amount),
                        "1 {amount:9} 2 {amount:7} 4 {amount:9} 5 {amount:9}"),
                new Operation(
                        "topBy of all",
                        (p, s) -> p.topBy(f -> Order.by(f.quarter.descending(), f.tags), 3)
                                .select(OperationTest::amount),
                        "1 {amount:9} 3 {amount:null} 5 {amount:9}"),
                new Operation(
                        "latestBy",
                        (p, s) -> p.filter(f -> f.region.isNotNull())
                                .latestBy(f -> f.region, f -> f.amount)
                                .select(OperationTest::amount),
                        "1 {amount:9} 4 {amount:9}"),
                new Operation(
                        "keyBy",
                        (p, s) -> p.distinct(f -> f.region).keyBy(f -> f.region).select(OperationTest::amount),
                        "north {amount:5} south {amount:9} null {amount:7}"),
                new Operation(
                        "offset",
                        (p, s) -> p.offset(f -> f.region, f -> f.amount, -1, (f, before) -> new Row() {
                            IntegerExpr previous = before.amount;
                            BooleanExpr first = before.isNull();
                        }),
                        "0 {previous:null,first:true} 1 {previous:5,first:false} 2 {previous:null,first:true} 3 {previous:9,first:false} 4 {previous:null,first:true} 5 {previous:9,first:false}"),
                new Operation(
                        "a row that may be absent",
                        (p, s) -> p.offset(f -> f.region, f -> f.amount, 2, (f, later) -> later)
                                .filter(f -> f.quarter.isNotNull())
                                .select(OperationTest::amount),
                        "0 {amount:9} 1 {amount:null}"),
                new Operation(
                        "a partition's order",
                        (p, s) -> p.select(f -> Row.of(Map.of(
                                        "all",
                                        CollectArray(f.amount)
                                                .over(Analytics.PartitionBy(f.quarter)
                                                        .orderBy(f.amount.descending())))))
                                .distinct(),
                        "0 {all:[9,7,5]} 1 {all:[9,9]}"),
                new Operation(
                        "a null key in a dict",
                        (p, s) -> p.filter(f -> f.region.isNull())
                                .select(f -> Row.of(from("Regions", s)
                                        .aggregate(g -> g.region, g -> new Row() {
                                            IntegerExpr n = Count();
                                        })
                                        .outputStream()
                                        .value(StringExpr.class)
                                        .get(f.region)
                                        .n)),
                        "2 {n:1}"),
                new Operation(
                        "disaggregate an array",
                        (p, s) -> p.disaggregate(f -> f.tags, (f, tag) -> new Row() {
                            StringExpr t = tag;
                        }),
                        "{parent:0,item:0} {t:b} {parent:0,item:1} {t:a} {parent:0,item:2} {t:b} {parent:3,item:0} {t:c} {parent:3,item:1} {t:null} {parent:4,item:0} {t:a}"),
                new Operation(
                        "disaggregate a set",
                        (p, s) -> p.disaggregate(f -> f.tags.toSet(), (f, tag) -> amount(f)),
                        "{parent:0,item:a} {amount:5} {parent:0,item:b} {amount:5} {parent:3,item:c} {amount:null} {parent:3,item:null} {amount:null} {parent:4,item:a} {amount:9}"),
                new Operation(
                        "disaggregate a dict",
                        (p, s) -> p.aggregate(f -> CollectDictSum(f.quarter, f.amount))
                                .disaggregate(dict -> dict, (dict, quarter, sum) -> new Row() {
                                    StringExpr text = StringJoin(quarter, "=", sum);
                                }),
                        "Q1 {text:Q1=21} Q2 {text:Q2=18}"),
                new Operation(
                        "concatenate",
                        (p, s) -> p.filter(f -> f.amount.equalTo(5))
                                .select(OperationTest::amount)
                                .concatenate(
                                        "origin",
                                        "shop",
                                        Map.of(
                                                "web",
                                                from("Web", s)
                                                        .filter(f -> f.amount.isNull())
                                                        .select(OperationTest::amount)
                                                        .outputStream())),
                        "{source:shop,key:0} {amount:5,origin:shop} {source:web,key:3} {amount:null,origin:web}"),
                new Operation(
                        "concatenate unlike keys",
                        (p, s) -> p.filter(f -> f.amount.equalTo(5))
                                .select(OperationTest::amount)
                                .concatenate(
                                        "origin",
                                        "one",
                                        Map.of(
                                                "sum",
                                                from("Sums", s)
                                                        .filter(f -> f.region.isNull())
                                                        .aggregate(f -> f.quarter, f -> new Row() {
                                                            IntegerExpr amount = Sum(f.amount);
                                                        })
                                                        .outputStream())),
                        "{source:one,key:{type:one,value:0}} {amount:5,origin:one} {source:sum,key:{type:sum,value:Q1}} {amount:7,origin:sum}"),
                new Operation(
                        "pivot",
                        (p, s) -> p.pivot(
                                f -> f.region, f -> f.quarter, List.of("Q1", "Q2", "Q3"), f -> Maximum(f.amount)),
                        "north {region:north,Q1:5,Q2:9,Q3:null} south {region:south,Q1:9,Q2:null,Q3:null} null {region:null,Q1:7,Q2:null,Q3:null}"),
                new Operation(
                        "unpivot",
                        (p, s) -> p.filter(f -> f.amount.equalTo(7))
                                .unpivot(f -> List.of(f.region, f.quarter), (f, name, value) -> new Row() {
                                    StringExpr v = value;
                                }),
                        "{parent:2,item:quarter} {v:Q1} {parent:2,item:region} {v:null}"),
                new Operation(
                        "another stream's value",
                        (p, s) -> p.filter(f -> f.amount.equalTo(from("Most", s)
                                        .aggregate(g -> Maximum(g.amount))
                                        .transform(most -> most.minus(2))
                                        .outputStream()
                                        .value()))
                                .select(f -> new Row() {
                                    IntegerExpr first =
                                            s.value(IntegerExpr.class).get(0).amount;
                                }),
                        "2 {first:5}"),
                new Operation(
                        "another stream within an aggregate",
                        (p, s) -> p.aggregate(f -> f.quarter, (f, key) -> new Row() {
                            IntegerExpr n = Sum(f.amount.times(s.value().size()).plus(key.length()))
                                    .plus(s.value().size());
                        }),
                        "Q1 {n:138} Q2 {n:118}"));
    }

    @ParameterizedTest
    @MethodSource("operations")
    void withNulls(Operation operation) {
        var sales = source("Sales", SaleFields.TYPE, SALES);
        box.deploy(operation.apply().apply(from("Out", sales), sales));
        assertThat(box.print("Pipeline.Out", Printer.JSON)
                        .replace("\"", "")
                        .lines()
                        .map(line -> line.replaceFirst("^\\[?\\{key:(.*),value:(\\{[^{}]*})}[],]$", "$1 $2"))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(operation.expected());
    }

    @ParameterizedTest
    @MethodSource("operations")
    void withNoRows(Operation operation) {
        var sales = source("Sales", SaleFields.TYPE, List.of());
        box.deploy(operation.apply().apply(from("Out", sales), sales));
        assertThat(box.get("Out")).isEqualTo("[]");
    }

    @Test
    void checksReportTheFirstRowsInKeyOrderAndTheCountOfAll() {
        var sales = source(
                "Sales",
                SaleFields.TYPE,
                IntStream.range(0, 30)
                        .mapToObj(i -> SALES.get(i % SALES.size()))
                        .toList());
        Report report = box.deploy(from("Checked", sales)
                .warnEvery(f -> f.amount.greaterThan(5), f -> StringJoin(f.amount, " in ", f.region))
                .logEvery(f -> f.amount.greaterThan(99), f -> Const("never"))
                .log(f -> Count().greaterThan(3), f -> StringJoin(Count(), " sales"))
                .aggregate(f -> Sum(f.amount))
                .warn(total -> total.greaterThan(0), total -> StringJoin("total ", total)));
        assertThat(report.at(Level.WARNING)).hasSize(2);
        assertThat(report.at(Level.WARNING).get(0).message())
                .startsWith(
                        "Pipeline.Checked: The check fired on 20 rows.\nrow \"1\": 9 in north\nrow \"2\": 7 in null\nrow \"4\"")
                .endsWith("row \"14\": 7 in null\nand 10 others");
        assertThat(report.at(Level.WARNING).get(1).message()).isEqualTo("Pipeline.Checked: total 195");
        assertThat(report.at(Level.LOG)).extracting(Diagnostic::message).containsExactly("Pipeline.Checked: 30 sales");
        assertThat(box.failure(from("Checked", sales)
                                .filter(f -> Const(false))
                                .error(f -> Count().equalTo(0), f -> Const("No sales")))
                        .message())
                .isEqualTo("Pipeline.Checked: No sales");
    }

    @Test
    void anAmbiguousChoiceIsRefused() {
        var sales = source("Sales", SaleFields.TYPE, SALES);
        assertThat(box.failure(from("Out", sales).latestBy(f -> f.region, f -> f.amount))
                        .message())
                .contains("null or blank key", "row \"2\"");
        assertThat(box.failure(from("Out", sales).latestBy(f -> Const(" \t"), f -> f.amount))
                        .message())
                .contains("6 rows with a null or blank key");
        assertThat(box.failure(from("Out", sales).latestBy(f -> Const("k"), f -> f.amount))
                        .message())
                .contains("row \"1\": \"k\" is tied at \"9\"");
        assertThat(box.failure(from("Out", sales).keyBy(f -> f.region)).message())
                .contains("the key \"north\" occurs 4 times");
        assertThat(box.failure(from("Out", sales).pivot(f -> f.region, f -> f.quarter, List.of("Q1"), f -> Count()))
                        .message())
                .contains("no column for Q2");
    }

    @Test
    void auditFiguresCountRowsAndNulls() {
        box.deploy(from("Out", source("Sales", SaleFields.TYPE, SALES))
                .filter(f -> f.region.isNotNull())
                .aggregate(f -> f.region, f -> new Row() {
                    IntegerExpr total = Sum(f.amount);
                    IntegerExpr late = Sum(f.amount).where(f.quarter.equalTo("Q2"));
                })
                .filter(f -> f.late.greaterThan(0)));
        assertThat(box.figures("Out", "rows_in")).containsExactly("6", "5", "2");
        assertThat(box.figures("Out", "rows_out")).containsExactly("5", "2", "1");
        assertThat(box.figures("Out", "n")).containsExactly("4", "2");
        assertThat(box.figures("Out", "n_null")).containsExactly("1", "1");
    }

    @Test
    void aLongChainOfSteps() {
        CollectionPipeline<SaleFields> chain = from("Long", source("Sales", SaleFields.TYPE, SALES));
        // Spark's planner takes minutes over the whole chain.
        int pairs = Sandbox.SPARK ? 9 : 100;
        for (int i = 0; i < pairs; i++) {
            chain = chain.<SaleFields>select(f -> new SaleFields(f) {
                IntegerExpr amount = f.amount.plus(f.amount).minus(f.amount).plus(1);
            });
            chain = i % 10 == 0 ? chain.filter(f -> f.amount.greaterThan(6)) : chain.select(f -> f);
        }
        box.deploy(chain.select(OperationTest::amount));
        assertThat(box.rows("Long"))
                .containsExactlyElementsOf(IntStream.of(9, 7, 9, 9)
                        .mapToObj(start -> Integer.toString(start + pairs))
                        .toList());
    }

    @Test
    void aRowOf500Columns() {
        Function<IntFunction<Expr<?>>, Row> wide = column -> Row.of(IntStream.range(0, 500)
                .boxed()
                .collect(Collectors.toMap(
                        i -> "c" + i, column::apply, (a, b) -> a, LinkedHashMap<String, Expr<?>>::new)));
        box.deploy(from("Wide", source("Sales", SaleFields.TYPE, SALES))
                .select(f -> wide.apply(i -> f.amount.plus(i)))
                .aggregate(f -> wide.apply(i -> Sum(f.integer("c" + i)))));
        assertThat(box.values("Wide"))
                .containsExactly(
                        LongStream.range(0, 500).map(i -> 39 + 5 * i).boxed().toList());
    }

    @Test
    void aDeepExpressionStaysLinear() {
        box.deploy(from("Deep", source("Sales", SaleFields.TYPE, SALES))
                .select(f -> {
                    StringExpr text = f.quarter;
                    for (int i = 0; i < 30; i++) {
                        text = text.padStart(i, '.').toLowerCase();
                    }
                    return Row.of(Map.of("text", text));
                })
                .distinct());
        assertThat(box.rows("Deep")).containsExactly(".".repeat(27) + "q1", ".".repeat(27) + "q2");
    }

    @Test
    void namesAndValuesStayText() {
        String odd = "x'); DROP TABLE t; -- \\ \" ` $1 ${y} %s é.[0]";
        List<String> names =
                List.of(odd, "_key", "_KEY_", "file_row_number", "_metadata", "filename", "select", "k", "c0");
        var first = from(odd, source("Sales", SaleFields.TYPE, SALES.subList(0, 1)))
                .select(f -> Row.of(names.stream()
                        .collect(Collectors.toMap(name -> name, name -> Row.of(Map.of(name, Const(odd + "\0\n")))))));
        box.deploy(from("Second", first.outputStream()).distinct());
        assertThat(box.records("Second").get(0))
                .containsOnlyKeys(names)
                .allSatisfy((name, value) -> assertThat(value).isEqualTo(List.of(odd + "\0\n")));
    }
}
