import static dev.edk.dsl.Aggregations.*;

import dev.edk.dsl.*;

/** What format 2 keeps for a refresh: packed files, batches, an index of keys and partial results. */
public final class Meters implements TemplateDefinition {
    @Schema
    record Reading(long meter, long revision, long units) {}

    @Override
    public Template define(Variables vars) {
        var readings = new SourceBuilder("Readings").files(ReadingFields.TYPE, "readings", "*.csv").outputStream();
        var current = new PipelineBuilder("Current").from(readings).latestBy(f -> f.meter, f -> f.revision).outputStream();
        return Template.of(new PipelineBuilder("Total").from(current).aggregate(f -> Sum(f.units)));
    }
}
