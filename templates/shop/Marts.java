package shop;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;

import dev.edk.dsl.*;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Period;
import java.time.temporal.ChronoUnit;

/** What people read. */
final class Marts {
    private Marts() {}

    static CollectionStream<?> daily(CollectionStream<LineFields> lines) {
        return new PipelineBuilder("Daily")
                .describedAs("Each day's revenue, and its average over a week. A day without sales counts as zero.")
                .from(lines)
                .aggregate(f -> f.day, f -> new Row() {
                    DecimalExpr revenue = Sum(f.revenue);
                })
                .fillGaps(f -> lines.of(f).day, ChronoUnit.DAYS)
                .select(f -> new Row() {
                    DecimalExpr revenue = f.revenue.orElse(BigDecimal.ZERO);
                    DecimalExpr weekAverage = Mean(revenue)
                            .over(PartitionBy().orderBy(lines.of(f).day).range(Period.ofDays(6)))
                            .round(2, RoundingMode.HALF_UP);
                });
    }

    static CollectionStream<?> retention(CollectionStream<LineFields> lines) {
        var visits = lines.select(f -> new Row() {
            IntegerExpr customer = f.customer;
            DateExpr month = f.day.startOfMonth();
            DateExpr cohort = Minimum(month).over(PartitionBy(customer));
            IntegerExpr age = month.year()
                    .minus(cohort.year())
                    .times(12)
                    .plus(month.month())
                    .minus(cohort.month());
        });
        return new PipelineBuilder("Retention")
                .describedAs("Of the customers who first bought in a month, the share who bought so many months later")
                .from(visits)
                .aggregate(f -> Row.of(f.cohort, f.age), f -> new Row() {
                    IntegerExpr buyers = DistinctCount(f.customer);
                })
                .select(f -> new Row() {
                    IntegerExpr buyers = f.buyers;
                    FloatExpr retained = buyers.dividedBy(Maximum(buyers).over(PartitionBy(visits.of(f).cohort)));
                });
    }

    static CollectionStream<?> revenue(CollectionStream<LineFields> lines) {
        return new PipelineBuilder("Revenue")
                .describedAs("Revenue and orders by the customer's region and tier on the day of the order")
                .from(lines)
                .rollup(f -> Row.of(f.region, f.tier), f -> new Row() {
                    DecimalExpr revenue = Sum(f.revenue);
                    IntegerExpr orders = DistinctCount(f.order);
                });
    }

    static CollectionStream<?> categories(CollectionStream<LineFields> lines) {
        return new PipelineBuilder("Categories")
                .describedAs("Revenue by product category, the greatest first")
                .from(lines)
                .aggregate(f -> f.category, f -> new Row() {
                    DecimalExpr revenue = Sum(f.revenue);
                })
                .orderBy(f -> f.revenue.descending());
    }
}
