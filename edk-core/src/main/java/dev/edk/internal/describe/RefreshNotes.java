package dev.edk.internal.describe;

import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.pipeline.Lowering;
import dev.edk.internal.program.Batching;
import dev.edk.internal.program.MergeQueries;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Program;
import dev.edk.internal.source.Source;
import dev.edk.internal.sql.Dialect;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says how each pipeline of a graph is refreshed when some files of a folder change, or what prevents that. */
public final class RefreshNotes {
    private final Graph graph;
    private final Dialect dialect;
    private final Map<String, Note> notes = new HashMap<>();

    /** {@code inSegments} says that its own rows change in part, so that its readers can merge. */
    private record Note(String text, boolean inSegments) {}

    public RefreshNotes(Graph graph, Dialect dialect) {
        this.graph = graph;
        this.dialect = dialect;
    }

    public String of(Pipeline pipeline) {
        return note(pipeline).text();
    }

    private boolean inSegments(String name) {
        StreamDefinition stream = graph.stream(name);
        if (stream instanceof Pipeline pipeline) {
            return pipeline.view()
                    ? pipeline.reads().stream().anyMatch(this::inSegments)
                    : note(pipeline).inSegments();
        }
        return ((Source) stream).changesInParts(graph);
    }

    private Note note(Pipeline pipeline) {
        Note known = notes.get(pipeline.name());
        if (known == null) {
            known = find(pipeline);
            notes.put(pipeline.name(), known);
        }
        return known;
    }

    private static Note inFull(String why) {
        return new Note("in full, because " + why, false);
    }

    private Note find(Pipeline pipeline) {
        if (pipeline.view()) {
            return new Note("with each reader, because it is a view", false);
        }
        if (pipeline.keepsVersions()) {
            return inFull("it adds to its own versions");
        }
        if (pipeline.reads().stream().noneMatch(this::inSegments)) {
            return inFull("no input of it changes file by file");
        }
        Program program = Lowering.of(pipeline, graph, dialect).lower(Precautions.NONE, true);
        Batching batching = program.batching();
        if (!batching.inputs().isEmpty() && batching.inputs().stream().noneMatch(this::inSegments)) {
            return inFull("what changes file by file is the right side of a join, or is read as one value");
        }
        if (!MergeQueries.merges(program)) {
            return inFull(batching.obstacle().orElse("its summary needs the rows of all files together"));
        }
        return new Note(
                "by merging: "
                        + Stream.concat(Stream.of("the changed files"), batching.ways().stream())
                                .collect(Collectors.joining(", then "))
                        + batching.obstacle()
                                .map(why -> "; the rest in full, because " + why)
                                .orElse(""),
                batching.batchedResult());
    }
}
