package bookings;

import static dev.edk.dsl.Aggregations.*;

import dev.edk.dsl.*;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;

/** A graph as a business has it: daily files with corrections, a lookup, two sums and a summary of one of them. */
public final class Bookings implements TemplateDefinition {
    @Schema
    record Booking(
            String id,
            long revision,
            LocalDate day,
            long guest,
            long nights,
            @Decimal(precision = 10, scale = 2) BigDecimal price) {}

    @Schema
    record Guest(
            long guest,
            String country,
            String tier,
            @Decimal(precision = 6, scale = 4) BigDecimal rate) {}

    @Override
    public Template define(Variables vars) {
        var bookings = new SourceBuilder("Bookings")
                .files(BookingFields.TYPE, "drops", "*.csv")
                .outputStream();
        var guests =
                new SourceBuilder("Guests").file(GuestFields.TYPE, "guests.csv").outputStream();

        var priced = new PipelineBuilder("Priced")
                .from(bookings)
                .latestBy(f -> f.id, f -> f.revision)
                .lookup(guests, f -> f.guest, g -> g.guest, (f, g) -> new BookingFields(f) {
                    StringExpr country = g.country;
                    DecimalExpr amount = f.price.times(g.rate).round(2, RoundingMode.HALF_UP);
                })
                .outputStream();

        var byDay = new PipelineBuilder("ByDay").from(priced).aggregate(f -> f.day, f -> new Row() {
            DateExpr day = f.day;
            IntegerExpr bookings = Count();
            IntegerExpr nights = Sum(f.nights);
            DecimalExpr revenue = Sum(f.amount);
        });

        var byGuest = new PipelineBuilder("ByGuest")
                .from(priced)
                .aggregate(f -> Row.of(f.guest, f.country), f -> new Row() {
                    StringExpr country = f.country;
                    IntegerExpr bookings = Count();
                    DecimalExpr revenue = Sum(f.amount);
                })
                .outputStream();

        var byCountry = new PipelineBuilder("ByCountry").from(byGuest).aggregate(f -> f.country, f -> new Row() {
            StringExpr country = f.country;
            IntegerExpr guests = Count();
            IntegerExpr bookings = Sum(f.bookings);
            DecimalExpr revenue = Sum(f.revenue);
        });

        return Template.of(byDay, byCountry);
    }
}
