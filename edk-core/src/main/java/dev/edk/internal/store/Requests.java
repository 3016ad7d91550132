package dev.edk.internal.store;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Several requests at a time, since each mostly waits. */
public final class Requests {
    private static final int AT_ONCE = 8;
    private static final long SMALL_BYTES = 8 << 20;

    private Requests() {}

    /** As {@link #forEach}, of uploads. A large file is sent in parts, which go several at a time themselves. */
    public static <T> void forEachFile(Collection<T> files, ToLongFunction<T> bytes, Consumer<T> upload) {
        Predicate<T> small = file -> bytes.applyAsLong(file) <= SMALL_BYTES;
        forEach(files.stream().filter(small).toList(), upload);
        files.stream().filter(small.negate()).forEach(upload);
    }

    /** After a failure it starts no more, waits for those under way, and throws that failure. */
    public static <T> void forEach(Collection<T> items, Consumer<T> request) {
        if (items.size() < 2) {
            items.forEach(request);
            return;
        }
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
        try {
            List<CompletableFuture<Void>> started = new ArrayList<>();
            for (T item : items) {
                started.add(CompletableFuture.runAsync(
                        () -> {
                            try {
                                if (failure.get() == null) {
                                    request.accept(item);
                                }
                            } catch (RuntimeException | Error e) {
                                failure.compareAndSet(null, e);
                            }
                        },
                        threads));
            }
            started.forEach(CompletableFuture::join);
        } finally {
            threads.shutdown();
        }
        if (failure.get() instanceof RuntimeException thrown) {
            throw thrown;
        }
        if (failure.get() instanceof Error thrown) {
            throw thrown;
        }
    }
}
