package dev.edk.internal.lower.aggregate;

import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.function.summary.Definition;
import dev.edk.internal.function.summary.PartialState;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.lower.scalar.NumberSql;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Measure;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Lowers a statistic of {@link PartialState#SPREAD} to the engine's own running moments. Those lose precision as the
 * count grows, and as the values grow large compared with their deviation. So they are used only after a check that the
 * loss is small, or on centred values.
 */
public record SpreadSql(CallSite site, Aggregation function, List<Term> operands) {
    private static final String OPERATOR = "moments";

    /** The greatest count times size over deviation, at which the error stays below 1e-9. */
    private static final double WORST_CONDITION = 2e6;

    /** The count of some floats, the first one's mean, and the population covariance of any two. */
    public record Running(String count, Supplier<String> mean, BiFunction<Integer, Integer, String> covariance) {}

    public static boolean takesExactForm(CallSite site, Aggregation function) {
        return function.definition().equals(Definition.fromState(PartialState.SPREAD)) && site.exact(OPERATOR);
    }

    public boolean exact() {
        return site.exact(OPERATOR);
    }

    public List<Term> floats() {
        return operands.stream()
                .map(operand -> NumberSql.toFloat(site.sql(), operand))
                .toList();
    }

    public static Running running(Measures measures, List<Term> floats) {
        Type type = Type.FLOAT.orNull();
        Measure count = Measure.countOf(floats.get(0));
        List<Measure> means = floats.stream()
                .map(x -> Measure.of(Measure.Kind.MEAN, "avg(" + x + ")", type, count))
                .toList();
        return new Running(measures.of(count), () -> measures.of(means.get(0)), (i, j) -> {
            String covariance =
                    Sql.fill(i.equals(j) ? "var_pop($0)" : "covar_pop($0, $1)", floats.get(i), floats.get(j));
            return measures.of(
                    Measure.of(Measure.Kind.COVARIANCE, covariance, type, count, means.get(i), means.get(j)));
        });
    }

    /** The statistic from the moments of the raw operands. It asks for a retry if those may be too imprecise. */
    public String checked(Measures measures, Running running) {
        Sql sql = site.sql();
        List<String> doubts = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            String size = Sql.fill("greatest(abs($0), abs($1))", end(measures, "min", i), end(measures, "max", i));
            doubts.add(Sql.fill(
                    "($0 AND NOT ($1 BETWEEN $2 AND $3 AND pow($4 * $1 / $5, 2) <= $6))",
                    varies(measures, i),
                    size,
                    sql.real(1e-100),
                    sql.real(1e100),
                    running.count(),
                    sql.real(WORST_CONDITION),
                    running.covariance().apply(i, i)));
        }
        return defined(
                measures,
                Sql.when(
                        Sql.chain("OR", doubts),
                        site.retryExactly(OPERATOR, Type.FLOAT),
                        figure(measures, running, () -> end(measures, "min", 0), (value, i) -> value)));
    }

    /**
     * From the moments of the operands less some centre and over some unit. {@code least} is the first one's minimum, likewise, and
     * {@code unscale} multiplies by an operand's unit.
     */
    public String figure(
            Measures measures, Running running, Supplier<String> least, BiFunction<String, Integer, String> unscale) {
        Sql sql = site.sql();
        int last = operands.size() - 1;
        String varies = Sql.chain(
                "AND",
                IntStream.rangeClosed(0, last)
                        .mapToObj(i -> varies(measures, i))
                        .toList());
        Supplier<String> population = () -> running.covariance().apply(0, last);
        Supplier<String> sample = () -> Sql.fill("($0 * $1 / ($1 - 1))", population.get(), running.count());
        String figure =
                switch (function) {
                    case MEAN_ABOVE_MINIMUM ->
                        unscale.apply("(" + running.mean().get() + " - " + least.get() + ")", 0);
                    case VARIANCE, COVARIANCE -> unscale.apply(unscale.apply(sample.get(), 0), last);
                    case POPULATION_VARIANCE, POPULATION_COVARIANCE ->
                        unscale.apply(unscale.apply(population.get(), 0), last);
                    case STD_DEV -> unscale.apply("sqrt(" + sample.get() + ")", 0);
                    case POPULATION_STD_DEV -> unscale.apply("sqrt(" + population.get() + ")", 0);
                    case CORRELATION ->
                        Sql.fill(
                                "greatest(-1, least(1, $0 / (sqrt($1) * sqrt($2))))",
                                population.get(),
                                running.covariance().apply(0, 0),
                                running.covariance().apply(last, last));
                    default -> throw new IllegalArgumentException(function.name());
                };
        return Sql.when(varies, figure, sql.real(0));
    }

    /** A figure where there is one: null of too few values, and NaN if one is not finite. Engines disagree there, some by the order of the rows. */
    public String defined(Measures measures, String figure) {
        Sql sql = site.sql();
        List<String> needs =
                new ArrayList<>(List.of(measures.count(operands.get(0)) + " >= " + function.fewestValues()));
        List<String> finite = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            if (function == Aggregation.CORRELATION) {
                needs.add(varies(measures, i));
            }
            if (operands.get(i).is(Kind.FLOAT)) {
                finite.addAll(List.of(sql.finite(end(measures, "min", i)), sql.finite(end(measures, "max", i))));
            }
        }
        return Sql.when(
                Sql.chain("AND", needs),
                finite.isEmpty() ? figure : Sql.when(Sql.chain("AND", finite), figure, sql.real(Double.NaN)));
    }

    private String end(Measures measures, String function, int operand) {
        return NumberSql.toFloat(
                        site.sql(), operands.get(operand).with(measures.extreme(function, operands.get(operand))))
                .sql();
    }

    /**
     * Whether an operand has different values. It compares the extremes, because the variance of equal values need not
     * come out as exactly zero.
     */
    private String varies(Measures measures, int operand) {
        return measures.extreme("min", operands.get(operand)) + " IS DISTINCT FROM "
                + measures.extreme("max", operands.get(operand));
    }
}
