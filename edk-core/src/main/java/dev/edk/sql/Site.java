package dev.edk.sql;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.type.Type;
import java.util.Optional;
import java.util.function.Consumer;

/** Where an operator is being lowered: the author's line, and the key of the row or group at hand. */
record Site(Sql sql, Failures failures, Care care, Location at, Optional<Term> key, Consumer<Task> tasks) {
    boolean careful() {
        return care == Care.CAREFUL;
    }

    Site at(Location place) {
        return new Site(sql, failures, care, place, key, tasks);
    }

    TextSql text() {
        return new TextSql(sql);
    }

    /** Fails the query. The message has $0 where the detail, a piece of SQL text, goes. */
    String fail(Code code, String message, String detail, Type type) {
        return failures.raise(code.because(message).at(at), key, detail, type);
    }

    String fail(Code code, String message, Term value, Type type) {
        return fail(code, message, text().json(value), type);
    }
}
