package cliffs;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Expressions.*;

import dev.edk.dsl.*;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.LongStream;

/** Ordinary input and ordinary pipelines on which a tool may be slow. The variable "case" chooses one, and "data" names its file or folder. */
public final class Cliffs implements TemplateDefinition {
    @Schema
    record Sale(
            long id,
            LocalDate day,
            String city,
            String customer,
            long quantity,
            @Decimal(precision = 12, scale = 2) BigDecimal amount,
            double weight) {}

    @Schema
    record Reading(long id, long code, long sensor, LocalDate day, double plain, double odd) {}

    private static final int COLUMNS = 1000;

    @Override
    public Template define(Variables vars) {
        String data = vars.string("data");
        String name = vars.string("case");
        var sales = new SourceBuilder("Sales");
        return switch (name) {
            case "file" -> totals(sales.file(SaleFields.TYPE, data).outputStream());
            case "windows" ->
                totals(sales.file(SaleFields.TYPE, data)
                        .encoding("windows-1252")
                        .outputStream());
            case "folder" -> totals(sales.files(SaleFields.TYPE, data, "*.csv").outputStream());
            case "written" ->
                totals(sales.writeable(Types.INTEGER, SaleFields.TYPE).outputStream());
            default -> {
                var readings = new SourceBuilder("Readings").file(ReadingFields.TYPE, data);
                yield name.equals("none")
                        ? Template.of(readings)
                        : Template.of(pipeline(name, readings.outputStream(), vars.integer("keys", 0)));
            }
        };
    }

    private static Template totals(CollectionStream<SaleFields> sales) {
        return Template.of(new PipelineBuilder("Result").from(sales).aggregate(f -> f.city, f -> new Row() {
            IntegerExpr count = Count();
            StringExpr customer = Maximum(f.customer);
            DateExpr last = Maximum(f.day);
            IntegerExpr quantity = Sum(f.quantity);
            DecimalExpr amount = Sum(f.amount);
            FloatExpr v1 = Sum(f.weight);
        }));
    }

    private static TemplatePart pipeline(String name, CollectionStream<ReadingFields> readings, long keys) {
        var rows = new PipelineBuilder("Result").from(readings);
        var known = readings.filter(f -> f.id.lessThan(keys));
        return switch (name) {
            case "dict" -> {
                var sizes = new PipelineBuilder("Sizes").from(known).aggregate(f -> f.id.times(2), f -> new Row() {
                    IntegerExpr size = Sum(f.sensor);
                });
                yield rows.aggregate(f -> Sum(sizes.outputStream()
                        .value(IntegerExpr.class)
                        .getOrNull(f.code)
                        .integer("size")));
            }
            case "set" -> {
                var codes = new PipelineBuilder("Codes").from(known).aggregate(f -> CollectSet(f.id.times(2)));
                yield rows.filter(f -> codes.outputStream().value().contains(f.code))
                        .aggregate(f -> Count());
            }
            case "lambda" -> {
                var codes = new PipelineBuilder("Codes").from(known).aggregate(f -> CollectSet(f.id.times(2)));
                yield rows.aggregate(f -> Sum(ArrayOf(f.code, f.code.plus(1))
                        .filter(code -> codes.outputStream().value().contains(code))
                        .size()));
            }
            case "nullable" -> {
                var codes = new PipelineBuilder("Codes")
                        .from(known)
                        .aggregate(f -> IfElse(
                                Count().greaterThan(0), CollectSet(f.id.times(2)), Null(Types.set(Types.INTEGER))));
                yield rows.filter(f -> codes.outputStream().value().contains(f.code))
                        .aggregate(f -> Count());
            }
            case "wide select" -> rows.select(f -> wide(i -> f.code.plus(i)));
            case "isIn" ->
                rows.filter(f -> f.code.isIn(
                                LongStream.range(0, keys).map(key -> 2 * key).toArray()))
                        .aggregate(f -> Count());
            case "grouped plain", "grouped odd" ->
                rows.aggregate(f -> f.code, f -> v(Sum(name.endsWith("odd") ? f.odd : f.plain)));
            case "running plain", "running odd" ->
                rows.select(f -> Row.of(Map.of(
                        "id",
                        f.id,
                        "v1",
                        Sum(name.endsWith("odd") ? f.odd : f.plain)
                                .over(PartitionBy(f.sensor).orderBy(f.id).cumulative()))));
            case "wide floats" -> rows.aggregate(f -> f.sensor, f -> wide(i -> Sum(f.plain.plus(i))));
            case "wide integers" -> rows.aggregate(f -> f.sensor, f -> wide(i -> Sum(f.code.plus(i))));
            case "format" -> rows.select(f -> Row.of(Map.of("id", f.id, "text", f.day.format("dd MMM yyyy"))));
            case "median" ->
                rows.select(f -> Row.of(Map.of(
                        "id",
                        f.id,
                        "v1",
                        Median(f.plain).over(PartitionBy(f.sensor).orderBy(f.id).rows(29, 0)))));
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static Row v(Expr<?> value) {
        return Row.of(Map.of("v1", value));
    }

    private static Row wide(IntFunction<Expr<?>> sum) {
        Map<String, Expr<?>> columns = new LinkedHashMap<>();
        for (int i = 1; i <= COLUMNS; i++) {
            columns.put("v" + i, sum.apply(i));
        }
        return Row.of(columns);
    }
}
