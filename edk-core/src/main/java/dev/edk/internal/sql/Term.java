package dev.edk.internal.sql;

import dev.edk.type.Kind;
import dev.edk.type.Type;

/** A piece of SQL and the type of its value. */
public record Term(String sql, Type type) {
    public Term with(String other) {
        return new Term(other, type);
    }

    public boolean is(Kind kind) {
        return type.kind() == kind;
    }

    @Override
    public String toString() {
        return sql;
    }
}
