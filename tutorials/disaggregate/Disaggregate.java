package disaggregate;

import dev.edk.dsl.*;
import java.util.Map;

public final class Disaggregate implements TemplateDefinition {
    @Schema
    record Basket(Map<String, Long> contents) {}

    @Override
    public Template define(Variables vars) {
        var baskets = new SourceBuilder("Baskets")
                .value(
                        BasketFields.TYPE,
                        Map.of("b1", new Basket(Map.of("tea", 2L, "jam", 1L)), "b2", new Basket(Map.of())));
        var lines = new PipelineBuilder("Lines")
                .from(baskets.outputStream())
                .disaggregate(basket -> basket.contents, (basket, name, count) -> new Row() {
                    StringExpr product = name.toUpperCase();
                    IntegerExpr quantity = count;
                });
        return Template.of(lines);
    }
}
