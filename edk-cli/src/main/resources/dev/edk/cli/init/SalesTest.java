package PACKAGE;

import dev.edk.dsl.Decimal;
import dev.edk.dsl.Schema;
import dev.edk.testkit.TemplateTester;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SalesTest {
    @Schema
    record Total(String region, long orders, @Decimal(precision = 18, scale = 2) BigDecimal revenue) {}

    @Test
    void addsUpEachRegion(@TempDir Path folder) {
        var day = LocalDate.of(2024, 1, 8);
        TemplateTester.of(new Sales())
                .source("Sales", SaleFields.TYPE, List.of(
                        new Sales.Sale(day, "north", "tea", 2, new BigDecimal("1.50")),
                        new Sales.Sale(day, "north", "jam", 1, new BigDecimal("4.25"))))
                .in(folder)
                .assertRows("By Region", TotalFields.TYPE, List.of(new Total("north", 2, new BigDecimal("7.25"))));
    }
}
