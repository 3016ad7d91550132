package chains;

import static dev.edk.dsl.Aggregations.*;

import dev.edk.dsl.*;

public final class Chains implements TemplateDefinition {
    @Schema
    record Shop(String shop, String region) {}

    @Override
    public Template define(Variables vars) {
        var sales =
                new SourceBuilder("Sales").file(SaleFields.TYPE, "sales.csv").outputStream();
        var shops =
                new SourceBuilder("Shops").file(ShopFields.TYPE, "shops.csv").outputStream();
        var priced =
                new PipelineBuilder("Priced").view().from(Pricing.priced(sales)).expectUnique(f -> f.id);
        return Template.of(new PipelineBuilder("Regions")
                .from(priced)
                .lookup(shops, f -> f.shop, s -> s.shop)
                .aggregate(f -> shops.of(f).region, f -> new Row() {
                    IntegerExpr gross = Sum(f.gross);
                })
                .orderBy(f -> f.gross));
    }
}
