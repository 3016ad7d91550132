package dev.edk.internal.source.foreign;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.change.Sizes;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.DuplicateKey;
import dev.edk.internal.graph.StreamNames;
import dev.edk.internal.source.Loading;
import dev.edk.internal.source.Observation;
import dev.edk.internal.source.ProtectedPaths;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.store.Address;
import dev.edk.internal.stored.Compaction;
import dev.edk.internal.stored.StoredRows;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.KeptCommits;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.place.Places;
import dev.edk.internal.workspace.record.ChangeFiles;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Difference;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Type;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** What another workspace's stream held when it was observed, and the copying of its rows or of their change. */
final class ForeignVersion implements SourceVersion {

    private final ForeignStream source;
    private final Workspace theirs;
    private final long commit;
    private final StoredStream stream;
    private final Contract contract;

    ForeignVersion(ForeignStream source, Observation at) {
        this.source = source;
        theirs = locate(source.workspace(), at);
        if (ProtectedPaths.isWithin(theirs.address(), at.workspace().address())
                && ProtectedPaths.isWithin(at.workspace().address(), theirs.address())) {
            throw Code.CYCLE.error(
                    "It reads its own workspace.", "Name another workspace, or read the stream in the template.");
        }
        if (!theirs.exists()) {
            throw Code.FILE_NOT_FOUND.error(
                    "There is no workspace at " + theirs.address() + ".",
                    "Name a workspace beside this one, or give its path or its address in a bucket.");
        }
        try (Workspace.Pinned pinned = theirs.pin(source.tag().stream()
                .mapToLong(tag -> KeptCommits.tagged(theirs, theirs.retention(), tag, Code.FILE_NOT_FOUND))
                .findFirst())) {
            commit = pinned.commit().number();
            stream = pinned.commit().stream(new StreamNames(pinned.commit().streams().stream()
                            .map(StoredStream::name)
                            .toList())
                    .resolve(
                            source.stream(),
                            Code.UNKNOWN_STREAM.because("Workspace " + Text.quote(theirs.name()) + " has no stream "
                                    + Text.quote(source.stream()) + ".")));
        }
        if (stream.waiting()) {
            throw Code.STREAM_WAITING.error(source.place() + " has no value.", "Deploy again once it has one.");
        }
        if (!(stream.storage() instanceof Storage.InFiles)) {
            throw Code.INVALID_ARGUMENT.error(
                    source.place() + " is not stored there: it is a view, or is read where it lies.",
                    "Read a pipeline that the other workspace stores.");
        }
        contract = Contract.of(source, stream.layout());
    }

    /** A trial lies in a temporary folder, and finds what its original would. */
    private static Workspace locate(String name, Observation at) {
        if (name.contains("/") || name.contains(File.separator)) {
            return Places.at(Address.of(at.base(), name));
        }
        List<Commit.Original> originals = at.workspace().head().originals();
        int trial = originals.indexOf(Commit.Original.EVERYTHING);
        Address own = trial > 0
                ? new Address(originals.get(trial - 1).folder())
                : at.workspace().address();
        return Places.within(own.parent().orElse(own)).named(name);
    }

    private static String hash(StoredStream stream) {
        return Sha256.of(stream.version(), stream.stale().orElse(""));
    }

    @Override
    public Map<String, String> contents() {
        return Map.of(source.place(), hash(stream));
    }

    @Override
    public List<Diagnostic> warnings() {
        Stream<Diagnostic> stale = stream.stale().stream()
                .map(reason -> Code.STALE_STREAM
                        .because(source.place() + " is stale: " + reason + ".")
                        .withHelp("Its rows are from an earlier deploy of that workspace."));
        Stream<Diagnostic> absent = contract.absent().stream()
                .map(column -> Code.MISSING_COLUMN
                        .because(source.place() + " lacks the optional column " + Text.quote(column)
                                + ", so it is null in every row.")
                        .withHelp("Check its spelling. This warning ends once the stream has it."));
        return Stream.concat(stale, absent).toList();
    }

    @Override
    public Storage storeChange(Loading at) {
        try (Workspace.Pinned pinned = theirs.pin(OptionalLong.of(commit))) {
            StoredRows rows = new StoredRows(pinned.workspace(), at.engine());
            Optional<StoredStream> before = at.before().filter(any -> at.intact() && !source.keyedByPosition());
            Storage storage = before.isPresent() ? changed(rows, before.get(), at) : whole(rows, at);
            at.engine().release();
            return storage;
        }
    }

