package dev.edk.internal.function;

import dev.edk.internal.function.scalar.NumberFunction;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.function.summary.Analytic;
import dev.edk.internal.function.summary.Grouper;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What is known of an operator, for people and programs. {@code merge} and {@code whenEmpty} are empty for all but aggregations. */
public record Manifest(
        String name,
        String kind,
        List<String> parameters,
        List<String> operands,
        String result,
        String whenEmpty,
        String merge,
        List<String> figures,
        String description,
        String use,
        Example example,
        String cost) {
    /** Java over the rows {@code f} of the manual's page on operators, and its result as JSON without double quotes. */
    public record Example(String code, String result) {}

    /** Each parameter's name and what it takes. */
    public String signature() {
        return IntStream.range(0, operands.size())
                .mapToObj(i -> (i < parameters.size() ? parameters.get(i) + ": " : "") + operands.get(i))
                .collect(Collectors.joining(", "));
    }

    public static List<Manifest> all() {
        return Operator.all().stream().map(Manifest::of).toList();
    }

    public static Manifest of(Operator operator) {
        Descriptor descriptor = operator.descriptor();
        List<String> operands = new ArrayList<>(
                descriptor.operands().stream().map(Accepts::label).toList());
        if (descriptor.repeatsLast()) {
            operands.add("…");
        }
        Optional<Aggregation> aggregation =
                Optional.of(operator).filter(Aggregation.class::isInstance).map(Aggregation.class::cast);
        String kind = aggregation.isPresent()
                ? "aggregation"
                : operator instanceof Grouper
                        ? "grouper"
                        : operator instanceof Analytic
                                        || (operator instanceof NumberFunction number && number.readsFit())
                                ? "analytic"
                                : "function";
        List<String> figures = aggregation.isPresent()
                ? aggregation.get().figures()
                : operator instanceof Grouper grouper ? grouper.figures() : List.of();
        return new Manifest(
                operator.label(),
                kind,
                OperatorGuide.parameters(operator),
                operands,
                descriptor.result(),
                aggregation
                        .map(each -> words(
                                each.empty() == Aggregation.Empty.MAYBE_NULL ? Aggregation.Empty.NULL : each.empty()))
                        .orElse(""),
                aggregation.map(each -> words(each.merge())).orElse(""),
                figures,
                descriptor.description(),
                OperatorGuide.use(operator),
                OperatorGuide.example(operator),
                OperatorGuide.cost(operator));
    }

    private static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
