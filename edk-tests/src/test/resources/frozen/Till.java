import static dev.edk.dsl.Aggregations.*;

import dev.edk.dsl.*;
import java.util.UUID;

/** The feeds of format 3, and the sinks that write only what changed. It must compile, unchanged, in every later version. */
public final class Till implements TemplateDefinition {
    @Schema
    record Sale(UUID shop, long cents) {}

    @Schema
    record Shop(UUID id, @Column("Shop name") String name) {}

    @Override
    public Template define(Variables vars) {
        var sales = new SourceBuilder("Sales").feed(SaleFields.TYPE).outputStream();
        var shops = new SourceBuilder("Shops").feed(ShopFields.TYPE).keyBy(f -> f.id).outputStream();
        var takings = new PipelineBuilder("Takings").from(sales).lookup(shops, f -> f.shop, s -> s.id)
                .aggregate(f -> shops.of(f).name, f -> new Row() {
                    StringExpr name = shops.of(f).name;
                    IntegerExpr cents = Sum(f.cents);
                }).outputStream();
        return Template.of(
                new SinkBuilder("Table").table(Jdbc.at("jdbc:sqlite:out.db"), "takings").from(takings),
                new SinkBuilder("Files").file("out/{name}.csv").from(takings));
    }
}
