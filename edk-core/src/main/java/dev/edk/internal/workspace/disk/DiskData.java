package dev.edk.internal.workspace.disk;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.workspace.DataFolder;
import dev.edk.internal.workspace.record.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FileUtils;

/** The data files of a workspace in a local folder, which are read where they lie. */
public final class DiskData implements DataFolder {
    private final DiskWorkspace workspace;
    private final Path folder;

    /** When the commit that was last read as the current one was written. */
    private volatile FileTime committed = FileTime.from(Instant.MIN);

    /** The files whose contents were checked or written, as they were then. */
    private final Map<DataFile, Map<String, Object>> sound = new ConcurrentHashMap<>();

    private volatile int mostRemembered;

    DiskData(DiskWorkspace workspace) {
        this.workspace = workspace;
        folder = workspace.folder().resolve(NAME);
    }

    Path folder() {
        return folder;
    }

    Path place(DataFile file) {
        return folder.resolve(file.name());
    }

    @Override
    public Address address(String name) {
        return Address.of(folder.resolve(name));
    }

    /** Notes the file that made the current commit. */
    void committedWith(Path file) {
        try {
            committed = Files.getLastModifiedTime(file);
        } catch (IOException gone) {
            committed = FileTime.from(Instant.MIN);
        }
    }

    @Override
    public List<Path> paths(List<DataFile> files) {
        requireSound(files, problem -> problem);
        return files.stream().map(this::place).toList();
    }

    void markSound(DataFile file) {
        if (sound.size() > mostRemembered) {
            sound.keySet().removeIf(known -> !Files.exists(place(known)));
            mostRemembered = 2 * sound.size() + 256;
        }
        Optional.of(stamp(file)).filter(stamp -> !stamp.isEmpty()).ifPresent(stamp -> sound.put(file, stamp));
    }

    /** What changes whenever a file is written or replaced, but not when a clone links to it. It is empty for a missing one. */
    private Map<String, Object> stamp(DataFile file) {
        try {
            return Files.readAttributes(place(file), "size,lastModifiedTime,fileKey");
        } catch (IOException missing) {
            return Map.of();
        }
    }

    /** A file that is untouched since its last check is not read again. */
    @Override
    public void requireSound(List<DataFile> files, UnaryOperator<Diagnostic> explain) {
        DataFolder.super.requireSound(
                files.stream()
                        .filter(file -> !stamp(file).equals(sound.get(file)))
                        .toList(),
                explain);
    }

    @Override
    public Optional<Diagnostic> evidentDamage(List<DataFile> files) {
        return damage(files, committed);
    }

    @Override
    public Optional<Diagnostic> damage(List<DataFile> files) {
        return damage(files, FileTime.from(Instant.MIN));
    }

    private Optional<Diagnostic> damage(List<DataFile> files, FileTime readFrom) {
        for (DataFile file : files) {
            Path path = place(file);
            try {
                if (!Files.exists(path)
                        || Files.size(path) != file.bytes()
                        || (Files.getLastModifiedTime(path).compareTo(readFrom) >= 0 && !matchesChecksum(file))) {
                    return Optional.of(DataFolder.damaged(Address.of(path), Files.exists(path)));
                }
            } catch (IOException e) {
                throw EdkException.io("read " + path, e);
            }
        }
        return Optional.empty();
    }

    /** A file that fails gets a modification time years ahead, so that {@link #evidentDamage} reads it again on every later deploy. */
    private boolean matchesChecksum(DataFile file) throws IOException {
        if (file.matches(place(file))) {
            markSound(file);
            return true;
        }
        sound.remove(file);
        boolean unusedWhereReadOnly = place(file)
                .toFile()
                .setLastModified(Instant.now().plus(Duration.ofDays(3650)).toEpochMilli());
        return false;
    }

    /** A path of the same kind as a name, which the next writer sweeps if it is left. */
    private Path draft(String name) {
        return folder.resolve(UUID.randomUUID() + address(name).extension());
    }

    @Override
    public void offer(String name, byte[] content) {
        Path draft = draft(name);
        try {
            workspace.disk().write(draft, content);
            workspace.disk().rename(draft, folder.resolve(name));
        } catch (IOException e) {
            // The next reader derives it again.
        }
    }

    @Override
    public Path derived(String name, Consumer<Path> write) {
        Path file = folder.resolve(name);
        if (!Files.exists(file)) {
            Path draft = draft(name);
            try {
                write.accept(draft);
                workspace.disk().sync(draft);
                workspace.disk().rename(draft, file);
            } catch (IOException e) {
                throw workspace.writeFailure(e);
            } finally {
                FileUtils.deleteQuietly(draft.toFile());
            }
        }
        return file;
    }

    @Override
    public Optional<Address> derivedInPlace(String name, Consumer<Path> write) {
        return Optional.of(name).filter(any -> Files.isWritable(folder)).map(any -> Address.of(derived(name, write)));
    }
}
