package dev.edk.internal.workspace.bucket;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.store.ObjectStore;
import dev.edk.internal.store.SpillFolder;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.DataFolder;
import dev.edk.internal.workspace.FailedStreams;
import dev.edk.internal.workspace.OwnNames;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.log.Head;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.Retention;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A workspace under a prefix. Each look at the log costs requests, so a reader and a transaction each get a view: the same workspace at the
 * head that they have read, with local copies of the files that they use.
 */
public final class BucketWorkspace extends Workspace {
    /** How long a writer waits for another to publish its sinks. That one may be dead. */
    private static final Duration LONGEST_PUBLISHING = Duration.ofSeconds(10);

    private static final long POLL_MILLIS = 200;

    private final Shared shared;
    private final Prefix prefix;
    private final Supplier<Head> head;
    private final Optional<BucketData> data;

    /** What the views have in common. */
    private static final class Shared {
        final Prefix prefix;

        /** This program's writers take turns, and do not race each other. */
        final Semaphore turn = new Semaphore(1, true);

        /** The files whose copies in the cache have been checked. */
        final Set<DataFile> checked = ConcurrentHashMap.newKeySet();

        /** The marker beside which a commit has been seen. */
        volatile Optional<String> committed = Optional.empty();

        Shared(Address address) {
            prefix = new Prefix(address);
        }
    }

    public BucketWorkspace(Address address) {
        this(new Shared(address));
    }

    private BucketWorkspace(Shared shared) {
        this(shared, () -> shared.prefix.end().head(), Optional.empty());
    }

    private BucketWorkspace(Shared shared, Supplier<Head> head, Optional<BucketData> data) {
        super(shared.prefix.address());
        this.shared = shared;
        this.prefix = shared.prefix;
        this.head = head;
        this.data = data;
    }

    BucketWorkspace view(Supplier<Head> at, BucketData files) {
        return new BucketWorkspace(shared, at, Optional.of(files));
    }

    @Override
    public CommitLog log() {
        return prefix.log();
    }

    @Override
    public DataFolder data() {
        return data.orElseThrow(
                () -> new IllegalStateException("Files in a bucket are read through a pin or a transaction"));
    }

    @Override
    public Path engineLog() {
        return ObjectCache.standard()
                .folder("logs")
                .resolve(Sha256.of(address().text()).substring(0, 16) + ".log");
    }

    @Override
    public SpillFolder spillFolder() {
        return SpillFolder.temporary();
    }

    @Override
    protected Workspace at(Address other) {
        return new BucketWorkspace(other);
    }

    @Override
    public boolean exists() {
        if (data.isPresent()) {
            return head().number() > 0;
        }
        try {
            Prefix.Top top = prefix.top();
            if (top.marker().isEmpty() || top.deleting()) {
                return false;
            }
            if (!top.marker().equals(shared.committed) && head().number() > 0) {
                shared.committed = top.marker();
            }
            return top.marker().equals(shared.committed);
        } catch (EdkException e) {
            if (e.code() == Code.DAMAGED_DATA || e.code() == Code.NEWER_FORMAT) {
                return true;
            }
            throw e;
        }
    }

    @Override
    public Commit head() {
        return head.get().commit();
    }

    @Override
    protected List<Commit> commits(Predicate<Long> wanted) {
        return log().commits(head.get(), wanted);
    }

    @Override
    public Retention retention() {
        existing();
        return head.get().newest().rule();
    }

    @Override
    protected Optional<byte[]> note(String name) {
        return Optional.ofNullable(head.get().newest().notes().get(name)).flatMap(log().manifests()::bytes);
    }

    @Override
    public Pinned peek() {
        return pinned(view -> view.head(), view -> List.of());
    }

    /** Nothing is written. The files of a commit stay for a grace period once it is no longer kept. */
    @Override
    public Pinned pin(OptionalLong number) {
        return pinned(
                view -> number.isPresent() ? view.kept(number.getAsLong()) : view.current(),
                view -> FailedStreams.of(view, view.head()));
    }

    private Pinned pinned(
            Function<BucketWorkspace, Commit> choose, Function<BucketWorkspace, List<StoredStream>> failed) {
        Head now = prefix.end().head();
        BucketData files = new BucketData(prefix, shared.checked, () -> {});
        BucketWorkspace view = view(() -> now, files);
        Commit commit = choose.apply(view);
        files.readAt(commit.number());
        return new Pinned(
                view, commit, commit.number() == now.commit().number() ? failed.apply(view) : List.of(), files::close);
    }

    @Override
    public Transaction begin(Patience patience) {
        BucketData files = new BucketData(prefix, shared.checked, patience::checkCancelled);
        patience.take(this, shared.turn);
        Runnable release = () -> {
            files.close();
            shared.turn.release();
        };
        try {
            return BucketTransaction.begin(this, prefix, afterPublishing(patience), files, release);
        } catch (RuntimeException e) {
            release.run();
            throw e;
        }
    }

    /** The end of the log, once the writer of that entry has published its sinks or is taken for dead. */
    private Prefix.End afterPublishing(Patience patience) {
        Prefix.End end = prefix.claimedEnd();
        long since = System.nanoTime();
        while (end.head().newest().notes().containsKey(BucketTransaction.PUBLISHING)
                && System.nanoTime() - since < LONGEST_PUBLISHING.toNanos()
                && patience.tryToPause(POLL_MILLIS)) {
            long last = end.head().last();
            end = prefix.claimedEnd();
            since = end.head().last() == last ? since : System.nanoTime();
        }
        return end;
    }

    /** The workspace goes in one step, with an object that says so. That object is the last to be deleted. */
    @Override
    public void delete(Patience patience) {
        Prefix.Top top = prefix.ownTop();
        if (top.marker().isEmpty() && !top.deleting()) {
            existing();
        }
        ObjectStore store = prefix.store();
        refuseToDelete(store.list(address()).keySet().stream()
                .filter(name -> !OwnNames.has(name))
                .toList());
        Address deleting = address().resolve(OwnNames.DELETING);
        store.putHint(deleting, new byte[0]);
        store.deleteAll(store.list(address()).keySet().stream()
                .filter(name -> OwnNames.has(name) && !name.equals(OwnNames.DELETING))
                .map(address()::resolve)
                .toList());
        store.delete(deleting);
    }
}
