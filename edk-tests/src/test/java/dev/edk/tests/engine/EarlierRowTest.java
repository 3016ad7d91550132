package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.edk.deploy.Action;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.internal.program.Count;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Steps without a name, and the ways in which columns stay typed: {@code of}, {@code alias} and {@code as}. */
@Tag("engine")
class EarlierRowTest extends Sandboxed {
    @Schema
    record Receipt(String id, @Nullable String shop, Long qty, long cents) {}

    @Schema
    record Shop(String shop, String name, @Nullable String parent) {}

    @Schema
    record Total(String shop, long total) {}

    @Schema
    record Price(@Decimal(precision = 4, scale = 1) BigDecimal price) {}

    @Schema
    record Pivoted(String id, Long x, Long y) {}

    private final CollectionStream<ReceiptFields> sales = source(
            "Sales",
            ReceiptFields.TYPE,
            List.of(
                    new Receipt("a", "x", 2L, 100),
                    new Receipt("b", "x", 3L, 50),
                    new Receipt("c", "y", null, 70),
                    new Receipt("d", null, 10L, 10)));
    private final CollectionStream<ShopFields> shops =
            source("Shops", ShopFields.TYPE, List.of(new Shop("x", "Corner", "y"), new Shop("y", "Market", null)));

    private static <R extends Row> CollectionPipeline<R> none(CollectionStream<R> rows) {
        return rows.filter(f -> Const(false));
    }

    @Test
    void earlierStagesAndJoinedRowsAreReadLater() {
        var priced = sales.select(f -> new Row() {
            IntegerExpr total = f.qty.times(f.cents);
        });
        var taxed = priced.select(f -> new Row() {
            IntegerExpr tax = f.total.quotient(10);
        });
        Report report = box.deploy(from("Out", taxed)
                .leftJoin(shops, f -> sales.of(f).shop, s -> s.shop)
                .filter(f -> sales.of(f).id.notEqualTo("b"))
                .select(f -> new Row() {
                    StringExpr id = sales.of(f).id;
                    IntegerExpr gross = priced.of(f).total.plus(f.tax);
                    StringExpr name = shops.of(f).name;
                    BooleanExpr found = shops.of(f).isNotNull();
                }));
        assertThat(box.rows("Out")).containsExactly("a,220,Corner,true", "c,,Market,true", "d,110,,false");
        assertThat(box.edk.history().get(0).streams()).hasSize(3);
        assertThat(report.action("Pipeline.Out")).isNotEqualTo(Action.UNCHANGED);
    }

    @Test
    void anAliasTellsTwoJoinsOfOneStreamApart() {
        var parents = shops.alias();
        box.deploy(from("Out", sales)
                .innerJoin(shops, f -> f.shop, s -> s.shop)
                .leftJoin(parents, f -> shops.of(f).parent, s -> s.shop)
                .select(f -> Row.of(
                        f.id,
                        shops.of(f).name,
                        Row.of(Map.of("above", parents.of(f).name)).string("above"))));
        assertThat(box.rows("Out")).containsExactly("a,Corner,Market", "b,Corner,Market", "c,Market,");
        assertThat(problem(() -> Template.of(from("Twice", sales)
                                .innerJoin(shops, f -> f.shop, s -> s.shop)
                                .innerJoin(shops, f -> f.id, s -> s.shop)
                                .filter(f -> shops.of(f).name.isNull())))
                        .toString())
                .contains("alias()");
    }

    @Test
    void theRightSideBringsItsOwnEarlierRows() {
        var named = sales.innerJoin(shops, f -> f.shop, s -> s.shop).select(f -> new Row() {
            StringExpr sale = f.id;
        });
        var all = source("Ids", TotalFields.TYPE, List.of(new Total("a", 1), new Total("d", 2)));
        box.deploy(from("Out", all)
                .leftJoin(named, f -> f.shop, n -> n.sale)
                .select(f -> Row.of(f.total, shops.of(f).name, sales.of(f).cents)));
        assertThat(box.rows("Out")).containsExactly("1,Corner,100", "2,,");
    }

