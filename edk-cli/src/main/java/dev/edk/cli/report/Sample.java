package dev.edk.cli.report;

import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Figure;
import dev.edk.internal.deploy.read.CommitReader;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.format.export.ColumnProfile;
import dev.edk.internal.format.export.StreamRows;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the page shows of a stream's data. {@code problem} says why that is nothing, if it cannot be read. */
record Sample(
        List<ColumnProfile> columns,
        List<List<@Nullable String>> firstRows,
        List<Figure> figures,
        Optional<Diagnostic> problem) {
    private static final int FIRST_ROWS = 8;

    /** One stream that cannot be read must not keep the reader from the others, nor from the reason. */
    static Sample of(CommitReader reader, StoredStream stream) {
        if (stream.waiting()) {
            return new Sample(List.of(), List.of(), List.of(), Optional.empty());
        }
        try (CommitReader.Session session = reader.session()) {
            StreamRows rows = session.rows(stream.name());
            Sample sample = new Sample(
                    ColumnProfile.of(rows), firstRows(rows), reader.figures(stream.name()), Optional.empty());
            session.confirm(List.of(stream.name()));
            return sample;
        } catch (EdkException e) {
            if (e.code().category() != Category.DATA
                    && !Set.of(Code.FILE_CHANGED, Code.FILE_NOT_FOUND, Code.DAMAGED_DATA, Code.STALE_STREAM)
                            .contains(e.code())) {
                throw e;
            }
            return new Sample(
                    List.of(), List.of(), List.of(), Optional.of(e.diagnostics().get(0)));
        }
    }

    private static List<List<@Nullable String>> firstRows(StreamRows rows) {
        List<List<@Nullable String>> first = new ArrayList<>();
        try (Cursor cursor = rows.limited(OptionalLong.of(FIRST_ROWS)).cells()) {
            while (cursor.next()) {
                first.add(cursor.row());
            }
        }
        return first;
    }
}
