package dev.edk.internal.apply;

import dev.edk.internal.read.Engines;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Builds streams ahead of their turn, on worker threads with their own sessions. A small pipeline spends much of
 * its time on one core, being lowered and planned, so several can run in parallel. A build that fails here is
 * dropped and repeated in its turn, which reports the failure.
 */
final class EarlyBuilds<T> implements AutoCloseable {
    /** The lowering and the engine walk deep expressions recursively. */
    private static final long STACK_BYTES = 256L << 20;

    private final Engines engines;
    private final Supplier<Engines> worker;
    private final ExecutorService threads;
    private final List<Engines> all = new ArrayList<>();
    private final Queue<Engines> idle = new ConcurrentLinkedQueue<>();
    private final Map<String, CompletableFuture<Optional<T>>> started = new HashMap<>();
    private volatile boolean closed;

    /** {@code worker} gives each thread its sessions. */
    EarlyBuilds(Engines engines, Supplier<Engines> worker) {
        this.engines = engines;
        this.worker = worker;
        threads = Executors.newFixedThreadPool(
                Math.max(1, engines.maxWorkers()), work -> new Thread(null, work, "edk-ahead", STACK_BYTES));
    }

    boolean has(String name) {
        return started.containsKey(name);
    }

    void start(String name, Function<Engines, T> work) {
        if (all.size() < engines.maxWorkers()) {
            all.add(worker.get());
            idle.add(all.get(all.size() - 1));
        }
        started.put(
                name,
                CompletableFuture.supplyAsync(() -> attempt(work), threads).exceptionally(failure -> Optional.empty()));
    }

    private Optional<T> attempt(Function<Engines, T> work) {
        Engines own = idle.remove();
        try {
            return closed ? Optional.empty() : Optional.of(work.apply(own));
        } finally {
            idle.add(own);
        }
    }

    /** Waits for the result, if that work was started. */
    Optional<T> result(String name) {
        return Optional.ofNullable(started.get(name)).flatMap(CompletableFuture::join);
    }

    @Override
    public void close() {
        closed = true;
        all.forEach(Engines::cancel);
        started.values().forEach(CompletableFuture::join);
        threads.shutdown();
        all.forEach(Engines::close);
    }
}