    @Test
    void earlierRowsGoThroughStepsThatPickAndSpread() {
        var joined = sales.innerJoin(shops, f -> f.shop, s -> s.shop);
        box.deploy(
                from("Top", joined).topBy(f -> f.shop, f -> f.cents, 1).select(f -> Row.of(f.id, shops.of(f).name)),
                from("Spread", joined)
                        .filter(f -> f.id.equalTo("a"))
                        .disaggregate(f -> ArrayOf(f.qty, f.cents), (f, n) -> new Row() {
                            IntegerExpr value = n;
                        })
                        .select(f -> Row.of(f.value, shops.of(f).name)),
                from("Ranked", joined)
                        .select(f -> new Row() {
                            IntegerExpr all = Sum(f.cents).over(PartitionBy(shops.of(f).name));
                        })
                        .select(f -> Row.of(sales.of(f).id, f.all)));
        assertThat(box.rows("Top")).containsExactly("b,Corner", "c,Market");
        assertThat(box.records("Spread"))
                .extracting(row -> row.get("value") + " " + row.get("name"))
                .containsExactly("2 Corner", "100 Corner");
        assertThat(box.rows("Ranked")).containsExactly("a,150", "b,150", "c,70");
    }

    @Test
    void pastAnAggregateOnlyTheKeyIsLeft() {
        var totals = sales.innerJoin(shops, f -> f.shop, s -> s.shop).aggregate(f -> shops.of(f).name, f -> new Row() {
            IntegerExpr cents = Sum(f.cents);
        });
        var stored = from("Totals", totals);
        box.deploy(from("Out", stored).filter(f -> shops.of(f).name.equalTo("Corner")));
        assertThat(box.rows("Out")).containsExactly("Corner,150");
        Diagnostic gone = problem(() ->
                Template.of(from("Out", totals).filter(f -> shops.of(f).parent.isNull())));
        assertThat(gone.message()).contains("parent");
        assertThat(gone.location().file()).isEqualTo("EarlierRowTest.java");
    }

    @Test
    void pastANamedPipelineOnlyWhatItKeptIsLeft() {
        var kept = from("Kept", sales).select(f -> new Row() {
            StringExpr renamed = f.id;
            IntegerExpr cents = f.cents.plus(1);
        });
        box.deploy(from("Out", kept).select(f -> Row.of(sales.of(f).id, f.cents)));
        assertThat(box.rows("Out")).containsExactly("a,101", "b,51", "c,71", "d,11");
        // The column of that name is another value now.
        assertThat(problem(() -> Template.of(
                                from("Out", kept).filter(f -> sales.of(f).cents.isNull())))
                        .message())
                .contains("cents");
    }

    @Test
    void stepsWithoutANameAreSharedAndFingerprinted() {
        Function<Long, TemplatePart> template = least -> {
            var large = sales.filter(f -> f.cents.greaterThan(least));
            var mean = large.aggregate(f -> Mean(f.cents));
            return from("Out", large)
                    .filter(f -> f.cents.greaterThan(mean.outputStream().value().toInteger(RoundingMode.DOWN)))
                    .select(f -> Row.of(f.id));
        };
        box.deploy(template.apply(10L));
        assertThat(box.rows("Out")).containsExactly("a");
        assertThat(box.deploy(template.apply(10L)).action("Pipeline.Out")).isEqualTo(Action.UNCHANGED);
        box.deploy(template.apply(0L));
        assertThat(box.rows("Out")).containsExactly("a", "c");
    }

    @Test
    void aCheckInStepsWithoutANameStillFires() {
        var checked = shops.errorEvery(s -> s.parent.isNull(), s -> StringJoin(s.name, " has no parent"));
        assertThat(box.failure(from("Out", sales).semiJoin(checked, f -> f.shop, s -> s.shop))
                        .message())
                .contains("Market has no parent");
    }

