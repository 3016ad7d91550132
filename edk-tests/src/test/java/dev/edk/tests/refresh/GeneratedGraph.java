package dev.edk.tests.refresh;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.pick;

import dev.edk.dsl.*;
import dev.edk.internal.program.Count;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Pipelines over a folder of CSV files, a folder of Parquet files, a table and a value. Each follows from its own seed. */
final class GeneratedGraph {
    @Schema
    record Entry(
            @Nullable String s,
            Long n,
            Double x,
            @Nullable @Decimal(precision = 12, scale = 2) BigDecimal d) {}

    /** No row may have it. */
    static final long POISON = 999;

    private final CollectionStream<EntryFields> table =
            new SourceBuilder("Table").file(EntryFields.TYPE, "table.csv").outputStream();
    private final IntegerExpr limit;
    private final List<CollectionStream<EntryFields>> streams = new ArrayList<>(List.of(
            new SourceBuilder("Days").files(EntryFields.TYPE, "days", "*.csv").outputStream(),
            new SourceBuilder("Lake").external(EntryFields.TYPE, "lake").outputStream()));

    private GeneratedGraph(long limit) {
        this.limit = new SourceBuilder("Limit").value(limit).outputStream().value();
    }

    static Template of(List<String> names, List<Long> seeds, long limit) {
        GeneratedGraph graph = new GeneratedGraph(limit);
        List<TemplatePart> parts = new ArrayList<>(List.of(new PipelineBuilder("Guard")
                .from(graph.streams.get(0))
                .errorEvery(f -> f.n.equalTo(POISON), f -> f.x.toText())
                .filter(f -> f.n.lessThan(graph.limit))));
        for (int i = 0; i < names.size(); i++) {
            Random random = new Random(seeds.get(i));
            PipelineBuilder builder = new PipelineBuilder(names.get(i));
            CollectionPipeline<EntryFields> rows =
                    (random.nextInt(5) == 0 ? builder.view() : builder).from(pick(random, graph.streams));
            for (int steps = 1 + random.nextInt(3); steps > 0; steps--) {
                rows = graph.step(rows, random);
            }
            if (random.nextInt(3) == 0) {
                parts.add(summary(rows, random));
            } else {
                graph.streams.add(rows.outputStream());
                parts.add(graph.streams.get(graph.streams.size() - 1));
            }
        }
        return Template.of(parts);
    }

    private CollectionPipeline<EntryFields> step(CollectionPipeline<EntryFields> rows, Random random) {
        return switch (random.nextInt(17)) {
            case 0 -> rows.filter(f -> f.n.orElse(0).lessThan(limit));
            case 1 -> rows.select(f -> new EntryFields(f.s.toUpperCase(), f.n.quotient(2), f.x, f.d));
            case 2 -> rows.leftJoin(table, f -> f.s, r -> r.s, (l, r) -> new EntryFields(l.s, l.n, l.x, r.d));
            case 3 -> rows.leftJoinMany(table, f -> f.n, r -> r.n, (l, r) -> new EntryFields(r.s, l.n, l.x, l.d));
            case 4 ->
                rows.leftAsOfJoin(
                        table,
                        f -> f.s,
                        r -> r.s,
                        f -> day(f),
                        r -> day(r),
                        (l, r) -> new EntryFields(l.s, l.n, l.x, r.d));
            case 5 -> rows.union(pick(random, streams).filter(f -> f.x.greaterThan(0)));
            case 6 -> rows.union(pick(random, streams).distinct(f -> f.n));
            case 7 -> rows.filter(f -> f.n.isNull().not()).latestBy(f -> f.n, f -> f.x);
            case 8 -> rows.topBy(f -> f.n, f -> f.x.descending(), 2);
            case 9 -> rows.distinct(f -> Row.of(f.s, f.n));
            case 10 -> rows.offset(f -> f.n, f -> f.x, 1, (f, next) -> new EntryFields(f.s, f.n, f.x, next.d));
            case 11 ->
                rows.select(f -> new EntryFields(
                        f.s,
                        f.n,
                        Sum(f.x).over(PartitionBy(f.n, f.s).orderBy(f.x).cumulative()),
                        Median(f.d).over(PartitionBy(f.n))));
            case 12 -> rows.warnEvery(f -> f.x.greaterThan(80), f -> StringJoin(f.s, " has ", f.n));
            case 13 -> rows.warnUnlessUnique(f -> f.n);
            case 14 -> rows.warn(f -> Count().greaterThan(5), f -> Sum(f.n).toText());
            case 15 -> rows.orderBy(f -> f.x.descending());
            default -> rows.antiJoin(table, f -> f.n, r -> r.n);
        };
    }

    private static DateExpr day(EntryFields f) {
        return Const(LocalDate.EPOCH).plusDays(f.n);
    }

    private static TemplatePart summary(CollectionPipeline<EntryFields> rows, Random random) {
        Function<EntryFields, Row> merging =
                f -> new EntryFields(Mode(f.s), DistinctCount(f.n), Sum(f.x), Last(f.d, f.x));
        return switch (random.nextInt(7)) {
            case 0 -> rows.aggregate(merging);
            case 1 -> rows.aggregate(f -> f.s, merging);
            case 2 -> rows.rollup(f -> Row.of(f.s, f.n), merging);
            case 3 ->
                rows.aggregate(
                                f -> Row.of(f.n, f.s),
                                f -> new EntryFields(Minimum(f.s), Count(), Median(f.x), Sum(f.d)))
                        .topBy(f -> f.x, 5);
            case 4 ->
                rows.aggregate(
                        f -> new Row() {
                            IntegerExpr n = f.n;
                            Expr<?> session = Groupers.Session(
                                    Const(java.time.Instant.EPOCH)
                                            .plusSeconds(f.x.toInteger(java.math.RoundingMode.FLOOR)),
                                    java.time.Duration.ofSeconds(30));
                        },
                        merging);
            case 5 -> rows.keyBy(f -> Row.of(f.x, f.n));
            default -> rows.topBy(f -> f.x, 7);
        };
    }
}
