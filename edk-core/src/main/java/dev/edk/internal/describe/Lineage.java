package dev.edk.internal.describe;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.ImmutablePipeline;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.step.Scope;
import dev.edk.type.Field;
import dev.edk.type.KeyPart;
import dev.edk.type.StreamType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Follows each column of a stream back to the source columns that its values are computed from. Conditions that only choose rows do not count. */
public final class Lineage {
    private final Graph graph;

    /** Each stream's key and columns, by their names in a {@link Scope}, in terms of the streams that it reads. */
    private final Map<String, Map<String, ValueLineage>> known = new HashMap<>();

    private final Map<Derivation.Column, List<Derivation.Column>> origins = new HashMap<>();

    public Lineage(Graph graph) {
        this.graph = graph;
        for (StreamDefinition stream : graph.streams()) {
            known.put(
                    stream.name(),
                    stream instanceof Pipeline pipeline
                            ? new StepLineage(graph, pipeline, this::read).result()
                            : loaded(stream));
            for (Field field : graph.type(stream.name()).flatColumns()) {
                Derivation.Column column = new Derivation.Column(stream.name(), field.name());
                List<Derivation.Column> inputs = derivation(column).inputs();
                origins.put(
                        column,
                        inputs.isEmpty() && !(stream instanceof Pipeline)
                                ? List.of(column)
                                : inputs.stream()
                                        .flatMap(input -> origins(input).stream())
                                        .distinct()
                                        .toList());
            }
        }
    }

    /** The origins, as in "Source.Orders.quantity", of one of a stream's flat columns. */
    public Set<String> of(String stream, String column) {
        return origins(new Derivation.Column(stream, column)).stream()
                .map(this::label)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** As in "Source.Orders.quantity". A stream that is one plain value goes by its own name. */
    public String label(Derivation.Column column) {
        return column.stream() + (graph.type(column.stream()).compound() ? "." + column.name() : "");
    }

    /** The columns of sources that a column comes from. */
    public List<Derivation.Column> origins(Derivation.Column column) {
        return origins.getOrDefault(column, List.of(column));
    }

    /** Follows a column that is only passed on back to the one that computes or loads its values. */
    public Derivation.Column computedAs(Derivation.Column column) {
        Derivation own = derivation(column);
        return own.formulas().isEmpty() && own.inputs().size() == 1
                ? computedAs(own.inputs().get(0))
                : column;
    }

    /** What a column's own stream does to get it. */
    public Derivation derivation(Derivation.Column column) {
        Map<String, ValueLineage> variables = requireNonNull(known.get(column.stream()));
        StreamType type = graph.type(column.stream());
        KeyPart part = type.shownKeyColumns(Map.of()).get(column.name());
        ValueLineage value =
                variables.getOrDefault(part == null ? Scope.ROW + column.name() : Scope.KEY, ValueLineage.NONE);
        return (part == null ? value : value.part(part)).whole();
    }

    /** Only a source's key can be computed, and that is from its own columns. */
    private Map<String, ValueLineage> loaded(StreamDefinition stream) {
        Pipeline none = ImmutablePipeline.of(stream.name(), stream.at(), Pipeline.NOTHING, List.of());
        Map<String, ValueLineage> variables = new HashMap<>();
        stream.allSteps().forEach(keyBy -> {
            var site = new ColumnTracker.Site<>(none, keyBy, graph.type(stream.name()), columns(stream.name()));
            variables.put(
                    Scope.KEY,
                    new StepLineage(graph, none, this::read)
                            .key(site, keyBy.expressions().get(0)));
        });
        return variables;
    }

    private Map<String, ValueLineage> columns(String stream) {
        Map<String, ValueLineage> variables = new HashMap<>();
        graph.type(stream)
                .columns()
                .forEach(column -> variables.put(
                        Scope.ROW + column.name(), ValueLineage.of(Derivation.reading(stream, column.name()))));
        return variables;
    }

    /** What a step sees of a named stream. A key that shows as no column is followed through to where it came from. */
    private Map<String, ValueLineage> read(String stream) {
        StreamType type = graph.type(stream);
        Map<String, ValueLineage> variables = columns(stream);
        Map<KeyPart, String> columns = new LinkedHashMap<>();
        type.keyColumns()
                .forEach(part -> type.keyCopies().forEach((column, place) -> {
                    if (place.equals(part.place())
                            && (type.composite().isPresent() || column.equalsIgnoreCase(part.name()))) {
                        columns.put(part, column);
                    }
                }));
        type.shownKeyColumns(Map.of()).forEach((name, part) -> columns.put(part, name));
        variables.put(
                Scope.KEY,
                columns.entrySet().stream()
                        .flatMap(each -> each.getKey().fields().stream()
                                .map(path -> ValueLineage.of(Derivation.reading(stream, each.getValue()))
                                        .at(path)))
                        .reduce(ValueLineage::and)
                        .orElseGet(() -> requireNonNull(known.get(stream)).getOrDefault(Scope.KEY, ValueLineage.NONE)));
        return variables;
    }
}
