package dev.edk.internal.apply;

import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.observe.Observer;
import dev.edk.internal.plan.IrreplaceableData;
import dev.edk.internal.plan.Plan;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.stored.StoredRows;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** Gives written rows and versions the type that their stream has now. */
final class Conversions {
    private static final String VIEW = "held";

    private Conversions() {}

    /** Refuses a plan whose conversions would lose anything. It reads only the streams whose type changes. */
    static void refuseLosses(Plan plan, Observer observer) {
        Problems problems = new Problems();
        for (Plan.Item item : plan.items()) {
            item.held()
                    .ifPresent(held -> held.conversion()
                            .ifPresent(conversion -> problems.attempt(() -> observer.withEngine(engine -> {
                                new StoredRows(observer.workspace(), engine).scan(VIEW, held.rows());
                                conversion.refuseLosses(engine, VIEW, item.name(), IrreplaceableData.held(held.rows()));
                                long keyless = conversion.rowsWithoutKey(engine, VIEW);
                                if (keyless > 0) {
                                    throw IrreplaceableData.wouldDiscard(
                                                    held.rows(),
                                                    "this template changes its key, which leaves "
                                                            + Text.count(keyless, "row") + " without one of their own")
                                            .error();
                                }
                                return keyless;
                            }))));
        }
        problems.throwIfAny();
    }

    /** The same rows, in new files if they need a conversion. */
    static StoredStream of(Plan.Held held, Workspace workspace, Transaction transaction, Supplier<DuckDb> local) {
        StoredStream old = held.rows();
        return held.conversion()
                .map(conversion -> {
                    DuckDb engine = local.get();
                    new StoredRows(workspace, engine).scan(VIEW, old);
                    Path file = transaction.scratchPath();
                    // A feed is searched by key at every write.
                    long rows = engine.copy(
                            conversion.query(new Sql(engine.dialect()), VIEW) + (old.fed() ? " ORDER BY 1" : ""), file);
                    Storage storage = new Storage.InFiles(
                            ((Storage.InFiles) old.storage()).content(),
                            List.of(transaction.adopt(List.of(file), rows)));
                    return new StoredStream(old.name(), conversion.to(), old.identity(), storage, old.run());
                })
                .orElse(old);
    }
}
