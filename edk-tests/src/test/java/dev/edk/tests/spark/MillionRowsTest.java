package dev.edk.tests.spark;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.engine.Settings;
import dev.edk.tests.Sandbox;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark as users have it, with generated code and adaptive plans, on enough rows to shuffle. */
@Tag("spark")
@Tag("quick")
class MillionRowsTest {
    private static final long ORDERS = 1_000_000;
    private static final long CUSTOMERS = 1000;
    private static final long REGIONS = 4;

    @Schema
    record Purchase(
            long id,
            long customer,
            @Decimal(precision = 9, scale = 2) BigDecimal amount,
            double weight) {}

    @Schema
    record Buyer(long id, long region) {}

    /** Order i is customer i mod 1,000's, and so region i mod 4's. It costs i cents and weighs a quarter. */
    @Test
    void theLatestOrdersOfEachCustomerAreTotalledByRegion(@TempDir Path folder) {
        Sandbox box = new Sandbox(folder, Settings.defaults().withEngine("spark"));
        duck("COPY (SELECT range AS id, range % " + CUSTOMERS
                + " AS customer, CAST(range * 0.01 AS DECIMAL(9, 2)) AS amount, 0.25::DOUBLE AS weight FROM range("
                + ORDERS + ")) TO '" + folder.resolve("orders.parquet") + "'");
        var buyers = source(
                "Buyers",
                BuyerFields.TYPE,
                LongStream.range(0, CUSTOMERS)
                        .mapToObj(id -> new Buyer(id, id % REGIONS))
                        .toList());
        box.deploy(from(
                        "Regions",
                        new SourceBuilder("Orders")
                                .file(PurchaseFields.TYPE, "orders.parquet")
                                .outputStream())
                .filter(f -> RowNumber()
                        .over(PartitionBy(f.customer).orderBy(f.id.descending()))
                        .lessThanOrEqualTo(ORDERS / CUSTOMERS / 2))
                .innerJoin(buyers, f -> f.customer, f -> f.id, (order, buyer) -> new Row() {
                    IntegerExpr region = buyer.region;
                    DecimalExpr amount = order.amount;
                    FloatExpr weight = order.weight;
                })
                .aggregate(f -> f.region, f -> new Row() {
                    IntegerExpr orders = Count();
                    DecimalExpr amount = Sum(f.amount);
                    IntegerExpr weight = Sum(f.weight).toInteger(RoundingMode.UNNECESSARY);
                }));

        long each = ORDERS / 2 / REGIONS;
        assertThat(box.rows("Regions"))
                .containsExactlyElementsOf(LongStream.range(0, REGIONS)
                        .mapToObj(region -> region + "," + each + ","
                                + BigDecimal.valueOf(each * (ORDERS / 2 + region) + REGIONS * each * (each - 1) / 2, 2)
                                + "," + each / 4)
                        .toList());
    }
}
