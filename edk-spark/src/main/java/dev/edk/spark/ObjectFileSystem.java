package dev.edk.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.internal.store.Address;
import dev.edk.internal.store.StoredObject;
import java.io.IOException;
import java.net.URI;
import java.util.Base64;
import java.util.function.BiConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BufferedFSInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * Lets executors read ranges of objects through the store's connector. The first part of a path holds an object's address, size and
 * version, so planning makes no request and every task reads the version that was checked. Hadoop's own S3A reads whichever it finds.
 */
public final class ObjectFileSystem extends FileSystem {
    private static final String SCHEME = "edk-object";

    /** The pattern of what {@link #root} puts before a path, with that path's first slash. */
    static final String ROOT = SCHEME + ":/+[^/]+/";

    /** Longer reads, as of a column's pages, are each one request. */
    private static final int BUFFER_BYTES = 1 << 18;

    public ObjectFileSystem() {}

    /** A cached instance would keep the server of an earlier session. */
    static void addTo(BiConsumer<String, String> settings) {
        settings.accept("fs." + SCHEME + ".impl", ObjectFileSystem.class.getName());
        settings.accept("fs." + SCHEME + ".impl.disable.cache", "true");
    }

    /** The folder in which every path means this object. */
    static String root(StoredObject object) {
        String facts = object.size() + "\n" + object.version() + "\n" + object.address();
        return SCHEME + ":/" + Base64.getUrlEncoder().withoutPadding().encodeToString(facts.getBytes(UTF_8));
    }

    private static StoredObject object(Path path) {
        String[] facts = new String(
                        Base64.getUrlDecoder().decode(path.toUri().getPath().split("/", 3)[1]), UTF_8)
                .split("\n", 3);
        return new StoredObject(new Address(facts[2]), Long.parseLong(facts[0]), facts[1]);
    }

    @Override
    public void initialize(URI name, Configuration settings) throws IOException {
        super.initialize(name, settings);
        setConf(settings);
    }

    @Override
    public URI getUri() {
        return URI.create(SCHEME + ":/");
    }

    @Override
    public Path getWorkingDirectory() {
        return new Path(getUri());
    }

    @Override
    public FileStatus getFileStatus(Path path) {
        return new FileStatus(object(path).size(), false, 1, getDefaultBlockSize(path), 0, path);
    }

    @Override
    public FileStatus[] listStatus(Path path) {
        return new FileStatus[] {getFileStatus(path)};
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) {
        return new FSDataInputStream(
                new BufferedFSInputStream(new Ranges(ObjectServer.in(getConf()), object(path)), BUFFER_BYTES));
    }

    private static final class Ranges extends FSInputStream {
        private final ObjectServer server;
        private final StoredObject object;
        private long next;

        Ranges(ObjectServer server, StoredObject object) {
            this.server = server;
            this.object = object;
        }

        @Override
        public int read(long position, byte[] into, int offset, int length) throws IOException {
            if (position >= object.size()) {
                return length == 0 ? 0 : -1;
            }
            int count = (int) Math.min(length, object.size() - position);
            return server.request(object.address(), store -> {
                store.read(object, position, into, offset, count);
                return count;
            });
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = read(next, into, offset, length);
            next += Math.max(0, count);
            return count;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public void seek(long position) {
            next = position;
        }

        @Override
        public long getPos() {
            return next;
        }

        @Override
        public boolean seekToNewSource(long position) {
            return false;
        }
    }

    private static UnsupportedOperationException readOnly() {
        return new UnsupportedOperationException(SCHEME + " is only read");
    }

    @Override
    public FSDataOutputStream create(
            Path path,
            FsPermission permission,
            boolean overwrite,
            int buffer,
            short copies,
            long block,
            Progressable progress) {
        throw readOnly();
    }

    @Override
    public FSDataOutputStream append(Path path, int buffer, Progressable progress) {
        throw readOnly();
    }

    @Override
    public boolean rename(Path from, Path to) {
        throw readOnly();
    }

    @Override
    public boolean delete(Path path, boolean recursive) {
        throw readOnly();
    }

    @Override
    public boolean mkdirs(Path path, FsPermission permission) {
        throw readOnly();
    }

    @Override
    public void setWorkingDirectory(Path path) {
        throw readOnly();
    }
}
