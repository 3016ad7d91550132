import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.dsl.Groupers.*;

import dev.edk.dsl.*;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Forty pipelines, many of which read a stream that lies several layers before them. */
public final class Retail implements TemplateDefinition {
    @Schema
    record Order(
            long id,
            Instant placed,
            String region,
            String sku,
            @Description("Units that the customer paid for") long quantity,
            @Nullable String remarkThatTheCustomerLeftAtTheCheckoutIfThereWasOne) {}

    @Schema
    record Product(String sku, @Column("Unit Price") @Decimal(precision = 9, scale = 2) BigDecimal price) {}

    @Schema
    record Return(long order, long units) {}

    @Override
    public Template define(Variables vars) {
        var orders = new SourceBuilder("Orders").files(OrderFields.TYPE, "orders", "*.csv").outputStream();
        var products = new SourceBuilder("Products").file(ProductFields.TYPE, "products.csv").outputStream();
        var returns = new SourceBuilder("Returns").file(ReturnFields.TYPE, "returns.csv").outputStream();
        var most = new SourceBuilder("Most Units").value(vars.integer("most", 8)).outputStream();

        var clean = new PipelineBuilder("Clean")
                .from(orders)
                .errorEvery(f -> f.quantity.lessThan(0), f -> StringJoin("order ", f.id, " has a negative quantity"))
                .filter(f -> f.quantity.greaterThan(0))
                .outputStream();
        var priced = new PipelineBuilder("Priced")
                .from(clean)
                .lookup(products, f -> f.sku, p -> p.sku, (f, p) -> new OrderFields(f) {
                    DecimalExpr gross = p.price.times(f.quantity);
                })
                .outputStream();
        var total = new PipelineBuilder("Total")
                .from(priced)
                .aggregate(f -> new Row() {
                    @Description("What all orders came to, before returns")
                    DecimalExpr revenue = Sum(f.gross);

                    DateTimeExpr due = Maximum(f.placed.plus(Duration.ofDays(14)));
                })
                .outputStream();
        var hourly = new PipelineBuilder("Orders in each window of six hours, whatever the region or the product")
                .from(clean)
                .aggregate(f -> Tumbling(f.placed, Duration.ofHours(6)), f -> new Row() {
                    IntegerExpr orders = Count();
                });
        var byProduct = new PipelineBuilder("By Product")
                .from(priced)
                .aggregate(f -> Row.of(f.region, f.sku), f -> new Row() {
                    StringExpr region = f.region;
                    StringExpr sku = f.sku;
                    IntegerExpr units = Sum(f.quantity);
                    DecimalExpr revenue = Sum(f.gross);
                })
                .outputStream();
        var change = new PipelineBuilder("Change")
                .view()
                .from(priced)
                .offset(f -> f.region, f -> f.placed, -1, (f, before) -> new Row() {
                    IntegerExpr more = f.quantity.minus(before.quantity);
                });
        var subtotals = new PipelineBuilder("Subtotals")
                .from(byProduct)
                .rollup(f -> Row.of(f.region, f.sku), f -> new Row() {
                    DecimalExpr revenue = Sum(f.revenue);
                });
        var returned = new PipelineBuilder("Returned")
                .from(returns)
                .errorEvery(f -> f.units.lessThan(1), f -> StringJoin("order ", f.order, " returns nothing"))
                .warnEvery(f -> f.units.greaterThan(most.value()), f -> StringJoin("order ", f.order, " returns ", f.units, " units"))
                .outputStream();

        List<TemplatePart> parts = new ArrayList<>(List.of(hourly, change));
        parts.add(new SinkBuilder("Board").file("out/subtotals.csv").from(subtotals.outputStream()));
        for (String region : List.of("North", "South", "East", "West", "Coast", "Hills", "Lakes", "Islands")) {
            var sales = new PipelineBuilder(region + " Sales").from(priced).filter(f -> f.region.equalTo(region)).outputStream();
            var kept = new PipelineBuilder(region + " Kept")
                    .from(sales)
                    .antiJoin(returned, f -> f.id, r -> r.order)
                    .outputStream();
            var sums = new PipelineBuilder(region + " Products")
                    .from(kept)
                    .aggregate(f -> f.sku, f -> new Row() {
                        StringExpr sku = f.sku;
                        DecimalExpr revenue = Sum(f.gross);
                    })
                    .outputStream();
            parts.add(new PipelineBuilder(region + " Share").from(sums).select(f -> new Row() {
                FloatExpr share = f.revenue.toFloat().dividedBy(total.value().revenue.toFloat());
            }));
        }
        return Template.of(parts);
    }
}
