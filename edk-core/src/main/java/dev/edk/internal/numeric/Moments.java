package dev.edk.internal.numeric;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The sums of some columns' values, products and powers, held exactly. So pieces combine by adding, and nothing cancels when a statistic
 * is finished.
 *
 * <p>An engine gives each piece as numbers between spaces: its count; for each column its minimum, its maximum, an exponent and an offset;
 * then for each column two sums, and for each pair three; and perhaps the sums of the first column's cubes and fourth powers. What it sums
 * is a value's distance from the minimum, in units of two to the exponent, less the offset. That is cut into a high and a low integer of
 * {@link #LIMB} bits each.
 *
 * <p>With weights, the count is followed by their exponent and by the sums of their limbs and of their squares' limbs, and each sum of limbs
 * comes once for each limb of the weight.
 */
public final class Moments {
    public static final int LIMB = 30;

    public static final int WEIGHT_LIMBS = 3;

    /** The type of a column of floats. That of any other is its scale. */
    public static final String FLOATS = "f";

    private static final BigDecimal STEP = power(-LIMB);

    /** What a row counts as. */
    public enum Weights {
        NONE,
        FREQUENCY,
        SURVEY
    }

    private final Weights weights;
    private final List<String> types;
    private final BigDecimal[] sums;
    private final BigDecimal[][] products;
    private final BigDecimal[] higher = {BigDecimal.ZERO, BigDecimal.ZERO};
    private final List<Set<String>> ends = new ArrayList<>();
    private final boolean[] nonFinite;
    private Optional<BigDecimal> least = Optional.empty();
    private long count;
    private BigDecimal total = BigDecimal.ZERO;
    private BigDecimal squares = BigDecimal.ZERO;

    private Moments(Weights weights, List<String> types) {
        this.weights = weights;
        this.types = types;
        sums = zeros(types.size());
        products = types.stream().map(type -> zeros(types.size())).toArray(BigDecimal[][]::new);
        nonFinite = new boolean[types.size()];
        types.forEach(type -> ends.add(new HashSet<>()));
    }

    /** Both are separated by commas, and the types follow the name of the {@link Weights}. */
    public static Moments pooled(String types, String pieces) {
        List<String> words = List.of(types.split(",", -1));
        Moments moments = new Moments(Weights.valueOf(words.get(0)), words.subList(1, words.size()));
        Arrays.stream(pieces.split(",", -1))
                .filter(piece -> !piece.isEmpty())
                .forEach(piece -> moments.add(List.of(piece.split(" ", -1)).iterator()));
        return moments;
    }

    private static BigDecimal[] zeros(int length) {
        return Collections.nCopies(length, BigDecimal.ZERO).toArray(BigDecimal[]::new);
    }

    private static BigDecimal power(int exponent) {
        return exponent >= 0
                ? new BigDecimal(BigInteger.ONE.shiftLeft(exponent))
                : new BigDecimal(BigInteger.valueOf(5).pow(-exponent), -exponent);
    }

    private static BigDecimal real(String text) {
        return new BigDecimal(Double.parseDouble(text));
    }

    /** A sum that was kept as so many limbs, the highest first. */
    private static BigDecimal limbs(Supplier<BigDecimal> next, int count) {
        BigDecimal whole = BigDecimal.ZERO;
        for (int i = 0; i < count; i++) {
            whole = whole.multiply(BigDecimal.valueOf(1L << LIMB)).add(next.get());
        }
        return whole;
    }

    private void add(Iterator<String> numbers) {
        int width = types.size();
        Supplier<BigDecimal> plain = () -> new BigDecimal(numbers.next());
        long rows = Long.parseLong(numbers.next());
        boolean weighted = weights != Weights.NONE;
        BigDecimal scale = weighted ? power(Integer.parseInt(numbers.next())) : BigDecimal.ONE;
        Supplier<BigDecimal> sum = weighted
                ? () -> limbs(plain, WEIGHT_LIMBS)
                        .multiply(STEP.pow(WEIGHT_LIMBS))
                        .multiply(scale)
                : plain;
        BigDecimal n = weighted ? sum.get() : BigDecimal.valueOf(rows);
        count += rows;
        total = total.add(n);
        squares = squares.add(weighted ? limbs(plain, 2).multiply(STEP.pow(2)).multiply(scale.pow(2)) : n);
        BigDecimal[] centres = zeros(width);
        BigDecimal[] units = zeros(width);
        for (int i = 0; i < width; i++) {
            List<String> extremes = List.of(numbers.next(), numbers.next());
            boolean floats = types.get(i).equals(FLOATS);
            boolean finite = extremes.stream().allMatch(end -> Character.isDigit(end.charAt(end.length() - 1)));
            nonFinite[i] |= !finite;
            ends.get(i)
                    .addAll(extremes.stream()
                            .map(end -> end.equals("-0.0") ? "0.0" : end)
                            .toList());
            BigDecimal minimum =
                    !finite ? BigDecimal.ZERO : floats ? real(extremes.get(0)) : new BigDecimal(extremes.get(0));
            units[i] =
                    power(Integer.parseInt(numbers.next())).movePointLeft(floats ? 0 : Integer.parseInt(types.get(i)));
            centres[i] = minimum.add(real(numbers.next()).multiply(units[i]));
            if (i == 0) {
                least = Optional.of(least.orElse(minimum).min(minimum));
            }
        }
        BigDecimal[] first = zeros(width);
        for (int i = 0; i < width; i++) {
            first[i] = limbs(sum, 2).multiply(STEP.pow(2)).multiply(units[i]);
            sums[i] = sums[i].add(n.multiply(centres[i])).add(first[i]);
        }
        List<BigDecimal> powers = new ArrayList<>(List.of(n, first[0]));
        for (int i = 0; i < width; i++) {
            for (int j = i; j < width; j++) {
                BigDecimal second =
                        limbs(sum, 3).multiply(STEP.pow(4)).multiply(units[i]).multiply(units[j]);
                if (j == 0) {
                    powers.add(second);
                }
                products[i][j] = products[i][j]
                        .add(second)
                        .add(centres[i].multiply(n.multiply(centres[j]).add(first[j])))
                        .add(centres[j].multiply(first[i]));
            }
        }
        for (int order = 3; numbers.hasNext(); order++) {
            powers.add(real(numbers.next()).multiply(units[0].pow(order)).multiply(scale));
            higher[order - 3] = higher[order - 3].add(shifted(powers, centres[0]));
        }
    }

    /** The sum of (x + shift) to a power, from the sums of x to each power up to that. */
    private static BigDecimal shifted(List<BigDecimal> powers, BigDecimal shift) {
        int order = powers.size() - 1;
        BigDecimal sum = BigDecimal.ZERO;
        long ways = 1;
        for (int i = 0; i <= order; i++) {
            sum = sum.multiply(shift).add(powers.get(i).multiply(BigDecimal.valueOf(ways)));
            ways = ways * (order - i) / (i + 1);
        }
        return sum;
    }

    /** The number of rows, or the sum of their weights. */
    BigDecimal total() {
        return total;
    }

    /** The size of the sample. That of a survey is its effective size, to fewer digits than its weights' squares have. */
    BigDecimal size() {
        return weights == Weights.SURVEY && count > 0 ? total.pow(2).divide(squares, new MathContext(15)) : total;
    }

    /** Whether the size is above a number. */
    boolean exceeds(int values) {
        return size().compareTo(BigDecimal.valueOf(values)) > 0;
    }

    int width() {
        return types.size();
    }

    boolean finite(int column) {
        return !nonFinite[column];
    }

    boolean varies(int column) {
        return ends.get(column).size() > 1;
    }

    /** Of the first column. */
    BigDecimal least() {
        return least.orElseThrow();
    }

    BigDecimal sum(int column) {
        return sums[column];
    }

    BigDecimal product(int i, int j) {
        return products[Math.min(i, j)][Math.max(i, j)];
    }

    /** The total times the sum of the products of two columns' deviations from their means. */
    BigDecimal centred(int i, int j) {
        return product(i, j).multiply(total).subtract(sums[i].multiply(sums[j]));
    }

    /** The sum of the first column's deviations to the third or the fourth power, each deviation times the total. */
    BigDecimal centredPower(int order) {
        BigDecimal n = total;
        List<BigDecimal> raw = List.of(n, sums[0], products[0][0], higher[0], higher[1]);
        return shifted(
                IntStream.rangeClosed(0, order)
                        .mapToObj(i -> raw.get(i).multiply(n.pow(i)))
                        .toList(),
                sums[0].negate());
    }
}
