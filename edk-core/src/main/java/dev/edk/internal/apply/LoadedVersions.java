package dev.edk.internal.apply;

import dev.edk.diagnostic.Code;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.plan.IrreplaceableData;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.step.time.VersionsStep;
import dev.edk.internal.stored.StoredRows;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.ColumnHistory;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.time.Duration;
import java.time.Instant;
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

    /** Refuses an end that would otherwise be changed without a word, or that would hold up every later version. */
    void refuseOddEnds(Instant now) {
        Sql sql = new Sql(engine.dialect());
        new StoredRows(workspace, engine).scan("loaded", loaded);
        Term key = loaded.layout().key(sql).orElseThrow();
        String from = sql.name(VersionsStep.FROM);
        String to = sql.name(VersionsStep.TO);
        List<Term> subject = key.type().names().stream()
                .filter(name -> !name.equals(VersionsStep.FROM))
                .map(name -> sql.field(key, name))
                .toList();
        String next = "lead(" + from + ") OVER (" + (subject.isEmpty() ? "" : "PARTITION BY " + Sql.list(subject))
                + " ORDER BY " + from + ")";
        Kind time = key.type().field(VersionsStep.FROM).kind();
        // A date may be ahead of UTC.
        String ahead = time == Kind.DATE || time == Kind.DATE_TIME
                ? to + " > " + sql.literal(Type.DATE_TIME, now.plus(Duration.ofDays(time == Kind.DATE ? 1 : 0)))
                : "false";
        String flaw = Sql.fill(
                "CASE WHEN $1 < $0 THEN 'before it starts' WHEN $1 > $2 THEN 'after the next one starts' WHEN $2 IS NULL AND $3 THEN 'in the future' END",
                from,
                to,
                next,
                ahead);
        for (var row : engine.query(Sql.fill(
                "SELECT $0, $1 AS \"_its flaw\" FROM loaded QUALIFY \"_its flaw\" IS NOT NULL ORDER BY $2 LIMIT 1",
                new TextSql(sql).json(key),
                flaw,
                key))) {
            throw Code.BAD_VALUE
                    .because("The version " + row.get(0) + " in the file ends " + row.get(1) + ".")
                    .withHelp(
                            "Correct its times. The end of a current version is empty, and no date such as 9999-12-31.")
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