    /** Names a view of all its rows, which must meet the contract. */
    private void scanAll(StoredRows stored, DuckDb engine) {
        stored.scan("theirs", stream);
        List<Diagnostic> breaches = contract.breaches(engine, "theirs");
        if (!breaches.isEmpty()) {
            throw new EdkException(breaches);
        }
    }

    private Storage whole(StoredRows stored, Loading at) {
        DuckDb engine = at.engine();
        Sql sql = new Sql(engine.dialect());
        scanAll(stored, engine);
        Path file = at.scratchPath();
        long rows;
        if (source.keyedByPosition()) {
            List<String> order = Lists.concat(
                    stream.layout().order(sql),
                    stream.layout().key(sql).map(sql::ascending).stream().toList());
            engine.define("sorted", "FROM theirs" + (order.isEmpty() ? "" : " ORDER BY " + Sql.list(order)));
            rows = engine.copy(contract.query(sql, "sorted"), file);
        } else {
            rows = engine.copy(keyed(sql, "*", "(" + contract.query(sql, "theirs") + ")"), file);
            refuseDuplicates(engine, DuckDb.parquet(List.of(file)), at.layout());
        }
        return Storage.InFiles.computed(List.of(at.transaction().adopt(List.of(file), rows)));
    }

    private String keyed(Sql sql, String columns, String rows) {
        return "SELECT " + Layout.keyOfColumns(sql, source.type()) + " AS " + Layout.KEY + ", " + columns + " FROM "
                + rows;
    }

    /** The other workspace's own change files serve while it keeps the commit that was read last. Otherwise all rows are compared. */
    private Storage changed(StoredRows stored, StoredStream before, Loading at) {
        DuckDb engine = at.engine();
        Sql sql = new Sql(engine.dialect());
        StoredRows own = new StoredRows(at.workspace(), engine);
        String columns = Sql.list(at.layout().columns(sql));
        String number = sql.name(Layout.CHANGE.name());
        List<ChangeFiles> changes = stored.workspace().history().stream()
                .flatMap(kept -> kept.find(stream.name()).stream())
                .filter(then -> before.identity().inputs().containsValue(hash(then))
                        && then.layout().equals(stream.layout()))
                .findFirst()
                .map(then -> Difference.between(then, stream).changes())
                .orElse(List.of());
        if (!changes.isEmpty()) {
            stored.scanChanges("theirs", changes, stream.layout());
        }
        String signed = contract.signed(sql, "theirs", "sign(" + number + ")");
        // A row that breaks the contract may have left again.
        if (changes.isEmpty() || !contract.breaches(engine, "theirs").isEmpty()) {
            scanAll(stored, engine);
            own.scan("ours", before);
            signed = contract.signed(sql, "theirs", "1") + " UNION ALL SELECT " + columns + ", -1 FROM ours";
        }
        Storage.InFiles rows = (Storage.InFiles) before.storage();
        // A row that came twice is written twice, and so is found below.
        engine.hold(
                "net",
                keyed(
                        sql,
                        columns + ", " + sql.cast("sign(" + Contract.SIGN + ") * " + rows.nextChange(), Type.INTEGER)
                                + " AS " + number,
                        Sql.fill(
                                "(SELECT *, unnest(range(abs($1))) FROM (SELECT $0, sum($1)::BIGINT AS $1 FROM ($2) GROUP BY $0))",
                                columns,
                                Contract.SIGN,
                                signed)));
        Storage.InFiles after = rows.with(Lists.concat(
                rows.changes(),
                own.write("change", "FROM net", rows.nextChange(), true, at.transaction()).stream()
                        .toList()));
        own.scan("merged", before.with(after, Optional.empty()));
        refuseDuplicates(
                engine,
                Sql.fill("(FROM merged SEMI JOIN net ON merged.$0 IS NOT DISTINCT FROM net.$0)", Layout.KEY),
                at.layout());
        return after;
    }

    private void refuseDuplicates(DuckDb engine, String rows, Layout layout) {
        DuplicateKey.first(engine, rows, layout).ifPresent(duplicate -> {
            throw Code.DUPLICATE_KEY.error(
                    "The key " + duplicate.json() + " is in several rows of " + source.place() + ".",
                    "Key the source by columns that tell its rows apart, or leave keyBy out.");
        });
    }

    @Override
    public Storage compacted(StoredStream stored, Loading at) {
        return new Compaction(
                        new StoredRows(at.workspace(), at.engine()),
                        at.transaction(),
                        Sizes.of(0).few())
                .of(stored)
                .storage();
    }
}
