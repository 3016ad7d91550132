package dev.edk.internal.lower.scalar;

import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.type.Kind;
import dev.edk.type.Type;

/** Lowers {@code Hash}. Authors keep its results as keys, so its recipe, which docs/types.md states, can never change. */
final class HashSql {
    private static final int DIGITS = 32;

    private HashSql() {}

    static String of(CallSql call) {
        String message = Sql.list(call.terms(), value -> piece(call.site(), value));
        return Sql.fill("left($0, $1)", call.sql().of(Idiom.SHA_256, "concat(" + message + ")"), DIGITS);
    }

    private static String piece(CallSite site, Term value) {
        Sql sql = site.sql();
        String text = site.plain(value);
        if (value.is(Kind.DECIMAL) && value.type().scale() > 0) {
            text = Sql.fill("trim(TRAILING '.' FROM trim(TRAILING '0' FROM $0))", text);
        }
        return sql.let(
                new Term(text, Type.STRING.orNull()),
                bound -> Sql.fill(
                        "coalesce($0 || ':' || $1, '-')",
                        sql.cast(sql.of(Idiom.BYTE_LENGTH, bound), Type.STRING),
                        bound));
    }
}
