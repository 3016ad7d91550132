package dev.edk.internal.apply;

import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Table;
import dev.edk.internal.read.Engines;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tells whether a stream was rebuilt to the rows that it had, by comparing the segments that differ. */
record EqualRows(Workspace workspace, Engines engines) {
    boolean test(StoredStream before, StoredStream after) {
        if (!(before.storage() instanceof Storage.InFiles && after.storage() instanceof Storage.InFiles)
                || !before.rows().equals(after.rows())
                || before.layout().keys() != after.layout().keys()
                || !before.type().whole().equals(after.type().whole())
                || !before.type().order().equals(after.type().order())) {
            return false;
        }
        List<DataFile> replaced = new ArrayList<>(before.files());
        replaced.removeAll(Set.copyOf(after.files()));
        if (workspace.damage(replaced).isPresent()) {
            return false;
        }
        Table gone = only(before, after);
        Table added = only(after, before);
        if (gone.files().isEmpty() || added.files().isEmpty()) {
            return true;
        }
        Layout layout = after.layout();
        DuckDb engine = engines.local();
        engine.scan("rows_before", gone);
        engine.scan("rows_after", added);
        Sql sql = new Sql(engine.dialect());
        String columns = Sql.list(Stream.concat(layout.keyFields().stream(), layout.fields().stream())
                .map(field -> sql.name(field.name()))
                .distinct()
                .toList());
        // Sums of hashes tell most changes at the cost of a scan. Only a comparison proves that there is none.
        Function<String, Object> digest = view ->
                engine.query(Sql.fill("SELECT CAST(sum($0) AS VARCHAR) FROM $1", sql.of(Idiom.HASH, columns), view));
        return digest.apply("rows_before").equals(digest.apply("rows_after"))
                && engine.query(Sql.fill(
                                "SELECT '' FROM (SELECT $0 FROM rows_before EXCEPT SELECT $0 FROM rows_after) LIMIT 1",
                                columns))
                        .isEmpty();
    }

    private Table only(StoredStream stream, StoredStream other) {
        Set<DataFile> shared = Set.copyOf(other.files());
        List<Segment> own = stream.segments().stream()
                .filter(segment -> !shared.containsAll(segment.files()))
                .toList();
        return new Table(workspace.paths(own), stream.fieldsOf(own));
    }
}
