package dev.edk.internal.bundle;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** An object of the author's together with every class of theirs that it refers to, so that it runs without their sources or jars. */
public final class CodeBundle {
    private static final int CACHED = 64;
    private static final Map<String, CodeBundle> OPENED = new ConcurrentHashMap<>();

    private final ClassLoader loader;
    private final Object object;

    private CodeBundle(ClassLoader loader, Object object) {
        this.loader = loader;
        this.object = object;
    }

    public static String pack(String name, Object code, Location at) throws IOException {
        List<String> wanted = new ArrayList<>();
        byte[] object = serialize(code, type -> wanted.add(type.getName()));
        SortedMap<String, byte[]> classes = new ClassClosure(code.getClass()).of(wanted);
        classes.put("", object);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream zipped = new GZIPOutputStream(packed)) {
            zipped.write(serialize(classes, type -> {}));
        }
        // Equal bundles are one object, which keeps their check alive for as long as any graph holds it.
        String bundle = Base64.getEncoder().encodeToString(packed.toByteArray()).intern();
        ClassLoader live = code.getClass().getClassLoader();
        // A stored class that builds a pipeline as it starts is no author's program.
        if (!(live instanceof Loader)) {
            new StaticState(name, at, StaticReads.of(classes, wanted), live, new Loader(classes)).watch(bundle);
        }
        return bundle;
    }

    public static byte[] serialize(Object value, Consumer<Class<?>> classes) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes) {
            @Override
            protected void annotateClass(Class<?> type) {
                classes.accept(type);
            }
        }) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    /** Loads the stored classes, in preference to any of the same name, and so runs the author's code. */
    public static CodeBundle open(String bundle) {
        if (OPENED.size() > CACHED) {
            OPENED.clear();
        }
        return OPENED.computeIfAbsent(bundle, text -> {
            try (InputStream zipped = new GZIPInputStream(
                    new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
                Map<?, ?> classes = (Map<?, ?>) deserialize(zipped.readAllBytes(), CodeBundle.class.getClassLoader());
                ClassLoader loader = new Loader(classes);
                return new CodeBundle(loader, deserialize((byte[]) requireNonNull(classes.get("")), loader));
            } catch (IOException | IllegalArgumentException | LinkageError e) {
                throw Code.INVALID_CUSTOM_CODE.error(
                        "The stored code cannot be loaded: " + e,
                        "Build and deploy the template again, for this version of Java.");
            }
        });
    }

    public Object object() {
        return object;
    }

    /** An object of the stored classes, such as a state. */
    public Object deserialize(byte[] bytes) throws IOException {
        return deserialize(bytes, loader);
    }

    private static Object deserialize(byte[] bytes, ClassLoader loader) throws IOException {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
                return Class.forName(type.getName(), false, loader);
            }
        }) {
            return in.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException("no class " + e.getMessage(), e);
        }
    }

    private static final class Loader extends ClassLoader {
        private final Map<?, ?> classes;

        Loader(Map<?, ?> classes) {
            super(CodeBundle.class.getClassLoader());
            this.classes = classes;
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!(classes.get(name) instanceof byte[] bytes)) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }
}
