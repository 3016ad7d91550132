package dev.edk.internal.table;

import dev.edk.internal.store.StoredObject;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A metadata file for a table's library to read, a window at a time, since each read may be a request. */
public final class SeekableObject extends InputStream {
    private static final int WINDOW_BYTES = 4 << 20;

    private final @Nullable StoredObject object;
    private final long size;
    private byte[] window = {};
    private long start;
    private long position;

    public SeekableObject(StoredObject object) {
        this.object = object;
        size = object.size();
    }

    /** Of content that is in memory already. */
    public SeekableObject(byte[] content) {
        object = null;
        size = content.length;
        window = content;
    }

    public long position() {
        return position;
    }

    public void seek(long next) {
        position = next;
    }

    /** Whether there is a byte at the position. */
    private boolean fill() {
        if (object != null && position < size && (position < start || position >= start + window.length)) {
            long from = size <= WINDOW_BYTES ? 0 : position;
            window = object.read(from, Math.min(WINDOW_BYTES, size - from));
            start = from;
        }
        return position < size;
    }

    @Override
    public int read() {
        return fill() ? Byte.toUnsignedInt(window[(int) (position++ - start)]) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (length == 0 || !fill()) {
            return length == 0 ? 0 : -1;
        }
        int count = (int) Math.min(length, start + window.length - position);
        System.arraycopy(window, (int) (position - start), into, offset, count);
        position += count;
        return count;
    }
}
