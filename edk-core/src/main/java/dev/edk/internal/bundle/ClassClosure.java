package dev.edk.internal.bundle;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The class files that some classes need to run, apart from Java's and this library's own. */
final class ClassClosure {
    private static final long MOST_BYTES = 8 << 20;
    private static final Pattern DESCRIPTOR = Pattern.compile("L([^;<>()\\[]+)[;<]");

    /** The packages of this library that custom code may use. */
    static final String OWN_PACKAGES =
            "dev\\.edk\\.(diagnostic|type|graph|dsl|internal\\.(value|function|graph)(\\.[a-z]+)*)";

    private static final Pattern PROVIDED =
            Pattern.compile("(" + OWN_PACKAGES + "|org\\.jspecify\\.annotations)\\.[^.]+|java\\..*");

    private final Class<?> root;
    private final ClassLoader loader;
    private final TreeMap<String, byte[]> found = new TreeMap<>();
    private final Set<Need> seen = new HashSet<>();
    private final Deque<Need> pending = new ArrayDeque<>();

    /** A class that only encloses another must load, but none of its code runs. */
    private record Need(String name, boolean runs) {}

    ClassClosure(Class<?> root) {
        this.root = root;
        this.loader = root.getClassLoader();
    }

    SortedMap<String, byte[]> of(List<String> roots) throws IOException {
        roots.forEach(name -> pending.add(new Need(name, true)));
        for (long size = 0; !pending.isEmpty(); ) {
            Need need = pending.remove();
            String file = need.name().replace('.', '/') + ".class";
            if (!seen.add(need)
                    || !file.matches("[\\p{javaJavaIdentifierPart}/]+\\.class")
                    || PROVIDED.matcher(need.name()).matches()
                    || ClassLoader.getPlatformClassLoader().getResource(file) != null) {
                continue;
            }
            try (InputStream in = loader.getResourceAsStream(file)) {
                if (in == null) {
                    continue;
                }
                byte[] bytes = ClassFile.withoutLines(in.readAllBytes());
                found.put(need.name(), bytes);
                size += bytes.length;
                follow(need, bytes);
                if (need.runs()) {
                    refuseStaticState(need.name());
                }
            }
            if (size > MOST_BYTES) {
                throw new IOException("it refers to more than " + (MOST_BYTES >> 20)
                        + " MiB of classes. Move it and its helpers to a file of their own.");
            }
        }
        return found;
    }

    /** Stored classes start afresh, so whatever the author's program has put in a static field would be lost in silence. */
    private void refuseStaticState(String name) throws IOException {
        try {
            Class<?> type = Class.forName(name, false, loader);
            for (Field field : type.getProtectionDomain().equals(root.getProtectionDomain())
                    ? type.getDeclaredFields()
                    : new Field[0]) {
                if (Modifier.isStatic(field.getModifiers())
                        && !Modifier.isFinal(field.getModifiers())
                        && !field.isSynthetic()) {
                    throw new IOException("it uses " + name + ", whose static field " + field.getName()
                            + " is not final. Pass that value to its constructor instead.");
                }
            }
        } catch (ClassNotFoundException | LinkageError unloadable) {
            /* Then its code cannot run here either. */
        }
    }

    /** Reads the constant pool, and the supertypes after it. */
    private void follow(Need need, byte[] classFile) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(classFile, 8, classFile.length - 8));
        String[] texts = new String[in.readUnsignedShort()];
        Map<Integer, Integer> classes = new HashMap<>();
        Set<Integer> used = new HashSet<>();
        int next = 1;
        while (next < texts.length) {
            int tag = in.readUnsignedByte();
            switch (tag) {
                case 1 -> texts[next] = in.readUTF();
                case 7 -> classes.put(next, in.readUnsignedShort());
                case 9, 10, 11 -> used.add(in.readInt() >>> 16);
                default ->
                    in.skipNBytes(
                            tag == 5 || tag == 6
                                    ? 8
                                    : tag == 15 ? 3 : Set.of(8, 16, 19, 20).contains(tag) ? 2 : 4);
            }
            next += tag == 5 || tag == 6 ? 2 : 1;
        }
        in.skipNBytes(4);
        List<Integer> parents = new ArrayList<>(List.of(in.readUnsignedShort()));
        for (int count = in.readUnsignedShort(); count > 0; count--) {
            parents.add(in.readUnsignedShort());
        }
        classes.forEach((index, text) -> {
            String name = texts[text].replace('/', '.');
            // A class file lists the class around each nested one that it names, itself included.
            boolean onlyEncloses =
                    classes.values().stream().anyMatch(inner -> texts[inner].startsWith(texts[text] + "$"))
                            && !used.contains(index)
                            && !parents.contains(index);
            if (need.runs() || parents.contains(index)) {
                pending.add(new Need(name, need.runs() && !onlyEncloses));
            }
        });
        Arrays.stream(texts)
                .filter(text -> need.runs() && text != null)
                .flatMap(text -> DESCRIPTOR.matcher(text).results())
                .forEach(match -> pending.add(new Need(match.group(1).replace('/', '.'), true)));
    }
}
