package dev.edk.internal.program;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Raised;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.text.Text;
import dev.edk.internal.tree.Scalar;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Writes the SQL that fails a query, and knows what each such failure stands for: a retry, or a problem of the author's. */
public final class Failures {
    private final Sql sql;
    private final boolean blaming;
    private boolean tolerant;
    private final List<Object> sites = new ArrayList<>(List.of(Retry.BLAME));

    public Failures(Sql sql, boolean blaming) {
        this.sql = sql;
        this.blaming = blaming;
    }

    /** From now on a problem of the author's gives null, and the query goes on. */
    public void tolerate() {
        tolerant = true;
    }

    /** Makes a user's text safe within a message that has $0 in it. */
    public static String escape(String text) {
        return text.replace('$', '\0');
    }

    /** Puts the detail in a message's $0. */
    public static String complete(String message, String detail) {
        return Arrays.stream(message.split("\\$0", -1))
                .map(piece -> piece.replace('\0', '$'))
                .collect(Collectors.joining(detail));
    }

    /**
     * SQL that fails the query. The problem's message has $0 where the detail goes. A run without {@link Retry#BLAME}
     * only asks for a retry with it.
     */
    public String raise(Diagnostic problem, Optional<Term> key, String detail, Type type) {
        if (tolerant) {
            return sql.cast("NULL", type);
        }
        if (!blaming) {
            return fail(Raised.message(0, problem.code().name()), type);
        }
        sites.add(problem);
        return fail(
                Raised.message(sites.size() - 1, key.map(new TextSql(sql)::json).orElse("''"), detail), type);
    }

    /** SQL that aborts the query and asks for a retry. */
    public String retry(Retry retry, Type type) {
        if (!sites.contains(retry)) {
            sites.add(retry);
        }
        return fail(Raised.message(sites.indexOf(retry), retry.reason().name()), type);
    }

    private String fail(String message, Type type) {
        return Scalar.CAN_FAIL + sql.cast(sql.of(Idiom.FAIL, message), type);
    }

    public Optional<Retry> retryOf(Raised raised) {
        return Optional.of(sites.get(raised.site()))
                .filter(Retry.class::isInstance)
                .map(Retry.class::cast);
    }

    /** For a failure that is no retry. */
    public Diagnostic problemOf(Raised raised) {
        Diagnostic site = (Diagnostic) sites.get(raised.site());
        String key = raised.key();
        String message = complete(site.message(), Text.shorten(raised.detail(), 200))
                + (key.isEmpty() ? "" : " The row's key is " + Text.shorten(key, 200) + ".");
        Diagnostic found = site.withMessage(message);
        return key.isEmpty() ? found : found.withDetail("key", key);
    }
}
