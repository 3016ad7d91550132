package dev.edk.internal.lower.scalar;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Location;
import dev.edk.internal.program.Failures;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Retry;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.type.Type;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Where an operator is being lowered: the author's step and line, and the key of the row or group at hand. */
public record CallSite(
        Sql sql,
        Failures failures,
        Precautions precautions,
        int step,
        Location at,
        Optional<Term> key,
        BiConsumer<String, String> functions) {
    /** Whether integers and decimals take the forms that cannot overflow on the way, and that say what overflowed. */
    public boolean exact() {
        return precautions.has(Retry.WIDE_NUMBERS);
    }

    /** Whether an operator of this step takes its exact form. */
    public boolean exact(String operator) {
        return precautions.has(new Retry(Retry.Reason.EXACT, step, operator));
    }

    /** SQL that aborts the query and asks for a retry with the operator's exact form. */
    public String retryExactly(String operator, Type type) {
        return failures.retry(new Retry(Retry.Reason.EXACT, step, operator), type);
    }

    public CallSite at(Location place) {
        return new CallSite(sql, failures, precautions, step, place, key, functions);
    }

    /** The same site, but an expression that would fail gives null. */
    public CallSite nullOnFailure() {
        Failures none = new Failures(sql, false);
        none.tolerate();
        return new CallSite(sql, none, Precautions.ALL, step, at, key, functions);
    }

    /** See {@link TextSql#plain}. */
    public String plain(Term value) {
        return text().plain(value);
    }

    public TextSql text() {
        return new TextSql(sql);
    }

    /** Fails the query. The message has $0 where the detail, a piece of SQL text, goes. */
    public String fail(Code code, String message, String detail, Type type) {
        return fail(code.because(message), detail, type);
    }

    public String fail(Diagnostic problem, String detail, Type type) {
        return failures.raise(problem.at(at), key, detail, type);
    }

    public String fail(Code code, String message, Term value, Type type) {
        return fail(code, message, text().json(value), type);
    }
}
