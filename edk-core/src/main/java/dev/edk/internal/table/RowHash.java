package dev.edk.internal.table;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.engine.QueryFailure;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.store.StoredObject;
import java.util.List;

/** Hashes the rows of a table's Parquet files, whatever their order and however they are spread over the files. */
public record RowHash(EmbeddedEngine embedded) {
    public String of(List<String> columns, List<StoredObject> files) {
        if (files.isEmpty()) {
            return "0";
        }
        try (DuckDb engine = embedded.connect()) {
            String query = Sql.fill(
                    "SELECT CAST(coalesce(sum(hash($0)), 0) AS VARCHAR) FROM $1",
                    Sql.list(columns.stream().map(Quoting.STANDARD::name).toList()),
                    DuckDb.parquet(engine.reach(files)));
            return requireNonNull(engine.query(query).get(0).get(0));
        } catch (QueryFailure e) {
            if (e.kind() == QueryFailure.Kind.INVALID_QUERY) {
                return "other columns";
            }
            throw e;
        }
    }
}
