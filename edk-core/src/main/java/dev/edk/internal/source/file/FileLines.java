package dev.edk.internal.source.file;

import static dev.edk.internal.pipeline.failing.FailingRowsSql.FILE;
import static dev.edk.internal.pipeline.failing.FailingRowsSql.ROW;

import dev.edk.internal.duckdb.DuckDialect;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.LineNumbers;
import dev.edk.internal.format.intake.RowCollector;
import dev.edk.internal.lower.OrderSql;
import dev.edk.internal.source.InputFile;
import dev.edk.internal.source.LineSearch;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;

/**
 * Finds the lines of failing rows. No lines are stored, so it reads again each file that has such a row, or for a keyed source as many as
 * it takes. A file that has changed since it was loaded gives no line.
 */
record FileLines(FileVersion version, LineSearch search) {
    private static final String NUMBERED = "_edk_numbered";

    void find() {
        CopiedFiles source = version.source;
        long left = search.engine().count(search.wanted());
        Map<String, String> loaded =
                search.stored().inputs().collect(Collectors.toMap(Segment.Input::origin, Segment.Input::content));

        // Where files are named by date, the bad rows are mostly in the last.
        List<InputFile> files = version.files.stream()
                .filter(file -> source.key().isPresent() || search.origins().contains(file.origin()))
                .filter(file -> file.content().equals(loaded.get(file.origin())))
                .sorted(Comparator.comparing(InputFile::origin).reversed())
                .toList();
        for (int i = 0; i < files.size() && left > 0; i++) {
            Written written = lines(files.get(i));
            search.found().addAll(written.files());
            left -= written.rows();
        }
    }

    private Written lines(InputFile file) {
        CopiedFiles source = version.source;
        Sql sql = new Sql(DuckDialect.INSTANCE);
        Path folder = version.at.scratchPath();
        try (Lease lease = ObjectCache.standard().lease(search.engine()::checkCancelled)) {
            new LineNumbers(version.reading(file, lease, search.engine(), folder)).define(NUMBERED);
            String match = source.key()
                    .map(key -> "w." + ROW + " = n.mark")
                    .orElse(Sql.fill("w.$0 = n.mark AND coalesce(w.$1, '') = $2", ROW, FILE, sql.text(file.origin())));
            String mark = source.key()
                    .map(key -> new TextSql(sql)
                            .json(sql.oneZero(OrderSql.value(sql, key, Layout.positioned(source.positioned())))))
                    .orElse(sql.cast(Layout.POSITION, Type.STRING));
            String query = Sql.fill(
                    "SELECT w.*, $0 AS shown, n.line FROM $1 w JOIN (SELECT $2 AS mark, $3 AS line FROM $4) n ON $5",
                    sql.text(file.shown()),
                    search.wanted(),
                    mark,
                    sql.name(RowCollector.LINE.name()),
                    NUMBERED,
                    match);
            Written written = search.engine().write(query, version.at.scratchPath());
            version.at.hashes().confirm(file);
            return written;
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }
}
