package dev.edk.internal.numeric;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/** Rounds exact totals of floats. A total is a sum of integers times powers of two, given as "exponent:integer,...". */
public final class FloatTotals {
    private static final int KEPT_BITS = 100;

    private FloatTotals() {}

    /** A float's 53 bits, with an exponent that has no bounds. */
    private record Wide(double digits, int exponent) {
        double value() {
            return Math.scalb(digits, exponent);
        }
    }

    private static Wide of(String text) {
        List<String[]> terms = Arrays.stream(text.split(",", -1))
                .filter(part -> !part.isEmpty())
                .map(part -> part.split(":", 2))
                .toList();
        int least =
                terms.stream().mapToInt(term -> Integer.parseInt(term[0])).min().orElse(0);
        BigInteger total = terms.stream()
                .map(term -> new BigInteger(term[1]).shiftLeft(Integer.parseInt(term[0]) - least))
                .reduce(BigInteger.ZERO, BigInteger::add);
        int dropped = Math.max(0, total.bitLength() - KEPT_BITS);
        BigInteger kept = total.abs().shiftRight(dropped);
        // Bits that are dropped can still decide a tie.
        BigInteger sticky = dropped > 0 && total.getLowestSetBit() < dropped ? kept.setBit(0) : kept;
        return new Wide(total.signum() * sticky.doubleValue(), least + dropped);
    }

    public static double nearest(String total) {
        return of(total).value();
    }

    /** The quotient of two rounded totals, also where one of them is beyond the range of a float. */
    public static double ratio(String above, String below) {
        Wide a = of(above);
        Wide b = of(below);
        boolean fit = Double.isFinite(a.value())
                && Double.isFinite(b.value())
                && (Math.abs(a.value()) >= Double.MIN_NORMAL || Math.abs(b.value()) >= 1);
        return fit ? a.value() / b.value() : Math.scalb(a.digits() / b.digits(), a.exponent() - b.exponent());
    }
}
