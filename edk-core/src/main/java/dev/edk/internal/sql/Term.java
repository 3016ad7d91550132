package dev.edk.internal.sql;

import dev.edk.type.Kind;
import dev.edk.type.Type;

/** A piece of SQL and the type of its value. */
public record Term(String sql, Type type) {
    public Term with(String other) {
        return new Term(other, type);
    }

    public Term orNull() {
        return new Term(sql, type.orNull());
    }

    public Term required() {
        return new Term(sql, type.required());
    }

    /** This value where a condition is true, and null elsewhere. */
    public Term onlyIf(Object condition) {
        return orNull().with(Sql.when(condition, sql));
    }

    public boolean is(Kind kind) {
        return type.kind() == kind;
    }

    @Override
    public String toString() {
        return sql;
    }
}
