package dev.edk.internal.graph.expression;

import dev.edk.diagnostic.Code;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;

/** The rows around the current one that an aggregation over a partition covers: so many rows, or with a {@code range}, those near it in value. */
public record Frame(int before, int after, Optional<Range> range) {
    /** What a range's amounts count. */
    public enum Unit {
        NUMBER,
        MICROS,
        DAYS,
        MONTHS
    }

    /** How far before and after this row's order value the others' may lie. */
    public record Range(Unit unit, BigDecimal before, BigDecimal after) {
        public Range {
            if (before.signum() < 0 || after.signum() < 0) {
                throw Code.INVALID_ARGUMENT.error(
                        "A range is a distance before and after this row, so neither can be negative.");
            }
        }

        @Override
        public String toString() {
            return before.toPlainString() + ", " + after.toPlainString()
                    + (unit == Unit.NUMBER ? "" : " " + unit.name().toLowerCase(Locale.ROOT));
        }
    }

    public Frame(int before, int after) {
        this(before, after, Optional.empty());
    }

    public static final int UNBOUNDED = Integer.MAX_VALUE;
    public static final Frame WHOLE = new Frame(UNBOUNDED, UNBOUNDED);
    public static final Frame CUMULATIVE = new Frame(UNBOUNDED, 0);

    public Frame {
        if (before < 0 || after < 0) {
            throw Code.INVALID_ARGUMENT.error(
                    "A frame counts the rows before and after this one, so neither can be negative.");
        }
    }

    /** The most rows that it can hold. */
    public long width() {
        return 1L + before + after;
    }
}
