package dev.edk.spark;

import dev.edk.engine.Settings;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.EngineProvider;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.store.Address;
import java.nio.file.Path;

/** Offers Spark as the engine "spark". Spark's own classes load only when it starts. */
public final class SparkProvider implements EngineProvider {
    public SparkProvider() {}

    @Override
    public String name() {
        return "spark";
    }

    @Override
    public Dialect dialect() {
        return SparkDialect.INSTANCE;
    }

    @Override
    public Engine start(Settings settings, Address workspace, Path scratch, Path log) {
        SparkLog.toFile(log);
        return SparkEngine.start(settings, workspace, scratch, log);
    }
}
