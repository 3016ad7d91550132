package dev.edk.internal.lower.window;

import dev.edk.internal.lower.rows.Partitioned;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Over;
import dev.edk.type.Type;
import java.util.function.BiFunction;

/**
 * Lowers the exponentially weighted average as the closed form of its recurrence, restarted in blocks before its powers overflow. A block
 * decays what came before it by 1e-100, except for NaN and infinity, which stay.
 */
record EwmaSql(Partitioned partitions, CallSite site, double weight) {
    private static final String OPERATOR = "Ewma";

    /** Between this size and its inverse, no power overflows and only the last block before matters. */
    private static final double USUAL = 1e40;

    /** So many blocks decay the greatest float to below the least. */
    private static final int BLOCKS = 7;

    /** A power of two that makes room for a block's greatest factor. */
    private static final int ROOM = 400;

    String lower(Term operand) {
        Sql sql = site.sql();
        Rows rows = partitions.rows();
        if (weight == 1) {
            return operand.sql();
        }
        boolean exact = site.exact(OPERATOR);
        Term x = exact
                ? operand
                : rows.column(operand.with(Sql.when(
                        Sql.fill(
                                "$0 <> 0 AND $1 AND abs($0) NOT BETWEEN $2 AND $3",
                                operand,
                                sql.finite(operand),
                                sql.real(1 / USUAL),
                                sql.real(USUAL)),
                        site.retryExactly(OPERATOR, Type.FLOAT),
                        operand)));
        String keep = sql.real(1 - weight);
        long length = (long) Math.min(1e15, Math.ceil(-100 * Math.log(10) / Math.log1p(-weight)));
        Over soFar = partitions.inTotalOrder().within(Over.Bounds.SO_FAR);
        Partitioned running = new Partitioned(rows, partitions.keys());
        Term count = running.later("count(" + x + ")", Type.INTEGER, soFar);
        Term nonFinite =
                running.later("sum(" + Sql.when("NOT " + sql.finite(x), x, sql.real(0)) + ")", Type.FLOAT, soFar);
        running.flush();
        Term index = rows.column("index", "(" + count + " - 1)", Type.INTEGER);
        String place = "(" + index + " % " + length + ")";
        Partitioned blocks =
                partitions.within(rows, rows.column("block", sql.of(Idiom.QUOTIENT, index, length), Type.INTEGER));
        BiFunction<String, Integer, String> part = (condition, exponent) -> {
            String scale = sql.real(Math.scalb(1.0, exponent));
            String sum = Sql.fill(
                    "sum(CASE WHEN $4 THEN $2 * $5 * $3 * pow($0, - $1) ELSE 0 END)",
                    keep,
                    place,
                    x,
                    Sql.when(index + " = 0", sql.real(1), sql.real(weight)),
                    condition,
                    scale);
            return Sql.fill(
                    "pow($0, $1) * $2 / $3",
                    keep,
                    place,
                    blocks.later(Measure.of(Measure.Kind.ROUNDED, sum, Type.FLOAT), soFar),
                    scale);
        };
        String parts = exact
                ? "(" + part.apply("abs(" + x + ") < 1", ROOM) + " + "
                        + part.apply("abs(" + x + ") >= 1 AND " + sql.finite(x), -ROOM) + ")"
                : part.apply(sql.finite(x), 0);
        blocks.flush();
        Term local = rows.column("local", parts, Type.FLOAT);
        String average = local.sql();
        for (int block = 0; block < (exact ? BLOCKS : 1); block++) {
            Term carried = partitions.column(
                    "carried",
                    sql.of(
                            Idiom.LAST_PRESENT,
                            Sql.when(Sql.fill("$0 IS NOT NULL AND $1 = $2", x, place, length - 1), average)),
                    Type.FLOAT.orNull(),
                    soFar.within(Over.Bounds.EARLIER));
            average = Sql.fill("($0 + pow($1, $2 + 1) * coalesce($3, 0))", local, keep, place, carried);
        }
        if (exact) {
            // Rounding must not lead past the values, of which one may be the greatest float.
            average = Sql.fill(
                    "greatest($1, least($2, $0))",
                    average,
                    partitions.later("min(" + x + ")", x.type(), soFar),
                    partitions.later("max(" + x + ")", x.type(), soFar));
        }
        return Sql.when(x + " IS NOT NULL", average + " + " + nonFinite);
    }
}
