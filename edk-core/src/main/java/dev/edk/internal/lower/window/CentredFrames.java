package dev.edk.internal.lower.window;

import dev.edk.internal.lower.aggregate.SpreadSql;
import dev.edk.internal.lower.rows.Partitioned;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.scalar.NumberSql;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Over;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Lowers a spread over frames with each frame's values centred on one of its own, so that no digits are lost to an offset.
 *
 * <p>Every frame holds one pivot: a place that is a multiple of its width. Each row is copied to the tiles of the pivots on its two sides,
 * and a tile is centred twice: on its last value up to the pivot, and on its first after that. A frame with any value holds one of the two.
 */
record CentredFrames(FrameMeasures frames, SpreadSql statistic) {
    /** The power of two above which a square could overflow. */
    private static final int LARGEST = 480;

    /** An operand less its centre, over two to an even exponent. A float is halved first. */
    private record Centred(Term value, Term exponent, boolean halved) {}

    String lower() {
        Sql sql = frames.sql();
        Rows rows = frames.input();
        long width = frames.frame().width();
        List<Term> operands = rows.columns(statistic.operands());
        Term place = frames.partitions().place();
        Term copy = rows.repeat(2);
        Term tile = rows.column("tile", "(" + sql.of(Idiom.QUOTIENT, place, width) + " + " + copy + ")", Type.INTEGER);
        Partitioned tiles = frames.partitions().within(rows, tile);
        FrameMeasures measures = new FrameMeasures(tiles, frames.frame());

        String early = Sql.fill("$0 <= $1 * $2", place, tile, width);
        BiFunction<String, String, String> figure = (function, side) -> {
            String order = Sql.when(side + " AND " + operands.get(0) + " IS NOT NULL", place);
            List<Centred> centred = operands.stream()
                    .map(operand -> centred(tiles, operand, Sql.fill("$0_by($1, $2)", function, operand, order)))
                    .toList();
            List<Term> floats = centred.stream().map(Centred::value).toList();
            return statistic.figure(
                    measures,
                    SpreadSql.running(measures, floats),
                    () -> measures.extreme("min", floats.get(0)),
                    (value, i) -> Sql.fill(
                            "($0 * $1)",
                            NumberSql.scaledDown(
                                    sql, value, "(- " + centred.get(i).exponent() + ")"),
                            centred.get(i).halved() ? 2 : 1));
        };
        String whole = statistic.defined(
                measures,
                Sql.when(
                        measures.count(new Term(Sql.when(early, operands.get(0)), Type.FLOAT.orNull())) + " > 0",
                        figure.apply("max", early),
                        figure.apply("min", "NOT " + early)));
        tiles.flush();
        rows.filter(tile + " = "
                + sql.of(Idiom.QUOTIENT, "(" + place + " + " + frames.frame().after() + ")", width));
        return rows.column("spread", whole, Type.FLOAT.orNull()).sql();
    }

    /** The exponent lies midway between those of the tile's nearest and farthest values, which leaves room for the squares of both. */
    private Centred centred(Partitioned tiles, Term operand, String choice) {
        Sql sql = frames.sql();
        Rows rows = frames.input();
        Term centre = tiles.column("centre", choice, operand.type().orNull(), Over.WHOLE);
        boolean halved = operand.is(Kind.FLOAT);
        Term distance = rows.column(
                "distance",
                halved ? Sql.fill("($0 / 2 - $1 / 2)", operand, centre) : NumberSql.difference(sql, operand, centre),
                Type.FLOAT.orNull());
        String size = Sql.when(distance + " <> 0 AND " + sql.finite(distance), "log2(abs(" + distance + "))");
        Partitioned whole = new Partitioned(rows, tiles.keys());
        Term least = whole.later("min(" + size + ")", Type.FLOAT.orNull(), Over.WHOLE);
        Term most = whole.later("max(" + size + ")", Type.FLOAT.orNull(), Over.WHOLE);
        whole.flush();
        Term exponent = rows.column(
                "exponent",
                Sql.fill("coalesce(2 * ceil(greatest(($0 + $1) / 2, $1 - $2) / 2), 0)", least, most, LARGEST),
                Type.FLOAT);
        return new Centred(
                rows.column("centred", NumberSql.scaledDown(sql, distance, exponent), Type.FLOAT.orNull()),
                exponent,
                halved);
    }
}
