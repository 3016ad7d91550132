package dev.edk.cli.report;

import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Figure;
import dev.edk.internal.export.ColumnProfile;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the page shows of a stream's data. {@code total} is the row of the total, if the first rows lack it. {@code problem} says why there is
 * nothing, if the stream cannot be read.
 */
record Sample(
        List<ColumnProfile> columns,
        long rows,
        RowTable first,
        Optional<List<@Nullable String>> total,
        List<Figure> figures,
        Optional<Diagnostic> problem) {
    private static final int FIRST_ROWS = 8;

    /** One stream that cannot be read must not keep the reader from the others, nor from the reason. */
    static Sample of(CommitReader reader, StoredStream stream, Subtotals subtotals) {
        if (stream.waiting()) {
            return none(Optional.empty());
        }
        try (CommitReader.Session session = reader.session()) {
            StreamRows rows = session.rows(stream.name());
            RowTable first = RowTable.of(rows.limited(OptionalLong.of(FIRST_ROWS)));
            Optional<List<@Nullable String>> total = Optional.empty();
            if (subtotals.step().isPresent() && first.rows().stream().noneMatch(subtotals::isTotal)) {
                RowTable top = RowTable.of(rows.sorted(subtotals.totalFirst()).limited(OptionalLong.of(1)));
                total = top.rows().stream().findFirst().filter(subtotals::isTotal);
            }
            Sample sample = new Sample(
                    ColumnProfile.of(rows),
                    session.count(stream.name()),
                    first,
                    total,
                    reader.figures(stream.name()),
                    Optional.empty());
            session.confirm(List.of(stream.name()));
            return sample;
        } catch (EdkException e) {
            if (!isDataProblem(e)) {
                throw e;
            }
            return none(Optional.of(e.diagnostics().get(0)));
        }
    }

    private static Sample none(Optional<Diagnostic> problem) {
        return new Sample(List.of(), 0, RowTable.NONE, Optional.empty(), List.of(), problem);
    }

    /** Whether a failure is caused by a stream's rows or files, and not by the machine. */
    static boolean isDataProblem(EdkException failure) {
        return failure.code().category() == Category.DATA
                || Set.of(Code.FILE_CHANGED, Code.FILE_NOT_FOUND, Code.DAMAGED_DATA, Code.STALE_STREAM)
                        .contains(failure.code());
    }
}
