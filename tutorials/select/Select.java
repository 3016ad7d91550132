package select;

import static dev.edk.dsl.Expressions.*;

import dev.edk.dsl.*;
import java.util.List;

public final class Select implements TemplateDefinition {
    @Schema
    record Line(String product, long quantity, long cents) {}

    @Override
    public Template define(Variables vars) {
        var lines = new SourceBuilder("Lines")
                .value(LineFields.TYPE, List.of(new Line("tea", 3, 250), new Line("jam", 1, 400)));
        var totals = new PipelineBuilder("Totals")
                .from(lines.outputStream())
                .select(f -> new LineFields(f) {
                    IntegerExpr total = f.quantity.times(f.cents);
                    StringExpr size = IfElse(f.quantity.greaterThan(1), "several", "one");
                })
                .select(f -> Row.of(f.product, f.size, f.total));
        return Template.of(totals);
    }
}
