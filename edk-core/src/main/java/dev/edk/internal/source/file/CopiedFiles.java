package dev.edk.internal.source.file;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.edk.diagnostic.Code;
import dev.edk.internal.format.text.ImmutableReadOptions;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.TemplateZone;
import dev.edk.internal.graph.expression.GraphStyle;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.source.LineSearch;
import dev.edk.internal.source.ListedFiles;
import dev.edk.internal.source.Observation;
import dev.edk.internal.source.Source;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.step.pick.KeyByStep;
import dev.edk.internal.store.Address;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.immutables.value.Value;

/** A file, or with a glob the files of a folder, copied into the workspace. */
@Value.Immutable
@GraphStyle
@SuppressWarnings("immutables:subtype") // Its factory takes the inherited name and place first.
@JsonTypeName(StreamDefinition.STORED_AS + "FileSource")
@JsonDeserialize(as = ImmutableCopiedFiles.class)
public interface CopiedFiles extends Source {
    Type row();

    String path();

    Optional<String> glob();

    ReadOptions options();

    @Override
    Optional<Node> key();

    /** Whether it is a landing folder, whose files' rows stay when they are gone. */
    @Value.Default
    @Value.Parameter(false)
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    default boolean landing() {
        return false;
    }

    /** Whether a new file of a landing folder counts even if one that is gone had the same rows. */
    @Value.Default
    @Value.Parameter(false)
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    default boolean countsCopies() {
        return false;
    }

    @Override
    default boolean keepsRemoved(Graph graph) {
        return landing();
    }

    /** Only a landing folder may be empty. */
    default ListedFiles list(Path base) {
        return landing() ? ListedFiles.anyOf(path(), glob().orElseThrow(), base) : ListedFiles.of(path(), glob(), base);
    }

    /** The rows as they are read, keyed by position. */
    default StreamType positioned() {
        return StreamType.collection(glob().isPresent() ? FILE_AND_ROW : Type.INTEGER, Optional.empty(), row());
    }

    default Optional<Step> keyStep() {
        return key().map(key -> new KeyByStep(at(), key));
    }

    @Override
    default StreamType inferType(Graph graph) {
        requirePrefix(SOURCE);
        if ((landing() && glob().isEmpty()) || (countsCopies() && !landing())) {
            throw Code.INVALID_ARGUMENT.error(
                    "keepRemoved() is for a folder, and countCopies() comes after it.",
                    "Write files(TYPE, folder, glob).keepRemoved().");
        }
        return Source.keyed(positioned(), keyStep());
    }

    @Override
    default Stream<Step> allSteps() {
        return keyStep().stream();
    }

    @Override
    default StreamDefinition rewrite(UnaryOperator<Step> change) {
        return ImmutableCopiedFiles.copyOf(this)
                .withKey(keyStep().map(step -> change.apply(step).expressions().get(0)));
    }

    @Override
    default StreamDefinition inZone(TemplateZone zone) {
        return ImmutableCopiedFiles.copyOf(this)
                .withOptions(ImmutableReadOptions.copyOf(options())
                        .withTemplateZone(zone.forTimes(row())
                                .filter(id -> options().zone().isEmpty())));
    }

    @Override
    default SourceVersion observe(Observation at) {
        FileVersion files = new FileVersion(this, at);
        return landing() ? new Landing(this, files) : files;
    }

    @Override
    default String place() {
        return glob().map(glob -> Source.within(path()) + glob).orElse(path());
    }

    @Override
    default Map<String, String> headers() {
        return options().headers();
    }

    @Override
    default boolean covers(Address file, Path base) {
        return ListedFiles.covers(Address.of(base, path()), glob(), file);
    }

    @Override
    default Stream<Path> watched(Path base) {
        return Address.isRemote(path()) ? Stream.empty() : list(base).local();
    }

    @Override
    default Optional<String> shownFile(Sql sql, String file) {
        return Optional.of(
                glob().isPresent() ? "(" + sql.text(Source.within(path())) + " || " + file + ")" : sql.text(path()));
    }

    @Override
    default void findLines(Observation at, LineSearch search) {
        new FileLines(new FileVersion(this, at), search).find();
    }
}
