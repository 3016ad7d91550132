import static dev.edk.dsl.Aggregations.*;

import dev.edk.dsl.*;
import org.jspecify.annotations.Nullable;

/** The sources and sinks of format 2 that lie in tables and databases. It must compile, unchanged, in every later version. */
public final class Lake implements TemplateDefinition {
    @Schema
    record Purchase(long id, @Nullable Long n, @Nullable String region) {}

    @Schema
    record Stock(long id, long version, long units) {}

    @Override
    public Template define(Variables vars) {
        var database = Jdbc.at("jdbc:sqlite:stock.db");
        var delta = new SourceBuilder("Delta").delta(PurchaseFields.TYPE, "orders").outputStream();
        if (vars.bool("copy", false)) {
            return Template.of(new SinkBuilder("Copy").iceberg("copy").from(delta).partitionBy("region"));
        }
        var iceberg = new SourceBuilder("Iceberg").iceberg(PurchaseFields.TYPE, "copy").outputStream();
        var stock = new SourceBuilder("Stock").query(StockFields.TYPE, database, "SELECT * FROM stock")
                .incremental(f -> f.id, f -> f.version).outputStream();
        var factor = new SourceBuilder("Factor").value(1L).outputStream();
        var units = new PipelineBuilder("Units").from(stock).aggregate(f -> f.id.remainder(2), f -> new Row() {
            IntegerExpr units = Sum(f.units).times(factor.value());
        }).outputStream();
        return Template.of(
                new PipelineBuilder("FromDelta").from(delta).aggregate(f -> Sum(f.id).times(factor.value())),
                new PipelineBuilder("FromIceberg").from(iceberg).filter(f -> f.region.equalTo("south")).aggregate(f -> Sum(f.n).times(factor.value())),
                new SinkBuilder("Table").table(Jdbc.at("jdbc:sqlite:out.db"), "units").from(units),
                new SinkBuilder("Published").iceberg("units").from(units));
    }
}
