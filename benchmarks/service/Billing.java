package service;

import static dev.edk.dsl.Aggregations.*;

import dev.edk.deploy.*;
import dev.edk.dsl.*;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Uses that go through a lookup of their tenants' plans into a total for each tenant. */
public final class Billing implements TemplateDefinition {
    static final int TENANTS = 1000;
    static final int BATCH_ROWS = 300;

    @Schema
    record Use(String tenant, long units) {}

    @Schema
    record Plan(String tenant, long cents) {}

    @Schema
    record Bill(String tenant, long cents) {}

    @Override
    public Template define(Variables vars) {
        var uses = new SourceBuilder("Uses").feed(UseFields.TYPE).outputStream();
        var plans = new SourceBuilder("Plans")
                .feed(PlanFields.TYPE)
                .keyBy(f -> f.tenant)
                .outputStream();
        return Template.of(new PipelineBuilder("Bills")
                .from(uses)
                .lookup(plans, f -> f.tenant, p -> p.tenant)
                .aggregate(f -> f.tenant, f -> new Row() {
                    IntegerExpr cents = Sum(f.units.times(plans.of(f).cents));
                }));
    }

    static String tenant(int number) {
        return "tenant " + number;
    }

    static List<Plan> plans() {
        return IntStream.range(0, TENANTS)
                .mapToObj(i -> new Plan(tenant(i), 1 + i % 7))
                .toList();
    }

    static List<Use> uses(long sequence) {
        Random random = new Random(sequence);
        return Stream.generate(() -> new Use(tenant(random.nextInt(TENANTS)), random.nextInt(100)))
                .limit(BATCH_ROWS)
                .toList();
    }

    static Edk start(Path folder) {
        Edk edk = Edk.open(folder);
        edk.deploy(Template.define(new Billing(), Map.of()), folder);
        edk.write(Batch.of().upsert("Writeable.Plans", PlanFields.TYPE, plans()));
        return edk;
    }

    static void write(Edk edk, long sequence) {
        edk.write(Batch.from("queue", sequence).append("Writeable.Uses", UseFields.TYPE, uses(sequence)));
    }
}
