import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;

import dev.edk.dsl.*;
import java.time.LocalDate;
import java.time.Period;
import org.jspecify.annotations.Nullable;

public class Depot implements TemplateDefinition {
    @Schema
    record Load(LocalDate day, @Column(formerly = "kg") long weight, @Column(optional = true) @Nullable String bay) {}

    @Schema
    record Truck(String plate, long axles) {}

    @Override
    public Template define(Variables vars) {
        var trucks = new SourceBuilder("Trucks").file(TruckFields.TYPE, "trucks.csv").outputStream();
        if (vars.bool("theirs", false)) {
            return Template.of(trucks);
        }
        var loads = new SourceBuilder("Loads").files(LoadFields.TYPE, "in", "*.csv").keepRemoved().outputStream();
        var theirs = new SourceBuilder("Theirs").workspace(TruckFields.TYPE, "fleet", "Trucks").keyBy(f -> f.plate);
        return Template.of(
                new PipelineBuilder("Weight")
                        .from(loads)
                        .expectFresh(f -> f.day, Period.ofDays(30))
                        .rejectEvery(f -> f.weight.lessThan(0).or(f.day.greaterThan(Today())), "impossible")
                        .aggregate(f -> Sum(f.weight)),
                new PipelineBuilder("Fleet")
                        .formerly("Lorries")
                        .from(theirs.outputStream())
                        .versions(f -> f.plate)
                        .endingDeleted());
    }
}
