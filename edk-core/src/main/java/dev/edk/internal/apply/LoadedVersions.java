package dev.edk.internal.apply;

import dev.edk.diagnostic.Code;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.plan.IrreplaceableData;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.step.time.VersionsStep;
import dev.edk.internal.stored.StoredRows;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.ColumnHistory;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The versions that {@code stream set} has read, for a pipeline to go on from. */
record LoadedVersions(Workspace workspace, DuckDb engine, StoredStream loaded) {
    /** How to read them. The columns of their times may have the names that dbt's snapshots give them. */
    static ReadOptions options(StreamDefinition stream) {
        return ReadOptions.defaults()
                .withTemplateZone(stream.allSteps()
                        .flatMap(step ->
                                step instanceof VersionsStep versions ? versions.zone().stream() : Stream.empty())
                        .findFirst())
                .withHistories(Map.of(
                        VersionsStep.FROM,
                        new ColumnHistory(false, List.of("dbt_valid_from")),
                        VersionsStep.TO,
                        new ColumnHistory(false, List.of("dbt_valid_to"))));
    }

    void refuseBackwards() {
        Sql sql = new Sql(engine.dialect());
        new StoredRows(workspace, engine).scan("loaded", loaded);
        for (var row : engine.query(Sql.fill(
                "SELECT $0 FROM loaded WHERE $1 < $2 ORDER BY $3 LIMIT 1",
                new TextSql(sql).json(loaded.layout().key(sql).orElseThrow()),
                sql.name(VersionsStep.TO),
                sql.name(VersionsStep.FROM),
                Layout.KEY))) {
            throw Code.BAD_VALUE
                    .because("The version " + row.get(0) + " ends before it starts.")
                    .withHelp("Correct its times.")
                    .inStream(loaded.name())
                    .error();
        }
    }

    /** Refuses an outcome that lacks values which the stream has held. Their times may change, since those are what is loaded. */
    void refuseLoss(StoredStream held, List<StoredStream> outcomes) {
        StoredStream outcome = outcomes.stream()
                .filter(stream -> stream.name().equals(held.name()))
                .flatMap(stream -> stream.history().stream())
                .findFirst()
                .orElseThrow();
        new StoredRows(workspace, engine).scan("held", held);
        new StoredRows(workspace, engine).scan("outcome", outcome);
        List<Term> columns = outcome.layout().columns(new Sql(engine.dialect()));
        long lost = engine.count(Sql.fill(
                "(SELECT $0 FROM held EXCEPT ALL SELECT $0 FROM outcome)",
                Sql.list(columns.subList(0, columns.size() - 2))));
        if (lost > 0) {
            throw IrreplaceableData.wouldDiscard(held, "setting these drops " + Text.count(lost, "version"))
                    .error();
        }
    }
}
