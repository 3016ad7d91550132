package dev.edk.internal.source.writeable;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.text.Form;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.GraphJson;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.TemplateZone;
import dev.edk.internal.graph.expression.GraphStyle;
import dev.edk.internal.graph.expression.Typing;
import dev.edk.internal.source.Observation;
import dev.edk.internal.source.Source;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.value.Constant;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.type.StreamType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** A value that {@code stream set} can replace, or rows that batches edit. Without a default it waits for that. */
@Value.Immutable
@GraphStyle
@SuppressWarnings("immutables:subtype") // Its factory takes the inherited name and place first.
@JsonTypeName(StreamDefinition.STORED_AS + "Writeable")
@JsonDeserialize(as = ImmutableWriteableSource.class)
public interface WriteableSource extends Source {
    StreamType type();

    Optional<Constant> initial();

    /** The zone of the times without an offset in a file that it is set from, if that is not UTC. */
    @Value.Parameter(false)
    Optional<String> zone();

    /** The names of a feed's renamed columns in the files that are appended to it. */
    @Override
    @Value.Parameter(false)
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    Map<String, String> headers();

    /** What the record of a feed asks of the values in those files. */
    @Value.Parameter(false)
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    Map<String, Form> forms();

    default ReadOptions readOptions() {
        return ReadOptions.defaults()
                .withTemplateZone(zone())
                .withHeaders(headers())
                .withHistories(histories())
                .withForms(forms());
    }

    @Override
    default StreamType inferType(Graph graph) {
        requirePrefix(WRITEABLE);
        initial()
                .ifPresent(initial -> Typing.require(
                        initial.type().equals(type().whole()),
                        "The default is " + initial.type() + ", but the stream is " + type() + "."));
        return type();
    }

    @Override
    default boolean keyedByPosition() {
        return false;
    }

    @Override
    default StreamDefinition inZone(TemplateZone zone) {
        return ImmutableWriteableSource.copyOf(this).withZone(zone.forTimes(type().whole()));
    }

    @Override
    default Observed observed() {
        return Observed.ALWAYS;
    }

    @Override
    default boolean awaitsValue() {
        return initial().isEmpty();
    }

    @Override
    default String meaning(Graph graph) {
        return GraphJson.canonical(type().whole()) + (type().keyCopies().isEmpty() ? "" : type().keyCopies());
    }

    /** The inputs of the identity of a value with this hash, be it the default or a written one. */
    static Map<String, String> contents(String hash) {
        return Map.of("its value", hash);
    }

    @Override
    default SourceVersion observe(Observation at) {
        return SourceVersion.of(
                initial().map(value -> contents(ValueFile.hash(type(), value))).orElse(Map.of()), loading -> {
                    Written rows = new ValueFile(type(), loading.engine(), loading.scratchPath())
                            .of(initial().orElseThrow());
                    return Storage.InFiles.computed(
                            List.of(loading.transaction().adopt(rows.files(), rows.rows())));
                });
    }
}
