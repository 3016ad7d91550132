package dev.edk.internal.workspace.bucket;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.store.ObjectStore;
import dev.edk.internal.store.Requests;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.workspace.DataFolder;
import dev.edk.internal.workspace.record.DataFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The data files of a workspace in a bucket, as one reader or one transaction has them. Each is downloaded when it is first read. */
final class BucketData implements DataFolder {
    /** A survey of more files lists the folder, which also holds the files of earlier commits. */
    private static final int MOST_ASKED_FOR = 200;

    private static final int MOST_CHECKED = 100_000;

    private final Prefix prefix;
    private final ObjectStore store;
    private final Set<DataFile> checked;
    private final Runnable checkCancelled;
    private final Lease lease;
    private final Map<String, Path> local = new ConcurrentHashMap<>();
    private final Map<DataFile, Diagnostic> damaged = new ConcurrentHashMap<>();

    /** The transaction's own files that are not in the store yet. */
    private final Set<DataFile> unsent = ConcurrentHashMap.newKeySet();

    private final Set<DataFile> borrowed = ConcurrentHashMap.newKeySet();

    private long commit;

    BucketData(Prefix prefix, Set<DataFile> checked, Runnable checkCancelled) {
        this.prefix = prefix;
        this.store = prefix.store();
        this.checked = checked;
        this.checkCancelled = checkCancelled;
        lease = ObjectCache.standard().lease(checkCancelled);
    }

    /** Says which commit a reader is reading. */
    synchronized void readAt(long number) {
        commit = number;
    }

    @Override
    public Address address(String name) {
        return prefix.address().resolve(NAME + "/" + name);
    }

    synchronized Path newFolder() {
        return lease.newFolder();
    }

    /** Takes a local file as one of these. It is uploaded only if it is needed in the store. */
    void add(DataFile file, Path content) {
        local.put(file.name(), content);
        unsent.add(file);
    }

    /** As {@link #add}, of another workspace's file, which the cache must not touch. */
    void borrow(DataFile file, Path content) {
        add(file, content);
        borrowed.add(file);
    }

    boolean isUnsent(DataFile file) {
        return unsent.contains(file);
    }

    /** Uploads those that are not in the store yet. Their local files go into the cache, for this machine's next command. */
    synchronized void send(List<DataFile> files) {
        Requests.forEachFile(files.stream().distinct().filter(unsent::contains).toList(), DataFile::bytes, file -> {
            checkCancelled.run();
            Path content = requireNonNull(local.get(file.name()));
            store.put(address(file.name()), content);
            unsent.remove(file);
            if (!borrowed.contains(file)) {
                lease.keep(object(file), content);
                markChecked(file);
            }
        });
    }

    private void markChecked(DataFile file) {
        if (checked.size() > MOST_CHECKED) {
            checked.clear();
        }
        checked.add(file);
    }

    @Override
    public List<StoredObject> objects(List<DataFile> files) {
        send(files);
        return DataFolder.super.objects(files);
    }

    @Override
    public List<Path> paths(List<DataFile> files) {
        if (!files.stream().map(DataFile::name).allMatch(local::containsKey)) {
            download(files);
        }
        return files.stream()
                .map(file -> requireNonNull(local.get(file.name())))
                .toList();
    }

    private synchronized void download(List<DataFile> files) {
        List<DataFile> missing = files.stream()
                .distinct()
                .filter(file -> !local.containsKey(file.name()))
                .toList();
        Path folder = fetch(lease, missing, Copies.CACHED_OR_FRESH);
        missing.forEach(file -> local.put(file.name(), folder.resolve(file.name())));
    }

    private enum Copies {
        CACHED_OR_FRESH,
        FRESH
    }

