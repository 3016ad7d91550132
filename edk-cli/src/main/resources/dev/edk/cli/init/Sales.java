package PACKAGE;

import static dev.edk.dsl.Aggregations.*;

import dev.edk.dsl.*;
import java.math.BigDecimal;
import java.time.LocalDate;

public final class Sales implements TemplateDefinition {
    @Schema
    record Sale(
            LocalDate day,
            String region,
            String product,
            long quantity,
            @Decimal(precision = 9, scale = 2) BigDecimal unitPrice) {}

    @Override
    public Template define(Variables vars) {
        var sales = new SourceBuilder("Sales").file(SaleFields.TYPE, vars.string("file", "data/sales.csv"));

        var byRegion = new PipelineBuilder("By Region")
                .from(sales.outputStream())
                .aggregate(sale -> sale.region, sale -> new Row() {
                    IntegerExpr orders = Count();
                    DecimalExpr revenue = Sum(sale.unitPrice.times(sale.quantity));
                    StringExpr favourite = Mode(sale.product);
                });

        return Template.of(byRegion);
    }
}
