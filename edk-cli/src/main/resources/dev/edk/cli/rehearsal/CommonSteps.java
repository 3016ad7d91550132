import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Expressions.*;

import dev.edk.dsl.*;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;

/** Uses the steps that most projects have, on the sample project's sales as Parquet. Nothing reads its results. */
public final class CommonSteps implements TemplateDefinition {
    @Schema
    record Sale(
            LocalDate day,
            String region,
            String product,
            long quantity,
            @Decimal(precision = 9, scale = 2) BigDecimal unitPrice) {}

    @Override
    public Template define(Variables vars) {
        var sales = new SourceBuilder("Sales").external(SaleFields.TYPE, vars.string("folder")).outputStream();
        var first = sales.distinct(f -> f.region);
        var products = sales.aggregate(f -> f.product, f -> new Row() {
            DecimalExpr price = Mean(f.unitPrice);
            FloatExpr spread = StdDev(f.quantity);
            IntegerExpr regions = DistinctCount(f.region);
        });
        var joined = new PipelineBuilder("Joined")
                .from(sales)
                .filter(f -> f.day.greaterThan(LocalDate.of(2024, 1, 1)).and(f.quantity.between(1, 100)))
                .filter(f -> f.product.like("t%").or(f.region.isIn("north", "south")))
                .innerJoin(first, f -> f.region, r -> r.region)
                .lookup(products, f -> f.product, p -> sales.of(p).product)
                .semiJoin(sales.alias(), (f, r) -> f.region.equalTo(r.region).and(f.day.lessThanOrEqualTo(r.day)))
                .select(f -> new SaleFields(f) {
                    IntegerExpr year = first.of(f).day.year();
                    StringExpr code = f.product.substring(0, 2);
                    DecimalExpr gap = Const(1).plus(f.unitPrice.minus(products.of(f).price)).times(f.quantity);
                    DecimalExpr most = Maximum(f.unitPrice).over(PartitionBy(f.region));
                })
                .expectPresent(f -> f.product)
                .aggregate(f -> Row.of(f.year, f.code), f -> new Row() {
                    IntegerExpr rows = Count().where(f.region.notEqualTo("south"));
                    FloatExpr quantity = Mean(f.quantity.toFloat());
                    DecimalExpr share = Sum(f.gap).dividedBy(Sum(f.most), 4, RoundingMode.HALF_EVEN);
                })
                .orderBy(f -> Order.by(f.rows.descending(), f.share))
                .limit(10);
        var total = new PipelineBuilder("Total").from(sales).aggregate(f -> new Row() {
            IntegerExpr quantity = Sum(f.quantity);
        });
        return Template.of(joined, total);
    }
}
