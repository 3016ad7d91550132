package dev.edk.internal.describe;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.SinkDefinition;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.text.Text;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The descriptions of a graph's columns: the author's, followed while a column is unchanged, and generated ones for computed columns. */
public final class Descriptions {

    private final Graph graph;
    private final Map<String, Map<String, ColumnDescription>> known = new HashMap<>();

    public Descriptions(Graph graph) {
        this.graph = graph;
    }

    /** Every flat column of a stream, in order. */
    public Map<String, ColumnDescription> columns(String stream) {
        return columns(stream, Map.of());
    }

    private Map<String, ColumnDescription> columns(String stream, Map<String, String> headers) {
        StreamType type = graph.type(stream);
        Map<String, ColumnDescription> variables = variables(stream);
        ColumnDescription key = variables.getOrDefault(Scope.KEY, ColumnDescription.NONE);
        Map<String, ColumnDescription> columns = new LinkedHashMap<>();
        type.shownKeyColumns(headers)
                .forEach((name, part) -> columns.put(
                        name, part.fields().get(0).stream().reduce(key, Descriptions::keyPart, (a, b) -> b)));
        type.columns()
                .forEach(column -> columns.put(
                        headers.getOrDefault(column.name(), column.name()),
                        variables.getOrDefault(Scope.ROW + column.name(), ColumnDescription.NONE)));
        return columns;
    }

    private static ColumnDescription keyPart(ColumnDescription key, String name) {
        return key.fields().containsKey(name) || key.text().isEmpty()
                ? key.field(name)
                : ColumnDescription.generated(GeneratedText.limited(name + " of: " + key.text()), key.at());
    }

    /** The text of each flat column that has one. */
    public Map<String, String> of(String stream) {
        return texts(columns(stream));
    }

    /** As {@link #of(String)}, under the sheet's headers. */
    public Map<String, String> of(SinkDefinition.Sheet sheet) {
        return texts(columns(sheet.stream(), sheet.headers()));
    }

    private static Map<String, String> texts(Map<String, ColumnDescription> columns) {
        Map<String, String> texts = new LinkedHashMap<>();
        columns.forEach((name, description) -> texts.put(name, description.text()));
        texts.values().removeIf(String::isEmpty);
        return texts;
    }

    /** Refuses every column of these streams whose description is weak or missing. */
    public void require(List<String> streams) {
        Problems problems = new Problems();
        streams.stream()
                .distinct()
                .forEach(stream -> columns(stream).forEach((name, description) -> {
                    if (description.weak()) {
                        problems.add(refusal(stream, name, description));
                    }
                }));
        problems.throwIfAny();
    }

    /** As {@link #require}, for all that the sinks write. */
    public void requireOfSinks() {
        require(graph.sinks().stream()
                .flatMap(sink -> sink.sheets().stream())
                .map(SinkDefinition.Sheet::stream)
                .toList());
    }

    private static Diagnostic refusal(String stream, String column, ColumnDescription description) {
        boolean none = description.text().isEmpty();
        return Code.WEAK_DESCRIPTION
                .because("Column " + Text.quote(column) + " of " + stream + " has "
                        + (none ? "no description." : "the weak description " + Text.quote(description.text()) + "."))
                .withHelp(
                        (none
                                        ? "Put @Description(\"...\") on the record's component or the row's field that it comes from"
                                        : "Change its @Description")
                                + ", saying in ten characters or more what the column means, and deploy. That rebuilds nothing.")
                .withDetail("column", column)
                .at(description.at());
    }

    /** What a step that reads the stream knows of its key and its columns, by their names in a {@link Scope}. */
    Map<String, ColumnDescription> variables(String stream) {
        if (!graph.has(stream)) {
            return Map.of();
        }
        Map<String, ColumnDescription> variables = known.get(stream);
        if (variables == null) {
            StreamDefinition definition = graph.stream(stream);
            variables = definition instanceof Pipeline pipeline
                    ? new PipelineDescriptions(graph, this, pipeline).result()
                    : ofSource(definition);
            known.put(stream, variables);
        }
        return variables;
    }

    private Map<String, ColumnDescription> ofSource(StreamDefinition stream) {
        Map<String, ColumnDescription> variables = new HashMap<>();
        Map<String, String> written = stream.descriptions();
        for (Field column : graph.type(stream.name()).columns()) {
            variables.put(Scope.ROW + column.name(), declared(stream, written, column.name(), column));
        }
        variables.put(Scope.KEY, ColumnDescription.generated("The key of the row in " + stream.name(), stream.at()));
        stream.allSteps().forEach(keyBy -> {
            GeneratedText words = new GeneratedText(", in " + stream.name(), text -> text);
            ValueDescriptions values = new ValueDescriptions(this, variables, words, stream.at(), node -> node);
            variables.put(Scope.KEY, values.of(keyBy.expressions().get(0)));
        });
        return variables;
    }

    private static ColumnDescription declared(
            StreamDefinition stream, Map<String, String> written, String path, Field field) {
        Map<String, ColumnDescription> fields = new HashMap<>();
        if (field.type().kind() == Kind.STRUCT) {
            for (Field part : field.type().fields()) {
                fields.put(part.name(), declared(stream, written, path + "." + part.name(), part));
            }
        }
        ColumnDescription bare = ColumnDescription.struct(fields, stream.at());
        return written.containsKey(path) ? bare.writtenAs(written.get(path), stream.at()) : bare;
    }
}
