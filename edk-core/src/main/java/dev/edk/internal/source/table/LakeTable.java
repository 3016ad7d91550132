package dev.edk.internal.source.table;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.edk.diagnostic.Code;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.TemplateZone;
import dev.edk.internal.graph.expression.GraphStyle;
import dev.edk.internal.source.ListedFiles;
import dev.edk.internal.source.Observation;
import dev.edk.internal.source.Scanning;
import dev.edk.internal.source.Source;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.store.Address;
import dev.edk.internal.table.TableFolder;
import dev.edk.internal.table.TableName;
import dev.edk.internal.workspace.record.Difference;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.immutables.value.Value;

/** A snapshot of an Iceberg or a Delta table, whose files are read where they lie. */
@Value.Immutable
@GraphStyle
@SuppressWarnings("immutables:subtype") // Its factory takes the inherited name and place first.
@JsonTypeName(StreamDefinition.STORED_AS + "TableSource")
@JsonDeserialize(as = ImmutableLakeTable.class)
public interface LakeTable extends Source {
    Type row();

    TableName table();

    @Override
    Map<String, String> headers();

    /** An Iceberg snapshot's id, or a Delta table's version. */
    @Value.Parameter(false)
    Optional<Long> snapshot();

    /** A tag or a branch. */
    @Value.Parameter(false)
    Optional<String> ref();

    /** The zone of times without an offset, if that is not UTC. */
    @Value.Parameter(false)
    Optional<String> zone();

    /** Whether that zone is the source's own, and not the template's. */
    @Value.Default
    @Value.Parameter(false)
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    default boolean namesZone() {
        return false;
    }

    @Override
    default StreamType inferType(Graph graph) {
        requirePrefix(SOURCE);
        if (ref().isPresent() && table().format() == TableName.Format.DELTA) {
            throw Code.INVALID_ARGUMENT.error(
                    "A Delta table has no tags or branches.", "Give the number of a version, as in .snapshot(12).");
        }
        return StreamType.collection(FILE_AND_ROW, Optional.empty(), row());
    }

    @Override
    default StreamDefinition inZone(TemplateZone zone) {
        return namesZone() ? this : ImmutableLakeTable.copyOf(this).withZone(zone.forTimes(row()));
    }

    @Override
    default SourceVersion observe(Observation at) {
        return DeclaredTable.of(this, at.base(), at.settings().environment());
    }

    @Override
    default void scan(StoredStream stored, Scanning at) {
        new TableScan(this, at).define((Storage.InTable) stored.storage());
    }

    /** A table keeps the files of its earlier snapshots for a while. */
    @Override
    default Optional<Difference> changeSince(StoredStream before, StoredStream now) {
        return Optional.of(Difference.between(before, now))
                .filter(parts -> parts.leftIsStored()
                        || before.identity().definition().equals(now.identity().definition()));
    }

    @Override
    default String place() {
        return table()
                + snapshot()
                        .map(String::valueOf)
                        .or(this::ref)
                        .map(pinned -> " at " + pinned)
                        .orElse("");
    }

    @Override
    default boolean covers(Address file, Path base) {
        return table().location(base)
                .filter(folder -> ListedFiles.covers(folder, Optional.of("**"), file))
                .isPresent();
    }

    @Override
    default Optional<String> tableName(Path base) {
        return Optional.of(table().absolute(base));
    }

    @Override
    default Stream<Path> watched(Path base) {
        return table().location(base).filter(folder -> !folder.isRemote()).stream()
                .flatMap(folder -> TableFolder.log(folder, table().format()).values().stream())
                .flatMap(file -> file.address().local().stream());
    }

    @Override
    default Optional<String> shownFile(Sql sql, String file) {
        return Optional.of(file);
    }
}
