package dev.edk.workspace;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Text;
import dev.edk.type.FileParts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** A folder of immutable data files, and the manifest that says which of them are current. It exists once it has a manifest. */
public final class Workspace {
    /** Checking more than this would have one machine read all that a cluster wrote. */
    static final long LARGEST_CHECKED = 2L << 30;

    private final Path folder;
    private final Disk disk;

    /** A commit whose files stay until this is closed. */
    public record Pinned(Commit commit, Runnable release) implements AutoCloseable {
        @Override
        public void close() {
            release.run();
        }
    }

    public Workspace(Path folder, Disk disk) {
        this.folder = folder.toAbsolutePath().normalize();
        this.disk = disk;
    }

    /** Does ahead of time what the first use of any workspace would. */
    public static void warmUp() {
        Documents.warmUp();
    }

    public Path folder() {
        return folder;
    }

    public String name() {
        return String.valueOf(folder.getFileName());
    }

    Disk disk() {
        return disk;
    }

    Path manifest() {
        return folder.resolve("manifest.json");
    }

    Path commits() {
        return folder.resolve("commits");
    }

    Path commitFile(long number) {
        return commits().resolve(number + ".json");
    }

    Path data() {
        return folder.resolve("data");
    }

    public Path path(DataFile file) {
        return data().resolve(file.name());
    }

    public boolean exists() {
        return Files.exists(manifest());
    }

    public Workspace existing() {
        if (!exists()) {
            throw Code.UNKNOWN_WORKSPACE
                    .because("There is no workspace " + Text.quote(name()) + ".")
                    .suggesting(name(), new Workspaces(requireNonNull(folder.getParent())).names())
                    .error();
        }
        return this;
    }

    /** The current commit, or {@link Commit#NONE}. */
    public Commit head() {
        Optional<Commit> head = Documents.commit(manifest());
        if (head.isEmpty()
                && Files.exists(commits())
                && commitNumbers().stream().anyMatch(number -> number > 1)) {
            throw Code.DAMAGED_DATA
                    .because("The workspace has commits, but has lost its manifest.")
                    .withHelp("Copy the newest file of its commits folder to manifest.json.")
                    .at(new Location(manifest().toString(), 0))
                    .error();
        }
        return head.orElse(Commit.NONE);
    }

    List<Long> commitNumbers() {
        try (Stream<Path> files = Files.list(commits())) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.matches("[0-9]{1,18}\\.json"))
                    .map(name -> Long.valueOf(name.replace(".json", "")))
                    .toList();
        } catch (IOException e) {
            throw EdkException.io("list " + commits(), e);
        }
    }

    /** The current commit and those kept before it, newest first. */
    public List<Commit> history() {
        Commit head = existing().head();
        return Stream.concat(
                        Stream.of(head),
                        head.kept().stream().flatMap(number -> Documents.commit(commitFile(number)).stream()))
                .toList();
    }

    /** Pins the current commit. It never waits for a writer. */
    public Pinned pin() {
        try {
            while (true) {
                Commit head = existing().head();
                Optional<Runnable> release = Pins.pin(folder, head.number());
                // A sweep may have taken the commit between the reading and the pinning, but never the current one.
                if (release.isPresent()
                        && (Files.exists(commitFile(head.number())) || head().number() == head.number())) {
                    return new Pinned(head, release.get());
                }
                release.ifPresent(Runnable::run);
            }
        } catch (IOException e) {
            throw EdkException.io("read workspace " + name(), e);
        }
    }

    /** Takes the writer's lock. The callback runs again and again while another writer has it. */
    public Transaction begin(Duration timeout, Runnable whileWaiting) {
        head();
        try {
            return Transaction.begin(this, WriterLock.acquire(folder, timeout, whileWaiting));
        } catch (IOException e) {
            throw EdkException.io("write to workspace " + name(), e);
        }
    }

    /** What is wrong with the first of these files that is missing or altered. */
    public Optional<Diagnostic> damage(List<DataFile> files) {
        for (DataFile file : files) {
            Path path = path(file);
            try {
                if (!Files.exists(path)
                        || Files.size(path) != file.bytes()
                        || (file.checksum().isPresent()
                                && checksum(path) != file.checksum().getAsLong())) {
                    return Optional.of(Code.DAMAGED_DATA.because(
                            "The data file " + path + " is " + (Files.exists(path) ? "damaged." : "missing.")));
                }
            } catch (IOException e) {
                throw EdkException.io("read " + path, e);
            }
        }
        return Optional.empty();
    }

    /** The paths of files, once they are seen to be sound. */
    public List<Path> verified(List<DataFile> files) {
        damage(files).ifPresent(problem -> {
            throw problem.error();
        });
        return files.stream().map(this::path).toList();
    }

    static long checksum(Path file) throws IOException {
        CRC32C crc = new CRC32C();
        for (CRC32C part : FileParts.read(file, CRC32C::new, CRC32C::update)) {
            crc.update(ByteBuffer.allocate(Long.BYTES).putLong(part.getValue()).array());
        }
        return crc.getValue();
    }

    /** A side file that no commit depends on; empty if it is missing or unreadable. */
    public <T> Optional<T> note(String name, Class<T> kind) {
        try {
            return Optional.ofNullable(
                    Documents.MAPPER.readValue(Files.readAllBytes(folder.resolve(name + ".json")), kind));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
