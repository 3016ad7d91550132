package dev.edk.deploy;

import dev.edk.engine.Settings;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.DuckDialect;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.EngineProvider;
import dev.edk.internal.sql.Dialect;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The engines of one command, each started when it is first needed. */
final class Engines implements AutoCloseable {
    private final Settings settings;
    private final Supplier<Path> scratch;
    private final Path log;
    private final Cancellation cancellation;
    private final List<Engine> started = new CopyOnWriteArrayList<>();
    private final Runnable stop = this::cancel;
    private @Nullable DuckDb local;
    private @Nullable Engine computing;

    Engines(Settings settings, Supplier<Path> scratch, Path log, Cancellation cancellation) {
        this.settings = settings;
        this.scratch = scratch;
        this.log = log;
        this.cancellation = cancellation;
        cancellation.whenCancelled(stop);
    }

    /** Also refuses an engine that is not there, before any work is done. */
    static Dialect dialect(Settings settings) {
        return settings.engine().equals(Settings.EMBEDDED)
                ? DuckDialect.INSTANCE
                : EngineProvider.named(settings.engine()).dialect();
    }

    DuckDb local() {
        if (local == null) {
            local = start(new DuckDb(settings, scratch.get()));
        }
        return local;
    }

    Engine computing() {
        if (computing == null) {
            computing = settings.engine().equals(Settings.EMBEDDED)
                    ? local()
                    : start(EngineProvider.named(settings.engine()).start(settings, scratch.get(), log));
        }
        return computing;
    }

    private <E extends Engine> E start(E engine) {
        started.add(engine);
        cancellation.check();
        return engine;
    }

    OptionalDouble progress() {
        return started.stream()
                .flatMapToDouble(engine -> engine.progress().stream())
                .findFirst();
    }

    @Override
    public void close() {
        cancellation.forget(stop);
        started.forEach(Engine::close);
    }

    private void cancel() {
        started.forEach(Engine::cancel);
    }
}
