package billing;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;

import dev.edk.dsl.*;

/** Prices each use by its tenant's plan, and keeps a bill for each tenant. */
public final class Billing implements TemplateDefinition {
    @Schema
    record Use(String tenant, long units) {}

    @Schema
    record Plan(String tenant, long centsPerUnit) {}

    @Schema
    record Bill(String tenant, long units, long cents) {}

    @Override
    public Template define(Variables vars) {
        var uses = new SourceBuilder("Uses").feed(UseFields.TYPE).outputStream();
        var plans = new SourceBuilder("Plans")
                .feed(PlanFields.TYPE)
                .keyBy(f -> f.tenant)
                .outputStream();
        var bills = new PipelineBuilder("Bills")
                .from(uses)
                .errorEvery(f -> f.units.lessThan(0), f -> Const("A use cannot be negative"))
                .lookup(plans, f -> f.tenant, plan -> plan.tenant)
                .aggregate(f -> f.tenant, f -> new Row() {
                    IntegerExpr units = Sum(f.units);
                    IntegerExpr cents = Sum(f.units.times(plans.of(f).centsPerUnit));
                });
        return Template.of(bills);
    }
}
