package dev.edk.internal.graph.expression;

import static dev.edk.internal.function.scalar.CollectionFunction.CONCAT;
import static dev.edk.internal.function.scalar.CollectionFunction.CONTAINS;
import static dev.edk.internal.function.scalar.CollectionFunction.ELEMENT;
import static dev.edk.internal.function.scalar.CollectionFunction.FILTER;
import static dev.edk.internal.function.scalar.CollectionFunction.JOIN;
import static dev.edk.internal.function.scalar.CollectionFunction.LOOKUP;
import static dev.edk.internal.function.scalar.CollectionFunction.MAP;
import static dev.edk.internal.function.scalar.CollectionFunction.SIZE;
import static dev.edk.internal.function.scalar.CollectionFunction.SORT_BY;
import static dev.edk.internal.function.scalar.CollectionFunction.TO_ARRAY;
import static dev.edk.internal.function.scalar.CollectionFunction.TO_DICT;
import static dev.edk.internal.function.scalar.CollectionFunction.TO_SET;
import static dev.edk.internal.function.scalar.LogicFunction.AND;
import static dev.edk.internal.function.scalar.LogicFunction.EQUAL_TO;
import static dev.edk.internal.function.scalar.LogicFunction.GREATER_THAN;
import static dev.edk.internal.function.scalar.LogicFunction.GREATER_THAN_OR_EQUAL_TO;
import static dev.edk.internal.function.scalar.LogicFunction.IF_ELSE;
import static dev.edk.internal.function.scalar.LogicFunction.IS_NULL;
import static dev.edk.internal.function.scalar.LogicFunction.LESS_THAN;
import static dev.edk.internal.function.scalar.LogicFunction.LESS_THAN_OR_EQUAL_TO;
import static dev.edk.internal.function.scalar.LogicFunction.NOT;
import static dev.edk.internal.function.scalar.LogicFunction.OR;
import static dev.edk.internal.function.scalar.LogicFunction.VARIANT_TYPE;
import static dev.edk.internal.function.scalar.NumberFunction.DIVIDED_BY;
import static dev.edk.internal.function.scalar.NumberFunction.DIVIDED_EXACTLY;
import static dev.edk.internal.function.scalar.NumberFunction.MINUS;
import static dev.edk.internal.function.scalar.NumberFunction.NEGATE;
import static dev.edk.internal.function.scalar.NumberFunction.PLUS;
import static dev.edk.internal.function.scalar.NumberFunction.QUOTIENT;
import static dev.edk.internal.function.scalar.NumberFunction.REMAINDER;
import static dev.edk.internal.function.scalar.NumberFunction.ROUND;
import static dev.edk.internal.function.scalar.NumberFunction.TIMES;
import static dev.edk.internal.function.scalar.NumberFunction.TIMES_ROUNDED;
import static dev.edk.internal.function.scalar.NumberFunction.TO_DECIMAL;
import static dev.edk.internal.function.scalar.NumberFunction.TO_FLOAT;
import static dev.edk.internal.function.scalar.TextFunction.INDEX_OF;
import static dev.edk.internal.function.scalar.TextFunction.LENGTH;
import static dev.edk.internal.function.scalar.TextFunction.LIKE;
import static dev.edk.internal.function.scalar.TextFunction.PARSE;
import static dev.edk.internal.function.scalar.TextFunction.SUBSTRING;
import static dev.edk.internal.function.scalar.TextFunction.TO_TEXT;
import static dev.edk.internal.function.scalar.TextFunction.TRIM_END;
import static dev.edk.internal.function.scalar.TextFunction.TRIM_START;
import static dev.edk.internal.function.scalar.TimeFunction.AT_TIME;
import static dev.edk.internal.function.scalar.TimeFunction.DAY_OF_MONTH;
import static dev.edk.internal.function.scalar.TimeFunction.DAY_OF_WEEK;
import static dev.edk.internal.function.scalar.TimeFunction.DAY_OF_YEAR;
import static dev.edk.internal.function.scalar.TimeFunction.EPOCH_MICROS;
import static dev.edk.internal.function.scalar.TimeFunction.FORMAT;
import static dev.edk.internal.function.scalar.TimeFunction.FROM_EPOCH_MICROS;
import static dev.edk.internal.function.scalar.TimeFunction.MICRO_OF_DAY;
import static dev.edk.internal.function.scalar.TimeFunction.MONTH;
import static dev.edk.internal.function.scalar.TimeFunction.PARSE_STANDARD_TIME;
import static dev.edk.internal.function.scalar.TimeFunction.PARSE_TIME;
import static dev.edk.internal.function.scalar.TimeFunction.PLUS_DAYS;
import static dev.edk.internal.function.scalar.TimeFunction.PLUS_MONTHS;
import static dev.edk.internal.function.scalar.TimeFunction.QUARTER;
import static dev.edk.internal.function.scalar.TimeFunction.TO_DATE;
import static dev.edk.internal.function.scalar.TimeFunction.YEAR;
import static dev.edk.internal.function.summary.Aggregation.MEAN_ABOVE_MINIMUM;
import static dev.edk.internal.function.summary.Aggregation.MINIMUM;
import static dev.edk.internal.function.summary.Aggregation.STD_DEV;
import static dev.edk.internal.function.summary.Aggregation.SUM;
import static dev.edk.internal.function.summary.Analytic.LAG;
import static dev.edk.internal.graph.expression.Shape.Hole.A;
import static dev.edk.internal.graph.expression.Shape.Hole.B;
import static dev.edk.internal.graph.expression.Shape.Hole.C;
import static dev.edk.internal.graph.expression.Shape.Hole.D;
import static dev.edk.internal.graph.expression.Shape.anything;
import static dev.edk.internal.graph.expression.Shape.call;
import static dev.edk.internal.graph.expression.Shape.either;
import static dev.edk.internal.graph.expression.Shape.get;
import static dev.edk.internal.graph.expression.Shape.lambda;
import static dev.edk.internal.graph.expression.Shape.nullLiteral;
import static dev.edk.internal.graph.expression.Shape.over;
import static dev.edk.internal.graph.expression.Shape.struct;
import static dev.edk.internal.graph.expression.Shape.typed;
import static dev.edk.internal.graph.expression.Shape.widened;

