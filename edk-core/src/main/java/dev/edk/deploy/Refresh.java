package dev.edk.deploy;

import static java.util.Objects.requireNonNull;

import dev.edk.duckdb.DuckDialect;
import dev.edk.engine.Engine;
import dev.edk.engine.Table;
import dev.edk.graph.Step;
import dev.edk.graph.StepOutline;
import dev.edk.graph.StreamDefinition;
import dev.edk.graph.TemplateJson;
import dev.edk.sql.Layout;
import dev.edk.sql.Merging;
import dev.edk.sql.Program;
import dev.edk.sql.Sql;
import dev.edk.type.Field;
import dev.edk.type.Sha256;
import dev.edk.workspace.DataFile;
import dev.edk.workspace.Figure;
import dev.edk.workspace.Identity;
import dev.edk.workspace.Segment;
import dev.edk.workspace.StoredStream;
import dev.edk.workspace.Transaction;
import dev.edk.workspace.Workspace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A refresh by merging. {@code wanted} has, for each file, the hash of all that its partial aggregates depend on, and {@code kept}
 * the stored ones that still hold. Files that were read together share data files; a segment's rows then counts those files.
 */
record Refresh(Map<String, String> wanted, List<Segment> kept) {
    /** Past this many sets of data files, a merge spends more on opening them than a new start would cost. */
    private static final int MOST_BATCHES = 200;

    record Outcome(ProgramRun.Outcome result, List<Segment> partials) {}

    static Refresh plan(StreamDefinition.Pipeline pipeline, Function<String, Plan.Item> items, List<Segment> stored) {
        List<Step> steps = Merging.firstHalf(pipeline);
        Plan.Item source = items.apply(pipeline.input());
        // The SQL stands for the layout of the partials, which another version of the lowering may change.
        String layout = new Merging(pipeline, name -> items.apply(name).layout(), DuckDialect.INSTANCE)
                .partials()
                .statements()
                .toString();
        String shared = Identity.of(
                        source.identity().definition()
                                + layout
                                + steps.stream().map(TemplateJson::canonical).collect(Collectors.joining()),
                        steps.stream()
                                .flatMap(step -> StepOutline.of(step).reads())
                                .distinct()
                                .collect(Collectors.toMap(
                                        name -> name,
                                        name -> items.apply(name).identity().fingerprint())))
                .fingerprint();
        Map<String, String> wanted = new TreeMap<>();
        source.ready()
                .ifPresentOrElse(
                        ready -> ready.segments()
                                .forEach(segment -> wanted.put(segment.origin(), Sha256.of(shared, segment.content()))),
                        () -> source.inputs()
                                .forEach(input -> wanted.put(input.origin(), Sha256.of(shared, input.content()))));
        List<Segment> kept = stored.stream()
                .filter(segment -> segment.content().equals(wanted.get(segment.origin())))
                .toList();
        return new Refresh(wanted, batches(kept).size() < MOST_BATCHES ? kept : List.of());
    }

    private static Map<List<DataFile>, List<Segment>> batches(List<Segment> partials) {
        return partials.stream()
                .collect(Collectors.groupingBy(Segment::files, LinkedHashMap::new, Collectors.toList()));
    }

    boolean reuses() {
        return !kept.isEmpty();
    }

    /** Empty if the engine gave up, which a whole run then gets past or explains. */
    Optional<Outcome> run(
            StreamDefinition.Pipeline pipeline,
            Function<String, Layout> layouts,
            Engine engine,
            Catalog catalog,
            Transaction change) {
        Merging merging = new Merging(pipeline, layouts, engine.dialect());
        Program first = merging.partials();
        Set<String> reused = kept.stream().map(Segment::origin).collect(Collectors.toSet());
        StoredStream source = catalog.streams().apply(pipeline.input());
        List<Segment> changed = source.segments().stream()
                .filter(segment -> !reused.contains(segment.origin()))
                .toList();
        List<Segment> partials = new ArrayList<>(kept);
        ProgramRun run = new ProgramRun(
                engine,
                (on, view, name) -> switch (name) {
                    case Merging.CHANGED -> {
                        on.scan(
                                view,
                                new Table(
                                        changed.stream()
                                                .flatMap(segment -> segment.files().stream())
                                                .map(catalog.workspace()::path)
                                                .toList(),
                                        source.layout().fields()));
                        yield changed.stream().mapToLong(Segment::rows).sum();
                    }
                    case Merging.PARTIALS -> scan(on, view, partials, first.fields(), catalog.workspace());
                    default -> catalog.scan(on, view, name);
                },
                change::scratchPath);

        int step = Merging.firstHalf(pipeline).size();
        List<Figure> figures = new ArrayList<>();
        if (!changed.isEmpty()) {
            Optional<ProgramRun.Outcome> read = run.tryFast(first);
            if (read.isEmpty()) {
                return Optional.empty();
            }
            List<DataFile> files = change.adopt(read.get().written().files(), "parquet");
            changed.forEach(segment -> partials.add(new Segment(
                    segment.origin(), requireNonNull(wanted.get(segment.origin())), files, changed.size(), List.of())));
            figures.addAll(read.get().figures());
        }
        figures.addAll(List.of(
                new Figure(step, "aggregate", "", "files_read", Integer.toString(changed.size())),
                new Figure(step, "aggregate", "", "files_merged", Integer.toString(kept.size()))));
        return run.tryFast(merging.merge())
                .map(merged -> new Outcome(
                        new ProgramRun.Outcome(
                                merged.written(),
                                Stream.concat(figures.stream(), merged.figures().stream())
                                        .toList(),
                                merged.messages()),
                        partials));
    }

    /** Batches whose files all still count are one scan, and each of the others is filtered. */
    private static long scan(
            Engine engine, String view, List<Segment> partials, List<Field> fields, Workspace workspace) {
        Sql sql = new Sql(engine.dialect());
        List<String> selects = new ArrayList<>();
        BiConsumer<List<DataFile>, String> add = (files, filter) -> {
            engine.scan(
                    view + "_" + selects.size(),
                    new Table(files.stream().map(workspace::path).toList(), fields));
            selects.add("SELECT * FROM " + view + "_" + selects.size() + filter);
        };
        List<DataFile> whole = new ArrayList<>();
        batches(partials).forEach((files, segments) -> {
            if (segments.size() == segments.get(0).rows()) {
                whole.addAll(files);
            } else {
                add.accept(
                        files,
                        " WHERE " + Layout.FILE + " IN ("
                                + Sql.list(segments.stream()
                                        .map(segment -> sql.text(segment.origin()))
                                        .toList()) + ")");
            }
        });
        if (!whole.isEmpty()) {
            add.accept(whole, "");
        }
        engine.define(view, String.join(" UNION ALL ", selects));
        return partials.size();
    }
}
