package dev.edk.internal.source.writeable;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.stored.StoredRows;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.ChangeFiles;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stores the edits of one batch to one writeable collection, as one change of its rows. {@code options} are for reading files. */
public record Feed(
        StoredStream stored, ReadOptions options, DuckDb engine, Workspace workspace, Transaction transaction) {
    /** The input of its identity that holds the number of the next row to arrive, since that of a row that left is not used again. */
    private static final String NEXT = "the number of its next row";

    static final Field VERB = new Field("_verb of edit", Type.STRING);
    static final Field ORDER = new Field("_place of edit", Type.INTEGER);
    private static final int SHOWN = 10;

    public enum Verb {
        APPEND,
        UPSERT,
        REMOVE
    }

    /** It has a {@code file}, or else {@code values}: encoded rows of a {@code type}, or keys. */
    public record Edit(Verb verb, Optional<Path> file, Optional<Type> type, List<?> values) {}

    private StreamType type() {
        return stored.type();
    }

    private boolean numbered() {
        return isNumbered(type());
    }

    private static boolean isNumbered(StreamType type) {
        return type.key().equals(Optional.of(Type.INTEGER)) && type.keyName().isEmpty();
    }

    /** The number of the next row to arrive, if rows are numbered and a batch has noted it. */
    public static Optional<String> notedNumber(StoredStream feed) {
        return Optional.ofNullable(feed.identity().inputs().get(NEXT)).filter(any -> isNumbered(feed.type()));
    }

    /** The stream after the edits. It is the stored one if they change no row. */
    public StoredStream after(List<Edit> edits) {
        refuseUnfit(edits);
        Instant started = Instant.now();
        Sql sql = new Sql(engine.dialect());
        Storage.InFiles rows = (Storage.InFiles) stored.storage();
        String columns = Sql.list(stored.layout().fields(), field -> sql.name(field.name()));
        try (EditRows given = new EditRows(this, numbered(), numbered() ? nextNumber() : 0)) {
            String all = "(" + given.query(edits) + ")";
            String number = sql.integer(rows.nextChange());
            boolean onlyArrivals = numbered() && edits.stream().allMatch(edit -> edit.verb() == Verb.APPEND);
            String change =
                    onlyArrivals ? withNumber(sql, columns, number, all) : netChange(sql, columns, number, all, edits);
            Optional<ChangeFiles> files = new StoredRows(workspace, engine)
                    .write("fed", change, rows.nextChange(), !onlyArrivals, transaction);
            engine.release();
            return files.map(written -> new StoredStream(
                            stored.name(),
                            stored.layout(),
                            identity(written, given.nextNumber()),
                            new Storage.InFiles(
                                    Storage.Content.FED, rows.segments(), Lists.append(rows.changes(), written)),
                            Run.since(started, List.of(), given.notes())))
                    .orElse(stored);
        } catch (IOException e) {
            throw EdkException.io("store the rows", e);
        }
    }

    private Identity identity(ChangeFiles change, long next) {
        Map<String, String> inputs = new HashMap<>(WriteableSource.contents(Sha256.of(
                stored.fingerprint(),
                Sha256.of(workspace.data().path(change.files().get(0))))));
        inputs.put(NEXT, Long.toString(next));
        return stored.identity().with(inputs);
    }

    private void refuseUnfit(List<Edit> edits) {
        if (stored.waiting() || !(numbered() || !Layout.heldKey(type()).isEmpty())) {
            throw Code.NOT_WRITEABLE.error(
                    stored.name() + " is no feed.",
                    "Declare it with feed(TYPE), or replace its whole value with `edk stream set`.");
        }
        if (numbered() && edits.stream().anyMatch(edit -> edit.verb() == Verb.UPSERT)) {
            throw Code.NOT_WRITEABLE.error(
                    stored.name() + " is keyed by arrival, so a row has no key to replace another by.",
                    "Append the rows, or add keyBy to the feed.");
        }
        workspace
                .data()
                .requireSound(
                        stored.files(),
                        problem -> problem.withHelp(
                                "Nothing can compute it again. Restore the file from a backup, or go back with `edk workspace rollback`."));
    }

    private long nextNumber() {
        return Long.parseLong(notedNumber(stored).orElseGet(() -> {
            new StoredRows(workspace, engine).scan("feed", stored);
            return engine.query("SELECT coalesce(max(" + Layout.KEY + ") + 1, 0) FROM feed")
                    .get(0)
                    .get(0);
        }));
    }

    private static String withNumber(Sql sql, String columns, String number, String rows) {
        return "SELECT " + columns + ", " + number + " AS " + sql.name(Layout.CHANGE.name()) + " FROM " + rows;
    }

    /** The stored rows that the edits have touched leave, and the last row for each key comes, unless the two are the same. In key order, a later search skips most of them. */
    private String netChange(Sql sql, String columns, String number, String all, List<Edit> edits) {
        engine.hold("edits", "FROM " + all);
        new StoredRows(workspace, engine).scan("feed", stored);
        String same = hasNullInKey() ? "IS NOT DISTINCT FROM" : "=";
        engine.hold(
                "touched",
                Sql.fill("SELECT $0 FROM feed SEMI JOIN edits ON feed.$1 $2 edits.$1", columns, Layout.KEY, same));
        if (!numbered() && edits.stream().anyMatch(edit -> edit.verb() == Verb.APPEND)) {
            refuseTakenKeys(sql);
        }
        String last = Sql.fill(
                "SELECT $0 FROM edits QUALIFY row_number() OVER (PARTITION BY $1 ORDER BY $2 DESC) = 1 AND $3 <> $4",
                columns,
                Layout.KEY,
                sql.name(ORDER.name()),
                sql.name(VERB.name()),
                sql.text(Verb.REMOVE.name()));
        return "WITH last AS (" + last + ") "
                + withNumber(sql, columns, "-" + number, "(FROM touched EXCEPT FROM last)") + " UNION ALL "
                + withNumber(sql, columns, number, "(FROM last EXCEPT FROM touched)") + " ORDER BY " + Layout.KEY;
    }

    private boolean hasNullInKey() {
        return Layout.heldKey(type()).stream().anyMatch(column -> column.type().nullable());
    }

    /** A key is taken unless the edit before has removed it, or there was none and no stored row has it. */
    private void refuseTakenKeys(Sql sql) {
        List<List<@Nullable String>> taken = engine.query(Sql.fill(
                """
                SELECT $0, count(*) OVER () FROM (
                  SELECT $1, $2 FROM (SELECT $1, $2, $3 FROM edits UNION ALL SELECT $1, -1, $4 FROM touched)
                  QUALIFY $3 = $5 AND lag($3) OVER (PARTITION BY $1 ORDER BY $2) <> $6)
                ORDER BY $2 LIMIT $7""",
                new TextSql(sql).json(stored.layout().key(sql).orElseThrow()),
                Layout.KEY,
                sql.name(ORDER.name()),
                sql.name(VERB.name()),
                sql.text(Verb.UPSERT.name()),
                sql.text(Verb.APPEND.name()),
                sql.text(Verb.REMOVE.name()),
                SHOWN));
        if (!taken.isEmpty()) {
            long count = Long.parseLong(requireNonNull(taken.get(0).get(1)));
            throw Code.DUPLICATE_KEY
                    .because(Text.count(count, "row") + " to append to " + stored.name()
                            + (count == 1 ? " has" : " have") + " a key that is taken:"
                            + taken.stream()
                                    .map(row ->
                                            "\nrow " + Text.printable(Text.shorten(String.valueOf(row.get(0)), 200)))
                                    .collect(Collectors.joining())
                            + (count > taken.size() ? "\nand " + Text.count(count - taken.size(), "other") : ""))
                    .withHelp(
                            "Upsert to replace a row. To make a retry count once, give the batch a producer and a sequence.")
                    .withDetail("count", count)
                    .withDetail("key", String.valueOf(taken.get(0).get(0)))
                    .error();
        }
    }
}