import dev.edk.internal.function.Accepts;
import dev.edk.internal.function.Operator;
import dev.edk.type.Kind;
import java.util.List;

/**
 * A method of the builders that is made of other operators, or that hides some operands, and how the author writes it. In that text $A is
 * what hole A stands for, $?A is that unless it is the default zone, and $#A is its type. An operator that is called as it is named needs none.
 */
record Shorthand(Shape shape, String java) {
    private static final long SECOND = 1_000_000;
    private static final String UTC = "Z";
    private static final Shape ENTRIES = call(TO_ARRAY, typed(Kind.DICT, A));

    /** The first that matches counts. */
    static final List<Shorthand> ALL = List.of(
            // Comparisons
            new Shorthand(call(AND, call(EQUAL_TO, widened(A), widened(B)), call(EQUAL_TO, A, B)), "$A.equalTo($B)"),
            new Shorthand(
                    call(OR, call(NOT, call(EQUAL_TO, widened(A), widened(B))), call(NOT, call(EQUAL_TO, A, B))),
                    "$A.notEqualTo($B)"),
            new Shorthand(call(NOT, call(EQUAL_TO, widened(A), widened(B))), "$A.notEqualTo($B)"),
            new Shorthand(call(NOT, call(IS_NULL, A)), "$A.isNotNull()"),
            new Shorthand(
                    call(
                            AND,
                            call(GREATER_THAN_OR_EQUAL_TO, widened(A), widened(B)),
                            call(LESS_THAN_OR_EQUAL_TO, A, widened(C))),
                    "$A.between($B, $C)"),
            new Shorthand(call(GREATER_THAN, A, Double.POSITIVE_INFINITY), "$A.isNaN()"),
            new Shorthand(nullIf(A, B), "$A.nullIf($B)"),
            new Shorthand(call(VARIANT_TYPE, A), "$A.type()"),
            // Derived columns
            new Shorthand(
                    call(
                            DIVIDED_BY,
                            call(TIMES, difference(A, over(D, call(LAG, A, 1))), 100),
                            nullIf(over(D, call(LAG, A, 1)), 0)),
                    "PercentChange($A).over($D)"),
            new Shorthand(
                    call(
                            DIVIDED_BY,
                            call(MINUS, difference(A, over(D, call(MINIMUM, A))), over(D, call(MEAN_ABOVE_MINIMUM, A))),
                            nullIf(over(D, call(STD_DEV, A)), 0)),
                    "ZScore($A).over($D)"),
            new Shorthand(
                    call(DIVIDED_BY, widened(A), nullIf(widened(over(D, call(SUM, A))), 0)), "Share($A).over($D)"),
            new Shorthand(call(MINUS, A, over(D, call(LAG, A, 1))), "Change($A).over($D)"),
            new Shorthand(exactDifference(A, B), "$A.minus($B)"),
            // Times
            new Shorthand(call(QUOTIENT, call(MICRO_OF_DAY, A, B), 3600 * SECOND), "$A.hour($?B)"),
            new Shorthand(call(REMAINDER, call(QUOTIENT, call(MICRO_OF_DAY, A, B), 60 * SECOND), 60), "$A.minute($?B)"),
            new Shorthand(call(REMAINDER, call(QUOTIENT, call(MICRO_OF_DAY, A, B), SECOND), 60), "$A.second($?B)"),
            new Shorthand(
                    call(DIVIDED_BY, widened(call(MINUS, call(EPOCH_MICROS, B), call(EPOCH_MICROS, A))), SECOND),
                    "$A.secondsUntil($B)"),
            new Shorthand(
                    call(FROM_EPOCH_MICROS, call(PLUS, call(EPOCH_MICROS, A), call(TIMES, B, SECOND))),
                    "$A.plusSeconds($B)"),
            new Shorthand(
                    call(FROM_EPOCH_MICROS, call(PLUS, call(EPOCH_MICROS, A), constant(B, Accepts.DURATION))),
                    "$A.plus($B)"),
            new Shorthand(
                    call(AT_TIME, call(PLUS_DAYS, call(TO_DATE, A, C), B), call(MICRO_OF_DAY, A, C), C),
                    "$A.plusDays($B, $C)"),
            new Shorthand(
                    call(AT_TIME, call(PLUS_MONTHS, call(TO_DATE, A, C), B), call(MICRO_OF_DAY, A, C), C),
                    "$A.plusMonths($B, $C)"),
            new Shorthand(call(FORMAT, call(AT_TIME, A, 0, UTC), B, UTC), "$A.format($B)"),
            new Shorthand(call(AT_TIME, A, 0, B), "$A.atStartOfDay($B)"),
            new Shorthand(call(TO_DATE, call(PARSE_TIME, A, B, UTC, false), UTC), "$A.parseDate($B)"),
            new Shorthand(call(TO_DATE, call(PARSE_TIME, A, B, UTC, true), UTC), "$A.parseDateOrNull($B)"),
            new Shorthand(call(PARSE_TIME, A, B, C, false), "$A.parseDateTime($B, $C)"),
            new Shorthand(call(PARSE_TIME, A, B, C, true), "$A.parseDateTimeOrNull($B, $C)"),
            new Shorthand(call(PARSE_STANDARD_TIME, A, B, false), "$A.parseDateTime($B)"),
            new Shorthand(call(PARSE_STANDARD_TIME, A, B, true), "$A.parseDateTimeOrNull($B)"),
            new Shorthand(call(TO_DATE, A, B), "$A.toDate($?B)"),
            new Shorthand(call(YEAR, call(PLUS_DAYS, startOf(DAY_OF_WEEK), 3)), "$A.isoWeekYear()"),
            new Shorthand(
                    call(
                            IF_ELSE,
                            call(LESS_THAN, call(MONTH, A), 12),
                            call(PLUS_DAYS, call(PLUS_MONTHS, startOf(DAY_OF_MONTH), 1), -1),
                            call(PLUS_DAYS, startOf(DAY_OF_MONTH), 30)),
                    "$A.endOfMonth()"),
            new Shorthand(startOf(DAY_OF_WEEK), "$A.startOfWeek()"),
            new Shorthand(startOf(DAY_OF_MONTH), "$A.startOfMonth()"),
            new Shorthand(startOf(DAY_OF_YEAR), "$A.startOfYear()"),
            new Shorthand(call(YEAR, call(TO_DATE, A, UTC)), "$A.year()"),
            new Shorthand(call(QUARTER, call(TO_DATE, A, UTC)), "$A.quarter()"),
            new Shorthand(call(MONTH, call(TO_DATE, A, UTC)), "$A.month()"),
            new Shorthand(call(DAY_OF_MONTH, call(TO_DATE, A, UTC)), "$A.dayOfMonth()"),
            new Shorthand(call(DAY_OF_WEEK, call(TO_DATE, A, UTC)), "$A.dayOfWeek()"),
            // Numbers
            new Shorthand(call(TIMES_ROUNDED, A, B, C, D), "$A.times($B, $C, $D)"),
            new Shorthand(call(DIVIDED_EXACTLY, A, B, C, D), "$A.dividedBy($B, $C, $D)"),
            new Shorthand(call(ROUND, typed(Kind.FLOAT, A), 0, "FLOOR"), "$A.floor()"),
            new Shorthand(call(ROUND, typed(Kind.FLOAT, A), 0, "CEILING"), "$A.ceil()"),
            new Shorthand(call(TO_DECIMAL, typed(Kind.INTEGER, A), 19, 0, "UNNECESSARY"), "$A.toDecimal()"),
            // Text
            new Shorthand(call(LESS_THAN, call(LENGTH, call(TRIM_START, A)), 1), "$A.isBlank()"),
            new Shorthand(call(TRIM_END, call(TRIM_START, A)), "$A.trim()"),
            new Shorthand(call(SUBSTRING, A, B, Integer.MAX_VALUE), "$A.substring($B)"),
            new Shorthand(call(GREATER_THAN, call(INDEX_OF, A, B), -1), "$A.contains($B)"),
            new Shorthand(call(LIKE, A, B, ""), "$A.like($B)"),
            new Shorthand(call(PARSE, A, B, false), "$A.parse($#B)"),
            new Shorthand(call(PARSE, A, B, true), "$A.parseOrNull($#B)"),
            // Arrays, sets and dicts
            new Shorthand(call(NOT, call(LESS_THAN, call(SIZE, call(FILTER, A, B)), 1)), "$A.anyMatch($B)"),
            new Shorthand(call(LESS_THAN, call(SIZE, A), 1), "$A.isEmpty()"),
            new Shorthand(either(call(ELEMENT, A, B, false), call(LOOKUP, A, B, false)), "$A.get($B)"),
            new Shorthand(either(call(ELEMENT, A, B, true), call(LOOKUP, A, B, true)), "$A.getOrNull($B)"),
            new Shorthand(call(CONTAINS, entries("key"), B), "$A.containsKey($B)"),
            new Shorthand(call(TO_SET, entries("key")), "$A.keys()"),
            new Shorthand(entries("value"), "$A.values()"),
            new Shorthand(
                    call(TO_DICT, call(MAP, ENTRIES, lambda(D, struct(get(D, "key"), B)))),
                    "$A.map((key, value) -> $B)"),
            new Shorthand(call(TO_DICT, call(MAP, A, lambda(D, struct(B, C)))), "$A.toDict($D -> $B, $D -> $C)"),
            new Shorthand(call(FILTER, typed(Kind.DICT, A), lambda(D, B)), "$A.filter((key, value) -> $B)"),
            new Shorthand(ENTRIES, "$A.entries()"),
            new Shorthand(call(SORT_BY, typed(Kind.ARRAY, A), lambda(D, D)), "$A.sort()"),
            new Shorthand(call(JOIN, call(MAP, A, lambda(D, either(D, call(TO_TEXT, D)))), B), "$A.join($B)"),
            new Shorthand(
                    call(TO_SET, call(CONCAT, call(TO_ARRAY, typed(Kind.SET, A)), call(TO_ARRAY, typed(Kind.SET, B)))),
                    "$A.union($B)"),
            new Shorthand(
                    call(FILTER, typed(Kind.SET, A), lambda(D, call(CONTAINS, typed(Kind.SET, B), D))),
                    "$A.intersect($B)"),
            new Shorthand(
                    call(FILTER, typed(Kind.SET, A), lambda(D, call(NOT, call(CONTAINS, typed(Kind.SET, B), D)))),
                    "$A.minus($B)"));

    private static Shape nullIf(Shape value, Object marker) {
        return call(IF_ELSE, call(EQUAL_TO, value, marker), nullLiteral(), value);
    }

    private static Shape exactDifference(Shape a, Shape b) {
        return call(
                IF_ELSE,
                call(EQUAL_TO, call(LESS_THAN, a, 0), call(LESS_THAN, b, 0)),
                call(TO_FLOAT, call(MINUS, a, b)),
                anything());
    }

    private static Shape difference(Shape a, Shape b) {
        return either(exactDifference(a, b), call(MINUS, a, b));
    }

    private static Shape startOf(Operator day) {
        return call(PLUS_DAYS, A, call(PLUS, call(NEGATE, call(day, A)), 1));
    }

    private static Shape entries(String field) {
        return call(MAP, ENTRIES, lambda(D, get(D, field)));
    }

    private static Shape constant(Shape hole, Accepts role) {
        return (node, found) ->
                node.node() instanceof Node.Literal && hole.matches(new Shape.Found(node.node(), role), found);
    }
}
