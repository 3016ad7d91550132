package dev.edk.tests.service;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;

import dev.edk.deploy.*;
import dev.edk.dsl.*;
import dev.edk.tests.Sandbox;
import java.util.*;

/** The template of these tests: uses that arrive, plans by tenant, and a bill for each tenant. */
final class Billing {
    static final String USES = "Writeable.Uses";
    static final String PLANS = "Writeable.Plans";
    static final String BILLS = "Pipeline.Bills";

    @Schema
    record Use(String tenant, long units) {}

    @Schema
    record Plan(@Column("Tenant name") String tenant, long cents) {}

    @Schema
    record Bill(String tenant, long cents) {}

    private Billing() {}

    static CollectionStream<?> bills() {
        return bills(new SourceBuilder("Uses").feed(UseFields.TYPE).outputStream());
    }

    static CollectionStream<?> bills(CollectionStream<UseFields> uses) {
        var plans = new SourceBuilder("Plans")
                .feed(PlanFields.TYPE)
                .keyBy(f -> f.tenant)
                .outputStream();
        return new PipelineBuilder("Bills")
                .from(uses)
                .errorEvery(f -> f.units.lessThan(0), f -> Const("negative"))
                .lookup(plans, f -> f.tenant, p -> p.tenant)
                .aggregate(f -> f.tenant, f -> new Row() {
                    IntegerExpr cents = Sum(f.units.times(plans.of(f).cents));
                })
                .outputStream();
    }

    /** Deploys it with the plans a at 2 and b at 3, as batch 1 of "queue". */
    static void start(Sandbox box) {
        box.deploy(bills());
        box.edk.write(
                Batch.from("queue", 1).upsert(PLANS, PlanFields.TYPE, List.of(new Plan("a", 2), new Plan("b", 3))));
    }

    static Batch using(Batch batch, String tenant, long units) {
        return batch.append(USES, UseFields.TYPE, List.of(new Use(tenant, units)));
    }

    static OptionalLong position(Edk edk) {
        try (Snapshot now = edk.snapshot()) {
            return now.position("queue");
        }
    }
}
