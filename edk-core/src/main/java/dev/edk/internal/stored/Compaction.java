package dev.edk.internal.stored;

import dev.edk.internal.sql.Layout;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.record.ChangeFiles;
import dev.edk.internal.workspace.record.Kept;
import dev.edk.internal.workspace.record.KeptTable;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Keeps tables with changes quick to read and small. A table is written anew once it has few rows, or once an eighth of them have left.
 * Otherwise its newest changes are combined once many of them are alike in size, so that a row is rewritten only a few times.
 */
public record Compaction(StoredRows stored, Transaction transaction, long fewRows) {
    private static final int MOST_CHANGES = 8;
    private static final int ROWS_FOR_EACH_GONE = 8;

    /** The same rows and kept tables, of a pipeline that this kind of engine has just run. */
    public StoredStream of(StoredStream stream) {
        Optional<Kept> kept = stream.kept().map(each -> {
            Map<String, KeptTable> tables = new TreeMap<>(each.tables());
            tables.replaceAll((signature, table) -> table.with(of(table)));
            return new Kept(each.result(), each.quiet(), tables);
        });
        return stream.with(stream.changes().isEmpty() ? stream.storage() : of(StoredRows.table(stream)), kept);
    }

    private Storage.InFiles of(KeptTable table) {
        Storage.InFiles rows = table.rows();
        List<ChangeFiles> changes = rows.changes();
        // A feed is searched by key at every write.
        String order = rows.content() == Storage.Content.FED ? " ORDER BY " + Layout.KEY : "";
        long gone = changes.stream().mapToLong(ChangeFiles::left).sum();
        if (!changes.isEmpty()
                && (rows.rows() <= fewRows || gone > Math.max(MOST_CHANGES, rows.rows() / ROWS_FOR_EACH_GONE))) {
            stored.load("compacted", table);
            return new Storage.InFiles(
                    rows.content(), List.of(stored.store("SELECT * FROM compacted" + order, transaction)));
        }
        int first = changes.size() <= MOST_CHANGES ? 0 : firstToCombine(changes);
        if (changes.size() - first <= MOST_CHANGES) {
            return rows;
        }
        String query = stored.combined("compacted", table, changes.subList(first, changes.size()));
        Optional<ChangeFiles> combined = stored.write(
                "combined",
                "SELECT * FROM (" + query + ") t" + order,
                changes.get(changes.size() - 1).number(),
                gone > 0,
                transaction);
        return rows.with(
                Stream.concat(changes.stream().limit(first), combined.stream()).toList());
    }

    /** The last two, and each before them that is at most twice as large as all after it. */
    static int firstToCombine(List<ChangeFiles> changes) {
        int first = changes.size() - 1;
        long rows = changes.get(first).rows();
        do {
            rows += changes.get(--first).rows();
        } while (first > 0 && changes.get(first - 1).rows() <= 2 * rows);
        return first;
    }
}
