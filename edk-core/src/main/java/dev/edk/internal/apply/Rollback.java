package dev.edk.internal.apply;

import dev.edk.diagnostic.Code;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.plan.IrreplaceableData;
import dev.edk.internal.read.Engines;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.step.time.VersionsStep;
import dev.edk.internal.stored.StoredRows;
import dev.edk.internal.template.TemplateJson;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** An earlier commit that is whole, and its template. */
record Rollback(Workspace workspace, Commit target, Graph graph) {
    /** By default, the commit before the current one. */
    static Rollback to(Workspace workspace, OptionalLong number) {
        List<Commit> earlier = workspace.history().stream().skip(1).toList();
        Commit target = earlier.stream()
                .filter(commit -> number.isEmpty() || commit.number() == number.getAsLong())
                .findFirst()
                .orElseThrow(() -> Code.INVALID_USAGE.error(
                        earlier.isEmpty()
                                ? "The workspace has no earlier commit."
                                : "Commit " + number.orElse(0) + " is not among the earlier commits that are kept.",
                        "`edk workspace history` lists them."));
        for (StoredStream stream : target.readable().streams()) {
            workspace.requireSound(
                    stream.history().orElse(stream).files(),
                    problem -> problem.withHelp("Choose another commit.").inStream(stream.name()));
        }
        return new Rollback(workspace, target, TemplateJson.graphOf(workspace, target));
    }

    /** Refuses to lose a written value's stream, any row of a feed or any version, unless that may be discarded. */
    void guard(Commit head, Set<String> discard, Engines engines) {
        String cause = "a rollback to commit " + target.number();
        Problems problems = new Problems();
        IrreplaceableData.guard(head, Map.of(), graph, cause, discard, problems);
        problems.throwIfAny();
        head.streams().stream()
                .flatMap(stream -> stream.fed() ? Stream.of(stream) : stream.history().stream())
                // What is damaged is lost already, and a rollback saves what can be saved.
                .filter(now -> !discard.contains(now.name())
                        && workspace.damage(now.files()).isEmpty())
                .forEach(now -> {
                    StoredStream earlier = target.stream(now.name());
                    long lost = (now.fed() ? Optional.of(earlier).filter(any -> !any.waiting()) : earlier.history())
                            .map(then -> rowsMissing(now, then, engines))
                            .orElse(now.rows().orElseThrow());
                    if (lost > 0) {
                        problems.add(IrreplaceableData.wouldDiscard(
                                now, cause + " drops " + Text.count(lost, now.fed() ? "row" : "version")));
                    }
                });
        problems.throwIfAny();
    }

    private long rowsMissing(StoredStream now, StoredStream then, Engines engines) {
        if (now.files().equals(then.files())) {
            return 0;
        }
        DuckDb engine = engines.local();
        new StoredRows(workspace, engine).scan("held", now);
        new StoredRows(workspace, engine).scan("restored", then);
        // A corrected version is another version. Its end is not its own, but the start of the next.
        String missing = Sql.fill(
                "(SELECT $0 FROM held EXCEPT SELECT $0 FROM restored)",
                Sql.list(now.layout().fields().stream()
                        .map(Field::name)
                        .filter(name -> now.fed() || !name.equals(VersionsStep.TO))
                        .map(new Sql(engine.dialect())::name)
                        .toList()));
        return engine.count(missing);
    }
}
