package shop;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.edk.dsl.Decimal;
import dev.edk.dsl.Schema;
import dev.edk.testkit.TemplateTester;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import shop.Sources.Customer;
import shop.Sources.Item;
import shop.Sources.Product;
import shop.Sources.TillOrder;
import shop.Sources.WebOrder;

/** Each rule of the shop on a few rows of its own. */
class ShopTest {
    @Schema
    record Tiered(String order, String tier) {}

    @Schema
    record Day(
            LocalDate day,
            @Decimal(precision = 38, scale = 2) BigDecimal weekAverage) {}

    @TempDir
    Path folder;

    private static LocalDate may(int day) {
        return LocalDate.of(2024, 5, day);
    }

    /** One tea at 6.00 in each of two orders, from a customer who turns gold on the third. */
    private static TemplateTester shop() {
        return TemplateTester.of(new Shop())
                .source(
                        "Customers",
                        CustomerFields.TYPE,
                        List.of(new Customer(1, "North", "basic", may(1)), new Customer(1, "North", "gold", may(3))))
                .source("Products", ProductFields.TYPE, List.of(new Product("TEA", "Drinks", new BigDecimal("6.00"))))
                .source("WebOrders", WebOrderFields.TYPE, List.of())
                .source(
                        "TillOrders",
                        TillOrderFields.TYPE,
                        List.of(new TillOrder("A", 1, may(1)), new TillOrder("B", 1, may(3))))
                .source("Items", ItemFields.TYPE, List.of(new Item("A", "TEA", 1), new Item("B", "TEA", 1)));
    }

    private static TemplateTester withWebOrder(String order, String status) {
        return shop().source(
                        "WebOrders",
                        WebOrderFields.TYPE,
                        List.of(new WebOrder(order, 1, Instant.parse("2024-05-02T12:00:00Z"), status)));
    }

    @Test
    void aLineHasTheTierOfItsDay() {
        shop().in(folder)
                .assertRows("Lines", TieredFields.TYPE, List.of(new Tiered("A", "basic"), new Tiered("B", "gold")));
    }

    @Test
    void aDayWithoutSalesLowersTheAverage() {
        shop().in(folder)
                .assertRows(
                        "Daily",
                        DayFields.TYPE,
                        List.of(
                                new Day(may(1), new BigDecimal("6.00")),
                                new Day(may(2), new BigDecimal("3.00")),
                                new Day(may(3), new BigDecimal("4.00"))));
    }

    @Test
    void aCancelledOrderHasNoLines() {
        withWebOrder("C", "Cancelled")
                .source("Items", ItemFields.TYPE, List.of(new Item("C", "TEA", 9)))
                .in(folder)
                .assertRows("Lines", TieredFields.TYPE, List.of());
    }

    @Test
    void theChannelsCannotShareAnOrderNumber() {
        assertThatThrownBy(() -> withWebOrder("A", "placed").run(folder))
                .hasMessageContaining("order \"A\" should be unique");
    }
}
