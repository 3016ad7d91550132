package dev.edk.internal.apply;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.observe.Observer;
import dev.edk.internal.plan.IrreplaceableData;
import dev.edk.internal.read.Engines;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.step.time.VersionsStep;
import dev.edk.internal.stored.Conversion;
import dev.edk.internal.stored.StoredRows;
import dev.edk.internal.template.TemplateJson;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Discards;
import dev.edk.internal.workspace.record.Renames;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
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
        workspace.data().survey(target.files());
        for (StoredStream stream : target.readable().streams()) {
            workspace
                    .data()
                    .requireSound(
                            stream.history().orElse(stream).files(),
                            problem ->
                                    problem.withHelp("Choose another commit.").inStream(stream.name()));
        }
        return new Rollback(workspace, target, TemplateJson.graphOf(workspace, target));
    }

    /** Refuses to lose a written value's stream, or any row that cannot be computed again, unless that may be discarded. It gives the warnings. */
    List<Diagnostic> guard(Commit head, Set<String> discard, Engines engines, Function<Graph, Observer> observer) {
        String cause = "a rollback to commit " + target.number();
        Problems problems = new Problems();
        Discards discards = Discards.of(discard, head);
        IrreplaceableData.refuseIdle(head, discards.streams(), problems);
        discards.parts()
                .keySet()
                .forEach(name -> problems.add(Code.INVALID_USAGE
                        .because("A rollback restores whole streams, so --discard names no part of one.")
                        .withHelp("With --discard " + Text.quote(name)
                                + " the stream gets the rows that it had in that commit.")));
        List<Diagnostic> warnings = new ArrayList<>();
        // What is damaged is lost already, and a rollback saves what can be saved.
        Graph current = workspace
                        .data()
                        .damage(head.template().stream()
                                .map(Commit.Deployed::file)
                                .toList())
                        .isEmpty()
                ? TemplateJson.graphOf(workspace, head)
                : new Graph(List.of(), List.of());
        Renames renames = Renames.between(current, head, graph, target);
        for (StoredStream now : head.streams().stream()
                .flatMap(stream -> stream.irreplaceable().stream())
                .toList()) {
            Optional<StoredStream> earlier = target.find(renames.after(now.name()));
            if (discards.whole(now.name())) {
                continue;
            }
            if (earlier.isEmpty() && !now.landed()) {
                problems.add(IrreplaceableData.wouldDiscard(now, cause + " removes it"));
            } else if ((now.landed() || workspace.data().damage(now.files()).isEmpty())
                    && !onlyReplacesValue(now, earlier)) {
                Optional<StoredStream> then = earlier.flatMap(
                                stream -> now.history().isPresent() ? stream.history() : Optional.of(stream))
                        .filter(stream -> stream.storage() instanceof Storage.InFiles);
                Map<String, List<String>> names = otherNames(current, now.name(), earlier);
                long lost = now.landed()
                        ? landedRowsMissing(now, then, names, () -> observed(now.name(), head, observer.apply(current)))
                        : then.map(rows -> rowsMissing(now, rows, names, engines))
                                .orElse(now.rows().orElseThrow());
                if (lost > 0) {
                    problems.add(IrreplaceableData.wouldDiscard(
                            now,
                            cause + " drops " + Text.count(lost, now.history().isPresent() ? "version" : "row")
                                    + (then.filter(rows -> !rows.type()
                                                            .whole()
                                                            .equals(now.type().whole()))
                                                    .isPresent()
                                            ? " or values of theirs, since it changes its type"
                                            : "")));
                } else if (now.landed() && !now.name().startsWith(StreamDefinition.REJECTED)) {
                    unloaded(now, then).ifPresent(warnings::add);
                }
            }
        }
        problems.throwIfAny();
        return warnings;
    }

    /** Whoever archives the files of a landing folder takes them for loaded. */
    private static Optional<Diagnostic> unloaded(StoredStream now, Optional<StoredStream> then) {
        Set<Segment.Input> had = then.stream().flatMap(StoredStream::inputs).collect(Collectors.toSet());
        return Optional.of(now.inputs()
                        .filter(input -> input.rows() > 0 && !had.contains(input))
                        .map(Segment.Input::origin)
                        .toList())
                .filter(files -> !files.isEmpty())
                .map(files -> Code.LOGGED
                        .because("These files are no longer loaded: " + Text.quoteAll(files) + ".")
                        .withHelp("Leave them in the folder until the next deploy has read them again.")
                        .inStream(now.name()));
    }

    /** To go back to an earlier written value is what a rollback is for. */
    private static boolean onlyReplacesValue(StoredStream now, Optional<StoredStream> earlier) {
        return now.written()
                && !now.fed()
                && earlier.filter(then -> then.type().whole().equals(now.type().whole()))
                        .isPresent();
    }

    /** For each column of either commit, the names that it may have in the other. */
    private Map<String, List<String>> otherNames(Graph current, String name, Optional<StoredStream> earlier) {
        Map<String, List<String>> names = new HashMap<>();
        Stream.concat(
                        Stream.of(name).filter(current::has).map(current::formerColumns),
                        earlier.stream().map(then -> graph.formerColumns(then.name())))
                .forEach(former -> former.forEach((column, olds) -> olds.forEach(old -> {
                    names.merge(column, List.of(old), Lists::concat);
                    names.merge(old, List.of(column), Lists::concat);
                })));
        return names;
    }

    private static Optional<SourceVersion> observed(String name, Commit head, Observer observer) {
        return Optional.of(name)
                .filter(observer.graph()::has)
                .map(any -> observer.observe(
                        head,
                        source -> source.shortName()
                                .equals(observer.graph().stream(name).shortName())))
                .filter(facts -> facts.contents().containsKey(name))
                .map(any -> observer.version(name));
    }

    /** The rows of a file that is still in its folder are not lost, since the next deploy reads it again. */
    private long landedRowsMissing(
            StoredStream now,
            Optional<StoredStream> then,
            Map<String, List<String>> names,
            Supplier<Optional<SourceVersion>> folder) {
        Set<Segment.Input> had =
                then.stream().flatMap(StoredStream::inputs).collect(Collectors.toCollection(HashSet::new));
        now.segments().stream()
                .filter(segment -> !had.containsAll(segment.inputs())
                        && workspace.data().damage(segment.files()).isPresent())
                .toList()
                .forEach(segment -> had.addAll(segment.inputs()));
        Optional<Conversion> back = then.filter(
                        rows -> !rows.type().value().equals(now.type().value()))
                .map(rows -> Conversion.of(now.layout(), rows.layout(), names, Set.of()));
        if (back.isEmpty() && now.inputs().allMatch(had::contains)) {
            return 0;
        }
        return folder.get()
                .flatMap(version -> version.rowsLost(had, back))
                .orElse(now.rows().orElseThrow());
    }

    private long rowsMissing(StoredStream now, StoredStream then, Map<String, List<String>> names, Engines engines) {
        if (now.files().equals(then.files())) {
            return 0;
        }
        if (now.type().keyed() != then.type().keyed()) {
            return now.rows().orElseThrow();
        }
        DuckDb engine = engines.local();
        Sql sql = new Sql(engine.dialect());
        new StoredRows(workspace, engine).scan("held", now);
        new StoredRows(workspace, engine).scan("earlier", then);
        engine.define(
                "restored",
                Conversion.of(then.layout(), now.layout(), names, Set.of()).query(sql, "earlier"));
        // A corrected version is another version. Its end is mostly not its own, but the start of the next.
        boolean versions = now.history().isPresent();
        long missing = engine.count(Sql.fill(
                "(SELECT $0 FROM held EXCEPT SELECT $0 FROM restored)",
                Sql.list(now.layout().fields().stream()
                        .map(Field::name)
                        .filter(name -> !versions || !name.equals(VersionsStep.TO))
                        .map(sql::name)
                        .toList())));
        // With the same versions, one that would last longer was ended by a deletion.
        return missing > 0 || !versions
                ? missing
                : engine.count(Sql.fill(
                        "held h JOIN restored r USING ($0) WHERE h.$1 IS NOT NULL AND NOT coalesce(r.$1 <= h.$1, false)",
                        Layout.KEY,
                        sql.name(VersionsStep.TO)));
    }
}
