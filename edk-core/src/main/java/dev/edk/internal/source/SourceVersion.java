package dev.edk.internal.source;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.stored.Conversion;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** What a source held when it was observed. */
public interface SourceVersion {
    /** A hash of each of its parts, such as files, by the part's name in messages. Equal contents mean equal rows. */
    Map<String, String> contents();

    /** Checks and stores what has changed since the version that the workspace has, and gives all of this one. */
    Storage storeChange(Loading at);

    /** What to warn of if it is stored. A plan shows that too. */
    default List<Diagnostic> warnings() {
        return List.of();
    }

    /** Of a source that keeps the rows of removed files: how many of those rows an earlier version lacks, which {@code had} some files, or would lose values of on the way {@code back} to its type. */
    default Optional<Long> rowsLost(Set<Segment.Input> had, Optional<Conversion> back) {
        return Optional.empty();
    }

    /** The same rows, perhaps in fewer files. It is called once the readers have merged the change that was stored. */
    default Storage compacted(StoredStream stored, Loading at) {
        return stored.storage();
    }

    /** The parts, by their paths within the source, of which a pipeline's filters may keep a row. */
    default Predicate<String> neededBy(Pipeline pipeline, Graph graph) {
        return part -> true;
    }

    static SourceVersion of(Map<String, String> contents, Function<Loading, Storage> store) {
        return new SourceVersion() {
            @Override
            public Map<String, String> contents() {
                return contents;
            }

            @Override
            public Storage storeChange(Loading at) {
                return store.apply(at);
            }
        };
    }
}
