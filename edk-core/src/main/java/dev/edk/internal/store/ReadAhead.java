package dev.edk.internal.store;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Brings small objects into the cache several at a time, before a reader that takes them in turn would wait for each. */
public final class ReadAhead {
    private static final long SMALL_BYTES = 1 << 20;
    private static final int BATCH = 64;

    private final Set<StoredObject> coming = new LinkedHashSet<>();
    private final Runnable checkCancelled;

    /** The objects are in the order in which they will be read. */
    public ReadAhead(Stream<StoredObject> objects, Runnable checkCancelled) {
        objects.filter(object -> object.size() <= SMALL_BYTES).forEach(coming::add);
        this.checkCancelled = checkCancelled;
    }

    /** Says that an object is about to be read. */
    public void prefetch(StoredObject object) {
        ObjectCache cache = ObjectCache.standard();
        if (coming.contains(object) && cache.limit() >= 2 * BATCH * SMALL_BYTES) {
            Map<String, StoredObject> batch = new HashMap<>();
            coming.stream().limit(BATCH).forEach(next -> batch.put(Integer.toString(batch.size()), next));
            batch.values().forEach(coming::remove);
            try (Lease lease = cache.lease(checkCancelled)) {
                lease.folder(batch);
            }
        }
    }
}