    private Path fetch(Lease into, List<DataFile> files, Copies copies) {
        Map<Address, DataFile> wanted =
                files.stream().collect(Collectors.toMap(file -> address(file.name()), file -> file));
        try {
            return into.fetch(
                    files.stream().collect(Collectors.toMap(DataFile::name, this::object)), (object, copy, fresh) -> {
                        DataFile file = requireNonNull(wanted.get(object.address()));
                        boolean sound = fresh
                                ? file.matches(copy)
                                : copies != Copies.FRESH && (checked.contains(file) || file.matches(copy));
                        if (sound) {
                            markChecked(file);
                        }
                        return sound;
                    });
        } catch (EdkException e) {
            DataFile file =
                    wanted.get(new Address(e.diagnostics().get(0).location().file()));
            if (file == null || (e.code() != Code.FILE_NOT_FOUND && e.code() != Code.FILE_CHANGED)) {
                throw e;
            }
            throw (e.code() == Code.FILE_NOT_FOUND ? sweptOrMissing(file) : noteDamage(file, true)).error();
        }
    }

    private Diagnostic sweptOrMissing(DataFile file) {
        if (commit == 0 || prefix.end().head().commits().stream().anyMatch(kept -> kept.commit() == commit)) {
            return noteDamage(file, false);
        }
        return Code.COMMIT_SWEPT.because(
                "Commit " + commit + " was swept while it was being read: " + address(file.name()) + " is gone.");
    }

    private Diagnostic noteDamage(DataFile file, boolean exists) {
        Diagnostic problem = DataFolder.damaged(address(file.name()), exists);
        if (exists) {
            // A deploy compares only sizes.
            problem =
                    problem.withHelp("Restore it from a backup. Or delete the object, and deploy again to rebuild it.");
        }
        damaged.put(file, problem);
        return problem;
    }

    @Override
    public void survey(Stream<DataFile> files) {
        List<DataFile> all = files.distinct().toList();
        Optional<Map<String, StoredObject>> listed = Optional.of(all)
                .filter(many -> many.size() > MOST_ASKED_FOR)
                .map(many -> store.children(prefix.address().resolve(NAME)));
        Requests.forEach(all, file -> {
            Optional<StoredObject> found = listed.isPresent()
                    ? Optional.ofNullable(listed.get().get(file.name()))
                    : store.find(address(file.name()));
            if (found.filter(object -> object.size() == file.bytes()).isEmpty()) {
                damaged.put(file, DataFolder.damaged(address(file.name()), found.isPresent()));
            }
        });
    }

    @Override
    public Optional<Diagnostic> damage(List<DataFile> files) {
        return files.stream().map(damaged::get).filter(Objects::nonNull).findFirst();
    }

    /** One file at a time, so that the disk need not hold them all. */
    @Override
    public synchronized Optional<Diagnostic> verify(List<DataFile> files) {
        survey(files.stream());
        for (DataFile file : files) {
            if (!damaged.containsKey(file)) {
                try (Lease own = ObjectCache.standard().lease(checkCancelled)) {
                    fetch(own, List.of(file), Copies.FRESH);
                } catch (EdkException e) {
                    if (e.code() != Code.DAMAGED_DATA) {
                        throw e;
                    }
                }
            }
        }
        return damage(files);
    }

    @Override
    public void offer(String name, byte[] content) {
        try {
            store.putHint(address(name), content);
        } catch (EdkException e) {
            // The next reader derives it again.
        }
    }

    @Override
    public synchronized Path derived(String name, Consumer<Path> write) {
        if (!local.containsKey(name)) {
            Path file = newFolder().resolve(name);
            write.accept(file);
            local.put(name, file);
        }
        return requireNonNull(local.get(name));
    }

    @Override
    public Optional<Address> derivedInPlace(String name, Consumer<Path> write) {
        if (store.find(address(name)).isEmpty()) {
            Path file = derived(name, write);
            try {
                store.put(address(name), file);
            } catch (EdkException e) {
                if (ObjectStore.isDenial(e)) {
                    return Optional.empty();
                }
                throw e;
            }
        }
        return Optional.of(address(name));
    }

    synchronized void close() {
        lease.close();
    }
}
