package validate;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;

import dev.edk.dsl.*;
import java.util.Map;

public final class Validate implements TemplateDefinition {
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
        long most = vars.integer("most", 100);

        var checked = new PipelineBuilder("Checked")
                .from(source.outputStream())
                .error(f -> Count().equalTo(0), f -> Const("There are no items"))
                .warnEvery(f -> f.value.equalTo(0), f -> StringJoin("Nothing in ", f.category))
                .errorEvery(f -> f.value.greaterThan(most), f -> StringJoin(f.value, " is too much"));

        return Template.of(checked);
    }
}
