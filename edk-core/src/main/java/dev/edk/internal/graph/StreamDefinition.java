package dev.edk.internal.graph;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.graph.FileFormat;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Scope;
import dev.edk.internal.graph.step.ImmutableStep;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepOutline;
import dev.edk.internal.value.Constant;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.immutables.value.Value;

/** How a datastream gets its value. */
@Value.Enclosing
@GraphStyle
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(ImmutableStreamDefinition.Writeable.class),
    @JsonSubTypes.Type(ImmutableStreamDefinition.FileSource.class),
    @JsonSubTypes.Type(ImmutableStreamDefinition.RejectedRows.class),
    @JsonSubTypes.Type(ImmutableStreamDefinition.External.class),
    @JsonSubTypes.Type(ImmutableStreamDefinition.TableSource.class),
    @JsonSubTypes.Type(ImmutableStreamDefinition.Query.class),
    @JsonSubTypes.Type(ImmutableStreamDefinition.Pipeline.class)
})
@SuppressWarnings("immutables:subtype") // The inherited attributes come first in every factory.
public interface StreamDefinition {
    String WRITEABLE = "Writeable.";
    String SOURCE = "Source.";
    String PIPELINE = "Pipeline.";
    String REJECTED = "Rejected.";

    /** Among a stream's descriptions, the name of that of the stream itself. */
    String ITSELF = "";

    /** The key of a folder's rows. */
    Type FILE_AND_ROW = Type.struct(new Field("file", Type.STRING), new Field("row", Type.INTEGER));

    /** The full name, with its prefix. */
    String name();

    Location at();

    <R> R accept(Visitor<R> visitor);

    /** The streams that this one is computed from. */
    default List<String> reads() {
        return List.of();
    }

    /** What the author says of the stream, or nothing. */
    default String description() {
        return (this instanceof Source source
                        ? source.descriptions()
                        : this instanceof Pipeline pipeline ? pipeline.descriptions() : Map.<String, String>of())
                .getOrDefault(ITSELF, "");
    }

    /** The name that the author gave. */
    default String shortName() {
        return name().substring(name().indexOf('.') + 1);
    }

    /** One method for each kind of stream. */
    interface Visitor<R> {
        R writeable(Writeable stream);

        R fileSource(FileSource stream);

        R rejectedRows(RejectedRows stream);

        R external(External stream);

        R table(TableSource stream);

        R query(Query stream);

        R pipeline(Pipeline stream);
    }

    /** A stream whose type the author declares. */
    interface Source extends StreamDefinition {
        /** What the author says of its columns, and as in "address.city" of their fields. It is no part of the value. */
        @Value.Auxiliary
        @Value.Parameter(false)
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, String> descriptions();
    }

    /** A value that {@code stream set} can replace. Without a default it waits for that. */
    @Value.Immutable
    @JsonTypeName("writeable")
    @JsonDeserialize(as = ImmutableStreamDefinition.Writeable.class)
    interface Writeable extends Source {
        StreamType type();

        Optional<Constant> initial();

