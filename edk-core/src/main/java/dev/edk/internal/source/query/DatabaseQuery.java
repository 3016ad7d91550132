package dev.edk.internal.source.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.edk.diagnostic.Code;
import dev.edk.internal.database.Database;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.GraphStyle;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Typing;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.source.Observation;
import dev.edk.internal.source.Source;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.step.pick.KeyByStep;
import dev.edk.internal.text.Text;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.immutables.value.Value;

/** The rows of a database query, copied into the workspace. They are keyed by position, unless it has a key and a cursor. */
@Value.Immutable
@GraphStyle
@SuppressWarnings("immutables:subtype") // Its factory takes the inherited name and place first.
@JsonTypeName(StreamDefinition.STORED_AS + "Query")
@JsonDeserialize(as = ImmutableDatabaseQuery.class)
public interface DatabaseQuery extends Source {
    Type row();

    Database database();

    String sql();

    @Override
    Map<String, String> headers();

    @Value.Parameter(false)
    @JsonInclude(JsonInclude.Include.NON_ABSENT)
    @Override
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
    default List<String> keyAndCursor() {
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
        throw Code.INVALID_ARGUMENT.error(
                "The " + role + " of a query must be "
                        + (role.equals("key") ? "a column, or Row.of columns." : "a column."),
                "Compute the value in the query's SQL, and declare it as a column.");
    }

    /** The rows as the query gives them, keyed by position. */
    default StreamType positioned() {
        return StreamType.collection(Type.INTEGER, Optional.empty(), row());
    }

    @Override
    default StreamType inferType(Graph graph) {
        requirePrefix(SOURCE);
        List<String> keyAndCursor = keyAndCursor();
        Typing.require(
                key().isPresent() == cursor().isPresent()
                        && Set.copyOf(keyAndCursor).size() == keyAndCursor.size(),
                "A query has both a key and a cursor that is no part of it, or neither.");
        for (String column : keyAndCursor) {
            Type type = row().field(column);
            boolean cursor = cursor().equals(Optional.of(column));
            if (type.nullable()
                    || !(Set.of(Kind.INTEGER, Kind.DECIMAL, Kind.DATE, Kind.DATE_TIME)
                                    .contains(type.kind())
                            || (!cursor && type.kind() == Kind.STRING))) {
                throw Code.TYPE_MISMATCH.error(
                        "Column " + Text.quote(column) + " is " + type + ", but a query's "
                                + (cursor ? "cursor is" : "key is a String,")
                                + " an Integer, a Decimal, a Date or a DateTime, and never null.",
                        "Convert it in the query's SQL, as with coalesce(updated_at, created_at), and declare it so.");
            }
        }
        return Source.keyed(positioned(), key().map(key -> new KeyByStep(at(), key)));
    }

    @Override
    default Observed observed() {
        return Observed.IF_SELECTED;
    }

    @Override
    default SourceVersion observe(Observation at) {
        return cursor().isPresent() ? ChangedRows.observe(this, at) : DumpReading.observe(this, at);
    }

    @Override
    default String place() {
        return database().shown();
    }

    @Override
    default Optional<String> query() {
        return Optional.of(sql());
    }
}