    @Test
    void aNamedTypeIsAContract() {
        var totals = sales.aggregate(f -> f.shop, f -> new Row() {
            IntegerExpr spare = Count();
            IntegerExpr total = Sum(f.cents);
        });
        box.deploy(
                from("Out", totals).filter(f -> sales.of(f).shop.isNotNull()).as(TotalFields.TYPE),
                from("None", none(totals)).as(TotalFields.TYPE));
        assertThat(box.rows("Out")).containsExactly("x,150", "y,70");
        assertThat(box.rows("None")).isEmpty();
        assertThat(box.failure(from("Out", totals).as(TotalFields.TYPE)).message())
                .contains("shop is null");
        assertThat(problem(() -> Template.of(from("Out", sales).as(TotalFields.TYPE)))
                        .code())
                .isEqualTo(Code.UNKNOWN_COLUMN);
        assertThat(problem(() -> Template.of(from("Out", sales)
                                .select(f -> new Row() {
                                    StringExpr shop = f.id, total = f.id;
                                })
                                .as(TotalFields.TYPE)))
                        .code())
                .isEqualTo(Code.TYPE_MISMATCH);
    }

    @Test
    void aContractNeverRoundsADecimal() {
        Function<String, TemplatePart> priced = factor -> from("Out", sales)
                .select(f -> new Row() {
                    DecimalExpr price = Const(new BigDecimal(factor)).times(f.cents);
                })
                .as(PriceFields.TYPE);
        box.deploy(priced.apply("0.010"));
        assertThat(box.rows("Out")).containsExactly("1.0", "0.5", "0.7", "0.1");
        assertThat(box.failure(priced.apply("0.001")).message()).contains("price is 0.050");
        assertThat(box.failure(priced.apply("10")).message()).contains("price is 1000");
    }

    private static CollectionStream<TotalFields> totals() {
        return from("Totals", source("Rows", TotalFields.TYPE, List.of(new Total("x", 1))))
                .filter(f -> f.total.greaterThan(0))
                .outputStream();
    }

    @Test
    void aHelperGivesTheSameStreamToEachCaller() {
        var first = totals();
        var second = totals();
        box.deploy(from("Out", first).union(second));
        assertThat(box.rows("Out")).containsExactly("x,1", "x,1");
    }

    @Test
    void aPivotIsTypedByAContract() {
        box.deploy(from("Out", sales)
                .filter(f -> f.shop.isNotNull())
                .pivot(f -> f.id, f -> f.shop, List.of("x", "y"), f -> Maximum(f.cents))
                .as(PivotedFields.TYPE)
                .select(f -> new Row() {
                    IntegerExpr gap = f.x.orElse(0).minus(f.y.orElse(0));
                }));
        assertThat(box.rows("Out")).containsExactly("a,100", "b,50", "c,-70");
    }

    @Test
    void aCompoundKeyTakesComputedParts() {
        var totals = source("Totals", TotalFields.TYPE, List.of(new Total("X", 101), new Total("X", 7)));
        box.deploy(from("Out", sales)
                .semiJoin(totals, f -> Row.of(f.shop.toUpperCase(), f.cents.plus(1)), t -> Row.of(t.shop, t.total))
                .select(f -> Row.of(f.id)));
        assertThat(box.rows("Out")).containsExactly("a");
    }

    @Test
    void aUnionMatchesColumnsByNameAndKeepsItsPartsInOrder() {
        var turned = sales.filter(f -> f.cents.lessThan(60)).select(f -> Row.of(f.qty, f.id));
        var plain = sales.select(f -> Row.of(f.id, f.qty));
        box.deploy(
                from("Out", turned).union(none(plain), plain, turned),
                from("None", none(plain)).union(none(turned)));
        assertThat(box.rows("Out")).containsExactly("3,b", "10,d", "2,a", "3,b", ",c", "10,d", "3,b", "10,d");
        assertThat(box.rows("None")).isEmpty();
        assertThat(problem(() -> Template.of(from("Out", plain).union(sales))).toString())
                .contains("cents");
    }

