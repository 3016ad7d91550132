package dev.edk.internal.numeric;

import dev.edk.internal.value.ScalarText;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * The floats on either side of an exact number. A float stands for the decimal that it prints as, as it does in rounding. From
 * 2<sup>53</sup> on, where it is a whole number, it stands for that number with all its digits.
 */
public final class FloatBounds {
    /** No two decimals of so many digits have the same nearest float. */
    public static final int DISTINCT_DIGITS = 15;

    private FloatBounds() {}

    /** The greatest float at or below the number for {@code FLOOR}, and the least at or above it for {@code CEILING}. */
    public static double of(BigDecimal number, RoundingMode side) {
        double nearest = Double.parseDouble(number.toString());
        BigDecimal meant = Math.abs(nearest) < 0x1p53 ? ScalarText.shortest(nearest) : new BigDecimal(nearest);
        int excess = meant.compareTo(number);
        if (side == RoundingMode.FLOOR) {
            return excess > 0 ? Math.nextDown(nearest) : nearest;
        }
        return excess < 0 ? Math.nextUp(nearest) : nearest;
    }
}
