package dev.edk.internal.read;

import dev.edk.deploy.Cancellation;
import dev.edk.deploy.Listener;
import dev.edk.deploy.Options;
import dev.edk.engine.Settings;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.DuckDialect;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.EngineProvider;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.store.ScratchFolder;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The engines of one command, each started when it is first needed, and the scratch paths that they write to. */
public final class Engines implements AutoCloseable {
    private static final int MOST_OTHERS = 4;

    private final EmbeddedEngine embedded;
    private final Supplier<DuckDb> startLocal;
    private final Optional<Supplier<Engine>> startOther;
    private final Supplier<Path> scratch;
    private final Runnable cleanUp;
    private final Cancellation cancellation;
    private final List<Engine> started = new CopyOnWriteArrayList<>();
    private final Runnable stop = this::cancel;
    private @Nullable DuckDb local;
    private @Nullable Engine computing;

    private Engines(
            EmbeddedEngine embedded,
            Supplier<DuckDb> startLocal,
            Optional<Supplier<Engine>> startOther,
            Supplier<Path> scratch,
            Runnable cleanUp,
            Cancellation cancellation) {
        this.embedded = embedded;
        this.startLocal = startLocal;
        this.startOther = startOther;
        this.scratch = scratch;
        this.cleanUp = cleanUp;
        this.cancellation = cancellation;
        cancellation.whenCancelled(stop);
    }

    /** A writer works in its transaction's scratch folder. */
    public static Engines ofWriter(EmbeddedEngine embedded, Transaction change, Options options) {
        Settings settings = embedded.settings();
        Supplier<Path> scratch = change::scratchPath;
        Workspace workspace = change.workspace();
        Optional<Supplier<Engine>> other = provider(settings)
                .map(provider ->
                        () -> provider.start(settings, workspace.address(), scratch.get(), workspace.engineLog()));
        return new Engines(
                embedded,
                () -> options.listener().equals(Listener.NONE)
                        ? embedded.connect(scratch.get())
                        : embedded.connect(scratch.get()).trackingProgress(),
                other,
                scratch,
                () -> {},
                options.cancellation());
    }

    /** A reader has only the embedded engine, and the system's temporary folder. */
    public static Engines ofReader(EmbeddedEngine embedded, Cancellation cancellation) {
        ScratchFolder scratch = new ScratchFolder();
        return new Engines(embedded, embedded::connect, Optional.empty(), scratch, scratch::close, cancellation);
    }

    private static Optional<EngineProvider> provider(Settings settings) {
        return Optional.of(settings.engine())
                .filter(name -> !name.equals(Settings.EMBEDDED))
                .map(EngineProvider::named);
    }

    /** Also refuses an engine that is not there, before any work is done. */
    public static Dialect dialect(Settings settings) {
        return provider(settings).map(EngineProvider::dialect).orElse(DuckDialect.INSTANCE);
    }

    /** The engine that reads and writes local files. */
    public DuckDb local() {
        if (local == null) {
            local = keep(startLocal.get());
        }
        return local;
    }

    /** A session that can open no file. */
    public DuckDb confined() {
        return keep(embedded.connectConfined());
    }

    /** The engine that runs a pipeline. For one with a SQL step that is the embedded engine. */
    public Engine computing(Pipeline pipeline) {
        if (pipeline.hasSql()) {
            return local();
        }
        if (computing == null) {
            computing = startOther.map(start -> keep(start.get())).orElseGet(this::local);
        }
        return computing;
    }

    /** How many pipelines may run side by side, each on an engine from {@link #forWorker}. None if a memory limit is set. */
    public int maxWorkers() {
        return startOther.isPresent() || embedded.settings().memoryLimit().isPresent() || threads() < 2
                ? 0
                : Math.min(threads(), MOST_OTHERS);
    }

    private int threads() {
        return embedded.settings().threads().orElse(Runtime.getRuntime().availableProcessors());
    }

    /** A further session of the embedded engine, for another thread. */
    public Engines forWorker() {
        return new Engines(embedded, startLocal, Optional.empty(), scratch, () -> {}, cancellation);
    }

    /** As {@link #forWorker}, for many short pieces of work. If the workers are as many as the threads, each keeps to one. */
    public Engines forSerialWorker() {
        return maxWorkers() < threads()
                ? forWorker()
                : new Engines(
                        embedded,
                        () -> embedded.connectSerial(scratch.get()),
                        Optional.empty(),
                        scratch,
                        () -> {},
                        cancellation);
    }

    /** A path that does not exist yet, and lasts as long as the command. */
    public Path scratchPath() {
        return scratch.get();
    }

    private <E extends Engine> E keep(E engine) {
        started.add(engine);
        cancellation.check();
        return engine;
    }

    /** Stops what runs. Any thread may call it. */
    public void cancel() {
        started.forEach(Engine::cancel);
    }

    public OptionalDouble progress() {
        return started.stream()
                .flatMapToDouble(engine -> engine.progress().stream())
                .findFirst();
    }

    @Override
    public void close() {
        cancellation.forget(stop);
        try {
            started.forEach(Engine::close);
        } finally {
            cleanUp.run();
        }
    }
}
