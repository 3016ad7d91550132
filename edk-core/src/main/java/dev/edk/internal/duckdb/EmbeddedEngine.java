package dev.edk.internal.duckdb;

import dev.edk.engine.Settings;
import dev.edk.internal.store.SpillFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The DuckDB behind any number of sessions, with one memory limit for all of them. It starts with the first. It is thread-safe. */
public final class EmbeddedEngine implements AutoCloseable {
    /** How long a warm one outlasts its last session. */
    public static final Duration IDLE = Duration.ofSeconds(30);

    private final Settings settings;
    private final Supplier<SpillFolder> spill;
    private Duration idle;

    private @Nullable SpillFolder folder;
    private @Nullable Instance running;
    private @Nullable Instance confined;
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
        if (running == null) {
            running = new Instance(settings, folder(), false);
        }
        return session(running, settings.spillFolder().orElse(temporary));
    }

    /** A session of a second DuckDB, which can open no file. It is for trying SQL on empty tables. */
    public synchronized DuckDb connectConfined() {
        if (confined == null) {
            confined = new Instance(settings, folder(), true);
        }
        return session(confined, folder());
    }

    private Path folder() {
        if (folder == null) {
            folder = settings.spillFolder().map(SpillFolder::within).orElseGet(spill);
        }
        return folder.path();
    }

    private DuckDb session(Instance instance, Path temporary) {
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
            Stream.of(running, confined).filter(Objects::nonNull).forEach(Instance::stop);
            Optional.ofNullable(folder).ifPresent(unused -> unused.release().run());
            running = null;
            confined = null;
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
