package dev.edk.internal.duckdb;

import dev.edk.engine.Settings;
import dev.edk.internal.store.SpillFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The DuckDB behind any number of sessions, with one memory limit for all of them. It starts with the first. It is thread-safe. */
public final class EmbeddedEngine implements AutoCloseable {
    /** How long a warm one outlasts its last session. */
    public static final Duration IDLE = Duration.ofSeconds(30);

    private final Settings settings;
    private final Supplier<SpillFolder> spill;
    private Duration idle;

    private @Nullable SpillFolder folder;
    private final Map<Instance.Role, Instance> running = new EnumMap<>(Instance.Role.class);
    private int sessions;
    private long lastUsed;
    private boolean checkPending;

    /** It stops once it has had no session for the {@code idle} time. {@code spill} is asked at each start, unless the settings name a folder. */
    public EmbeddedEngine(Settings settings, Duration idle, Supplier<SpillFolder> spill) {
        this.settings = settings;
        this.idle = idle;
        this.spill = spill;
    }

    /** One that stops with its last session, and so needs no closing. */
    public static EmbeddedEngine cold(Settings settings) {
        return new EmbeddedEngine(settings, Duration.ZERO, SpillFolder::temporary);
    }

    public Settings settings() {
        return settings;
    }

    /** A session whose temporary files go to the system's folder for those. */
    public DuckDb connect() {
        return connect(Path.of(System.getProperty("java.io.tmpdir")));
    }

    public synchronized DuckDb connect(Path temporary) {
        return session(Instance.Role.MAIN, settings.spillFolder().orElse(temporary));
    }

    /**
     * A session of another DuckDB, whose statements run on the caller's thread alone. It is for work that fills all cores with such sessions,
     * where no memory limit is set: a caller of the main one spins while it waits for that one's threads.
     */
    public synchronized DuckDb connectSerial(Path temporary) {
        return session(Instance.Role.SERIAL, settings.spillFolder().orElse(temporary));
    }

    /** A session of another DuckDB, which can open no file. It is for trying SQL on empty tables. */
    public synchronized DuckDb connectConfined() {
        return session(Instance.Role.CONFINED, folder());
    }

    private Path folder() {
        if (folder == null) {
            folder = settings.spillFolder().map(SpillFolder::within).orElseGet(spill);
        }
        return folder.path();
    }

    private DuckDb session(Instance.Role role, Path temporary) {
        Instance instance = running.computeIfAbsent(role, any -> new Instance(settings, folder(), role));
        DuckDb session = new DuckDb(instance, temporary, this::sessionEnded);
        sessions++;
        return session;
    }

    private synchronized void sessionEnded() {
        sessions--;
        lastUsed = System.nanoTime();
        stopIfIdle();
    }

    /** The delay's thread is a daemon, and so are the engine's own. */
    private void stopIfIdle() {
        long left = idle.toNanos() - (System.nanoTime() - lastUsed);
        if (sessions == 0 && (idle.isZero() || left <= 0)) {
            running.values().forEach(Instance::stop);
            Optional.ofNullable(folder).ifPresent(unused -> unused.release().run());
            running.clear();
            folder = null;
        } else if (sessions == 0 && !checkPending) {
            checkPending = true;
            CompletableFuture.delayedExecutor(left, TimeUnit.NANOSECONDS).execute(this::check);
        }
    }

    private synchronized void check() {
        checkPending = false;
        stopIfIdle();
    }

    /** From now on it stops as soon as it has no session. */
    @Override
    public synchronized void close() {
        idle = Duration.ZERO;
        stopIfIdle();
    }
}
