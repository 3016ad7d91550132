package dev.edk.internal.function;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.edk.diagnostic.Code;
import dev.edk.internal.function.scalar.CollectionFunction;
import dev.edk.internal.function.scalar.CustomFunction;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.function.scalar.NumberFunction;
import dev.edk.internal.function.scalar.TextFunction;
import dev.edk.internal.function.scalar.TimeFunction;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.function.summary.Analytic;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.text.Text;
import dev.edk.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Anything that an expression can call. */
public interface Operator {
    /** The name in template.json, unique among all operators. */
    String name();

    Descriptor descriptor();

    /** The name in messages and in the manual, as in "CollectDictSum". */
    default String label() {
        return Arrays.stream(name().split("_", -1))
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
    }

    /** Checks the operands and infers the result. */
    default Type resultType(List<Operand> operands) {
        return descriptor().check(label(), new Operands(operands));
    }

    /** Whether it runs the author's own Java. Its operands are then a value and that code. */
    default boolean runsCode() {
        return descriptor().operands().contains(Accepts.CODE);
    }

    static List<Operator> all() {
        return Stream.<Operator[]>of(
                        LogicFunction.values(),
                        NumberFunction.values(),
                        TextFunction.values(),
                        TimeFunction.values(),
                        CollectionFunction.values(),
                        CustomFunction.values(),
                        Aggregation.values(),
                        Grouper.values(),
                        Analytic.values())
                .flatMap(Arrays::stream)
                .toList();
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Operator named(String name) {
        return all().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Code.INVALID_TEMPLATE
                        .because("There is no function " + Text.quote(name) + ".")
                        .suggesting(name, all().stream().map(Operator::name).toList())
                        .error());
    }
}
