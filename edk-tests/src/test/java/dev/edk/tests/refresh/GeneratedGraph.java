package dev.edk.tests.refresh;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Aggregations.Anova;
import static dev.edk.dsl.Aggregations.CollectSet;
import static dev.edk.dsl.Aggregations.DistinctCount;
import static dev.edk.dsl.Aggregations.First;
import static dev.edk.dsl.Aggregations.Maximum;
import static dev.edk.dsl.Aggregations.Median;
import static dev.edk.dsl.Aggregations.PairedTest;
import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Analytics.Ewma;
import static dev.edk.dsl.Analytics.Ntile;
import static dev.edk.dsl.Analytics.PartitionBy;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.dsl.Expressions.StringJoin;
import static dev.edk.dsl.Expressions.Today;
import static dev.edk.tests.Sandbox.pick;

import dev.edk.dsl.*;
import dev.edk.dsl.Aggregator;
import dev.edk.dsl.CollectionPipeline;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.Custom;
import dev.edk.dsl.DataType;
import dev.edk.dsl.DateExpr;
import dev.edk.dsl.DateTimeExpr;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.Expr;
import dev.edk.dsl.FloatExpr;
import dev.edk.dsl.Groupers;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Order;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.dsl.Types;
import dev.edk.internal.program.Count;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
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
        streams.add(new SourceBuilder("Landed")
                .files(EntryFields.TYPE, "landing", "*.csv")
                .keepRemoved()
                .countCopies()
                .outputStream());
        this.limit = new SourceBuilder("Limit").value(limit).outputStream().value();
    }

    static Template of(List<String> names, List<Long> seeds, long limit) {
        GeneratedGraph graph = new GeneratedGraph(limit);
        List<TemplatePart> parts = new ArrayList<>(List.of(new PipelineBuilder("Guard")
                .from(graph.streams.get(0))
                .errorEvery(f -> f.n.equalTo(POISON), f -> f.x.toText())
                .filter(f -> f.n.lessThan(graph.limit))));
        if (seeds.get(0) % 4 == 0) {
            var watched = new SourceBuilder("Watched")
                    .files(EntryFields.TYPE, "days", "*.csv")
                    .watermark(f -> time(f), Duration.ofSeconds(100))
                    .outputStream();
            parts.add(new PipelineBuilder("OnTime")
                    .from(watched)
                    .aggregate(
                            f -> Groupers.Tumbling(time(f), Duration.ofSeconds(50)),
                            f -> Row.of(Map.of("n", Count()))));
        }
        for (int i = 0; i < names.size(); i++) {
            Random random = new Random(seeds.get(i));
            PipelineBuilder builder = new PipelineBuilder(names.get(i));
            boolean last = random.nextInt(5) < 2;
            builder = !last && random.nextInt(4) == 0 ? builder.view() : builder;
            CollectionStream<EntryFields> input = pick(random, graph.streams);
            CollectionPipeline<EntryFields> rows = random.nextInt(8) > 0
                    ? builder.from(input)
                    : builder.sql(EntryFields.TYPE, "SELECT s, n // 2 AS n, x, d FROM \"" + input.name() + "\"", input);
            for (int steps = 1 + random.nextInt(3); steps > 0; steps--) {
                rows = graph.step(rows, random);
            }
            if (last) {
                parts.add(summary(rows, random));
            } else {
                graph.streams.add(rows.outputStream());
                parts.add(graph.streams.get(graph.streams.size() - 1));
            }
        }
        return Template.of(parts);
    }

    private CollectionPipeline<EntryFields> step(CollectionPipeline<EntryFields> rows, Random random) {
        CollectionStream<EntryFields> other = pick(random, streams);
        BiFunction<EntryFields, EntryFields, EntryFields> both = (l, r) -> new EntryFields(
                l.s.orElse(r.s), l.n.orElse(r.n), l.x.orElse(r.x).orElse(0), r.d);
        return switch (random.nextInt(41)) {
            case 38 -> rows.rejectEvery(f -> f.x.greaterThan(60), f -> StringJoin(f.s, " is large"));
            case 39 -> rows.filter(f -> f.n.orElse(0).notEqualTo(Today().dayOfMonth()));
            case 40 -> rows.warnUnlessFresh(f -> day(f), Period.ZERO);
            case 0 -> rows.filter(f -> f.n.orElse(0).lessThan(limit));
            case 1 -> rows.select(f -> new EntryFields(f.s.toUpperCase(), f.n.quotient(2), f.x, f.d));
            case 2 ->
                random.nextBoolean()
                        ? rows.leftJoin(table, f -> f.s, r -> r.s, both)
                        : rows.innerJoin(table, f -> f.s, r -> r.s, both);
            case 3 -> rows.leftJoinMany(other.alias(), f -> f.n, r -> r.n, both);
            case 4 -> rows.leftAsOfJoin(table, f -> f.s, r -> r.s, f -> day(f), r -> day(r), both);
            case 5 -> rows.union(other.filter(f -> f.x.greaterThan(0)));
            case 6 -> rows.union(other.distinct(f -> f.n));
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
            case 12 -> rows.warnEvery(f -> f.x.greaterThan(30), f -> StringJoin(f.s, " has ", f.n));
            case 13 -> rows.warnUnlessUnique(f -> f.n);
            case 14 -> rows.warn(f -> Count().greaterThan(5), f -> Sum(f.n).toText());
            case 15 -> rows.orderBy(f -> f.x.descending());
            case 16 -> rows.antiJoin(other.alias(), f -> f.n, r -> r.n);
            case 17 -> rows.semiJoin(other.alias(), (l, r) -> l.s.equalTo(r.s).and(l.n.lessThan(r.n)));
            case 18 -> rows.innerJoinMany(other.alias(), f -> Row.of(f.n, f.s), r -> Row.of(r.n, r.s), both);
            case 19 -> byNumber(rows).outerJoin(byNumber(other.alias()), f -> f.n, r -> r.n, both);
            case 20 -> byNumber(rows).rightJoin(other.alias(), f -> f.n, r -> r.n, both);
            case 21 -> rows.filter(f -> f.s.isIn("a", "b")).lookup(table, f -> f.s, r -> r.s, both);
            case 22 -> rows.leftAsOfJoin(byNumber(other.alias()), f -> f.s, r -> r.s, f -> day(f), r -> day(r), both);
            case 23 -> rows.leftJoinMany(table, (l, r) -> l.n.lessThan(r.n), both);
            case 24 -> rows.warnUnlessReferences(other.alias(), f -> f.n, r -> r.n);
            case 25 ->
                rows.disaggregate(f -> ArrayOf(f.n, f.n.quotient(3)), (f, n) -> new EntryFields(f.s, n, f.x, f.d));
            case 26 ->
                rows.concatenate("origin", "own", Map.of("other", other.alias()))
                        .select(f -> new EntryFields(f.s, f.n, f.x, f.d));
            case 27 -> byNumber(rows);
            case 28 -> rows.aggregate(f -> f.s, f -> new EntryFields(f.s, Count(), Sum(f.x), Minimum(f.d)));
            case 29 -> rows.topBy(f -> f.x, 9);
            case 30 ->
                rows.aggregate(
                        f -> f.n, f -> new EntryFields(CollectSet(f.s).join(""), f.n, Maximum(f.x), First(f.d, f.x)));
            case 31 -> plain(rows).except(plain(other.filter(f -> f.x.greaterThan(10))));
            case 32 -> plain(rows).intersect(plain(other));
            case 33 ->
                byNumber(rows)
                        .select(f -> new EntryFields(f) {
                            IntegerExpr place = RowNumber().over(PartitionBy().orderBy(f.n));
                        })
                        .ancestors(
                                f -> f.place,
                                f -> f.place.quotient(2).nullIf(0),
                                (f, above, depth) -> new EntryFields(above.s, f.n.plus(depth), f.x, above.d));
            case 34 ->
                rows.select(f -> new EntryFields(
                        f.s,
                        DistinctCount(f.n).over(PartitionBy(f.s).orderBy(f.x).cumulative()),
                        f.x,
                        Maximum(f.d).over(PartitionBy(f.s).orderBy(f.x).rows(3, -1))));
            case 35 ->
                rows.aggregate(
                        f -> f.n,
                        f -> new EntryFields(
                                First(f.s, Order.by(f.d.descending(), f.x)),
                                f.n,
                                Sum(f.x),
                                Last(f.d, f.x.descending())));
            case 36 ->
                rows.leftJoin(
                        table,
                        f -> f.s,
                        r -> r.s,
                        (l, r) -> new EntryFields(
                                l.s, Ntile(3).over(PartitionBy(r.s).orderBy(l.x)), l.x, r.d));
            default ->
                rows.select(f -> new EntryFields(f.s, f.n, f.x.minus(Mean(f.x).over(PartitionBy(f.s))), f.d));
        };
    }

    /** The same rows with a key that does not show. */
    private CollectionPipeline<EntryFields> plain(CollectionStream<EntryFields> rows) {
        return rows.union(table.filter(f -> Const(false)));
    }

    /** One row for each number that is not null. */
    private static CollectionPipeline<EntryFields> byNumber(CollectionStream<EntryFields> rows) {
        return rows.filter(f -> f.n.isNull().not())
                .aggregate(f -> f.n, f -> new EntryFields(Maximum(f.s), f.n, Sum(f.x), Last(f.d, f.x)));
    }

    private static DateExpr day(EntryFields f) {
        return Const(LocalDate.EPOCH).plusDays(f.n);
    }

    /** A last step, whose rows no other pipeline reads. Only these have floats that may differ in their last bits. */
    private static TemplatePart summary(CollectionPipeline<EntryFields> rows, Random random) {
        Function<EntryFields, Row> merging =
                f -> new EntryFields(Mode(f.s), DistinctCount(f.n), Sum(f.x), Last(f.d, f.x));
        return switch (random.nextInt(17)) {
            case 15 -> byNumber(rows).versions(f -> f.n).endingDeleted();
            case 16 ->
                byNumber(rows).versions(f -> f.n.quotient(5), f -> day(f)).endingDeleted();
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
                            Expr<?> session = Groupers.Session(time(f), Duration.ofSeconds(30));
                        },
                        merging);
            case 5 -> rows.keyBy(f -> Row.of(f.x, f.n));
            case 6 -> rows.crosstab(f -> f.s, f -> f.n.quotient(10), merging);
            case 7 -> byNumber(rows).fillGaps(f -> f.s, f -> day(f), ChronoUnit.DAYS);
            case 8, 9 -> byNumber(rows).versions(f -> f.n.quotient(5), f -> day(f));
            case 10 ->
                rows.aggregate(f -> f.s, f -> new Row() {
                    FloatExpr spread = PopulationVariance(f.x),
                            together = Correlation(f.x, f.n),
                            apart = Anova(f.x, f.n.quotient(5)).statistic,
                            paired = PairedTest(f.x, f.n).statistic;
                });
            case 11 ->
                rows.select(f -> new Row() {
                    FloatExpr smooth = Ewma(f.x, 0.5).over(PartitionBy(f.s).orderBy(f.x));
                });
            case 12 ->
                rows.aggregate(f -> f.s, f -> new Row() {
                    IntegerExpr hash = Custom(new Hash(), f.n);
                });
            case 13 -> rows.aggregate(f -> Groupers.Quantiles(f.x, 3), merging);
            default -> rows.topBy(f -> f.x, 7);
        };
    }

    private static DateTimeExpr time(EntryFields f) {
        return Const(Instant.EPOCH).plusSeconds(f.x.toInteger(RoundingMode.FLOOR));
    }

    /** Depends on the order of the values. */
    record Hash() implements Aggregator<IntegerExpr, Long, Long, IntegerExpr, Long> {
        @Override
        public DataType<IntegerExpr, Long> input() {
            return Types.INTEGER;
        }

        @Override
        public DataType<IntegerExpr, Long> output() {
            return Types.INTEGER;
        }

        @Override
        public Mode mode() {
            return Mode.STREAMS;
        }

        @Override
        public Long start() {
            return 0L;
        }

        @Override
        public Long add(Long state, Long value) {
            return 31 * state + value;
        }

        @Override
        public Long finish(Long state) {
            return state;
        }
    }
}
