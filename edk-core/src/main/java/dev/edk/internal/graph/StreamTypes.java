package dev.edk.internal.graph;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Text;
import dev.edk.internal.graph.expression.Typing;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.internal.value.Names;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Checks a stream's definition and infers its type, given those of its inputs. */
record StreamTypes(Graph graph) implements StreamDefinition.Visitor<StreamType> {
    private static void named(StreamDefinition stream, String... prefixes) {
        Names.check("stream", stream.shortName());
        if (Arrays.stream(prefixes).noneMatch(stream.name()::startsWith)) {
            throw Code.INVALID_NAME
                    .because("The name of this kind of stream starts with " + Text.quote(prefixes[0]) + ".")
                    .error();
        }
    }

    @Override
    public StreamType writeable(StreamDefinition.Writeable stream) {
        named(stream, StreamDefinition.WRITEABLE);
        stream.initial()
                .ifPresent(initial -> Typing.require(
                        initial.type().equals(stream.type().whole()),
                        "The default is " + initial.type() + ", but the stream is " + stream.type() + "."));
        return stream.type();
    }

    @Override
    public StreamType fileSource(StreamDefinition.FileSource stream) {
        named(stream, StreamDefinition.SOURCE);
        return stream.keyStep()
                .map(step -> VisibleRows.of(stream.positioned())
                        .then(step, other -> {
                            throw Code.MISPLACED
                                    .because("A source's key cannot read another stream.")
                                    .error();
                        })
                        .type())
                .orElse(stream.positioned());
    }

    @Override
    public StreamType rejectedRows(StreamDefinition.RejectedRows stream) {
        named(stream, StreamDefinition.REJECTED);
        if (graph.stream(stream.reads().get(0)) instanceof StreamDefinition.FileSource source
                && source.options().rejectedShare().isPresent()) {
            return source.positioned().withValue(StreamDefinition.RejectedRows.ROW);
        }
        throw Code.INVALID_TEMPLATE.because("Its source does not reject rows.").error();
    }

    @Override
    public StreamType external(StreamDefinition.External stream) {
        named(stream, StreamDefinition.SOURCE);
        return StreamType.collection(StreamDefinition.FILE_AND_ROW, Optional.empty(), stream.row());
    }

    @Override
    public StreamType table(StreamDefinition.TableSource stream) {
        named(stream, StreamDefinition.SOURCE);
        if (stream.ref().isPresent() && stream.table().format() == TableName.Format.DELTA) {
            throw Code.INVALID_ARGUMENT
                    .because("A Delta table has no tags or branches.")
                    .withHelp("Give the number of a version, as in .snapshot(12).")
                    .error();
        }
        return StreamType.collection(StreamDefinition.FILE_AND_ROW, Optional.empty(), stream.row());
    }

    @Override
    public StreamType query(StreamDefinition.Query stream) {
        List<String> marks = stream.marks();
        Typing.require(
                stream.key().isPresent() == stream.cursor().isPresent()
                        && Set.copyOf(marks).size() == marks.size(),
                "A query has both a key and a cursor that is no part of it, or neither.");
        for (String column : marks) {
            Type type = stream.row().field(column);
            boolean cursor = stream.cursor().equals(Optional.of(column));
            if (type.nullable()
                    || !(Set.of(Kind.INTEGER, Kind.DECIMAL, Kind.DATE, Kind.DATE_TIME)
                                    .contains(type.kind())
                            || (!cursor && type.kind() == Kind.STRING))) {
                throw Code.TYPE_MISMATCH
                        .because("Column " + Text.quote(column) + " is " + type + ", but a query's "
                                + (cursor ? "cursor is" : "key is a String,")
                                + " an Integer, a Decimal, a Date or a DateTime, and never null.")
                        .withHelp(
                                "Convert it in the query's SQL, as with coalesce(updated_at, created_at), and declare it so.")
                        .error();
            }
        }
        return fileSource(stream.dumped());
    }

    @Override
    public StreamType pipeline(StreamDefinition.Pipeline stream) {
        named(stream, StreamDefinition.PIPELINE, StreamDefinition.REJECTED, StreamDefinition.SOURCE);
        if (stream.view() && stream.runsCode()) {
            throw Code.MISPLACED
                    .because(
                            "A view cannot call custom code, because its readers compute it, and a read never runs stored code.")
                    .withHelp("Store it, as a named pipeline without view().")
                    .error();
        }
        List<Step> versions =
                stream.allSteps().filter(Step.Versions.class::isInstance).toList();
        if (!versions.isEmpty()
                && (stream.view()
                        || versions.size() > 1
                        || !stream.steps()
                                .subList(
                                        Math.max(0, stream.steps().size() - 1),
                                        stream.steps().size())
                                .equals(versions))) {
            throw Code.MISPLACED
                    .because(
                            "`versions` adds to what its pipeline has stored, so it is the last step of a named pipeline that is no view.")
                    .withHelp("Write new PipelineBuilder(\"History\").from(rows).versions(...), and read that.")
                    .at(versions.get(0).at())
                    .error();
        }
        return new PipelineTypes(stream, graph::type).result(stream).type();
    }
}
