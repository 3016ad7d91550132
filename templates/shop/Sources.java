package shop;

import dev.edk.dsl.*;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** The files as other systems export them. */
final class Sources {
    @Schema
    record Customer(
            @Column("customer_id") long customer, @Nullable String region, String tier, LocalDate updated) {}

    @Schema
    record Product(
            String sku,
            String category,
            @Decimal(precision = 8, scale = 2) BigDecimal price) {}

    @Schema
    record WebOrder(
            @Column("order_id") String order,
            @Column("customer_id") long customer,
            Instant placed,
            String status) {}

    @Schema
    record TillOrder(String receipt, @Column("customer_id") long customer, LocalDate day) {}

    @Schema
    record Item(@Column("order_id") String order, String sku, long quantity) {}

    final CollectionStream<CustomerFields> customers =
            file("Customers", CustomerFields.TYPE, "customers", "The customers as they are now");
    final CollectionStream<ProductFields> products =
            file("Products", ProductFields.TYPE, "products", "The products and their prices");
    final CollectionStream<WebOrderFields> webOrders =
            file("WebOrders", WebOrderFields.TYPE, "web_orders", "The orders of the web shop");
    final CollectionStream<TillOrderFields> tillOrders =
            file("TillOrders", TillOrderFields.TYPE, "till_orders", "The receipts of the till");
    final CollectionStream<ItemFields> items = file("Items", ItemFields.TYPE, "order_items", "The items of all orders");

    private static <R extends Row> CollectionStream<R> file(
            String name, RowType<R, ?> type, String file, String about) {
        return new SourceBuilder(name)
                .describedAs(about)
                .file(type, "data/" + file + ".csv")
                .outputStream();
    }
}
