package dev.edk.codegen;

import dev.edk.dsl.TemplateDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Loads a project's libraries. The tool has a Guava and an EMF only to draw its report, so a project's own versions of those come first. */
final class LibraryLoader extends URLClassLoader {
    private static final Pattern OWN_FIRST =
            Pattern.compile("(com/google/(common|thirdparty)|org/eclipse/(elk|emf|xtend2?|xtext))/.*");
    private static final Map<List<String>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

    private LibraryLoader(List<Path> libraries) {
        super(
                libraries.stream().map(LibraryLoader::url).toArray(URL[]::new),
                TemplateDefinition.class.getClassLoader());
    }

    /** The same one for as long as the libraries stay as they are, since a JDBC driver is loaded once. */
    static ClassLoader of(List<Path> libraries) {
        return LOADERS.computeIfAbsent(
                libraries.stream().map(Project::stamp).toList(), stamps -> new LibraryLoader(libraries));
    }

    static URL url(Path path) {
        try {
            return path.toUri().toURL();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (own(name.replace('.', '/') + ".class").isEmpty()) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    /** Custom code is stored with the class files that it needs, which it reads as resources. */
    @Override
    public @Nullable URL getResource(String name) {
        return own(name).orElseGet(() -> super.getResource(name));
    }

    private Optional<URL> own(String resource) {
        return OWN_FIRST.matcher(resource).matches() ? Optional.ofNullable(findResource(resource)) : Optional.empty();
    }
}
