package dev.edk.internal.store;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.EdkException;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The file system as a store. A file's version is its identity and the time of its last change. */
public class LocalStore implements ObjectStore {
    static final LocalStore INSTANCE = new LocalStore();

    protected LocalStore() {}

    @Override
    public String name() {
        return "local";
    }

    protected static Path path(Address address) {
        return address.local().orElseThrow();
    }

    private static StoredObject object(Address address, BasicFileAttributes file) {
        return new StoredObject(address, file.size(), file.fileKey() + " " + file.lastModifiedTime());
    }

    @Override
    public Optional<StoredObject> find(Address address) {
        try {
            return Optional.of(Files.readAttributes(path(address), BasicFileAttributes.class))
                    .filter(BasicFileAttributes::isRegularFile)
                    .map(file -> object(address, file));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw EdkException.io("read " + address, e);
        }
    }

    @Override
    public SortedMap<String, StoredObject> list(Address folder) {
        return walk(path(folder), Integer.MAX_VALUE);
    }

    @Override
    public SortedMap<String, StoredObject> children(Address folder) {
        return walk(path(folder), 1);
    }

    @Override
    public SortedSet<String> folders(Address folder) {
        if (!Files.isDirectory(path(folder))) {
            return new TreeSet<>();
        }
        try (Stream<Path> entries = Files.list(path(folder))) {
            return entries.filter(Files::isDirectory)
                    .map(entry -> entry.getFileName().toString())
                    .collect(Collectors.toCollection(TreeSet::new));
        } catch (IOException e) {
            throw EdkException.io("list " + folder, e);
        }
    }

    private static SortedMap<String, StoredObject> walk(Path folder, int depth) {
        SortedMap<String, StoredObject> found = new TreeMap<>();
        var visitor = new SimpleFileVisitor<Path>() {
            @Override
            public FileVisitResult visitFile(Path path, BasicFileAttributes file) {
                if (file.isRegularFile() && !path.equals(folder)) {
                    String name = folder.relativize(path).toString().replace(File.separatorChar, '/');
                    found.put(name, object(Address.of(path), file));
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path path, IOException failure) throws IOException {
                // Another writer's draft may go at any moment.
                return failure instanceof NoSuchFileException
                        ? FileVisitResult.CONTINUE
                        : super.visitFileFailed(path, failure);
            }
        };
        try {
            Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), depth, visitor);
        } catch (IOException e) {
            throw EdkException.io("list " + folder, e);
        }
        return found;
    }

    @Override
    public void read(StoredObject object, long position, byte[] into, int offset, int length) {
        try (RandomAccessFile file = new RandomAccessFile(path(object.address()).toFile(), "r")) {
            file.seek(position);
            file.readFully(into, offset, length);
        } catch (EOFException e) {
            throw object.changed();
        } catch (IOException e) {
            throw EdkException.io("read " + object.address(), e);
        }
        if (!object.version().isEmpty() && !find(object.address()).equals(Optional.of(object))) {
            throw object.changed();
        }
    }

    @Override
    public Optional<byte[]> bytes(Address address) {
        try {
            return Optional.of(Files.readAllBytes(path(address)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw EdkException.io("read " + address, e);
        }
    }

    @Override
    public Upload stage(Address address, Path content) {
        return draft(address, content);
    }

    private static StagedFile draft(Address address, Path content) {
        StagedFile draft =
                new StagedFile(address, path(address).resolveSibling("." + UUID.randomUUID() + ".edk-draft"));
        try {
            Files.createDirectories(requireNonNull(draft.file().getParent()));
            try (FileChannel copy = FileChannel.open(Files.copy(content, draft.file()), StandardOpenOption.WRITE)) {
                copy.force(true);
            }
            return draft;
        } catch (IOException e) {
            draft.close();
            throw EdkException.io("write " + address, e);
        }
    }

    @Override
    public StoredObject put(Address address, Path content) {
        try (StagedFile draft = draft(address, content)) {
            return draft.replace();
        }
    }

    @Override
    public void delete(Address address) {
        try {
            Files.deleteIfExists(path(address));
        } catch (IOException e) {
            throw EdkException.io("delete " + address, e);
        }
    }

    /** A hidden file beside its target. */
    record StagedFile(Address target, Path file) implements Upload {
        @Override
        public Optional<StoredObject> publish(Optional<StoredObject> replaced) {
            if (replaced.isPresent()) {
                return INSTANCE.find(target).equals(replaced) ? Optional.of(replace()) : Optional.empty();
            }
            try {
                try {
                    // Unlike a rename, a link never replaces.
                    Files.createLink(path(target), file);
                } catch (FileAlreadyExistsException e) {
                    // A network file system that repeats the request finds its own link.
                    if (!Files.isSameFile(path(target), file)) {
                        return Optional.empty();
                    }
                }
                return Optional.of(INSTANCE.get(target));
            } catch (IOException e) {
                throw EdkException.io("write " + target, e);
            }
        }

        private StoredObject replace() {
            try {
                Files.move(file, path(target), ATOMIC_MOVE);
                return INSTANCE.get(target);
            } catch (IOException e) {
                throw EdkException.io("write " + target, e);
            }
        }

        @Override
        public void close() {
            FileUtils.deleteQuietly(file.toFile());
        }
    }
}
