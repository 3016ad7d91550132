package extend;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Groupers.*;

import dev.edk.dsl.*;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public final class Extend implements TemplateDefinition {
    @Schema
    record Income(String postcode, double amount) {}

    static FloatExpr Spread(FloatExpr value) {
        return Maximum(value).dividedBy(Minimum(value));
    }

    record Gini() implements Aggregator<FloatExpr, Double, List<Double>, FloatExpr, Double> {
        @Override
        public DataType<FloatExpr, Double> input() {
            return Types.FLOAT;
        }

        @Override
        public DataType<FloatExpr, Double> output() {
            return Types.FLOAT.nullable();
        }

        @Override
        public Mode mode() {
            return Mode.WHOLE_GROUP;
        }

        @Override
        public List<Double> start() {
            return new ArrayList<>();
        }

        @Override
        public List<Double> add(List<Double> values, Double value) {
            values.add(value);
            return values;
        }

        @Override
        public @Nullable Double finish(List<Double> values) {
            List<Double> sorted = values.stream().sorted().toList();
            double total = 0;
            double weighted = 0;
            for (int i = 0; i < sorted.size(); i++) {
                total += sorted.get(i);
                weighted += (2.0 * i + 1 - sorted.size()) * sorted.get(i);
            }
            return total == 0 ? null : weighted / (sorted.size() * total);
        }

        @Override
        public List<String> figureNames() {
            return List.of("n_zero");
        }

        @Override
        public Map<String, Long> figures(List<Double> values) {
            return Map.of("n_zero", values.stream().filter(value -> value == 0).count());
        }
    }

    record Areas() implements Bucketer<StringExpr, String, StringExpr, String> {
        @Override
        public DataType<StringExpr, String> input() {
            return Types.STRING;
        }

        @Override
        public DataType<StringExpr, String> output() {
            return Types.STRING;
        }

        @Override
        public boolean several() {
            return true;
        }

        @Override
        public List<String> keys(String postcode) {
            return List.of(postcode.charAt(0) + "xxxx", "all");
        }
    }

    @Override
    public Template define(Variables vars) {
        var incomes = new SourceBuilder("Incomes")
                .file(IncomeFields.TYPE, "incomes.csv")
                .outputStream();
        return Template.of(new PipelineBuilder("Inequality")
                .from(incomes)
                .aggregate(f -> Buckets(new Areas(), f.postcode), f -> new Row() {
                    FloatExpr gini = Custom(new Gini(), f.amount);
                    FloatExpr spread = Spread(f.amount);
                }));
    }
}
