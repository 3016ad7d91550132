package finance;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;

import dev.edk.dsl.*;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;

/** A monthly report in dollars, from daily files in which a later revision corrects an invoice. */
public final class Finance implements TemplateDefinition {
    @Schema
    record Invoice(
            String id,
            long revision,
            LocalDate day,
            String region,
            String customer,
            String currency,
            @Decimal(precision = 12, scale = 2) BigDecimal amount) {}

    @Schema
    record Rate(
            String currency,
            LocalDate since,

            @Column("USD per unit") @Decimal(precision = 12, scale = 6)
            BigDecimal rate) {}

    @Override
    public Template define(Variables vars) {
        var invoices = new SourceBuilder("Invoices")
                .describedAs("Invoices and their corrections, as each drop brought them")
                .files(InvoiceFields.TYPE, "drops", "*.csv")
                .outputStream();
        var rates = new SourceBuilder("Rates")
                .describedAs("Exchange rates, each valid until the next")
                .file(RateFields.TYPE, "rates.csv")
                .outputStream();
        var large = new SourceBuilder("Large Amount")
                .describedAs("An invoice above so many dollars gives a warning")
                .value(new BigDecimal("5000.00"))
                .outputStream();

        var converted = new PipelineBuilder("Converted")
                .describedAs("The latest revision of each invoice, in dollars at the rate of its day")
                .from(invoices)
                .errorEvery(f -> f.amount.lessThan(0), f -> StringJoin(f.id, " in ", FileOf(f), " is negative"))
                .latestBy(f -> f.id, f -> f.revision)
                .asOfJoin(
                        rates,
                        f -> f.currency,
                        r -> r.currency,
                        f -> f.day,
                        r -> r.since,
                        (f, r) -> new InvoiceFields(f) {
                            DecimalExpr usd = f.amount.times(r.rate).round(2, RoundingMode.HALF_EVEN);
                            StringExpr month = f.day.format("yyyy-MM");
                        })
                .warnEvery(f -> f.usd.greaterThan(large.value()), f -> StringJoin(f.id, " is worth ", f.usd))
                .outputStream();

        var monthly = new PipelineBuilder("Monthly")
                .describedAs("Revenue in dollars for each month and region")
                .from(converted)
                .aggregate(f -> Row.of(f.month, f.region), f -> new Row() {
                    IntegerExpr count = Count();
                    IntegerExpr corrected = Count().where(f.revision.greaterThan(1));

                    @Column("Revenue USD")
                    DecimalExpr revenue = Sum(f.usd);
                });

        var top = new PipelineBuilder("Top Customers")
                .describedAs("The customers with the most revenue in each region")
                .from(converted)
                .aggregate(f -> Row.of(f.region, f.customer), f -> new Row() {
                    StringExpr region = f.region;
                    DecimalExpr revenue = Sum(f.usd);
                })
                .topBy(f -> f.region, f -> f.revenue.descending(), vars.integer("top", 2));

        return Template.of(
                top,
                new SinkBuilder("Report")
                        .file("out/monthly.csv")
                        .from(monthly.outputStream(), f -> f.revenue.descending()));
    }
}
