package dev.edk.internal.source.external;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.TemplateZone;
import dev.edk.internal.graph.expression.GraphStyle;
import dev.edk.internal.source.InputFile;
import dev.edk.internal.source.ListedFiles;
import dev.edk.internal.source.Observation;
import dev.edk.internal.source.Scanning;
import dev.edk.internal.source.Source;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.store.Address;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.immutables.value.Value;

/** A folder of Parquet files that is read where it lies. */
@Value.Immutable
@GraphStyle
@SuppressWarnings("immutables:subtype") // Its factory takes the inherited name and place first.
@JsonTypeName(StreamDefinition.STORED_AS + "External")
@JsonDeserialize(as = ImmutableExternalSource.class)
public interface ExternalSource extends Source {

    Type row();

    String folder();

    @Override
    Map<String, String> headers();

    /** The zone of times without an offset, if that is not UTC. */
    @Value.Parameter(false)
    Optional<String> zone();

    @Override
    default StreamType inferType(Graph graph) {
        requirePrefix(SOURCE);
        return StreamType.collection(FILE_AND_ROW, Optional.empty(), row());
    }

    @Override
    default StreamDefinition inZone(TemplateZone zone) {
        return ImmutableExternalSource.copyOf(this).withZone(zone.forTimes(row()));
    }

    @Override
    default Observed observed() {
        return Observed.ALWAYS;
    }

    @Override
    default SourceVersion observe(Observation at) {
        List<InputFile> files = at.hashes().of(folder(), new ExternalFolder(this, at.base()).files());
        return SourceVersion.of(
                InputFile.contents(files),
                loading -> new ExternalFiles(at.workspace(), this, at.base()).store(files, at.graph(), loading));
    }

    @Override
    default void scan(StoredStream stored, Scanning at) {
        ExternalFolder folder = new ExternalFiles(at.workspace(), this, at.base())
                .withFooters(stored.identity(), at.local().get());
        // Format 1 lists no segments.
        Set<String> wanted = stored.segments().stream().map(Segment::origin).collect(Collectors.toSet());
        folder.scan(at.engine(), at.view(), at.local().get(), file -> wanted.isEmpty() || wanted.contains(file));
    }

    @Override
    default void confirm(StoredStream stored, Workspace workspace, Path base) {
        new ExternalFiles(workspace, this, base).confirm(stored.identity());
    }

    @Override
    default String place() {
        return folder();
    }

    @Override
    default boolean covers(Address file, Path base) {
        return ListedFiles.covers(Address.of(base, folder()), Optional.of("**/*.parquet"), file);
    }

    @Override
    default Stream<Path> watched(Path base) {
        return Address.isRemote(folder())
                ? Stream.empty()
                : new ExternalFolder(this, base).files().local();
    }

    @Override
    default Optional<String> shownFile(Sql sql, String file) {
        return Optional.of("(" + sql.text(Source.within(folder())) + " || " + file + ")");
    }
}
