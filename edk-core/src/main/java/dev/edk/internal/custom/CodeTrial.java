package dev.edk.internal.custom;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.dsl.Aggregator;
import dev.edk.dsl.Bucketer;
import dev.edk.dsl.Custom;
import dev.edk.dsl.DataType;
import dev.edk.dsl.ScalarFunction;
import dev.edk.dsl.TwoPassBucketer;
import dev.edk.internal.bundle.CodeBundle;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.function.CustomCode;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries the author's own functions, aggregations and groupers on sample values, before any data is trusted to them. */
public final class CodeTrial {
    private static final int FEW = 500;
    private static final int MANY = 8000;
    private static final double TOLERANCE = 1e-9;

    private final String name;

    private CodeTrial(String name) {
        this.name = name;
    }

    public static void check(Pipeline pipeline) {
        Problems problems = new Problems();
        pipeline.allSteps().flatMap(Step::nodes).distinct().forEach(node -> {
            if (node instanceof Node.Aggregate aggregate && aggregate.function() == Aggregation.CUSTOM) {
                problems.attempt(() -> check(aggregate.operands(), aggregate.at()));
            }
            if (node instanceof Node.Call call && call.function().runsCode()) {
                problems.attempt(() -> {
                    if (call.function() == Grouper.CUSTOM_TWO_PASS) {
                        check(List.of(call.operands().get(0), call.operands().get(2)), call.at());
                    }
                    check(call.operands(), call.at());
                });
            }
        });
        problems.throwIfAny();
    }

    private static void check(List<Node> operands, Location at) {
        CustomCode code = Nodes.operands(operands).code(1);
        CodeTrial probe = new CodeTrial(code.name());
        try {
            CodeBundle bundle = CodeBundle.open(code.bundle());
            if (bundle.object() instanceof Aggregator<?, ?, ?, ?, ?> aggregator) {
                probe.aggregator(aggregator, bundle);
            } else if (bundle.object() instanceof ScalarFunction<?, ?, ?, ?> function) {
                probe.function(function);
            } else if (bundle.object() instanceof TwoPassBucketer<?, ?, ?, ?, ?> twoPass) {
                probe.secondPass(twoPass);
            } else {
                probe.bucketer((Bucketer<?, ?, ?, ?>) bundle.object());
            }
        } catch (EdkException e) {
            throw e.at(at);
        } catch (BadValue e) {
            throw probe.refusal("gives a result that is not of its declared type. " + e.getMessage())
                    .withHelp("Declare the type that it gives, with nullable() if need be.")
                    .at(at)
                    .error();
        } catch (RuntimeException | AssertionError | LinkageError | StackOverflowError e) {
            throw probe.refusal("threw " + e + " on sample values.")
                    .withHelp("If it takes only some values, list such in samples().")
                    .at(at)
                    .error();
        }
    }

    private Diagnostic refusal(String problem) {
        return Code.INVALID_CUSTOM_CODE.because(name + " " + problem);
    }

    private void require(boolean condition, String problem) {
        if (!condition) {
            throw refusal(problem).error();
        }
    }

    private static <V> List<V> samples(Custom<?, V, ?, ?> code, int count, int variety) {
        Random random = new Random(count);
        List<V> given = code.samples();
        return Stream.generate(() -> given.isEmpty()
                        ? requireNonNull(code.input()
                                .decode(Values.canonical(
                                        code.input().type(),
                                        Samples.of(code.input().type(), random, variety))))
                        : given.get(random.nextInt(given.size())))
                .limit(count)
                .toList();
    }

    /** A function may rightly reject a made-up value, so an exception counts only on the author's own samples. */
    private <V, R> void function(ScalarFunction<?, V, ?, R> function) {
        List<V> given = function.samples();
        DataType<?, R> output = function.output();
        Function<V, List<?>> outcome = value -> {
            try {
                return Values.tuple(Values.canonical(output.type(), output.encode(function.apply(value))));
            } catch (RuntimeException e) {
                if (given.isEmpty()) {
                    return List.of();
                }
                throw e;
            }
        };
        for (V value : given.isEmpty() ? samples(function, 40, 100) : given) {
            require(
                    outcome.apply(value).equals(outcome.apply(value)),
                    "gives a different result each time it sees " + value + ".");
        }
    }

    private <V, M> void secondPass(TwoPassBucketer<?, V, M, ?, ?> code) {
        List<V> values = samples(code, 40, 100);
        M overview = overview(code.firstPass(), values);
        if (overview != null) {
            bucketer(new SecondPass<>(code, overview), values);
        }
    }

    private static <V, S, M> @Nullable M overview(Aggregator<?, V, S, ?, M> firstPass, List<V> values) {
        return firstPass.finish(fold(firstPass, values));
    }

