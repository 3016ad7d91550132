package concatenate;

import dev.edk.dsl.*;
import java.util.List;
import java.util.Map;

public final class Concatenate implements TemplateDefinition {
    @Schema
    record Sale(String product, long quantity) {}

    @Override
    public Template define(Variables vars) {
        var shop = new SourceBuilder("Shop")
                .value(SaleFields.TYPE, List.of(new Sale("tea", 2)))
                .outputStream();
        var web = new SourceBuilder("Web")
                .value(SaleFields.TYPE, List.of(new Sale("tea", 5), new Sale("jam", 1)))
                .outputStream();
        return Template.of(new PipelineBuilder("All").from(shop).concatenate("channel", "shop", Map.of("web", web)));
    }
}
