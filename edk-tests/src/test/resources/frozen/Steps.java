import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.dsl.Groupers.*;

import dev.edk.dsl.*;
import java.time.*;
import java.util.*;
import org.jspecify.annotations.Nullable;

/** Every step of format 1, as written for that release. Only the template.json that it gave must keep working. */
public final class Steps implements TemplateDefinition {
    @Schema
    record Sale(long id, String shop, Instant at, long qty, @Nullable Long cap) {}

    @Schema
    record Shop(String shop, String name) {}

    @Schema
    record Price(String shop, Instant since, long price) {}

    static Instant day(int day) {
        return Instant.parse("2024-01-0" + day + "T00:00:00Z");
    }

    static final CollectionSource<SaleFields> SALES = new SourceBuilder("Sales").value(SaleFields.TYPE, List.of(
            new Sale(1, "a", day(1), 5, 3L), new Sale(2, "a", day(3), 7, null), new Sale(3, "b", day(2), 1, 4L), new Sale(4, "z", day(4), 2, null)));
    static final CollectionStream<SaleFields> sales = SALES.outputStream();
    static final CollectionStream<ShopFields> shops = new SourceBuilder("Shops")
            .value(ShopFields.TYPE, List.of(new Shop("a", "Corner"), new Shop("b", "Market"), new Shop("c", "Kiosk"))).outputStream();
    static final CollectionStream<PriceFields> prices = new SourceBuilder("Prices")
            .value(PriceFields.TYPE, List.of(new Price("a", day(1), 10), new Price("a", day(2), 20), new Price("b", day(1), 30))).outputStream();

    static CollectionPipeline<SaleFields> sales(String name) {
        return new PipelineBuilder(name).from(sales);
    }

    static CollectionPipeline<SaleFields> known(String name) {
        return sales(name).filter(f -> f.shop.notEqualTo("z"));
    }

    static CollectionPipeline<ShopFields> shops(String name) {
        return new PipelineBuilder(name).from(shops);
    }

    static List<TemplatePart> parts() {
        var total = sales("total").aggregate(f -> Sum(f.qty))
                .error(n -> n.lessThan(0), n -> Const("never")).warn(n -> n.lessThan(0), n -> Const("never"))
                .log(n -> n.greaterThan(0), n -> StringJoin("the total is ", n));
        var one = sales("latestBy").latestBy(f -> f.shop, f -> f.at).select(f -> new Row() { IntegerExpr id = f.id; StringExpr shop = f.shop; }).outputStream();
        return List.of(
                new PipelineBuilder("transform").from(total.outputStream()).transform(n -> n.times(2)),
                new PipelineBuilder("elements").from(total.outputStream())
                        .disaggregate(n -> ArrayOf(n, Const(1)), (n, index, item) -> new Row() { IntegerExpr value = item; }),
                sales("value").select(f -> new Row() { IntegerExpr rest = total.outputStream().value().minus(f.qty); }),
                sales("aggregate").aggregate(f -> f.shop, f -> new Row() { IntegerExpr qty = Sum(f.qty); }),
                known("crosstab").crosstab(f -> f.shop, f -> f.qty.greaterThan(5), f -> new Row() { IntegerExpr qty = Sum(f.qty); },
                        (cell, margins) -> new Row() { IntegerExpr rest = margins.grand().qty.minus(cell.qty); }),
                known("pivot").pivot(f -> f.qty.greaterThan(5), f -> f.shop, List.of("a", "b"), f -> Sum(f.qty)),
                known("unpivot").unpivot(f -> List.of(f.id, f.qty), (f, column, n) -> new Row() { StringExpr name = column; IntegerExpr value = n; }),
                known("disaggregate").disaggregate(f -> ArrayOf(f.id, f.qty), (f, n) -> new Row() { IntegerExpr value = n; }),
                shops("concatenate").concatenate("origin", "x", Map.of("y", shops)).select(f -> Row.of(f.name)),
                sales("offset").offset(f -> f.shop, f -> f.at, -1, (f, before) -> new Row() { IntegerExpr more = f.qty.minus(before.qty); }),
                sales("later").offset(f -> f.shop, f -> f.at, 1, (f, after) -> new Row() { BooleanExpr last = after.isNull(); IntegerExpr next = after.id; }),
                sales("distinct").distinct(f -> f.shop).select(f -> Row.of(f.id)).distinct(),
                sales("topBy").topBy(f -> f.shop, f -> f.qty.descending(), 1).topBy(f -> f.qty, 2).select(f -> Row.of(f.id)),
                sales("keyBy").keyBy(f -> f.qty).select(f -> Row.of(f.id)),
                sales("checks")
                        .errorEvery(f -> f.qty.lessThan(0), f -> Const("never")).warnEvery(f -> f.qty.greaterThan(6), f -> StringJoin(f.id, " is large"))
                        .logEvery(f -> f.qty.lessThan(2), f -> StringJoin(f.id, " is small"))
                        .error(f -> Count().lessThan(1), f -> Const("never")).warn(f -> Count().lessThan(1), f -> Const("never"))
                        .log(f -> Count().greaterThan(1), f -> StringJoin(Count(), " rows")).select(f -> Row.of(f.id)),
                new PipelineBuilder("watermark").from(SALES.watermark(f -> f.at, Duration.ZERO).outputStream())
                        .aggregate(f -> Tumbling(f.at, Duration.ofDays(1)).start.dayOfMonth(), f -> new Row() { IntegerExpr qty = Sum(f.qty); }),
                sales("innerJoin").innerJoin(shops, f -> f.shop, s -> s.shop, (f, s) -> Row.of(f.id, s.name)),
                sales("leftJoin").leftJoin(shops, f -> f.shop, s -> s.shop, (f, s) -> new Row() { StringExpr name = s.name; BooleanExpr alone = s.isNull(); }),
                known("lookup").lookup(shops, f -> Row.of(f.shop), s -> Row.of(s.shop), (f, s) -> Row.of(f.id, s.name)),
                shops("rightJoin").rightJoin(sales, s -> s.shop, f -> f.shop, (s, f) -> Row.of(f.id, s.name)),
                shops("outerJoin").outerJoin(one, s -> s.shop, f -> f.shop, (s, f) -> Row.of(f.id, s.name)),
                shops("innerJoinMany").innerJoinMany(sales, s -> s.shop, f -> f.shop, (s, f) -> Row.of(f.id, s.name)),
                shops("leftJoinMany").leftJoinMany(sales, s -> s.shop, f -> f.shop, (s, f) -> Row.of(f.id, s.name)),
                known("asOfJoin").asOfJoin(prices, f -> f.shop, p -> p.shop, f -> f.at, p -> p.since, (f, p) -> Row.of(f.id, p.price)),
                sales("leftAsOfJoin").leftAsOfJoin(prices, f -> f.shop, p -> p.shop, f -> f.at, p -> p.since, (f, p) -> Row.of(f.id, p.price)),
                shops("semiJoin").semiJoin(sales, s -> s.shop, f -> f.shop),
                shops("antiJoin").antiJoin(sales, s -> s.shop, f -> f.shop),
                sales("meanings").select(f -> new Row() {
                    IntegerExpr whole = Sum(f.qty).over(PartitionBy(f.shop).orderBy(f.at)), least = Least(f.qty, f.cap), greatest = Greatest(f.qty, f.cap);
                }),
                new SinkBuilder("Out").file("out/shops.csv").exact().from(shops, s -> s.name));
    }

    @Override
    public Template define(Variables vars) {
        return Template.of(parts());
    }
}
