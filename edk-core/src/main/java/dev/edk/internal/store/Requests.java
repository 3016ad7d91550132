package dev.edk.internal.store;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Several requests at a time, since each mostly waits. */
public final class Requests {
    private static final int AT_ONCE = 8;

    private Requests() {}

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
