package dev.edk.internal.change;

import dev.edk.internal.sql.Sql;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Scalar;
import dev.edk.type.Type;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The SQL of a measure after a change, from its columns for a group as it was, for the rows that came and for those that left. Each is null
 * where there are no such rows. {@code names} gives the name of a measure that another needs.
 */
record MergedMeasure(Sql sql, Function<Measure, String> names) {
    static final String OLD = "old ";
    static final String CAME = "came ";
    static final String LEFT = "left ";

    /** Of a count of different values: how many more a group has now. */
    static final String GAINED = "gained ";

    /** $0, $1 and $2 stand for the three columns of a measure, and $3 and so on for what follows. */
    private static String of(String name, String template, Object... more) {
        Stream<String> own = Stream.of(OLD, CAME, LEFT).map(part -> Scalar.hole(part + name));
        return Sql.fill(template, Stream.concat(own, Stream.of(more)).toArray());
    }

    private String needed(Measure measure, int index, String template) {
        return of(names.apply(measure.needs().get(index)), template);
    }

    private static String pick(Measure extreme) {
        return extreme.kind() == Measure.Kind.LEAST ? "least" : "greatest";
    }

    String value(String name, Measure measure) {
        String total = "(coalesce($0, 0) + (coalesce($1, 0) - coalesce($2, 0)))";
        return switch (measure.kind()) {
            case COUNT -> sql.cast(of(name, total), measure.type());
            case DISTINCT ->
                sql.cast(of(name, "(coalesce($0, 0) + coalesce($3, 0))", Scalar.hole(GAINED + name)), Type.INTEGER);
            case SUM -> Sql.when(needed(measure, 0, total) + " > 0", sql.cast(of(name, total), measure.type()));
            case LEAST, GREATEST -> of(name, pick(measure) + "($0, $1)");
            case AT_EXTREME ->
                of(
                        name,
                        "CASE WHEN $3 THEN $1 ELSE $0 END",
                        needed(
                                measure,
                                0,
                                "$1 IS NOT NULL AND " + pick(measure.needs().get(0))
                                        + "($0, $1) IS NOT DISTINCT FROM $1"));
            case MEAN -> of(name, "coalesce($0 + ($1 - $0) * $3, $0, $1)", share(measure));
            case COVARIANCE ->
                of(
                        name,
                        "coalesce($0 + ($1 - $0) * $3 + $4 * $5 * $3 * (1 - $3), $0, $1)",
                        share(measure),
                        needed(measure, 1, "($1 - $0)"),
                        needed(measure, 2, "($1 - $0)"));
            case ROUNDED, INDIVISIBLE -> throw new IllegalArgumentException(measure.toString());
        };
    }

    /** The part of a group's values that came. */
    private String share(Measure measure) {
        return needed(measure, 0, "(" + sql.cast("$1", Type.FLOAT) + " / nullif($0 + $1, 0))");
    }

    /** The condition under which {@link #value} may be wrong because of a row that left, if there is one. A measure that it needs has its own. */
    Optional<String> doubt(String name, Measure measure) {
        return switch (measure.kind()) {
            case COUNT, DISTINCT, SUM, AT_EXTREME, ROUNDED, INDIVISIBLE -> Optional.empty();
            case LEAST, GREATEST ->
                Optional.of(of(
                        name,
                        "($2 IS NOT NULL AND $3($0, $2) IS NOT DISTINCT FROM $2 AND $3($1, $2) IS DISTINCT FROM $1)",
                        pick(measure)));
            case MEAN, COVARIANCE -> Optional.of(needed(measure, 0, "coalesce($2, 0) > 0"));
        };
    }
}
