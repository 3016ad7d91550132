package service;

import static dev.edk.dsl.Aggregations.*;

import dev.edk.dsl.*;
import dev.edk.testkit.TemplateTester;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Prints the median milliseconds of one test with one assertion. It also runs on the libraries of earlier versions. */
public final class Assertions implements TemplateDefinition {
    private static final int TESTS = 200;

    @Schema
    record Shipment(String country, long kilos) {}

    @Override
    public Template define(Variables vars) {
        var shipments = new SourceBuilder("Shipments")
                .file(ShipmentFields.TYPE, "shipments.csv")
                .outputStream();
        return Template.of(new PipelineBuilder("Loads").from(shipments).aggregate(f -> f.country, f -> new Row() {
            IntegerExpr kilos = Sum(f.kilos);
        }));
    }

    /** Takes a folder to work in. */
    public static void main(String[] args) throws SQLException {
        List<Double> times = new ArrayList<>();
        for (long i = 0; i < TESTS; i++) {
            long kilos = i;
            times.add(Timing.millis(() -> TemplateTester.of(new Assertions())
                    .source("Shipments", ShipmentFields.TYPE, List.of(new Shipment("IT", kilos), new Shipment("IT", 2)))
                    .in(Path.of(args[0]))
                    .assertRows("Loads", ShipmentFields.TYPE, List.of(new Shipment("IT", kilos + 2)))));
        }
        System.out.println(Timing.median(times.subList(TESTS / 2, TESTS)));
    }
}
