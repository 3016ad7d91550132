package weather;

import static dev.edk.dsl.Aggregations.*;

import dev.edk.dsl.*;
import java.math.RoundingMode;
import java.time.LocalDate;

/** Four years of daily weather in Seattle. Rain is in millimetres, and temperatures are in degrees Celsius. */
public final class Weather implements TemplateDefinition {
    @Schema
    record Day(LocalDate date, double precipitation, double tempMax, double tempMin, String weather) {}

    @Override
    public Template define(Variables vars) {
        var days = new SourceBuilder("Days")
                .describedAs("Seattle's weather on each day")
                .file(DayFields.TYPE, "seattle-weather.csv")
                .outputStream();

        var byYear = new PipelineBuilder("By Year")
                .describedAs("Each year's rain, its usual weather and its hottest day")
                .from(days)
                .aggregate(
                        day -> new Row() {
                            IntegerExpr year = day.date.year();
                        },
                        day -> new Row() {
                            FloatExpr rain = Sum(day.precipitation).round(1, RoundingMode.HALF_EVEN);
                            IntegerExpr wetDays = Count().where(day.precipitation.greaterThan(0));
                            StringExpr usual = Mode(day.weather);
                            DateExpr hottest = FindMaximum(day.date, day.tempMax);
                        });

        var byKind = new PipelineBuilder("By Kind")
                .describedAs("How often each kind of weather came, and how warm it was")
                .from(days)
                .aggregate(day -> day.weather, day -> new Row() {
                    IntegerExpr count = Count();
                    FloatExpr medianHigh = Median(day.tempMax);
                    FloatExpr coldest = Minimum(day.tempMin);
                });

        return Template.of(byYear, byKind);
    }
}
