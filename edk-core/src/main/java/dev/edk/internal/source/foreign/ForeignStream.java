package dev.edk.internal.source.foreign;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.GraphStyle;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.source.Observation;
import dev.edk.internal.source.Source;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.value.Lists;
import dev.edk.type.StreamType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** A stream of another workspace, at its current commit or a tag. Its rows are copied in, so neither workspace holds the other back. */
@Value.Immutable
@GraphStyle
@SuppressWarnings("immutables:subtype") // Its factory takes the inherited name and place first.
@JsonTypeName(StreamDefinition.STORED_AS + "Workspace")
@JsonDeserialize(as = ImmutableForeignStream.class)
public interface ForeignStream extends Source {
    /** Keyed by position, or by some of its columns. */
    StreamType type();

    /** The name of a workspace beside this one, or with a slash the path of its folder or its address in a bucket. */
    String workspace();

    String stream();

    @Override
    Map<String, String> headers();

    @Value.Parameter(false)
    Optional<String> tag();

    @Override
    default StreamType inferType(Graph graph) {
        requirePrefix(SOURCE);
        return type();
    }

    @Override
    default Optional<Node> key() {
        Map<String, Node> parts = new LinkedHashMap<>();
        Lists.zip(Layout.heldKey(type()), type().keyColumns(), Map::entry)
                .forEach(part -> parts.put(
                        part.getValue().name(),
                        Nodes.variable(
                                Scope.ROW + part.getKey().name(), part.getKey().type())));
        return type().keySpreads()
                ? Optional.of(Nodes.struct(parts))
                : parts.values().stream().findFirst();
    }

    @Override
    default SourceVersion observe(Observation at) {
        return new ForeignVersion(this, at);
    }

    @Override
    default String place() {
        return stream() + " of workspace " + workspace()
                + tag().map(name -> "@" + name).orElse("");
    }
}
