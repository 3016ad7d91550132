package testing;

import dev.edk.dsl.Schema;
import dev.edk.dsl.Types;
import dev.edk.testkit.TemplateTester;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import testing.Shipping.Shipment;

class ShippingTest {
    @Schema
    record Cost(String country, double cost) {}

    @Test
    void chargesByWeight(@TempDir Path folder) {
        TemplateTester.of(new Shipping())
                .source("Shipments", ShipmentFields.TYPE, List.of(new Shipment("IT", 0.1), new Shipment("IT", 0.2)))
                .value("Rate", Types.FLOAT, 10.0)
                .in(folder)
                .assertRows("Costs", CostFields.TYPE, List.of(new Cost("IT", 3.0)));
    }
}
