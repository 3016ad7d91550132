import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;

import dev.edk.dsl.*;
import java.util.List;

/** Regressions whose whole results later steps read. */
public final class Fits implements TemplateDefinition {
    @Schema
    record Pair(long x, long y) {}

    @Override
    public Template define(Variables vars) {
        var pairs = new SourceBuilder("Pairs")
                .value(PairFields.TYPE, List.of(new Pair(0, 1), new Pair(1, 3), new Pair(2, 5)))
                .outputStream();
        var whole = new PipelineBuilder("Whole").from(pairs).aggregate(f -> LinearRegression(f.y, f.x));
        return Template.of(new PipelineBuilder("Slopes")
                .from(pairs)
                .select(f -> new Row() {
                    Regression fit = LinearRegression(f.y, f.x).over(PartitionBy());
                })
                .select(f -> new Row() {
                    FloatExpr sum = f.fit.coefficients.get(0).plus(whole.outputStream().value().intercept);
                }));
    }
}
