package template;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.dsl.Groupers.*;

import dev.edk.dsl.*;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.*;
import java.util.function.Function;

/** The benchmark's pipelines. The variable "only" lists those to deploy. */
public final class Questions implements TemplateDefinition {
    @Schema
    record Fact(String id1, String id2, String id3, long id4, long id5, long id6, long v1, long v2, double v3) {}

    @Schema
    record Label(long id6, String label) {}

    private static final Duration GAP = Duration.ofMinutes(1000);

    private final Map<String, Function<CollectionPipeline<FactFields>, TemplatePart>> all = new HashMap<>();

    private static DateTimeExpr time(FactFields f) {
        return FromEpochMicros(f.id6.times(60_000_000));
    }

    private static Row count(Row rows) {
        return new Row() {
            IntegerExpr n = Count();
        };
    }

    @Override
    public Template define(Variables vars) {
        String path = vars.string("data");
        var source = path.endsWith(".csv")
                ? new SourceBuilder("Facts").file(FactFields.TYPE, path)
                : new SourceBuilder("Facts").files(FactFields.TYPE, path, "*.csv");
        String labelFile = vars.string("labels", "");
        var labels = new SourceBuilder("Labels").file(LabelFields.TYPE, labelFile);
        questions(labels.outputStream());
        operators();
        List<TemplatePart> parts = new ArrayList<>(labelFile.isEmpty() ? List.of(source) : List.of(source, labels));
        Arrays.stream(vars.string("only", "").split(",", -1))
                .filter(name -> !name.isEmpty())
                .forEach(name -> parts.add(all.get(name).apply(new PipelineBuilder(name).from(source.outputStream()))));
        return Template.of(parts);
    }

    private void questions(CollectionStream<LabelFields> labels) {
        all.put(
                "q1",
                p -> p.aggregate(f -> f.id1, f -> new Row() {
                    IntegerExpr v1 = Sum(f.v1);
                }));
        all.put(
                "q2",
                p -> p.aggregate(f -> Row.of(f.id1, f.id2), f -> new Row() {
                    IntegerExpr v1 = Sum(f.v1);
                }));
        all.put(
                "q3",
                p -> p.aggregate(f -> f.id3, f -> new Row() {
                    IntegerExpr v1 = Sum(f.v1);
                    FloatExpr v3 = Mean(f.v3);
                }));
        all.put(
                "q4",
                p -> p.aggregate(f -> f.id4, f -> new Row() {
                    FloatExpr v1 = Mean(f.v1);
                    FloatExpr v2 = Mean(f.v2);
                    FloatExpr v3 = Mean(f.v3);
                }));
        all.put(
                "q5",
                p -> p.aggregate(f -> f.id6, f -> new Row() {
                    IntegerExpr v1 = Sum(f.v1);
                    IntegerExpr v2 = Sum(f.v2);
                    FloatExpr v3 = Sum(f.v3);
                }));
        all.put(
                "q6",
                p -> p.aggregate(f -> Row.of(f.id4, f.id5), f -> new Row() {
                    FloatExpr v1 = Median(f.v3);
                    FloatExpr v2 = StdDev(f.v3);
                }));
        all.put(
                "q7",
                p -> p.aggregate(f -> f.id3, f -> new Row() {
                    IntegerExpr v1 = Maximum(f.v1).minus(Minimum(f.v2));
                }));
        all.put("q8", p -> p.topBy(f -> f.id6, f -> f.v3.descending(), 2).select(f -> Row.of(f.id6, f.v3)));
        all.put(
                "q9",
                p -> p.aggregate(f -> Row.of(f.id2, f.id4), f -> new Row() {
                    FloatExpr v1 = Correlation(f.v1, f.v2).pow(2);
                }));
        all.put(
                "q10",
                p -> p.aggregate(f -> Row.of(f.id1, f.id2, f.id3, f.id4, f.id5, f.id6), f -> new Row() {
                    FloatExpr v3 = Sum(f.v3);
                    IntegerExpr v1 = Count();
                }));
        all.put(
                "join",
                p -> p.innerJoin(labels, f -> f.id6, l -> l.id6, (f, l) -> Row.of(l.label, f.v1))
                        .aggregate(f -> f.string("label"), f -> new Row() {
                            IntegerExpr v1 = Sum(f.integer("v1"));
                        }));
        all.put(
                "session",
                p -> p.aggregate(
                        f -> new Row() {
                            StringExpr id3 = f.id3;
                            Window span = Session(time(f), GAP);
                        },
                        f -> new Row() {
                            IntegerExpr v1 = Count();
                        }));
        all.put(
                "mode",
                p -> p.aggregate(f -> f.id4, f -> new Row() {
                    IntegerExpr usual = Mode(f.v2);
                    DictExpr<StringExpr, IntegerExpr> sums = CollectDictSum(f.id1, f.v1);
                }));
    }

    /** Every grouper and analytic column, for the check of memory and growth. */
    private void operators() {
        Map<String, Function<FactFields, Expr<?>>> groupers = Map.of(
                "Tumbling",
                f -> Tumbling(time(f), Duration.ofHours(1)),
                "Hopping",
                f -> Hopping(time(f), Duration.ofHours(1), Duration.ofMinutes(15)),
                "Session",
                f -> Row.of(Map.of("id3", f.id3, "span", Session(time(f), GAP))),
                "CalendarPeriod",
                f -> CalendarPeriod(time(f), ChronoUnit.DAYS, ZoneId.of("Europe/Berlin")),
                "Bins",
                f -> Bins(f.v3, 0.5),
                "Ranges",
                f -> Ranges(f.v2, Range.below("low", 5), Range.atLeast("high", 5)),
                "Quantiles",
                f -> Quantiles(f.v3, 10),
                "PerElement",
                f -> PerElement(ArrayOf(f.id1, f.id2).toSet()));
        groupers.forEach((name, key) -> all.put(name, p -> p.aggregate(key, Questions::count)));
        Function<FactFields, Partition> history = f -> PartitionBy(f.id4).orderBy(f.id6);
        Map<String, Function<FactFields, Expr<?>>> columns = Map.of(
                "Lag",
                f -> Row.of(Map.of(
                                "lag",
                                Lag(f.v3, 1),
                                "lead",
                                Lead(f.v3, 1),
                                "change",
                                Change(f.v3),
                                "percent",
                                PercentChange(f.v3)))
                        .over(history.apply(f)),
                "Rank",
                f -> Row.of(Map.of("number", RowNumber(), "rank", Rank(), "dense", DenseRank()))
                        .over(history.apply(f)),
                "Running",
                f -> Sum(f.v3).over(history.apply(f).cumulative()),
                "Moving",
                f -> Mean(f.v3).over(history.apply(f).rows(6, 0)),
                "Ewma",
                f -> Ewma(f.v3, 0.25).over(history.apply(f)),
                "ZScore",
                f -> Row.of(Map.of("z", ZScore(f.v3), "share", Share(f.v3))).over(PartitionBy(f.id4)),
                "SessionId",
                f -> SessionId(time(f), GAP).over(PartitionBy(f.id3)),
                "OneHot",
                f -> OneHot(f.v1, List.of(1L, 2L, 3L)));
        columns.forEach((name, column) ->
                all.put(name, p -> p.select(f -> Row.of(Map.of("derived", column.apply(f))))));
    }
}
