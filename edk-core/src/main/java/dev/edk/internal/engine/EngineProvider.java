package dev.edk.internal.engine;

import dev.edk.diagnostic.Code;
import dev.edk.engine.Settings;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.store.Address;
import dev.edk.internal.text.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;

/** An engine other than the embedded one, found through {@link ServiceLoader}. */
public interface EngineProvider {
    String name();

    Dialect dialect();

    /** The scratch folder is emptied afterwards, and the log is kept. */
    Engine start(Settings settings, Address workspace, Path scratch, Path log);

    static EngineProvider named(String name) {
        List<EngineProvider> found =
                ServiceLoader.load(EngineProvider.class, EngineProvider.class.getClassLoader()).stream()
                        .map(ServiceLoader.Provider::get)
                        .toList();
        return found.stream()
                .filter(provider -> provider.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Code.INVALID_USAGE.error(
                        "There is no engine " + Text.quote(name) + " on the class path.",
                        "The engines are duckdb and, with the edk-spark library, spark."));
    }
}
