package dev.edk.internal.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.edk.internal.graph.GraphJson;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.sink.Sink;
import dev.edk.internal.sink.database.DatabaseSink;
import dev.edk.internal.sink.file.FileSink;
import dev.edk.internal.sink.iceberg.IcebergSink;
import dev.edk.internal.source.Source;
import dev.edk.internal.source.clock.ClockSource;
import dev.edk.internal.source.external.ExternalSource;
import dev.edk.internal.source.file.CopiedFiles;
import dev.edk.internal.source.file.RejectedRows;
import dev.edk.internal.source.foreign.ForeignStream;
import dev.edk.internal.source.query.DatabaseQuery;
import dev.edk.internal.source.table.LakeTable;
import dev.edk.internal.source.writeable.WriteableSource;
import dev.edk.internal.step.PipelineStep;
import dev.edk.internal.step.check.CheckStep;
import dev.edk.internal.step.check.RejectStep;
import dev.edk.internal.step.join.AncestorsStep;
import dev.edk.internal.step.join.JoinStep;
import dev.edk.internal.step.pick.KeyByStep;
import dev.edk.internal.step.pick.LatestByStep;
import dev.edk.internal.step.pick.TopByStep;
import dev.edk.internal.step.query.SqlStep;
import dev.edk.internal.step.row.DisaggregateStep;
import dev.edk.internal.step.row.FilterStep;
import dev.edk.internal.step.row.OrderByStep;
import dev.edk.internal.step.row.SelectStep;
import dev.edk.internal.step.stack.ConcatenateStep;
import dev.edk.internal.step.stack.UnionStep;
import dev.edk.internal.step.summary.AggregateStep;
import dev.edk.internal.step.summary.CrosstabStep;
import dev.edk.internal.step.summary.LatenessStep;
import dev.edk.internal.step.summary.RollupStep;
import dev.edk.internal.step.time.FillGapsStep;
import dev.edk.internal.step.time.VersionsStep;
import java.util.List;
import java.util.Map;

/** Where each kind of source, step and sink is registered, so that a stored template can name it. */
public final class Kinds {
    private static final List<Class<? extends Source>> SOURCES = List.of(
            WriteableSource.class,
            CopiedFiles.class,
            RejectedRows.class,
            ExternalSource.class,
            LakeTable.class,
            DatabaseQuery.class,
            ForeignStream.class,
            ClockSource.class);

    public static final List<Class<? extends PipelineStep>> STEPS = List.of(
            FilterStep.class,
            SelectStep.class,
            DisaggregateStep.class,
            OrderByStep.class,
            AggregateStep.class,
            CrosstabStep.class,
            RollupStep.class,
            LatenessStep.class,
            JoinStep.class,
            UnionStep.class,
            ConcatenateStep.class,
            TopByStep.class,
            LatestByStep.class,
            KeyByStep.class,
            FillGapsStep.class,
            VersionsStep.class,
            CheckStep.class,
            RejectStep.class,
            SqlStep.class,
            AncestorsStep.class);

    /** By a field that only that kind has. A sink with none of them writes a file. */
    private static final Map<String, Class<? extends Sink>> SINKS =
            Map.of("database", DatabaseSink.class, "iceberg", IcebergSink.class);

    static final ObjectMapper READER = GraphJson.MAPPER.copy();

    static {
        READER.registerSubtypes(Pipeline.class);
        READER.registerSubtypes(List.<Class<?>>copyOf(SOURCES));
        READER.registerSubtypes(List.<Class<?>>copyOf(STEPS));
    }

    private Kinds() {}

    static Class<? extends Sink> sinkOf(JsonNode json) {
        return SINKS.entrySet().stream()
                .filter(kind -> json.hasNonNull(kind.getKey()))
                .<Class<? extends Sink>>map(Map.Entry::getValue)
                .findFirst()
                .orElse(FileSink.class);
    }
}
