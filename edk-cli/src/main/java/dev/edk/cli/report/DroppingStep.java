package dev.edk.cli.report;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Figure;
import dev.edk.internal.describe.StepSummary;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.read.DroppedRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A step of a stream that has dropped rows, with the first of them where they can be found again. */
record DroppingStep(String stream, StepSummary step, long rows, Optional<RowTable> first) {
    private static final int FIRST_ROWS = 3;

    /** {@code figures} are the pipeline's audit figures, which still give a count where the rows cannot be computed. */
    static List<DroppingStep> of(CommitReader reader, Pipeline pipeline, List<Figure> figures) {
        List<DroppingStep> drops = new ArrayList<>();
        if (reader.stream(pipeline.name()).stale().isPresent()
                || reader.stream(pipeline.name()).waiting()
                || pipeline.name().startsWith(StreamDefinition.REJECTED)) {
            return drops;
        }
        try (CommitReader.Session session = reader.session()) {
            for (StepSummary.Chain chain : StepSummary.of(pipeline)) {
                for (StepSummary step : chain.steps()) {
                    List<Figure> own = chain.title().isEmpty() ? figures : List.of();
                    DroppedRows.of(pipeline, chain.definition(), step.number())
                            .filter(dropped -> !dropped.rows().runsCode())
                            .flatMap(dropped -> computed(session, step, dropped))
                            .or(() -> counted(pipeline.name(), step, own))
                            .filter(drop -> drop.rows() > 0)
                            .ifPresent(drops::add);
                }
            }
        }
        return drops;
    }

    private static Optional<DroppingStep> computed(
            CommitReader.Session session, StepSummary step, DroppedRows dropped) {
        try {
            long rows = Long.parseLong(requireNonNull(
                    RowTable.of(session.rows(dropped.count())).rows().get(0).get(0)));
            Optional<RowTable> first =
                    rows == 0 ? Optional.empty() : Optional.of(RowTable.of(session.rows(dropped.first(FIRST_ROWS))));
            return Optional.of(new DroppingStep(dropped.rows().name(), step, rows, first));
        } catch (EdkException e) {
            // A column of a dropped row may fail, which is why the row was dropped.
            if (!Sample.isDataProblem(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private static Optional<DroppingStep> counted(String stream, StepSummary step, List<Figure> figures) {
        return StepList.rowCounts(figures, step)
                .filter(counts -> step.choosesRows())
                .map(counts -> new DroppingStep(stream, step, counts.get(0) - counts.get(1), Optional.empty()));
    }
}
