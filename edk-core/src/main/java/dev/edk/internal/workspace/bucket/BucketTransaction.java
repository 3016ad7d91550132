package dev.edk.internal.workspace.bucket;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.ObjectStore;
import dev.edk.internal.workspace.DataFolder;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.log.Manifests;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.LogEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A change that races others for the next entry of the log. Its files stay on this machine until an entry needs them. */
final class BucketTransaction extends Transaction {
    /** A note that an entry has while its writer publishes sinks. */
    static final String PUBLISHING = "publishing";

    private static final int MOST_TRIES_TO_NOTE = 20;

    /** The failures that can come of what a rival has committed, published or swept. A server may hang up on one of two uploads to a sink's object. */
    private static final Set<Code> OF_RIVALS = EnumSet.of(
            Code.WORKSPACE_BUSY,
            Code.FILE_EXISTS,
            Code.FILE_CHANGED,
            Code.NOT_PUBLISHED,
            Code.DAMAGED_DATA,
            Code.STORE_FAILURE);

    private final String id = UUID.randomUUID().toString();
    private final Prefix prefix;
    private final Prefix.Top top;
    private final BucketData data;
    private final Workspace view;
    private final Runnable release;

    /** The files that an entry names, or may name. */
    private final Set<DataFile> named = new HashSet<>();

    /** The manifests of entries that were not made. */
    private final Set<Address> unnamedParts = new HashSet<>();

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
        IntStream.range(0, files.size()).forEach(i -> data.borrow(files.get(i), paths.get(i)));
        named.addAll(files);
    }

    @Override
    protected void append(List<DataFile> files, Manifests.Draft parts, LogEntry entry, Runnable shown) {
        if (ended.isEmpty() && !prefix.endsAt(end().last(), top)) {
            ended = Optional.of(prefix.log().overtaken());
        }
        if (ended.isEmpty()) {
            data.send(files);
            unnamedParts.addAll(parts.addresses());
            parts.write();
            create(files, parts, entry);
        }
        if (ended.isPresent()) {
            throw ended.get();
        }
        committed |= entry.change().isPresent();
        shown.run();
        prefix.log().tryToReach(entry.number());
    }

    /** Until the entry is known not to be in the log, it counts as being there, also if this thread dies of an error. */
    private void create(List<DataFile> files, Manifests.Draft parts, LogEntry entry) {
        EntryCreation creation = new EntryCreation(prefix, top, entry);
        List<DataFile> newlyNamed = files.stream().filter(named::add).toList();
        unnamedParts.removeAll(parts.addresses());
        ended = Optional.of(creation.unknown(List.of()));
        ended = creation.attempt();
        if (ended.filter(failure -> failure.code() != Code.OUTCOME_UNKNOWN).isPresent()) {
            newlyNamed.forEach(named::remove);
            unnamedParts.addAll(parts.addresses());
        }
    }

    @Override
    public void startPublishing() {
        note(PUBLISHING, id);
    }

    /** A rival that is publishing has its own id in the note. */
    private void stopPublishing() {
        if (view.note(PUBLISHING, String.class).stream().allMatch(id::equals)) {
            dropNote(PUBLISHING);
        }
    }

    @Override
    public void finishPublishing(Runnable note) {
        for (int tries = 1; ; tries++) {
            try {
                stopPublishing();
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

    @Override
    protected boolean lostRace(EdkException failure) {
        if (committed || !OF_RIVALS.contains(failure.code()) || ObjectStore.isDenial(failure)) {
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
            stopPublishing();
            tryToSaveNotes();
            Stream<Address> files = made().stream()
                    .filter(file -> !named.contains(file) && !data.isUnsent(file))
                    .map(file -> data.address(file.name()));
            prefix.store().deleteAll(Stream.concat(files, unnamedParts.stream()).toList());
        } catch (EdkException e) {
            // A sweep finds them.
        } finally {
            release.run();
        }
    }
}
