package dev.edk.internal.source.file;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.edk.diagnostic.Code;
import dev.edk.internal.format.intake.RowCollector;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.GraphStyle;
import dev.edk.internal.source.Observation;
import dev.edk.internal.source.Source;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.type.StreamType;
import java.util.List;
import java.util.Map;
import org.immutables.value.Value;

/** The bad rows of a file source. */
@Value.Immutable
@GraphStyle
@JsonTypeName(StreamDefinition.STORED_AS + "RejectedRows")
@JsonDeserialize(as = ImmutableRejectedRows.class)
public interface RejectedRows extends Source {

    @Override
    default List<String> reads() {
        return List.of(SOURCE + shortName());
    }

    private CopiedFiles source(Graph graph) {
        if (graph.stream(reads().get(0)) instanceof CopiedFiles source
                && source.options().rejectedShare().isPresent()) {
            return source;
        }
        throw Code.INVALID_TEMPLATE.error("Its source does not reject rows.");
    }

    @Override
    default StreamType inferType(Graph graph) {
        requirePrefix(REJECTED);
        return source(graph).positioned().withValue(RowCollector.REJECTED_ROW);
    }

    @Override
    default Map<String, String> descriptions() {
        return Map.of(
                "line",
                "The line of the file where the rejected row starts",
                "reason",
                "Why the row was rejected",
                "text",
                "The rejected row as the file has it");
    }

    @Override
    default String meaning(Graph graph) {
        return source(graph).meaning(graph);
    }

    @Override
    default SourceVersion observe(Observation at) {
        SourceVersion owner = at.version(reads().get(0));
        if (owner instanceof Landing landing) {
            return new Landing(this, landing.folder);
        }
        FileVersion files = (FileVersion) owner;
        return SourceVersion.of(
                files.contents(),
                loading -> Storage.InFiles.computed(
                        loading.eachFile(files.files, file -> files.rejectedOf(loading, file))));
    }

    @Override
    default boolean keepsRemoved(Graph graph) {
        return source(graph).landing();
    }

    @Override
    default String each(StreamType type) {
        return "bad row of " + reads().get(0);
    }
}
