package dev.edk.internal.source;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The content hashes of input files. A file whose size, inode and times are as they were is not read again. */
public final class FileHashes {
    static final String NOTE = "file-hashes";

    /** A file can change again within one tick of its clock, so a younger stamp proves nothing. */
    private static final Duration TOO_RECENT = Duration.ofSeconds(2);

    /** What this process has hashed. Every scan of a folder in place checks its files, also before a deploy has saved their hashes. */
    private static final Map<Path, Entry> RECENT = new ConcurrentHashMap<>();

    private static final int MOST_RECENT = 1_000_000;

    private final Map<String, Entry> known;
    private final Map<String, Entry> seen = new TreeMap<>();

    record Entry(String stamp, String hash, boolean trusted) {
        boolean holdsFor(String current) {
            return trusted && stamp.equals(current);
        }
    }

    record Note(Map<String, Entry> files) {}

    private record Stamp(String text, Instant changed) {}

    public FileHashes(Workspace workspace) {
        known = workspace.note(NOTE, Note.class).map(Note::files).orElse(Map.of());
    }

    private static Stamp stamp(Path file) throws IOException {
        boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
        Map<String, Object> facts = new TreeMap<>(Files.readAttributes(
                file, unix ? "unix:size,ino,dev,lastModifiedTime,ctime" : "size,creationTime,lastModifiedTime"));
        // Without a change time, a rewritten file can look untouched.
        return new Stamp(
                facts.toString(), unix ? ((FileTime) requireNonNull(facts.get("ctime"))).toInstant() : Instant.MAX);
    }

    /** Hashes the files of a source. An object has its version instead. */
    public List<InputFile> of(String folder, ListedFiles listed) {
        List<InputFile> inputs = new ArrayList<>();
        if (listed instanceof ListedFiles.InStore store) {
            store.objects().forEach((origin, object) -> inputs.add(new InputFile(object, origin)));
            return inputs;
        }
        ((ListedFiles.OnDisk) listed).files().forEach((origin, file) -> {
            String shown = Path.of(folder, origin).toString();
            inputs.add(new InputFile(file, shown, origin, hash(file, shown)));
        });
        return inputs;
    }

    String hash(Path file, String shown) {
        if (!Files.isRegularFile(file)) {
            throw Code.FILE_NOT_FOUND
                    .because(
                            Files.isDirectory(file)
                                    ? file + " is a folder, which `files` reads."
                                    : "There is no file " + file + ".")
                    .at(new Location(shown, 0))
                    .error();
        }
        try {
            Instant now = Instant.now();
            Stamp stamp = stamp(file);
            Entry entry = seen.getOrDefault(file.toString(), known.get(file.toString()));
            if (entry == null || !entry.holdsFor(stamp.text())) {
                entry = RECENT.get(file);
            }
            if (entry == null || !entry.holdsFor(stamp.text())) {
                entry = new Entry(stamp.text(), Sha256.of(file), stamp.changed().isBefore(now.minus(TOO_RECENT)));
                if (RECENT.size() > MOST_RECENT) {
                    RECENT.clear();
                }
                RECENT.put(file, entry);
            }
            seen.put(file.toString(), entry);
            return entry.hash();
        } catch (IOException e) {
            throw EdkException.io("read " + shown, e);
        }
    }

    /** Refuses a file that is no longer what was hashed. An object is read at its version, or not at all. */
    public void confirm(InputFile input) {
        if (input.object().isPresent()) {
            return;
        }
        Path file = input.address().local().orElseThrow();
        Entry before = seen.get(file.toString());
        if (!hash(file, input.shown()).equals(input.content())
                || before == null
                || !before.stamp()
                        .equals(requireNonNull(seen.get(file.toString())).stamp())) {
            throw Code.FILE_CHANGED
                    .because("The file changed while it was being read.")
                    .at(new Location(input.shown(), 0))
                    .error();
        }
    }

    public void save(Transaction change) {
        if (!seen.isEmpty() && !seen.equals(known)) {
            change.note(NOTE, new Note(seen));
        }
    }
}
