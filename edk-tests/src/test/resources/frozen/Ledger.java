import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.dsl.Groupers.*;

import dev.edk.dsl.*;
import java.math.BigDecimal;
import java.time.*;
import java.util.*;

/** Every kind of stream, step and expression that format 1 stores. It must compile, unchanged, in every later version. */
public final class Ledger implements TemplateDefinition {
    @Schema
    record Sale(String id, String shop, Instant at, long qty, @Decimal(precision = 9, scale = 2) BigDecimal amount, double kg) {}

    @Schema
    record Shop(String shop, @Column("Shop name") String name) {}

    @Schema
    record Target(long qty) {}

    record Product() implements Aggregator<IntegerExpr, Long, Long, IntegerExpr, Long> {
        public DataType<IntegerExpr, Long> input() { return Types.INTEGER; }
        public DataType<IntegerExpr, Long> output() { return Types.INTEGER; }
        public Mode mode() { return Mode.MERGES; }
        public Long start() { return 1L; }
        public Long add(Long state, Long value) { return state * value; }
        public Long merge(Long earlier, Long later) { return earlier * later; }
        public Long finish(Long state) { return state; }
    }

    record Upper() implements Bucketer<StringExpr, String, StringExpr, String> {
        public DataType<StringExpr, String> input() { return Types.STRING; }
        public DataType<StringExpr, String> output() { return Types.STRING; }
        public List<String> keys(String shop) { return List.of(shop.toUpperCase(Locale.ROOT)); }
    }

    @Override
    public Template define(Variables vars) {
        var files = new SourceBuilder("Sales").files(SaleFields.TYPE, "sales", "*.csv").rejectBadRows(0.5);
        var sales = files.outputStream();
        var shops = new SourceBuilder("Shops").file(ShopFields.TYPE, "shops.csv").keyBy(s -> s.shop).outputStream();
        var archive = new SourceBuilder("Archive").external(TargetFields.TYPE, "archive").outputStream();
        var rate = new SourceBuilder("Rate").value(2L).outputStream();
        var targets = new SourceBuilder("Targets").writeable(Types.STRING, TargetFields.TYPE).outputStream();
        var unset = new SourceBuilder("Unset").writeable(Types.INTEGER).outputStream();
        var totals = new PipelineBuilder("Totals").from(sales).aggregate(f -> f.shop, f -> new Row() {
            IntegerExpr n = Count(), qty = Sum(f.qty);
            DecimalExpr amount = Sum(f.amount);
            FloatExpr kg = Sum(f.kg);
        }).outputStream();
        var parts = List.<TemplatePart>of(
                new SinkBuilder("Out").file("out/totals.csv").from(totals, f -> f.qty.descending()),
                new PipelineBuilder("Products").from(sales).aggregate(f -> Buckets(new Upper(), f.shop), f -> new Row() {
                    IntegerExpr product = Custom(new Product(), f.qty.times(rate.value()));
                }),
                new PipelineBuilder("Named").from(sales)
                        .warnEvery(f -> f.qty.greaterThan(4), f -> StringJoin(f.id, " is large"))
                        .lookup(shops, f -> f.shop, s -> s.shop, (f, s) -> new SaleFields(f) { StringExpr name = s.name; })
                        .filter(f -> f.qty.greaterThan(1))
                        .select(f -> new Row() {
                            StringExpr name = f.name;
                            IntegerExpr running = Sum(f.qty).over(PartitionBy(f.shop).orderBy(f.at).cumulative());
                        }),
                new PipelineBuilder("Cross").from(sales).crosstab(f -> f.shop, f -> f.at.dayOfMonth(), f -> new Row() {
                    IntegerExpr qty = Sum(f.qty);
                }),
                new PipelineBuilder("Doubled").from(targets)
                        .disaggregate(f -> ArrayOf(f.qty, Const(1)).map(x -> x.times(2)), (f, x) -> new Row() { IntegerExpr twice = x; }),
                new PipelineBuilder("Both").from(targets).concatenate("origin", "new", Map.of("old", archive))
                        .aggregate(f -> new Row() { IntegerExpr qty = Sum(f.qty); }),
                new PipelineBuilder("Latest").from(sales).latestBy(f -> f.shop, f -> f.at).topBy(f -> f.qty.descending(), 1)
                        .keyBy(f -> f.id).select(f -> Row.of(f.qty)),
                new PipelineBuilder("Daily").from(files.watermark(f -> f.at, Duration.ZERO).outputStream())
                        .aggregate(f -> Tumbling(f.at, Duration.ofDays(1)).start, f -> new Row() { IntegerExpr n = Count(); }),
                new PipelineBuilder("Waits").from(unset).transform(x -> x.plus(1)));
        if (!vars.bool("database", false)) {
            return Template.of(parts);
        }
        var database = Jdbc.at("jdbc:postgresql://localhost/ledger").user("ledger").passwordFrom("LEDGER_PASSWORD");
        return Template.of(new SinkBuilder("Copy").table(database, "public.copy")
                .from(new SourceBuilder("Rows").query(TargetFields.TYPE, database, "SELECT 1 AS qty").outputStream()));
    }
}
