package survey;

import static dev.edk.dsl.Aggregations.*;

import dev.edk.dsl.*;
import java.math.RoundingMode;

public final class Survey implements TemplateDefinition {
    @Schema
    record Answer(@Description("Where the person lives") String region, long age, Long hours, double weight) {}

    @Override
    public Template define(Variables vars) {
        var answers = new SourceBuilder("Answers")
                .file(AnswerFields.TYPE, "answers.csv")
                .outputStream();
        var regions = new PipelineBuilder("Regions").from(answers).aggregate(f -> f.region, f -> new Row() {
            @Description("The people whom the answers stand for")
            FloatExpr people = Sum(f.weight);

            @Description("Hours of sport in a month, on average")
            FloatExpr hours = Mean(f.hours).surveyWeightedBy(f.weight).round(2, RoundingMode.HALF_UP);

            @Description("Hours of sport in a month, the median")
            IntegerExpr usual = Median(f.hours).surveyWeightedBy(f.weight);
        });
        var trend = new PipelineBuilder("Trend").from(answers).aggregate(f -> {
            Regression fit = LinearRegression(f.hours, f.age).surveyWeightedBy(f.weight);
            return new Row() {
                FloatExpr perYear = fit.coefficients.get(0).round(3, RoundingMode.HALF_UP);
                FloatExpr error = fit.standardErrors.get(0).round(3, RoundingMode.HALF_UP);
            };
        });
        return Template.of(regions, trend);
    }
}
