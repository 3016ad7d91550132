package dev.edk.internal.graph;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.step.NewKey;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.ColumnHistory;
import dev.edk.internal.value.Names;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.immutables.value.Value;

/** How a datastream gets its value: as a {@link Pipeline}, or as one of the kinds in the package {@code source}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
public interface StreamDefinition {
    String WRITEABLE = "Writeable.";
    String SOURCE = "Source.";
    String PIPELINE = "Pipeline.";
    String REJECTED = "Rejected.";
    String CLOCK = "Clock.";

    /** The start of each kind's name in template.json. Stored templates depend on it. */
    String STORED_AS = "ImmutableStreamDefinition$";

    /** The key in {@link #descriptions} of the text that describes the stream itself. */
    String ITSELF = "";

    /** The key of a folder's rows. */
    Type FILE_AND_ROW = Type.struct(new Field("file", Type.STRING), new Field("row", Type.INTEGER));

    /** The full name, with its prefix. */
    String name();

    Location at();

    /** What the author says of the stream {@link #ITSELF}, of its columns, and as in "address.city" of their fields. It is no part of the value. */
    @Value.Auxiliary
    @Value.Parameter(false)
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    Map<String, String> descriptions();

    /** The names that it had, without their prefix. They are no part of the value. */
    @Value.Auxiliary
    @Value.Parameter(false)
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    List<String> formerNames();

    /** What its columns were, for those that have changed. */
    @Value.Parameter(false)
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    Map<String, ColumnHistory> histories();

    /** Checks the definition and infers its type. The graph has the types of its inputs. */
    StreamType inferType(Graph graph);

    /** Whether its rows are keyed by their place in their files, so that no key is stored. */
    boolean keyedByPosition();

    /** The streams that this one is computed from. */
    default List<String> reads() {
        return List.of();
    }

    /** The name that the author gave. */
    default String shortName() {
        return name().substring(name().indexOf('.') + 1);
    }

    /** Every step that it runs. */
    default Stream<Step> allSteps() {
        return Stream.empty();
    }

    /** Whether one of those steps writes the command's time into its rows. */
    default boolean readsClock() {
        return allSteps().anyMatch(Step::readsClock);
    }

    /** The same stream with each of those steps changed. */
    default StreamDefinition rewrite(UnaryOperator<Step> change) {
        return this;
    }

    /** The same stream, reading times without an offset in a template's zone unless it names its own. */
    default StreamDefinition inZone(TemplateZone zone) {
        return this;
    }

    /** All of its definition that its value depends on, as text. Its name is no part of that. */
    default String meaning(Graph graph) {
        return GraphJson.anonymous(this);
    }

    /** Whether it is never stored, so that its readers compute it. */
    default boolean view() {
        return false;
    }

    /** Whether it adds to what it already holds, which therefore cannot be recomputed. */
    default boolean keepsVersions() {
        return allSteps().anyMatch(step -> step.versionKey().isPresent());
    }

    /** Whether it keeps the rows of files that are gone, which therefore cannot be read again. */
    default boolean keepsRemoved(Graph graph) {
        return false;
    }

    /** Whether it has a SQL step, whose arithmetic is DuckDB's. */
    default boolean hasSql() {
        return allSteps().anyMatch(step -> step.mapping().key() instanceof NewKey.Queried);
    }

    /** What the author says of the stream, or nothing. */
    default String description() {
        return descriptions().getOrDefault(ITSELF, "");
    }

    default void requirePrefix(String... prefixes) {
        Names.check("stream", shortName());
        if (Arrays.stream(prefixes).noneMatch(name()::startsWith)) {
            throw Code.INVALID_NAME.error(
                    "The name of this kind of stream starts with " + Text.quote(prefixes[0]) + ".");
        }
    }
}
