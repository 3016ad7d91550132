package dev.edk.internal.tree;

import dev.edk.internal.sql.Term;

/** One term of an order. Null comes last in either direction, and the renderer spells the rest by the column's type. */
public record SortColumn(String name, boolean descending) {
    public static SortColumn of(Term column, boolean descending) {
        return new SortColumn(Scalar.of(column).asColumn().orElseThrow(), descending);
    }

    public static SortColumn ascending(Term column) {
        return of(column, false);
    }

    public static SortColumn descending(Term column) {
        return of(column, true);
    }
}
