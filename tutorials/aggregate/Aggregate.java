package aggregate;

import static dev.edk.dsl.Aggregations.*;

import dev.edk.dsl.*;
import java.util.Map;

public final class Aggregate implements TemplateDefinition {
    @Schema
    record Item(String category, long value) {}

    @Override
    public Template define(Variables vars) {
        var source = new SourceBuilder("My Source")
                .value(
                        ItemFields.TYPE,
                        Map.of(
                                "0",
                                new Item("a", 0),
                                "1",
                                new Item("b", 15),
                                "2",
                                new Item("a", 25),
                                "3",
                                new Item("b", 55)));

        var grouped = new PipelineBuilder("My Pipeline")
                .from(source.outputStream())
                .aggregate(fields -> fields.category, fields -> new Row() {
                    StringExpr category = Unique(fields.category);
                    IntegerExpr sum_of_value = Sum(fields.value);
                });

        var overall = new PipelineBuilder("My Other Pipeline")
                .from(source.outputStream())
                .aggregate(fields -> new Row() {
                    IntegerExpr sum_of_value = Sum(fields.value);
                });

        return Template.of(source, grouped, overall);
    }
}
