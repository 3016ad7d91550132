package dev.edk.internal.numeric;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/** Rounds exact totals of floats. A total is a sum of integers times powers of two, given as "exponent:integer,...". */
public final class FloatTotals {
    /** The name under which every engine registers {@link #nearest(long[])}. A null argument gives null. */
    public static final String SQL_NAME = "edk_nearest_float";

    public static final int DIGIT_BITS = 62;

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

    /**
     * Of an exponent and then totals, each as its remainder and its quotient by 2^{@link #DIGIT_BITS}. The first total counts two to
     * that exponent, and each further one 2^{@link #DIGIT_BITS} times as much. The result must lie in the range of normal floats.
     */
    public static double nearest(long[] arguments) {
        long[] digits = new long[arguments.length / 2 + 1];
        for (int i = 1; i < arguments.length; i++) {
            digits[i / 2] += arguments[i];
        }
        carry(digits);
        int top = digits.length - 1;
        boolean negative = digits[top] < 0;
        if (negative) {
            for (int i = 0; i <= top; i++) {
                digits[i] = -digits[i];
            }
            carry(digits);
        }
        while (top > 0 && digits[top] == 0) {
            top--;
        }
        int shift = top == 0 ? 0 : Long.numberOfLeadingZeros(digits[top]) - (Long.SIZE - DIGIT_BITS);
        long kept = digits[top] << shift;
        if (top > 0) {
            long dropped = digits[top - 1] << (Long.SIZE - DIGIT_BITS + shift);
            for (int i = 0; i < top - 1; i++) {
                dropped |= digits[i];
            }
            // Bits that are dropped can still decide a tie.
            kept |= (digits[top - 1] >>> (DIGIT_BITS - shift)) | (dropped == 0 ? 0 : 1);
        }
        return Math.scalb((double) (negative ? -kept : kept), (int) arguments[0] + DIGIT_BITS * top - shift);
    }

    /** Leaves only the last digit with a sign. */
    private static void carry(long[] digits) {
        for (int i = 0; i + 1 < digits.length; i++) {
            digits[i + 1] += digits[i] >> DIGIT_BITS;
            digits[i] &= (1L << DIGIT_BITS) - 1;
        }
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