    private static <V, S> S fold(Aggregator<?, V, S, ?, ?> aggregator, List<V> values) {
        S state = aggregator.start();
        for (V value : values) {
            state = aggregator.add(state, value);
        }
        return state;
    }

    private void requireDeclared(List<String> names, Map<String, Long> figures) {
        figures.keySet()
                .forEach(figure -> require(
                        names.contains(figure),
                        "gives the audit figure " + Text.quote(figure) + ", which figureNames() does not declare."));
    }

    private <V> void bucketer(Bucketer<?, V, ?, ?> bucketer) {
        bucketer(bucketer, samples(bucketer, 40, 100));
    }

    private <V, K> void bucketer(Bucketer<?, V, ?, K> bucketer, List<V> values) {
        for (V value : values) {
            requireDeclared(bucketer.figureNames(), bucketer.figures(value));
            List<K> keys = bucketer.keys(value);
            require(
                    bucketer.several() || keys.size() == 1,
                    "declares one key for each value, but gives " + keys.size() + " for " + value + ".");
            require(keys.equals(bucketer.keys(value)), "gives different keys each time it sees " + value + ".");
            keys.forEach(key ->
                    Values.canonical(bucketer.output().type(), bucketer.output().encode(key)));
        }
    }

    private <V, S, R> void aggregator(Aggregator<?, V, S, ?, R> aggregator, CodeBundle bundle) {
        Function<List<V>, S> fold = values -> fold(aggregator, values);
        Function<S, List<?>> outcome = state -> {
            Map<String, Long> figures = new TreeMap<>(aggregator.figures(state));
            requireDeclared(aggregator.figureNames(), figures);
            return Values.tuple(
                    Values.canonical(
                            aggregator.output().type(), aggregator.output().encode(aggregator.finish(state))),
                    figures);
        };
        for (int count : List.of(0, 1, 2, 7, 24)) {
            List<V> values = samples(aggregator, count, 12);
            List<?> expected = outcome.apply(fold.apply(values));
            require(
                    nearlyEqual(expected, outcome.apply(fold.apply(values))),
                    "gives another result for the same values a second time. Does start() make a new state?");
            for (int cut = 0; aggregator.mode() == Aggregator.Mode.MERGES && cut <= count; cut++) {
                List<List<V>> runs =
                        List.of(values.subList(0, cut / 2), values.subList(cut / 2, cut), values.subList(cut, count));
                IntFunction<S> run = index -> copy(fold.apply(runs.get(index)), bundle);
                for (S merged : List.of(
                        merge(aggregator, merge(aggregator, run.apply(0), run.apply(1)), run.apply(2)),
                        merge(aggregator, run.apply(0), merge(aggregator, run.apply(1), run.apply(2))))) {
                    List<?> actual = outcome.apply(merged);
                    require(
                            nearlyEqual(expected, actual),
                            "has a wrong merge: " + Text.shorten(runs.toString(), 200) + " gives " + actual
                                    + " when merged, but " + expected + " in one pass.");
                }
            }
        }
        if (aggregator.mode() == Aggregator.Mode.STREAMS) {
            require(
                    size(fold.apply(samples(aggregator, MANY, MANY)))
                            <= 2 * size(fold.apply(samples(aggregator, FEW, MANY))) + 4096,
                    "declares that it streams, but its state grows with the number of values. Declare WHOLE_GROUP.");
        }
    }

    private <S> S merge(Aggregator<?, ?, S, ?, ?> aggregator, S earlier, S later) {
        try {
            return aggregator.merge(earlier, later);
        } catch (UnsupportedOperationException e) {
            throw refusal("declares that it merges, but has no merge that works: " + e.getMessage())
                    .error();
        }
    }

    private byte[] bytes(Object state) {
        try {
            return CodeBundle.serialize(state, type -> {});
        } catch (IOException e) {
            throw refusal("has a state that is not serializable, which only WHOLE_GROUP allows: " + e.getMessage())
                    .error();
        }
    }

    private int size(Object state) {
        return bytes(state).length;
    }

    @SuppressWarnings("unchecked")
    private <S> S copy(S state, CodeBundle bundle) {
        try {
            return (S) bundle.deserialize(bytes(state));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Equal, but for the last bits of floats. */
    private static boolean nearlyEqual(@Nullable Object a, @Nullable Object b) {
        if (a instanceof Double x && b instanceof Double y) {
            return x.equals(y) || Math.abs(x - y) <= TOLERANCE * Math.max(1, Math.min(Math.abs(x), Math.abs(y)));
        }
        if (a instanceof List<?> xs && b instanceof List<?> ys) {
            return xs.size() == ys.size()
                    && IntStream.range(0, xs.size()).allMatch(i -> nearlyEqual(xs.get(i), ys.get(i)));
        }
        return Objects.equals(a, b);
    }
}
