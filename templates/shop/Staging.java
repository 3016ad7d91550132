package shop;

import static dev.edk.dsl.Expressions.*;

import dev.edk.dsl.*;
import java.time.LocalDate;
import java.util.List;

/** The sources cleaned and checked, with no business rule yet. */
final class Staging {
    @Schema
    record Purchase(String order, long customer, LocalDate day, String channel, String status) {}

    private Staging() {}

    static CollectionStream<PurchaseFields> orders(Sources raw) {
        var web = raw.webOrders.select(
                f -> new PurchaseFields(f.order, f.customer, f.placed.toDate(), Const("web"), f.status.toLowerCase()));
        var till = raw.tillOrders.select(
                f -> new PurchaseFields(f.receipt, f.customer, f.day, Const("till"), Const("shipped")));
        return new PipelineBuilder("Orders")
                .describedAs("The orders of the web shop and of the till, in one shape")
                .view()
                .from(web)
                .union(till)
                .expectUnique(f -> f.order)
                .expectIn(f -> f.status, List.of("placed", "shipped", "cancelled"))
                .expectReferences(raw.customers, f -> f.customer, c -> c.customer)
                .outputStream();
    }

    static CollectionStream<ItemFields> items(Sources raw, CollectionStream<PurchaseFields> orders) {
        return new PipelineBuilder("OrderItems")
                .describedAs("What was ordered, checked against the orders")
                .view()
                .from(raw.items)
                .expectUnique(f -> Row.of(f.order, f.sku))
                .expectReferences(orders, f -> f.order, o -> o.order)
                .errorEvery(f -> f.quantity.lessThan(1), f -> StringJoin(f.order, " has ", f.quantity, " of ", f.sku))
                .outputStream();
    }

    /** Every region and tier that a customer has had, even when a later export holds only the current ones. */
    static VersionedStream<CustomerFields, DateExpr> customers(Sources raw) {
        return new PipelineBuilder("CustomerHistory")
                .describedAs("Every region and tier that a customer has had")
                .from(raw.customers)
                .versions(f -> f.customer, f -> f.updated);
    }
}
