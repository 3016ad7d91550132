package dev.edk.internal.source;

import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.workspace.record.Storage;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** What a source held when it was observed. */
public interface SourceVersion {
    /** A hash of each of its parts, such as files, by the part's name in messages. Equal contents mean equal rows. */
    Map<String, String> contents();

    /** Checks and stores what has changed since the version that the workspace has, and gives all of this one. */
    Storage storeChange(Loading at);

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
