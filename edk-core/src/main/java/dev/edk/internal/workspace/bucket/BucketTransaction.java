package dev.edk.internal.workspace.bucket;

import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.workspace.DataFolder;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.log.Manifests;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.LogEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A change that races others for the next entry of the log. Its files stay on this machine until an entry needs them. */
final class BucketTransaction extends Transaction {
    /** A note that an entry has while its writer publishes sinks. */
    static final String PUBLISHING = "publishing";

    private static final int MOST_TRIES_TO_NOTE = 20;

    private final Prefix prefix;
    private final Prefix.Top top;
    private final BucketData data;
    private final Workspace view;
    private final Runnable release;

    /** The files that an entry names, or may name. */
    private final Set<DataFile> spared = new HashSet<>();

    /** The manifests of entries that were not made. */
    private final Set<Address> unusedParts = new HashSet<>();

    /** Whether its files are another workspace's, which the cache must not touch. */
    private boolean copies;

    private boolean committed;

    /** Why it can add no further entry. */
    private Optional<EdkException> ended = Optional.empty();

    private BucketTransaction(
            BucketWorkspace workspace, Prefix prefix, Prefix.End end, BucketData data, Runnable release) {
        super(prefix.log(), end.head(), data.newFolder());
        this.prefix = prefix;
        this.top = end.top();
        this.data = data;
        this.view = workspace.view(this::end, data);
        this.release = release;
    }

    static Transaction begin(
            BucketWorkspace workspace, Prefix prefix, Prefix.End end, BucketData data, Runnable release) {
        BucketTransaction change = new BucketTransaction(workspace, prefix, end, data, release);
        change.dropNote(PUBLISHING);
        new Garbage(prefix, end, change).collectIfDue();
        return change;
    }

    @Override
    public Workspace workspace() {
        return view;
    }

    @Override
    protected void take(Path file, DataFile adopted) throws IOException {
        data.add(adopted, Files.move(file, scratchPath().resolveSibling(adopted.name())));
    }

    /** Two clones of one commit have the same names, so the loser of a race must leave them to the winner. */
    @Override
    protected void share(DataFolder source, List<DataFile> files) {
        List<Path> paths = source.paths(files);
        IntStream.range(0, files.size()).forEach(i -> data.add(files.get(i), paths.get(i)));
        spared.addAll(files);
        copies = true;
    }

    @Override
    protected void append(List<DataFile> files, Manifests.Draft parts, LogEntry entry, Runnable shown) {
        if (ended.isEmpty() && !prefix.endsAt(end().last(), top)) {
            ended = Optional.of(prefix.log().lostRace());
        }
        if (ended.isEmpty()) {
            data.send(files, !copies);
            unusedParts.addAll(parts.addresses());
            parts.write();
            ended = new EntryCreation(prefix, top, entry).attempt();
            if (ended.filter(failure -> failure.code() != Code.OUTCOME_UNKNOWN).isEmpty()) {
                spared.addAll(files);
                unusedParts.removeAll(parts.addresses());
            }
        }
        if (ended.isPresent()) {
            throw ended.get();
        }
        committed |= entry.change().isPresent();
        shown.run();
        prefix.log().tryToReach(entry.number());
    }

    @Override
    public void startPublishing() {
        note(PUBLISHING, true);
    }

    @Override
    public void finishPublishing(Runnable note) {
        for (int tries = 1; ; tries++) {
            try {
                dropNote(PUBLISHING);
                super.finishPublishing(note);
                return;
            } catch (EdkException e) {
                Optional<Prefix.End> later = Optional.of(tries)
                        .filter(count -> e.code() == Code.WORKSPACE_BUSY && count < MOST_TRIES_TO_NOTE)
                        .map(count -> prefix.end())
                        .filter(end -> end.top().isStill(top));
                moveTo(later.orElseThrow(() -> e).head());
                ended = Optional.empty();
            }
        }
    }

    /** A failure on the data is true of the commit that the change started from. Any other may come of what the rival has published or swept. */
    @Override
    protected boolean lostRace(EdkException failure) {
        Category category = failure.code().category();
        if (committed || category == Category.DATA || category == Category.INTERRUPTED) {
            return false;
        }
        try {
            return ended.map(why -> why.code() == Code.WORKSPACE_BUSY)
                    .orElseGet(() -> !prefix.endsAt(end().last(), top));
        } catch (EdkException unreachable) {
            return false;
        }
    }

    @Override
    protected void finish() {
        try {
            dropNote(PUBLISHING);
            tryToSaveNotes();
            Stream<Address> files = made().stream()
                    .filter(file -> !spared.contains(file) && !data.isUnsent(file))
                    .map(file -> data.address(file.name()));
            prefix.store().deleteAll(Stream.concat(files, unusedParts.stream()).toList());
        } catch (EdkException e) {
            // A sweep finds them.
        } finally {
            release.run();
        }
    }
}
