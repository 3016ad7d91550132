package dev.edk.sql;

/** Where an aggregation's one-pass aggregates are evaluated: for each group, or for each row over its frame. */
interface Measures {
    /** The column that will hold an SQL aggregate. */
    String of(String aggregate);

    /** The column that will hold the smallest key at the greatest value. Key and value are null in the same rows. */
    String keyAtGreatest(Term key, Term value);
}
