package dev.edk.internal.deploy.observe;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.format.table.scan.DeclaredTable;
import dev.edk.internal.format.table.scan.FilePruning;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The snapshots of a graph's Iceberg and Delta sources. A deploy reads the one that it saw last, whatever is committed after that. */
public final class ObservedTables {
    private final Graph graph;
    private final Path base;
    private final Function<String, @Nullable String> environment;
    private final Map<String, DeclaredTable> seen = new HashMap<>();

    ObservedTables(Graph graph, Path base, Function<String, @Nullable String> environment) {
        this.graph = graph;
        this.base = base;
        this.environment = environment;
    }

    /** The content of each data file takes in its deletes. */
    List<InputFile> files(StreamDefinition.TableSource source) {
        DeclaredTable table = DeclaredTable.of(source, base, environment);
        seen.put(source.name(), table);
        List<InputFile> files = new ArrayList<>();
        table.contents()
                .forEach((origin, content) -> files.add(new InputFile(
                        requireNonNull(table.files().get(origin)).object().address(),
                        table.shown(origin),
                        origin,
                        content,
                        Optional.empty())));
        return files;
    }

    public DeclaredTable seen(String source) {
        return requireNonNull(seen.get(source));
    }

    /** For each table, which of its files a pipeline needs: all, if it was not looked at. */
    public Function<String, Predicate<String>> neededFiles(StreamDefinition.Pipeline pipeline) {
        Map<String, Set<String>> needed = new HashMap<>();
        return source -> seen.containsKey(source)
                ? needed.computeIfAbsent(source, name -> new FilePruning(seen(name), graph).needed(pipeline))::contains
                : file -> true;
    }
}
