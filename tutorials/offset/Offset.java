package offset;

import dev.edk.dsl.*;
import java.util.List;

public final class Offset implements TemplateDefinition {
    @Schema
    record Reading(String meter, long day, long total) {}

    @Override
    public Template define(Variables vars) {
        var readings = new SourceBuilder("Readings")
                .value(
                        ReadingFields.TYPE,
                        List.of(
                                new Reading("gas", 2, 130),
                                new Reading("gas", 1, 100),
                                new Reading("water", 1, 7),
                                new Reading("gas", 3, 135)));
        var usage = new PipelineBuilder("Usage")
                .from(readings.outputStream())
                .offset(f -> f.meter, f -> f.day, -1, (f, before) -> new ReadingFields(f) {
                    IntegerExpr used = f.total.minus(before.total);
                });
        return Template.of(usage);
    }
}
