package dev.edk.delta;

import dev.edk.internal.store.Address;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.table.SeekableObject;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** A table's log in the product's own stores, for reading only. The library knows the table as {@link #ROOT}, which needs no escapes. */
record StoreFileIO(Address table) implements FileIO {
    static final String ROOT = "edk://delta/table";

    private Address address(String path) {
        return path.startsWith(ROOT + "/")
                ? table.resolve(path.substring(ROOT.length() + 1))
                : Address.of(Path.of(""), path);
    }

    private StoredObject object(String path) throws FileNotFoundException {
        Address address = address(path);
        return address.store().find(address).orElseThrow(() -> new FileNotFoundException("there is no " + address));
    }

    @Override
    public CloseableIterator<FileStatus> listFrom(String path) {
        int name = path.lastIndexOf('/') + 1;
        Address folder = address(path).parent().orElseThrow();
        return Utils.toCloseableIterator(
                folder.store().children(folder).tailMap(path.substring(name)).entrySet().stream()
                        .map(file -> FileStatus.of(
                                path.substring(0, name) + file.getKey(),
                                file.getValue().size(),
                                0))
                        .iterator());
    }

    @Override
    public FileStatus getFileStatus(String path) throws IOException {
        return FileStatus.of(path, object(path).size(), 0);
    }

    @Override
    public String resolvePath(String path) {
        return path;
    }

    @Override
    public Optional<String> getConf(String key) {
        return Optional.empty();
    }

    /** The size that the library gives may be a guess. */
    @Override
    public InputFile newInputFile(String path, long size) {
        return new InputFile() {
            @Override
            public long length() throws IOException {
                return object(path).size();
            }

            @Override
            public String path() {
                return path;
            }

            @Override
            public SeekableInputStream newStream() throws IOException {
                SeekableObject bytes = new SeekableObject(object(path));
                return stream(path.endsWith(".json") ? new SeekableObject(DeltaCommit.normalised(bytes)) : bytes);
            }
        };
    }

    @Override
    public boolean mkdirs(String path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public OutputFile newOutputFile(String path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean delete(String path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void copyFileAtomically(String from, String to, boolean overwrite) {
        throw new UnsupportedOperationException();
    }

    private static SeekableInputStream stream(SeekableObject bytes) {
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
            public void readFully(byte[] into, int offset, int length) throws IOException {
                if (bytes.readNBytes(into, offset, length) < length) {
                    throw new EOFException("a file of its log ends too early");
                }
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
