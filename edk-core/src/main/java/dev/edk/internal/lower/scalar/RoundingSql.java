package dev.edk.internal.lower.scalar;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Lowers everything that takes a {@link RoundingMode}. */
public final class RoundingSql {
    private static final Term ONE = new Term("'1'", Type.STRING);

    private RoundingSql() {}

    /** Any number as a decimal type. */
    static String round(CallSite site, Term value, Type type, RoundingMode mode) {
        Sql sql = site.sql();
        if (!value.is(Kind.FLOAT)
                && value.type().scale() <= type.scale()
                && (!site.exact() || value.type().wholeDigits() <= type.wholeDigits())) {
            return sql.widen(value, type).sql();
        }
        if (value.is(Kind.FLOAT) || site.exact()) {
            return sql.letNonNull(value, x -> exactly(site, "/", x, ONE, type, mode, site.plain(x)));
        }
        Type rounded = Type.decimalHolding(value.type().wholeDigits() + 1, type.scale());
        if (mode == RoundingMode.HALF_UP) {
            return sql.cast(sql.cast(value, rounded), type);
        }
        // A cast rounds half away from zero. Every other mode is at most one unit from there.
        Type fine =
                Type.decimalHolding(value.type().wholeDigits() + 1, value.type().scale());
        BigDecimal unit = BigDecimal.ONE.movePointLeft(type.scale());
        return sql.cast(
                sql.let(value, x -> {
                    String near = sql.cast(x, rounded);
                    String gap = Sql.fill("($0 - $1)", sql.cast(near, fine), sql.cast(x, fine));
                    String tie = sql.cast("abs(" + gap + ")", fine) + " = "
                            + sql.literal(fine, unit.multiply(new BigDecimal("0.5")));
                    String moves =
                            switch (mode) {
                                case FLOOR -> "sign(" + gap + ") > 0";
                                case CEILING -> "sign(" + gap + ") < 0";
                                case DOWN -> Sql.fill("sign($0) * sign($1) > 0", gap, x);
                                case UP -> Sql.fill("sign($0) * sign($1) < 0", gap, x);
                                case HALF_DOWN -> tie;
                                case HALF_EVEN ->
                                    Sql.when(
                                            tie,
                                            "right(" + sql.cast(near, Type.STRING)
                                                    + ", 1) IN ('1', '3', '5', '7', '9')",
                                            "false");
                                case HALF_UP, UNNECESSARY ->
                                    Sql.when(
                                            "sign(" + gap + ") <> 0",
                                            site.fail(Code.FAILED_CONVERSION, "", "''", Type.BOOLEAN),
                                            "false");
                            };
                    return Sql.when(
                            moves,
                            Sql.fill(
                                    "CASE WHEN sign($0) > 0 THEN $1 - $2 ELSE $1 + $2 END",
                                    gap,
                                    near,
                                    sql.literal(rounded, unit)),
                            near);
                }),
                type);
    }

    /** The quotient of two operands that are short and not null, the second not zero. */
    public static String divide(CallSite site, Term a, Term b, Type type, RoundingMode mode) {
        Sql sql = site.sql();
        int shift = type.scale() + b.type().scale() - a.type().scale();
        int upperDigits = a.type().scale() + Math.max(shift, 0);
        int lowerDigits = b.type().scale() + Math.max(-shift, 0);
        boolean roomy = !a.is(Kind.STRING)
                && Math.max(
                                upperDigits + a.type().scale(),
                                lowerDigits + b.type().scale())
                        <= 24;
        if (site.exact() || mode == RoundingMode.UNNECESSARY || !roomy || !sql.has(Idiom.WIDE_INTEGER)) {
            return exactly(site, "/", a, b, type, mode, NumberSql.describe(site, a, "/", b));
        }
        String n = scaled(sql, a, upperDigits);
        String d = scaled(sql, b, lowerDigits);
        String quotient = sql.of(Idiom.QUOTIENT, n, d);
        String rest = Sql.fill("abs($0 % $1)", n, d);
        String positive = Sql.fill("(sign($0) = sign($1))", a, b);
        String away = Sql.fill(
                switch (mode) {
                    case UP -> "$0 > 0";
                    case DOWN, UNNECESSARY -> "false";
                    case CEILING -> "$0 > 0 AND $2";
                    case FLOOR -> "$0 > 0 AND NOT $2";
                    case HALF_UP -> "2 * $0 >= abs($1)";
                    case HALF_DOWN -> "2 * $0 > abs($1)";
                    case HALF_EVEN -> "2 * $0 + abs($3 % 2) > abs($1)";
                },
                rest,
                d,
                positive,
                quotient);
        String units = sql.cast(
                quotient + " + " + Sql.when(away, Sql.when(positive, 1, -1), 0), Type.decimal(Type.MAX_PRECISION, 0));
        return sql.cast(
                units + " * "
                        + sql.literal(Type.decimalHolding(1, type.scale()), BigDecimal.ONE.movePointLeft(type.scale())),
                type);
    }

