package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.dsl.CollectionPipeline;
import dev.edk.dsl.Expr;
import dev.edk.dsl.Regression;
import dev.edk.dsl.Schema;
import dev.edk.dsl.Template;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.template.TemplateJson;
import dev.edk.tests.Care;
import dev.edk.tests.Sandboxed;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.stat.regression.OLSMultipleLinearRegression;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Regressions, beside Commons Math, scikit-learn and the conditions of an optimum. */
@Tag("engine")
class RegressionTest extends Sandboxed {
    @Schema
    record Case(double a, double b, double c, Double y, long w) {}

    /** The third predictor is nearly the sum of the others. */
    private static final List<Case> CASES = IntStream.range(0, 40)
            .mapToObj(i -> {
                double a = i * 7 % 11 - 5;
                double b = i * i % 13 / 4.0;
                return new Case(a, b, a + b + i % 3 / 8.0, 3 + 2 * a - b + i * 5 % 7 / 2.0, 1 + i % 4);
            })
            .toList();

    private static CollectionPipeline<CaseFields> cases(String name) {
        return from(name, source("Cases", CaseFields.TYPE, CASES));
    }

    private static Regression fit(CaseFields f) {
        return LinearRegression(f.y, f.a, f.b, f.c);
    }

    private static List<Double> boxed(double... values) {
        return DoubleStream.of(values).boxed().toList();
    }

    private static double[][] predictors() {
        return CASES.stream()
                .map(each -> new double[] {each.a(), each.b(), each.c()})
                .toArray(double[][]::new);
    }

    @Test
    void leastSquaresAndItsColumns() {
        var reference = new OLSMultipleLinearRegression();
        reference.newSampleData(CASES.stream().mapToDouble(Case::y).toArray(), predictors());
        box.deploy(cases("Fit").aggregate(RegressionTest::fit), cases("Rows").select(f -> {
            // An offset changes nothing but the intercept.
            Regression fit = LinearRegression(f.y, f.a.plus(1e12), f.b, f.c).over(PartitionBy());
            return Row.of(fit.fitted(), fit.residual(), fit.leverage());
        }));
        List<Double> coefficients = boxed(reference.estimateRegressionParameters());
        assertClose(
                box.values("Fit").get(0),
                List.of(
                        coefficients.get(0),
                        coefficients.subList(1, 4),
                        boxed(reference.estimateRegressionParametersStandardErrors())
                                .subList(1, 4),
                        reference.calculateRSquared(),
                        40L,
                        reference.calculateAdjustedRSquared(),
                        reference.estimateRegressionStandardError()),
                "fit");
        double[] residuals = reference.estimateResiduals();
        RealMatrix hat = reference.calculateHat();
        assertClose(
                box.records("Rows").stream()
                        .map(row -> new ArrayList<>(row.values()))
                        .toList(),
                IntStream.range(0, 40)
                        .mapToObj(i -> boxed(CASES.get(i).y() - residuals[i], residuals[i], hat.getEntry(i, i)))
                        .toList(),
                "rows");
    }

    /** From scikit-learn 1.9.1 with these sample weights: ElasticNet, and Ridge with alpha times their sum. */
    @ParameterizedTest
    @CsvSource({
        "0.5, 0, 3.8897317969, 1.4808681061, -1.0463098837, 0.40159155716, 0.96842145156",
        "0.05, 1, 4.5534242911, 1.952796776, -1.0663303893, 0, 0.97584140907",
        "2, 1, 2.9999855339, 1.7504822019, 0, 0, 0.93252660172",
        "0.3, 0.5, 4.2563321466, 1.9127559314, -0.86236911083, 0, 0.97375695991"
    })
    void penalties(double alpha, double ratio, double intercept, double a, double b, double c, double rSquared) {
        box.deploy(cases("Fit").aggregate(f -> {
            Regression fit = fit(f).weightedBy(f.w).penalized(alpha, ratio);
            return Row.of(fit.intercept, fit.coefficients, fit.rSquared, fit.standardErrors.isNull());
        }));
        assertClose(box.values("Fit").get(0), List.of(intercept, boxed(a, b, c), rSquared, ratio > 0), "fit");
    }

    @Test
    void ridgeErrorsAndLeverage() {
        box.deploy(
                cases("Fit").aggregate(f -> fit(f).penalized(0.5, 0)),
                cases("Rows")
                        .select(f -> Row.of(
                                fit(f).penalized(0.5, 0).over(PartitionBy()).leverage())));
        RealMatrix centring = MatrixUtils.createRealIdentityMatrix(40).scalarAdd(-1 / 40.0);
        RealMatrix x = centring.multiply(MatrixUtils.createRealMatrix(predictors()));
        RealMatrix solver = MatrixUtils.inverse(x.transpose()
                        .multiply(x)
                        .add(MatrixUtils.createRealIdentityMatrix(3).scalarMultiply(40 * 0.5)))
                .multiply(x.transpose());
        RealMatrix hat = x.multiply(solver).scalarAdd(1 / 40.0);
        var y = MatrixUtils.createRealVector(CASES.stream().mapToDouble(Case::y).toArray());
        double deviation = y.subtract(hat.operate(y)).getNorm() / Math.sqrt(40 - hat.getTrace());
        assertClose(
                box.records("Fit").get(0).get("standardErrors"),
                IntStream.range(0, 3)
                        .mapToObj(i -> deviation * solver.getRowVector(i).getNorm())
                        .toList(),
                "errors");
        assertClose(
                box.records("Rows").stream().map(row -> row.get("part1")).toList(),
                IntStream.range(0, 40).mapToObj(i -> hat.getEntry(i, i)).toList(),
                "leverage");
    }

