package dev.edk.internal.publish;

import dev.edk.internal.export.RowChanges;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.SinkDefinition;
import dev.edk.internal.read.Catalog;
import dev.edk.internal.sink.Delivery;
import dev.edk.internal.sink.Sink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The rows of a commit in the making, as sinks write them. {@code earlier} has those of the last commit. */
record SinkRows(Graph graph, Catalog catalog, Catalog earlier) implements Delivery.Content {
    @Override
    public List<Map.Entry<String, StreamRows>> of(Sink sink) {
        List<Map.Entry<String, StreamRows>> sheets = new ArrayList<>();
        sink.sheets()
                .forEach(sheet -> sheets.add(Map.entry(
                        graph.stream(sheet.stream()).shortName(),
                        catalog.open(sheet.stream(), "sheet" + sheets.size())
                                .typed(graph.type(sheet.stream()))
                                .sorted(sheet.order())
                                .renamed(sheet.headers()))));
        return sheets;
    }

    @Override
    public String version(String stream) {
        return catalog.stream(stream).version();
    }

    @Override
    public RowChanges changes(Sink sink) {
        SinkDefinition.Sheet sheet = sink.sheets().get(0);
        String view = "changes" + graph.sinks().indexOf(sink);
        return new RowChanges(catalog.changes(sheet.stream(), Optional.of(earlier), view)
                .signed()
                .renamed(sheet.headers()));
    }
}