    private static String scaled(Sql sql, Term value, int digits) {
        return sql.of(
                Idiom.WIDE_INTEGER,
                sql.cast(value, Type.decimal(Type.MAX_PRECISION, value.type().scale())) + " * "
                        + sql.literal(Type.decimal(Type.MAX_PRECISION, 0), BigDecimal.TEN.pow(digits)));
    }

    static String exactly(CallSite site, String operator, Term a, Term b, Type type, RoundingMode mode, String detail) {
        Term exact = new Term(NumberSql.exactText(site, operator, a, b, type.scale(), mode), Type.STRING);
        Sql sql = site.sql();
        return sql.let(
                exact,
                text -> Sql.when(
                        text + " = '!'",
                        inexact(site, detail, type),
                        NumberSql.narrow(site, text.sql(), type, detail)));
    }

    private static String inexact(CallSite site, String detail, Type type) {
        Diagnostic problem = Code.FAILED_CONVERSION
                .because("$0 has no exact value as " + type.required() + ".")
                .withHelp("Choose a rounding mode, and filter out NaN and infinity.");
        return site.fail(problem, detail, type);
    }

    /** Rounds the decimal that a float prints as. Float arithmetic decides every case but those close to a boundary. */
    static String roundFloat(CallSite site, Term value, int scale, RoundingMode mode) {
        Sql sql = site.sql();
        return sql.let(value, x -> {
            String slow = sql.let(
                    new Term(NumberSql.exactText(site, "/", x, ONE, scale, mode), Type.STRING),
                    text -> Sql.when(
                            text + " = '!'", inexact(site, site.plain(x), Type.FLOAT), sql.cast(text, Type.FLOAT)));
            String whole = "NOT abs(" + x + ") < " + sql.real(0x1p52);
            if (scale > 15) {
                return Sql.when(whole, x, slow);
            }
            String power = sql.real(Double.parseDouble("1e" + scale));
            String y = "(" + x + " * " + power + ")";
            String floor = sql.of(Idiom.FLOAT_FLOOR, y);
            String nearest = sql.of(Idiom.FLOAT_FLOOR, "(" + y + " + " + sql.real(0.5) + ")");
            String picked =
                    switch (mode) {
                        case FLOOR -> floor;
                        case CEILING -> "(" + floor + " + 1)";
                        case DOWN -> "(" + floor + " + " + Sql.when(x + " < 0", 1, 0) + ")";
                        case UP -> "(" + floor + " + " + Sql.when(x + " < 0", 0, 1) + ")";
                        case HALF_UP, HALF_DOWN, HALF_EVEN, UNNECESSARY -> nearest;
                    };
            String distance = Sql.fill("abs($0 - $1)", y, nearest);
            String clear = mode == RoundingMode.UNNECESSARY
                    ? "false"
                    : mode.name().startsWith("HALF")
                            ? distance + " < " + sql.real(0.499)
                            : distance + " > " + sql.real(0.001);
            return Sql.fill(
                    "CASE WHEN $0 THEN $1 WHEN abs($2) >= $3 THEN $4 WHEN $5 / $6 = $1 THEN $1 WHEN $7 THEN $8 / $6 ELSE $4 END",
                    whole,
                    x,
                    y,
                    sql.real(1e12),
                    slow,
                    nearest,
                    power,
                    clear,
                    picked);
        });
    }

    static String toInteger(CallSite site, Term value, RoundingMode mode) {
        Sql sql = site.sql();
        if (value.is(Kind.FLOAT)) {
            return sql.let(
                    value.with(roundFloat(site, value, 0, mode)),
                    x -> Sql.when(
                            Sql.fill("$0 < $1 OR $0 >= $2", x, sql.real(-0x1p63), sql.real(0x1p63)),
                            site.fail(
                                    Code.OVERFLOW,
                                    "Overflow: $0 does not fit IntegerType.",
                                    site.plain(x),
                                    Type.INTEGER),
                            sql.cast(x, Type.INTEGER)));
        }
        Type whole = Type.decimalHolding(value.type().wholeDigits() + 1, 0)
                .orNullIf(value.type().nullable());
        return sql.letNonNull(
                new Term(round(site, value, whole, mode), whole),
                x -> NumberSql.narrow(site, x.sql(), Type.INTEGER, site.plain(x)));
    }
}
