package dev.edk.internal.connector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/** Finds a connector when it is first needed: on the class path, or else through the start script, which fetches it. */
public final class Connectors {
    /** The start script names itself in this property. */
    private static final String LAUNCHER = "edk.launcher";

    private static final Map<List<Object>, Connector> LOADED = new HashMap<>();
    private static final Map<String, ClassLoader> FETCHED = new HashMap<>();

    private Connectors() {}

    /** The process's one instance of a module's service. */
    public static synchronized <S extends Connector> S load(Class<S> service, String name) {
        return service.cast(LOADED.computeIfAbsent(
                List.of(service, name),
                key -> find(service, name, Connectors.class.getClassLoader())
                        .or(() -> libraries(name).flatMap(loader -> find(service, name, loader)))
                        .orElseThrow(() -> missing(name, "which is not on the class path"))));
    }

    /** A module and its libraries, which are fetched for this. It is empty in a process that no start script has started. */
    public static synchronized Optional<ClassLoader> libraries(String name) {
        return Optional.ofNullable(System.getProperty(LAUNCHER))
                .map(launcher -> FETCHED.computeIfAbsent(name, same -> fetch(launcher, name)));
    }

    /** Runs work for a library that finds its classes through the thread. */
    public static <T> T within(Connector connector, Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(connector.getClass().getClassLoader());
        try {
            return work.get();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private static <S extends Connector> Optional<S> find(Class<S> service, String name, ClassLoader loader) {
        try {
            return ServiceLoader.load(service, loader).stream()
                    .map(ServiceLoader.Provider::get)
                    .filter(found -> found.name().equals(name))
                    .findFirst();
        } catch (ServiceConfigurationError | NoClassDefFoundError e) {
            throw missing(name, "whose libraries are not all on the class path");
        }
    }

    /** The script lists the jars on its output, and tells the user of its progress itself. */
    private static ClassLoader fetch(String launcher, String name) {
        try {
            Process script = new ProcessBuilder(launcher, "fetch", name)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            script.getOutputStream().close();
            List<URL> jars = new ArrayList<>();
            for (String line : new String(script.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .toList()) {
                jars.add(Path.of(line).toUri().toURL());
            }
            if (script.onExit().join().exitValue() != 0) {
                throw Code.MISSING_CONNECTOR.error(
                        "This needs the connector edk-" + name + ", which could not be fetched.",
                        "Fetching needs Maven and its repository, once. Run `edk fetch " + name
                                + "` to see why it fails.");
            }
            return new URLClassLoader("edk-" + name, jars.toArray(URL[]::new), Connectors.class.getClassLoader());
        } catch (IOException e) {
            throw EdkException.io("fetch the connector edk-" + name, e);
        }
    }

    private static EdkException missing(String name, String reason) {
        String version = Objects.toString(Connectors.class.getPackage().getImplementationVersion(), "VERSION");
        return Code.MISSING_CONNECTOR.error(
                "This needs the connector edk-" + name + ", " + reason + ".",
                "Add the dependency dev.edk:edk-" + name + ":" + version + ", or the jars that `edk fetch " + name
                        + "` lists.");
    }
}
