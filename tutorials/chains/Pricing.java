package chains;

import dev.edk.dsl.*;

final class Pricing {
    @Schema
    record Sale(String id, String shop, long quantity, long cents) {}

    @Schema
    record Priced(@Include Sale sale, long gross) {}

    private Pricing() {}

    static CollectionStream<PricedFields> priced(CollectionStream<SaleFields> sales) {
        var net = sales.select(f -> new Row() {
            IntegerExpr total = f.quantity.times(f.cents);
        });
        var taxed = net.select(f -> new Row() {
            IntegerExpr tax = f.total.quotient(10);
        });
        return taxed.select(f -> new SaleFields(sales.of(f)) {
                    IntegerExpr gross = net.of(f).total.plus(f.tax);
                })
                .as(PricedFields.TYPE);
    }
}
