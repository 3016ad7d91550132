package dev.edk.internal.function;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.internal.value.Constant;
import dev.edk.type.Type;
import java.math.RoundingMode;
import java.util.List;

/** The operands of one call, as its type rule reads them. */
public record Operands(List<Operand> all) {
    public int size() {
        return all.size();
    }

    public Type type(int index) {
        return all.get(index).type();
    }

    public Constant constant(int index) {
        return all.get(index).constant().orElseThrow();
    }

    private Object value(int index) {
        return requireNonNull(constant(index).value());
    }

    /** Whether the operand is a constant that is not null. */
    public boolean known(int index) {
        return all.get(index).constant().map(Constant::value).isPresent();
    }

    public String text(int index) {
        return (String) value(index);
    }

    public long integer(int index) {
        return (Long) value(index);
    }

    public double number(int index) {
        return ((Number) value(index)).doubleValue();
    }

    public boolean flag(int index) {
        return (Boolean) value(index);
    }

    public RoundingMode rounding(int index) {
        return RoundingMode.valueOf(text(index));
    }

    public CustomCode code(int index) {
        return CustomCode.of(constant(index));
    }

    /** A constant that must lie in a range. */
    public int between(int index, String what, int least, int most) {
        require(
                integer(index) >= least && integer(index) <= most,
                what + " must be from " + least + " to " + most + ", but is " + integer(index) + ".");
        return (int) integer(index);
    }

    /** The type that holds every operand from this one on. */
    public Type unionFrom(int index) {
        return all.stream().skip(index).map(Operand::type).reduce(Type::union).orElseThrow();
    }

    public void require(boolean condition, String problem) {
        if (!condition) {
            throw Code.INVALID_ARGUMENT.error(problem);
        }
    }
}
