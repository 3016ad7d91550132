package dev.edk.sql;

import dev.edk.function.Grouper;
import dev.edk.function.Operands;
import dev.edk.type.Constant;
import dev.edk.type.Kind;
import dev.edk.type.ScalarText;
import dev.edk.type.Type;
import dev.edk.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Lowers the groupers that need nothing but the row. */
final class BucketSql {
    private static final long HOUR = 3_600_000_000L;

    private BucketSql() {}

    static String lower(Grouper grouper, CallSql call) {
        Sql sql = call.sql();
        return switch (grouper) {
            case TUMBLING ->
                call.strict(a -> window(
                        sql,
                        NumberSql.floorTo(
                                sql.of(Idiom.TO_MICROS, a.get(0)),
                                call.settings().integer(1)),
                        call.settings().integer(1)));
            case CALENDAR_PERIOD -> call.strict(a -> calendar(sql, a.get(0), call.settings()));
            case BINS -> call.strict(a -> bins(call, a.get(0), a.get(1)));
            case RANGES ->
                sql.let(
                        call.get(0),
                        value -> ranges(
                                sql,
                                value,
                                call.settings().all().get(1).constant().orElseThrow()));
            case CUSTOM_KEY ->
                call.strict(a ->
                        CustomSql.key(call.site(), a.get(0), call.settings().code(1)));
            case HOPPING, SESSION, QUANTILES, PER_ELEMENT, INCLUDING ->
                throw new IllegalStateException(grouper + " is lowered with its relation");
        };
    }

    static String window(Sql sql, String startMicros, long size) {
        return sql.let(
                new Term(startMicros, Type.INTEGER), start -> between(sql, start, "(" + start + " + " + size + ")"));
    }

    static String between(Sql sql, Object startMicros, Object endMicros) {
        return sql.struct(
                Grouper.window(Type.DATE_TIME),
                List.of(sql.of(Idiom.FROM_MICROS, startMicros), sql.of(Idiom.FROM_MICROS, endMicros)));
    }

    private static String calendar(Sql sql, Term time, Operands settings) {
        String unit = settings.text(1);
        String zone = settings.text(2);
        String micros = sql.of(Idiom.TO_MICROS, time);
        if (unit.equals("Hours")) {
            return window(
                    sql, "(" + micros + " - " + NumberSql.floorMod(TimeSql.local(sql, micros, zone), HOUR) + ")", HOUR);
        }
        UnaryOperator<String> midnight =
                day -> TimeSql.fromLocal(sql, "(" + day + " * " + Values.MICROS_PER_DAY + ")", zone);
        return sql.let(new Term(TimeSql.localDay(sql, time, zone), Type.INTEGER), day -> {
            if (unit.equals("Days") || unit.equals("Weeks")) {
                int length = unit.equals("Days") ? 1 : 7;
                String first = "(" + day + " - " + NumberSql.floorMod("(" + day + " + 3)", length) + ")";
                return between(sql, midnight.apply(first), midnight.apply("(" + first + " + " + length + ")"));
            }
            int months = unit.equals("Months") ? 1 : unit.equals("Years") ? 12 : 3;
            String date = sql.of(Idiom.FROM_DAYS, day);
            String back = NumberSql.floorMod(Sql.fill("(month($0) - $1)", date, settings.integer(3)), months);
            String first = sql.of(
                    Idiom.ADD_MONTHS, TimeSql.date("year(" + date + ")", "month(" + date + ")", 1), "(- " + back + ")");
            return sql.let(
                    new Term(first, Type.DATE),
                    start -> between(
                            sql,
                            midnight.apply(TimeSql.days(sql, start)),
                            midnight.apply(TimeSql.days(sql, sql.of(Idiom.ADD_MONTHS, start, months)))));
        });
    }

    private static String bins(CallSql call, Term value, Term width) {
        Sql sql = call.sql();
        Site site = call.site();
        Type edge = call.result().field("start");
        if (value.is(Kind.FLOAT)) {
            // Edges are decimal multiples of the width, so that 0.3 lies in [0.3, 0.4).
            BigDecimal step = ScalarText.shortest(call.settings().number(1));
            int places = step.scale() > 0 && step.scale() <= 15 ? step.scale() : 0;
            UnaryOperator<String> at = index -> Sql.fill(
                    "(($0) * $1 / $2)",
                    index,
                    sql.real(step.movePointRight(places).doubleValue()),
                    sql.real(Double.parseDouble("1e" + places)));
            return sql.let(
                    value.with(sql.of(Idiom.FLOAT_FLOOR, "(" + value + " / " + width + ")")),
                    guess -> sql.let(
                            value.with(Sql.fill(
                                    "($0 + CASE WHEN NOT $4 THEN 0 WHEN $1 < $2 THEN -1 WHEN $1 >= $3 THEN 1 ELSE 0 END)",
                                    guess,
                                    value,
                                    at.apply(guess.sql()),
                                    at.apply(guess + " + 1"),
                                    sql.finite(value))),
                            index -> sql.struct(
                                    call.result(), List.of(at.apply(index.sql()), at.apply(index + " + 1")))));
        }
        Type count =
                Type.decimalHolding(value.type().wholeDigits() + width.type().scale() + 1, 0);
        String start = value.is(Kind.INTEGER)
                ? NumberSql.arithmetic(
                        site,
                        "-",
                        value,
                        value.with(NumberSql.floorMod(value, call.settings().integer(1))),
                        edge)
                : sql.cast(
                        NumberSql.arithmetic(
                                site,
                                "*",
                                new Term(RoundingSql.divide(site, value, width, count, RoundingMode.FLOOR), count),
                                width,
                                Type.decimal(Type.MAX_PRECISION, width.type().scale())),
                        edge);
        return sql.let(
                new Term(start, edge),
                first ->
                        sql.struct(call.result(), List.of(first, NumberSql.arithmetic(site, "+", first, width, edge))));
    }

    private static String ranges(Sql sql, Term value, Constant ranges) {
        Type edge = ranges.type().element().field("from").union(value.type());
        Term x = sql.widen(value, edge);
        return Values.parts(ranges.value()).stream()
                .map(Values::parts)
                .map(range -> Sql.fill(
                        " WHEN $0 AND $1 THEN $2",
                        range.get(1) == null ? x + " IS NOT NULL" : x + " >= " + sql.literal(edge, range.get(1)),
                        range.get(2) == null ? "true" : x + " < " + sql.literal(edge, range.get(2)),
                        sql.text((String) range.get(0))))
                .collect(Collectors.joining("", "CASE", " END"));
    }
}
