package dev.edk.internal.describe;

import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Scope;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Describes the expressions of one step, given what is said of its variables. {@code shown} rewrites one as its author wrote it. */
record ValueDescriptions(
        Descriptions streams,
        Map<String, ColumnDescription> scope,
        GeneratedText words,
        Location at,
        UnaryOperator<Node> shown) {

    ColumnDescription of(Node value) {
        if (value instanceof Node.Struct struct) {
            return new ColumnDescription(words.of("", shown.apply(value), scope), false, at, fields(struct));
        }
        return unchanged(value).orElseGet(() -> computed("", value));
    }

    ColumnDescription computed(String lead, Node value) {
        return ColumnDescription.generated(words.of(lead, shown.apply(value), scope), at);
    }

    /** By column. */
    Map<String, ColumnDescription> row(Node value) {
        if (!StreamType.single(value.type()).compound()) {
            return Map.of("value", of(value));
        }
        if (value instanceof Node.Struct struct) {
            return fields(struct);
        }
        Map<String, ColumnDescription> columns = new HashMap<>();
        value.type().names().forEach(name -> columns.put(name, of(Nodes.get(value, name))));
        return columns;
    }

    private Map<String, ColumnDescription> fields(Node.Struct struct) {
        Map<String, ColumnDescription> fields = new HashMap<>();
        for (int i = 0; i < struct.names().size(); i++) {
            ColumnDescription field = of(struct.values().get(i));
            String written = struct.descriptions().get(struct.names().get(i));
            fields.put(struct.names().get(i), written == null ? field : field.writtenAs(written, at));
        }
        return fields;
    }

    /** What was said of a value that is only passed on, which may be nothing. */
    private Optional<ColumnDescription> unchanged(Node value) {
        if (value instanceof Node.Variable variable) {
            return Optional.ofNullable(scope.get(variable.name()));
        }
        if (value instanceof Node.Get get) {
            return unchanged(get.struct()).map(struct -> struct.fields().get(get.field()));
        }
        if (value instanceof Node.StreamValue other && other.type().kind() != Kind.DICT) {
            Map<String, ColumnDescription> fields = new HashMap<>();
            streams.variables(other.stream())
                    .forEach((name, column) -> fields.put(name.replaceFirst("^" + Scope.ROW, ""), column));
            return Optional.ofNullable(
                    StreamType.single(other.type()).compound()
                            ? ColumnDescription.struct(fields, at)
                            : fields.get("value"));
        }
        return Optional.of(Nodes.withoutRetyping(value))
                .filter(bare -> !bare.equals(value))
                .flatMap(this::unchanged);
    }
}
