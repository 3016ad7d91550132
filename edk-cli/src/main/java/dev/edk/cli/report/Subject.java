package dev.edk.cli.report;

import dev.edk.diagnostic.Text;
import dev.edk.internal.graph.Sink;
import dev.edk.internal.graph.StreamDefinition;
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
                stream.accept(new Place()),
                stream.reads());
    }

    static Subject of(Sink sink) {
        return new Subject(
                name(sink),
                SINK,
                sink.writesTable() ? "table" : "file",
                sink.iceberg()
                        .map(table -> table.table(sink.path()).toString())
                        .orElseGet(() -> sink.path()
                                + sink.database()
                                        .map(database -> " in " + database.shown())
                                        .orElse("")),
                sink.sheets().stream().map(Sink.Sheet::stream).distinct().toList());
    }

    static String name(Sink sink) {
        return SINK + "." + sink.name();
    }

    String shortName() {
        return name.substring(name.indexOf('.') + 1);
    }

    String anchor() {
        return Anchors.of(name);
    }

    private static final class Place implements StreamDefinition.Visitor<String> {
        @Override
        public String writeable(StreamDefinition.Writeable stream) {
            return "";
        }

        @Override
        public String fileSource(StreamDefinition.FileSource stream) {
            return stream.glob()
                    .map(glob -> stream.path().replaceFirst("/*$", "/") + glob)
                    .orElse(stream.path());
        }

        @Override
        public String rejectedRows(StreamDefinition.RejectedRows stream) {
            return "";
        }

        @Override
        public String external(StreamDefinition.External stream) {
            return stream.folder();
        }

        @Override
        public String table(StreamDefinition.TableSource stream) {
            return stream.table()
                    + stream.snapshot()
                            .map(String::valueOf)
                            .or(stream::ref)
                            .map(pinned -> " at " + pinned)
                            .orElse("");
        }

        @Override
        public String query(StreamDefinition.Query stream) {
            return stream.database().shown();
        }

        @Override
        public String pipeline(StreamDefinition.Pipeline stream) {
            return "";
        }
    }
}