    /** Small groups, in which predictors are often collinear or more than the rows. */
    @Test
    void theLassoMeetsTheConditionsOfAnOptimum() {
        Random random = new Random(4);
        List<Case> rows = LongStream.range(0, 300)
                .mapToObj(i -> {
                    double a = random.nextInt(4);
                    double b = random.nextInt(3);
                    return new Case(
                            a,
                            b,
                            i % 2 == 0 ? a + b : random.nextInt(5),
                            random.nextGaussian() + a + b,
                            random.nextInt(40) * 2L + i % 2);
                })
                .toList();
        box.deploy(
                from("Fit", source("Rows", CaseFields.TYPE, rows)).aggregate(f -> f.w, f -> fit(f).penalized(0.02, 1)));
        Iterator<Map<String, Object>> fits = box.records("Fit").iterator();
        for (List<Case> group : rows.stream()
                .collect(Collectors.groupingBy(Case::w, TreeMap::new, Collectors.toList()))
                .values()) {
            Map<String, Object> fit = fits.next();
            double[] b = ((List<?>) fit.get("coefficients"))
                    .stream().mapToDouble(Double.class::cast).toArray();
            List<ToDoubleFunction<Case>> xs = List.of(Case::a, Case::b, Case::c);
            for (int j = 0; j < 3; j++) {
                ToDoubleFunction<Case> x = xs.get(j);
                double slope = group.stream()
                        .mapToDouble(row -> x.applyAsDouble(row)
                                * (row.y()
                                        - (Double) fit.get("intercept")
                                        - b[0] * row.a()
                                        - b[1] * row.b()
                                        - b[2] * row.c()))
                        .average()
                        .orElseThrow();
                assertThat(b[j] == 0 ? Math.abs(slope) - 0.02 : Math.abs(slope - 0.02 * Math.signum(b[j])))
                        .as(fit + " of " + group)
                        .isLessThan(1e-9);
            }
        }
    }

    @Test
    void rowsOutsideTheFitArePredicted() {
        var rows = source(
                "Rows",
                CaseFields.TYPE,
                List.of(
                        new Case(0, 0, 0, 1.0, 1),
                        new Case(1, 0, 0, 3.0, 3),
                        new Case(5, 0, 0, null, 1),
                        new Case(2, 0, 0, 9.0, 0),
                        new Case(1, 1, 0, 1.0, 1)));
        Function<CaseFields, Row> columns = f -> {
            Regression fit = LinearRegression(f.y, f.a).surveyWeightedBy(f.w).over(PartitionBy(f.b));
            return Row.of(
                    fit.fitted(),
                    fit.residual(),
                    fit.leverage().round(9, RoundingMode.HALF_UP),
                    Rank().over(PartitionBy().orderBy(fit.fitted())));
        };
        box.deploy(
                from("Out", rows).select(columns),
                from("None", rows).filter(f -> f.w.lessThan(0)).select(columns));
        assertThat(box.rows("Out")).containsExactly("1.0,0.0,1.0,1", "3.0,0.0,1.0,2", "11.0,,,4", "5.0,4.0,,3", ",,,5");
        assertThat(box.rows("None")).isEmpty();
    }

    @Test
    void badSettingsAreNamed() {
        Map<String, Function<CaseFields, Expr<?>>> mistakes = Map.of(
                "alpha", f -> fit(f).penalized(0, 0.5),
                "l1Ratio", f -> fit(f).penalized(1, 1.5),
                "once", f -> fit(f).penalized(1, 0).penalized(1, 0),
                "over a partition", f -> fit(f).fitted());
        mistakes.forEach((words, mistake) -> {
            Diagnostic problem = problem(() -> Template.of(cases("Out").aggregate(mistake)));
            assertThat(problem.message()).contains(words);
            assertThat(problem.location().file()).isEqualTo("RegressionTest.java");
        });
    }

    /** The first format's regressions had five fields. The file is what its release built from Fits.java. */
    @Test
    void aTemplateOfTheFirstFormatStillRuns() {
        box.deploy(
                Care.FAST,
                Templates.of(TemplateJson.read(Path.of("src/test/resources/frozen/fits.json"))
                        .graph()));
        assertThat(box.rows("Slopes")).containsExactly("3.0", "3.0", "3.0");
    }
}
