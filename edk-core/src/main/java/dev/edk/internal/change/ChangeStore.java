package dev.edk.internal.change;

import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Relation;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** What the derivation asks of the run around it. Every relation that it gets back scans a view that the run has defined. */
public interface ChangeStore {
    /** A table that is kept between runs, under the columns that were asked for. See {@code KeptTable}. */
    record Table(Supplier<Relation> rows, long size, boolean partial) {}

    long rows(String stream);

    int files(String stream);

    /** Whether the stream is the pipeline's own, whose rows are replaced by each run. */
    boolean isOwn(String stream);

    /** How the rows of a scan of a stream differ from those of the last run. Empty if that is not known. */
    Optional<Change> changeOf(Relation scan);

    /** Computes a query's rows once. It may stop once there are more than {@code most}. */
    Relation hold(Relation rows, long most);

    /** Counts the rows of a query that nothing depends on. Empty if it fails on a value. */
    OptionalLong estimate(Relation rows);

    /** What the last run kept under a signature, with the columns of {@code shape}. */
    Optional<Table> earlier(Signature signature, Relation shape);

    /** Keeps that table for the next run too, as it is. */
    void carry(Signature signature);

    /** Keeps that table with a change: rows that have {@code Layout.CHANGE} as -1 or 1. It gives them back as stored, if there are any. */
    Optional<Relation> append(Signature signature, Relation shape, Relation signed, boolean partial);

    /** Keeps other rows in place of that table. */
    void replace(Signature signature, Relation shape, Relation rows);

    /** A table that was carried, appended to or replaced, as it is now. */
    Relation current(Signature signature, Relation shape);

    /** The operation that keeps some rows as a new table, which is partial if there are {@code most} of them. */
    Operation.Store keep(Signature signature, List<String> columns, List<String> keys, long most);
}
