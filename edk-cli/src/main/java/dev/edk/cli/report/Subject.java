package dev.edk.cli.report;

import dev.edk.internal.graph.SinkDefinition;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.source.Source;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.List;

/** A stream or a sink as the graph and the index show it. {@code place} is the file, folder or database outside the workspace, if it has one. */
record Subject(String name, String kind, String size, String place, List<String> reads) {
    static final String SINK = "Sink";

    static Subject of(StreamDefinition stream, StoredStream stored) {
        return new Subject(
                stream.name(),
                stored.view()
                        ? "View"
                        : stream.name().substring(0, stream.name().indexOf('.')),
                stored.waiting()
                        ? "no value"
                        : stored.view()
                                ? "not stored"
                                : stored.type().keyed()
                                        ? Text.count(stored.rows().orElseThrow(), "row")
                                        : "one value",
                stream instanceof Source source ? source.place() : "",
                stream.reads());
    }

    static Subject of(SinkDefinition sink) {
        List<String> reads = sink.sheets().stream()
                .map(SinkDefinition.Sheet::stream)
                .distinct()
                .toList();
        return new Subject(name(sink), SINK, sink.noun(), sink.place(), reads);
    }

    static String name(SinkDefinition sink) {
        return SINK + "." + sink.name();
    }

    String shortName() {
        return name.substring(name.indexOf('.') + 1);
    }

    String anchor() {
        return Anchors.of(name);
    }
}
