package windows;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Groupers.*;

import dev.edk.dsl.*;
import java.time.Duration;
import java.time.Instant;

public final class Windows implements TemplateDefinition {
    @Schema
    record Call(Instant time, long minutes) {}

    @Override
    public Template define(Variables vars) {
        var calls =
                new SourceBuilder("Calls").file(CallFields.TYPE, "calls.csv").outputStream();
        var hourly = new PipelineBuilder("Hourly")
                .from(calls)
                .aggregate(f -> Tumbling(f.time, vars.duration("size", Duration.ofHours(1))), (f, window) -> new Row() {
                    DateTimeExpr start = window.start;
                    DateTimeExpr end = window.end;
                    IntegerExpr minutes = Sum(f.minutes);
                })
                .select(f -> new Row(f) {
                    IntegerExpr soFar =
                            Sum(f.minutes).over(PartitionBy().orderBy(f.start).cumulative());
                });
        return Template.of(hourly);
    }
}