    @Test
    void aUnionJoinsStreamsWithDifferentKeys() {
        var grouped = sales.aggregate(f -> f.shop, f -> new Row() {
            IntegerExpr cents = Sum(f.cents);
        });
        box.deploy(from("Out", grouped).union(sales.select(f -> Row.of(f.cents))));
        assertThat(box.rows("Out")).containsExactly("150", "70", "10", "100", "50", "70", "10");
    }

    @Test
    void anOrderLastsThroughLaterSteps() {
        var ordered = sales.orderBy(f -> f.qty.descending());
        box.deploy(
                from("Out", ordered).filter(f -> f.id.notEqualTo("b")).select(f -> Row.of(f.id)),
                from("Ties", sales)
                        .orderBy(f -> Order.by(f.shop.descending(), f.id.length()))
                        .select(f -> Row.of(f.id)),
                from("None", none(ordered)));
        assertThat(box.rows("Out")).containsExactly("d", "a", "c");
        assertThat(box.records("Out")).extracting(row -> row.get("id")).containsExactly("d", "a", "c");
        assertThat(box.rows("Ties")).containsExactly("c", "a", "b", "d");
        assertThat(box.rows("None")).isEmpty();
    }

    @Test
    void aLimitKeepsTheFirstRowsOfTheOrderBeforeIt() {
        var ordered = sales.orderBy(f -> f.qty.descending());
        box.deploy(
                from("Out", ordered).limit(3).select(f -> Row.of(f.id)),
                from("None", none(sales)).orderBy(f -> f.qty).limit(3));
        assertThat(box.rows("Out")).containsExactly("d", "b", "a");
        assertThat(box.rows("None")).isEmpty();
        assertThatThrownBy(() -> box.deploy(from("Out", sales).limit(3))).hasMessageContaining("right after orderBy");
    }

    @Test
    void aSinkTakesStepsWithoutAName() throws IOException {
        box.deploy(new SinkBuilder("Ids")
                .file("ids.csv")
                .from(sales.orderBy(f -> f.cents).select(f -> Row.of(f.id))));
        assertThat(Files.readAllLines(box.root.resolve("ids.csv"))).containsExactly("id", "d", "b", "c", "a");
    }

    @Test
    void aMissingRowIsNullThoughItsKeyAndAllItsColumnsMayBe() {
        var most = sales.aggregate(f -> f.shop, f -> new Row() {
            IntegerExpr qty = Maximum(f.qty);
        });
        var again = most.select(f -> new Row() {
            IntegerExpr twice = f.qty.times(2);
        });
        var joined = sales.leftJoin(most, f -> f.shop, m -> Key(m, StringExpr.class));
        box.deploy(
                from("Later", joined).select(f -> Row.of(f.id, most.of(f).isNull())),
                from("Within", sales)
                        .leftJoin(
                                again,
                                f -> f.shop,
                                m -> Key(m, StringExpr.class),
                                (f, m) -> Row.of(f.id, most.of(m).isNull())),
                from("Deeper", sales.alias())
                        .leftJoin(joined, f -> f.id, j -> j.id)
                        .select(f -> Row.of(f.id, most.of(f).isNull())),
                from("Right", most)
                        .rightJoin(sales, m -> Key(m, StringExpr.class), f -> f.shop, (m, f) -> Row.of(f.id))
                        .select(f -> Row.of(f.string("id"), most.of(f).isNull())));
        for (String name : List.of("Later", "Within", "Deeper", "Right")) {
            assertThat(box.rows(name)).as(name).containsExactly("a,false", "b,false", "c,false", "d,true");
        }
        var stored =
                from("Stored", joined).select(f -> Row.of(f.id, most.of(f).qty)).outputStream();
        assertThat(problem(() -> Template.of(
                                from("Past", stored).filter(f -> most.of(f).isNull())))
                        .toString())
                .contains("Whether this row had a match", "Keep that as a column");
    }
}
