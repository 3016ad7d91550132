package dev.edk.iceberg;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.table.SeekableObject;
import dev.edk.internal.table.TableAccess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Iceberg's files in the product's own stores. It deletes only what it has written itself. */
@SuppressWarnings("serial") // It never leaves the process.
final class StoreFileIO implements FileIO {
    private final Path base;
    private final Set<Address> written = ConcurrentHashMap.newKeySet();
    private volatile Optional<Move> move = Optional.empty();

    private record Move(String from, Address to) {}

    StoreFileIO(Path base) {
        this.base = base;
    }

    /** Finds what the table has under a location in another folder. */
    void relocate(String location, Address folder) {
        String from = normalised(location).replaceFirst("/+$", "");
        move = Optional.of(new Move(from + "/", folder)).filter(found -> !from.equals(folder.text()));
    }

    boolean moved() {
        return move.isPresent();
    }

    /** Without the schemes that mean the same. */
    static String normalised(String location) {
        return location.replaceFirst("^file:(//)?(?=/)", "").replaceFirst("^s3[an]://", "s3://");
    }

    Address address(String location) {
        String path = normalised(location);
        return move.filter(found -> path.startsWith(found.from()) && !within(path, found))
                .map(found -> found.to().resolve(path.substring(found.from().length())))
                .orElseGet(() -> Address.of(base, path));
    }

    /** A table may have been moved to a folder within its old one. */
    private static boolean within(String path, Move move) {
        String to = move.to().text() + "/";
        return to.startsWith(move.from()) && path.startsWith(to);
    }

    /** Hands bytes to a store, which takes files. */
    static <T> T withTempFile(byte[] content, Function<Path, T> upload) {
        try {
            Path file = Files.createTempDirectory("edk-").resolve("metadata");
            try {
                return upload.apply(Files.write(file, content));
            } finally {
                Files.deleteIfExists(file);
                Files.delete(file.getParent());
            }
        } catch (IOException e) {
            throw EdkException.io("write to the temporary folder", e);
        }
    }

    StoredObject upload(String location, Path content) {
        Address address = address(location);
        written.add(address);
        return address.store().put(address, content);
    }

    /** Deletes all that it has written. */
    void discard() {
        written.forEach(address -> address.store().delete(address));
    }

    /** The library would delete the manifests of a commit that only seems to have failed. Files go by {@link #discard} alone. */
    @Override
    public void deleteFile(String location) {}

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    @Override
    public InputFile newInputFile(String location) {
        return new Input(location, address(location));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new OutputFile() {
            @Override
            public PositionOutputStream create() {
                return new Output(location);
            }

            @Override
            public PositionOutputStream createOrOverwrite() {
                return create();
            }

            @Override
            public String location() {
                return location;
            }

            @Override
            public InputFile toInputFile() {
                return newInputFile(location);
            }
        };
    }

    private static final class Input implements InputFile {
        private final String location;
        private final Address address;
        private @Nullable StoredObject found;

        Input(String location, Address address) {
            this.location = location;
            this.address = address;
        }

        private StoredObject object() {
            if (found == null) {
                found = address.store().find(address).orElseThrow(() -> TableAccess.gone(address.text()));
            }
            return found;
        }

        @Override
        public long getLength() {
            return object().size();
        }

        @Override
        public String location() {
            return location;
        }

        @Override
        public boolean exists() {
            return address.store().find(address).isPresent();
        }

        @Override
        public SeekableInputStream newStream() {
            SeekableObject bytes = new SeekableObject(object());
            return new SeekableInputStream() {
                @Override
                public long getPos() {
                    return bytes.position();
                }

                @Override
                public void seek(long position) {
                    bytes.seek(position);
                }

                @Override
                public int read() {
                    return bytes.read();
                }

                @Override
                public int read(byte[] into, int offset, int length) {
                    return bytes.read(into, offset, length);
                }
            };
        }
    }

    /** A manifest, which is small, and reaches the store when it is whole. */
    private final class Output extends PositionOutputStream {
        private final String location;
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private boolean closed;

        Output(String location) {
            this.location = location;
        }

        @Override
        public long getPos() {
            return bytes.size();
        }

        @Override
        public void write(int value) {
            bytes.write(value);
        }

        @Override
        public void write(byte[] from, int offset, int length) {
            bytes.write(from, offset, length);
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                withTempFile(bytes.toByteArray(), file -> upload(location, file));
            }
        }
    }
}
