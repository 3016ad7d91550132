package dev.edk.internal.function;

import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;
import dev.edk.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The contract of an operator. A strict operator gives null for a null operand, and its rule need not say so. A fallible
 * one can fail on some data.
 */
public record Descriptor(
        String description, List<Accepts> operands, Set<Trait> traits, String result, Function<Operands, Type> rule) {
    /** What sets an operator apart from a strict, total function of a fixed number of operands. */
    public enum Trait {
        HANDLES_NULL,
        FALLIBLE,
        REPEATS_LAST
    }

    public static Descriptor does(String description) {
        return new Descriptor(description, List.of(), Set.of(), "Integer", operands -> Type.INTEGER);
    }

    public Descriptor takes(Accepts... accepted) {
        return new Descriptor(description, List.of(accepted), traits, result, rule);
    }

    public Descriptor gives(Type type) {
        return gives(type.toString().replace("Type", ""), operands -> type);
    }

    public Descriptor gives(String label, Function<Operands, Type> inferred) {
        return new Descriptor(description, operands, traits, label, inferred);
    }

    public Descriptor givesSame() {
        return gives("the operand's type", operands -> operands.type(0));
    }

    public Descriptor with(Trait... more) {
        return new Descriptor(
                description,
                operands,
                Stream.concat(traits.stream(), Arrays.stream(more)).collect(Collectors.toUnmodifiableSet()),
                result,
                rule);
    }

    public boolean strict() {
        return !traits.contains(Trait.HANDLES_NULL);
    }

    public boolean fallible() {
        return traits.contains(Trait.FALLIBLE);
    }

    public boolean repeatsLast() {
        return traits.contains(Trait.REPEATS_LAST);
    }

    public Accepts operand(int index) {
        return operands.get(Math.min(index, operands.size() - 1));
    }

    Type check(String operator, Operands given) {
        if (repeatsLast() ? given.size() < operands.size() : given.size() != operands.size()) {
            throw Code.TYPE_MISMATCH.error(operator + " takes " + (repeatsLast() ? "at least " : "")
                    + Text.count(operands.size(), "operand") + ", but was given " + given.size() + ".");
        }
        boolean anyNull = false;
        for (int i = 0; i < given.size(); i++) {
            operand(i).check(operator, given.all().get(i));
            anyNull |= operand(i) != Accepts.LAMBDA && given.type(i).nullable();
        }
        return rule.apply(given).orNullIf(strict() && anyNull);
    }
}
