package dev.edk.internal.workspace.disk;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.store.Address;
import dev.edk.internal.store.LocalStore;
import dev.edk.internal.store.Requests;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A workspace's folder as the store of its log. It writes through the {@link Disk}, and only within a transaction. */
final class DiskStore extends LocalStore {
    private final DiskWorkspace workspace;
    private final Disk disk;

    private interface Steps {
        void run() throws IOException;
    }

    DiskStore(DiskWorkspace workspace, Disk disk) {
        this.workspace = workspace;
        this.disk = disk;
    }

    private void attempt(Steps steps) {
        try {
            steps.run();
        } catch (IOException e) {
            throw workspace.writeFailure(e);
        }
    }

    /** A scratch file, which goes with the transaction. */
    private Path draft(byte[] content) throws IOException {
        Path draft = workspace.work().resolve(UUID.randomUUID().toString());
        disk.write(draft, content);
        return draft;
    }

    private void syncFolderOf(Path file) throws IOException {
        disk.sync(requireNonNull(file.getParent()));
    }

    @Override
    public boolean create(Address address, byte[] content) {
        try {
            Path draft = draft(content);
            disk.sync(draft);
            boolean created = true;
            try {
                disk.create(draft, path(address));
            } catch (FileAlreadyExistsException taken) {
                created = false;
            }
            syncFolderOf(path(address));
            return created;
        } catch (IOException e) {
            throw workspace.writeFailure(e);
        }
    }

    /** The files are synced side by side, so that a file system with a journal can flush it once for all. */
    @Override
    public void putNew(Map<Address, byte[]> objects) {
        objects.forEach((address, content) -> attempt(() -> disk.write(path(address), content)));
        List<Path> files = objects.keySet().stream().map(LocalStore::path).toList();
        Requests.forEach(files, file -> attempt(() -> disk.sync(file)));
        files.stream().findAny().ifPresent(file -> attempt(() -> syncFolderOf(file)));
    }

    @Override
    public void putHint(Address address, byte[] content) {
        attempt(() -> disk.rename(draft(content), path(address)));
    }

    /** Replaces a file in one step, for good. */
    void replace(Path file, byte[] content) {
        attempt(() -> {
            Path draft = draft(content);
            disk.sync(draft);
            disk.rename(draft, file);
            syncFolderOf(file);
        });
    }

    @Override
    public void delete(Address address) {
        attempt(() -> disk.delete(path(address)));
    }
}
