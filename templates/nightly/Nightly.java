package nightly;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;

import dev.edk.dsl.*;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.Period;
import org.jspecify.annotations.Nullable;

/** A job that runs each night, on files that are archived once they are loaded. */
public final class Nightly implements TemplateDefinition {
    @Schema
    record Sale(
            LocalDate day,
            String shop,

            @Column(formerly = "amt") @Decimal(precision = 12, scale = 2)
            BigDecimal amount,

            @Column(optional = true) @Nullable String channel) {}

    @Schema
    record Shop(String shop, String manager) {}

    @Override
    public Template define(Variables vars) {
        var sales = new SourceBuilder("Sales")
                .files(SaleFields.TYPE, "landing", "*.csv")
                .keepRemoved()
                .outputStream();
        var shops =
                new SourceBuilder("Shops").file(ShopFields.TYPE, "shops.csv").outputStream();

        var valid = new PipelineBuilder("Valid")
                .from(sales)
                .expectFresh(f -> f.day, Period.ofDays(2))
                .rejectEvery(f -> f.amount.lessThan(0), f -> StringJoin(f.shop, " has a negative amount"))
                .outputStream();

        var monthly = new PipelineBuilder("Monthly")
                .from(valid)
                .aggregate(
                        f -> new Row() {
                            DateExpr month = f.day.startOfMonth();
                        },
                        f -> new Row() {
                            DecimalExpr amount = Sum(f.amount);
                        });

        var lastWeek = new PipelineBuilder("LastWeek")
                .from(valid)
                .filter(f -> f.day.greaterThan(Today().plusDays(-7)));

        var managers = new PipelineBuilder("Managers")
                .formerly("ShopHistory")
                .from(shops)
                .versions(f -> f.shop)
                .endingDeleted();

        return Template.of(monthly, lastWeek, managers);
    }
}
