package dev.edk.internal.lower.rows;

import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Relation;
import dev.edk.type.StreamType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rows between two steps: a relation, and the columns of it that hold the key and the row. */
public record Stage(Relation relation, StreamType type, Optional<Term> key, List<Term> columns) {
    /** The rows of collections of one type. */
    public static Stage union(Script script, List<Stage> parts) {
        StreamType type = parts.get(0).type();
        Term key = script.column("key", type.key().orElseThrow());
        List<Term> columns = type.columns().stream()
                .map(column -> script.column(column.name(), column.type()))
                .toList();
        Stage shape = new Stage(parts.get(0).relation(), type, Optional.of(key), columns);
        return shape.over(Rows.union(
                        parts.stream().map(part -> Rows.of(script, part)).toList(),
                        parts.stream().map(Stage::keyAndColumns).toList(),
                        shape.keyAndColumns())
                .relation());
    }

    List<Term> keyAndColumns() {
        return Stream.concat(key.stream(), columns.stream()).toList();
    }

    /** The same columns, of other rows. */
    public Stage over(Relation other) {
        return new Stage(other, type, key, columns);
    }
}
