package embedding;

import dev.edk.dsl.*;
import java.util.List;

public final class Stock implements TemplateDefinition {
    @Schema
    record Shelf(String product, long count) {}

    @Override
    public Template define(Variables vars) {
        var shelves = new SourceBuilder("Shelves")
                .value(ShelfFields.TYPE, List.of(new Shelf("tea", 3), new Shelf("jam", 12)))
                .outputStream();
        var least = new SourceBuilder("Least").value(5L).outputStream();
        return Template.of(new PipelineBuilder("Low").from(shelves).filter(f -> f.count.lessThan(least.value())));
    }
}
