package dev.edk.internal.source.clock;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.edk.internal.engine.Written;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.TemplateZone;
import dev.edk.internal.graph.expression.GraphStyle;
import dev.edk.internal.source.Observation;
import dev.edk.internal.source.Source;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** The time of the command, or its date. As a stream it is in each commit, and only its readers depend on it. */
@Value.Immutable
@GraphStyle
@SuppressWarnings("immutables:subtype") // Its factory takes the inherited name and place first.
@JsonTypeName(StreamDefinition.STORED_AS + "Clock")
@JsonDeserialize(as = ImmutableClockSource.class)
public interface ClockSource extends Source {
    /** The zone whose date it holds. Without one it holds the instant. */
    Optional<String> zone();

    private Type value() {
        return zone().isPresent() ? Type.DATE : Type.DATE_TIME;
    }

    @Override
    default StreamType inferType(Graph graph) {
        requirePrefix(CLOCK);
        return StreamType.single(value());
    }

    @Override
    default boolean keyedByPosition() {
        return false;
    }

    @Override
    default StreamDefinition inZone(TemplateZone template) {
        return ImmutableClockSource.copyOf(this)
                .withZone(zone().map(any -> template.zone().getId()));
    }

    @Override
    default Observed observed() {
        return Observed.ALWAYS;
    }

    @Override
    default SourceVersion observe(Observation at) {
        Object time = zone().<Object>map(id -> LocalDate.ofInstant(at.now(), ZoneId.of(id)))
                .orElse(at.now());
        return SourceVersion.of(Map.of(zone().isPresent() ? "the date" : "the time", time.toString()), loading -> {
            Sql sql = new Sql(loading.engine().dialect());
            Written row = loading.engine()
                    .write(
                            "SELECT " + sql.literal(value(), time) + " AS "
                                    + sql.name(loading.layout().fields().get(0).name()),
                            loading.scratchPath());
            return Storage.InFiles.computed(List.of(loading.transaction().adopt(row.files(), row.rows())));
        });
    }
}
