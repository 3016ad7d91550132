package join;

import dev.edk.dsl.*;
import java.util.List;

public final class Join implements TemplateDefinition {
    @Schema
    record Purchase(String product, long quantity) {}

    @Schema
    record Price(String product, long cents) {}

    @Override
    public Template define(Variables vars) {
        var purchases = new SourceBuilder("Purchases")
                .value(PurchaseFields.TYPE, List.of(new Purchase("tea", 2), new Purchase("oil", 1)));
        var prices =
                new SourceBuilder("Prices").file(PriceFields.TYPE, "prices.csv").outputStream();
        var priced = new PipelineBuilder("Priced")
                .from(purchases.outputStream())
                .leftJoin(
                        prices,
                        bought -> bought.product,
                        price -> price.product,
                        (bought, price) -> new PurchaseFields(bought) {
                            IntegerExpr cents = price.cents.times(bought.quantity);
                        });
        return Template.of(priced);
    }
}
