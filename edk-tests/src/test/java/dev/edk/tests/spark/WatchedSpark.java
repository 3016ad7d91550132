package dev.edk.tests.spark;

import dev.edk.engine.Settings;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.EngineProvider;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.store.Address;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Spark under another name, which notes each idiom that its dialect is asked for. */
public final class WatchedSpark implements EngineProvider {
    static final String NAME = "watched-spark";
    static final Set<Idiom> ASKED = ConcurrentHashMap.newKeySet();

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Dialect dialect() {
        return watched(Dialect.class, EngineProvider.named("spark").dialect());
    }

    @Override
    public Engine start(Settings settings, Address workspace, Path scratch, Path log) {
        return watched(Engine.class, EngineProvider.named("spark").start(settings, workspace, scratch, log));
    }

    private static <T> T watched(Class<T> kind, T real) {
        return kind.cast(Proxy.newProxyInstance(
                kind.getClassLoader(), new Class<?>[] {kind}, (proxy, method, arguments) -> {
                    if (arguments != null && arguments[0] instanceof Idiom idiom) {
                        ASKED.add(idiom);
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        return result instanceof Dialect dialect ? watched(Dialect.class, dialect) : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
