package shop;

import static dev.edk.dsl.Expressions.*;

import dev.edk.dsl.*;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The business rules, written once for all marts. */
final class Intermediate {
    @Schema
    record Line(
            @Include Staging.Purchase purchase,
            String line,
            String category,
            @Nullable String region,
            String tier,
            @Decimal(precision = 12, scale = 2) BigDecimal revenue) {}

    private Intermediate() {}

    static CollectionStream<LineFields> lines(
            CollectionStream<ItemFields> items,
            CollectionStream<PurchaseFields> orders,
            CollectionStream<ProductFields> products,
            VersionedStream<CustomerFields, DateExpr> customers) {
        return new PipelineBuilder("Lines")
                .describedAs("Each item that was not cancelled, with its customer as they were on that day")
                .from(items)
                .lookup(products, f -> f.sku, p -> p.sku)
                .lookup(orders, f -> f.order, o -> o.order, (item, order) -> order)
                .filter(f -> f.status.notEqualTo("cancelled"))
                .lookup(customers, (f, c) -> f.customer.equalTo(c.customer).and(customers.validAt(c, f.day)))
                .select(f -> new PurchaseFields(f) {
                    StringExpr line = Hash(f.order, items.of(f).sku);
                    StringExpr category = products.of(f).category;
                    StringExpr region = customers.of(f).region;
                    StringExpr tier = customers.of(f).tier;
                    DecimalExpr revenue = products.of(f).price.times(items.of(f).quantity);
                })
                .as(LineFields.TYPE)
                .outputStream();
    }
}
