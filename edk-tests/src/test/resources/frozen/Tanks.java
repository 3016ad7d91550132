import static dev.edk.dsl.Aggregations.*;

import dev.edk.dsl.*;
import java.time.LocalDate;

/** What format 3 stores: a log, files of changes, and the states of groups. */
public final class Tanks implements TemplateDefinition {
    @Schema
    record Level(long tank, LocalDate day, long litres) {}

    @Override
    public Template define(Variables vars) {
        var levels = new SourceBuilder("Levels").files(LevelFields.TYPE, "levels", "*.csv").outputStream();
        var price = new SourceBuilder("Price").value(1L).outputStream();
        var current = new PipelineBuilder("Current").from(levels).latestBy(f -> f.tank, f -> f.day).outputStream();
        var worth = new PipelineBuilder("Worth").from(current).aggregate(f -> Sum(f.litres).times(price.value()));
        return Template.of(
                new PipelineBuilder("Past").from(current).versions(f -> f.tank, f -> f.day),
                new SinkBuilder("Report").file("out/worth.csv").from(worth.outputStream()));
    }
}