        /** The zone of the times without an offset in a file that it is set from, if that is not UTC. */
        @Value.Parameter(false)
        Optional<String> zone();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.writeable(this);
        }
    }

    /** A file, or with a glob the files of a folder, copied into the workspace. */
    @Value.Immutable
    @JsonTypeName("file")
    @JsonDeserialize(as = ImmutableStreamDefinition.FileSource.class)
    interface FileSource extends Source {
        Type row();

        String path();

        Optional<String> glob();

        ReadOptions options();

        Optional<Node> key();

        /** The rows as they are read, keyed by position. */
        default StreamType positioned() {
            return StreamType.collection(glob().isPresent() ? FILE_AND_ROW : Type.INTEGER, Optional.empty(), row());
        }

        default Optional<Step> keyStep() {
            return key().map(key ->
                    ImmutableStep.KeyBy.builder().at(at()).key(key).build());
        }

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.fileSource(this);
        }
    }

    /** The bad rows of a file source. */
    @Value.Immutable
    @JsonTypeName("rejected")
    @JsonDeserialize(as = ImmutableStreamDefinition.RejectedRows.class)
    interface RejectedRows extends StreamDefinition {
        Type ROW = Type.struct(
                new Field("line", Type.INTEGER), new Field("reason", Type.STRING), new Field("text", Type.STRING));

        @Override
        default List<String> reads() {
            return List.of(SOURCE + shortName());
        }

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.rejectedRows(this);
        }
    }

    /** A folder of Parquet files that is read where it lies. */
    @Value.Immutable
    @JsonTypeName("external")
    @JsonDeserialize(as = ImmutableStreamDefinition.External.class)
    interface External extends Source {
        /** The files of its folder that it reads. */
        String GLOB = "**/*.parquet";

        Type row();

        String folder();

        Map<String, String> headers();

        /** The zone of times without an offset, if that is not UTC. */
        @Value.Parameter(false)
        Optional<String> zone();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.external(this);
        }
    }

    /** A snapshot of an Iceberg or a Delta table, whose files are read where they lie. */
    @Value.Immutable
    @JsonTypeName("table")
    @JsonDeserialize(as = ImmutableStreamDefinition.TableSource.class)
    interface TableSource extends Source {
        Type row();

        TableName table();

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
        default <R> R accept(Visitor<R> visitor) {
            return visitor.table(this);
        }
    }

    /** The rows of a database query, copied into the workspace. They are keyed by position, unless it has a key and a cursor. */
    @Value.Immutable
    @JsonTypeName("query")
    @JsonDeserialize(as = ImmutableStreamDefinition.Query.class)
    interface Query extends Source {
        Type row();

        Database database();

        String sql();

        Map<String, String> headers();

        @Value.Parameter(false)
        @JsonInclude(JsonInclude.Include.NON_ABSENT)
        Optional<Node> key();

        /** The column that changes whenever its row does. */
        @Value.Parameter(false)
        @JsonInclude(JsonInclude.Include.NON_ABSENT)
        Optional<String> cursor();

        /** Whether a row counts as unchanged while its cursor is. */
        @Value.Default
        @Value.Parameter(false)
        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        default boolean trustsCursor() {
            return false;
        }

        /** The columns of the key, and then the cursor. */
        default List<String> marks() {
            return Stream.concat(
                            key().stream()
                                    .flatMap(key ->
                                            key instanceof Node.Struct parts ? parts.values().stream() : Stream.of(key))
                                    .map(part -> column(part, "key"))
                                    .distinct(),
                            cursor().stream())
                    .toList();
        }

        /** The name of the column that an expression is, since the database must know it too. */
        static String column(Node value, String role) {
            if (value instanceof Node.Variable variable && variable.name().startsWith(Scope.ROW)) {
                return variable.name().substring(Scope.ROW.length());
            }
            throw Code.INVALID_ARGUMENT
                    .because("The " + role + " of a query must be "
                            + (role.equals("key") ? "a column, or Row.of columns." : "a column."))
                    .withHelp("Compute the value in the query's SQL, and declare it as a column.")
                    .error();
        }

        /** The source that reads a JSON Lines file of the result. */
        default FileSource dumped() {
            return ImmutableStreamDefinition.FileSource.of(
                    name(),
                    at(),
                    row(),
                    "",
                    Optional.empty(),
                    ReadOptions.defaults().withFormat(FileFormat.JSONL).withHeaders(headers()),
                    key());
        }

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.query(this);
        }
    }

    /** Steps applied to another stream, or to {@link #NOTHING}. */
    @Value.Immutable
    @JsonTypeName("pipeline")
    @JsonDeserialize(as = ImmutableStreamDefinition.Pipeline.class)
    interface Pipeline extends StreamDefinition {
        /** The input of a pipeline that reads no rows: one value that says nothing. */
        String NOTHING = "";

        String input();

        List<Step> steps();

        /** What the author says of the pipeline {@link #ITSELF}. It is no part of the value. */
        @Value.Auxiliary
        @Value.Parameter(false)
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, String> descriptions();

        /** Whether it is never stored, so that its readers compute it. */
        @Value.Default
        @Value.Parameter(false)
        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        default boolean view() {
            return false;
        }

        /** The steps without a name that it reads, each under a name made for it, and after those that it reads in turn. */
        @Value.Parameter(false)
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<Pipeline> unnamed();

        /** Its own steps, and those without a name. */
        default Stream<Step> allSteps() {
            return Stream.concat(unnamed().stream().flatMap(Pipeline::allSteps), steps().stream());
        }

        /** Whether it adds to what it already holds, which therefore cannot be recomputed. */
        default boolean keepsVersions() {
            return allSteps().anyMatch(Step.Versions.class::isInstance);
        }

        /** Whether it calls the author's own Java. */
        default boolean runsCode() {
            return allSteps().anyMatch(step -> StepOutline.of(step).runsCode());
        }

        @Override
        default List<String> reads() {
            List<String> own = unnamed().stream().map(Pipeline::name).toList();
            return Stream.of(
                            Stream.of(input()),
                            steps().stream()
                                    .flatMap(step -> StepOutline.of(step).reads()),
                            unnamed().stream().flatMap(each -> each.reads().stream()))
                    .flatMap(names -> names)
                    .filter(name -> !name.equals(NOTHING) && !own.contains(name))
                    .distinct()
                    .toList();
        }

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.pipeline(this);
        }
    }
}
