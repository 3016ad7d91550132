package testing;

import static dev.edk.dsl.Aggregations.*;

import dev.edk.dsl.*;

public final class Shipping implements TemplateDefinition {
    @Schema
    record Shipment(String country, double kilos) {}

    @Override
    public Template define(Variables vars) {
        var shipments = new SourceBuilder("Shipments")
                .file(ShipmentFields.TYPE, "shipments.csv")
                .outputStream();
        var rate = new SourceBuilder("Rate").value(2.0).outputStream();
        return Template.of(new PipelineBuilder("Costs").from(shipments).aggregate(f -> f.country, f -> new Row() {
            FloatExpr cost = Sum(f.kilos).times(rate.value());
        }));
    }
}
