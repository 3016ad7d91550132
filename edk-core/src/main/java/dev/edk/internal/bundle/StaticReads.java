package dev.edk.internal.bundle;

import dev.edk.internal.bundle.ClassFile.Member;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** Finds the static fields that an object's code can read. Others of the same classes, which only {@code define} uses, do not matter. */
final class StaticReads {
    private static final String INITIALIZER = "<clinit>()V";
    private static final String LAMBDAS = "$deserializeLambda$(Ljava/lang/invoke/SerializedLambda;)Ljava/lang/Object;";
    private static final String CONSTANTS = "$VALUES";

    private final Map<String, byte[]> classes;
    private final Map<String, ClassFile> parsed = new HashMap<>();
    private final Set<Member> reached = new HashSet<>();
    private final Deque<Runnable> pending = new ArrayDeque<>();
    private final Set<Member> reads =
            new TreeSet<>(Comparator.comparing(Member::owner).thenComparing(Member::name));

    private StaticReads(Map<String, byte[]> classes) {
        this.classes = classes;
    }

    /** {@code serialized} names the classes of the object and of all that it holds. */
    static List<Member> of(Map<String, byte[]> classes, List<String> serialized) {
        StaticReads search = new StaticReads(classes);
        for (String name : serialized) {
            search.create(name);
            search.call(new Member(name, LAMBDAS));
            // An enum constant is stored by its name alone.
            search.read(new Member(name, CONSTANTS));
        }
        while (!search.pending.isEmpty()) {
            search.pending.remove().run();
        }
        return List.copyOf(search.reads);
    }

    /** Visits a stored class and its stored supertypes. */
    private void visitHierarchy(String name, BiConsumer<String, ClassFile> visit) {
        byte[] bytes = classes.get(name);
        if (bytes != null) {
            ClassFile file = parsed.computeIfAbsent(name, key -> ClassFile.of(bytes));
            visit.accept(name, file);
            file.parents().forEach(parent -> visitHierarchy(parent, visit));
        }
    }

    /** Java's own classes may call any method of an object. */
    private void create(String name) {
        visitHierarchy(
                name,
                (owner, file) -> file.methods().forEach((signature, method) -> {
                    if (!method.isStatic() && !signature.startsWith("<init>")) {
                        call(new Member(owner, signature));
                    }
                }));
    }

    private void call(Member target) {
        visitHierarchy(target.owner(), (owner, file) -> {
            ClassFile.Method method = file.methods().get(target.name());
            if (method != null && reached.add(new Member(owner, target.name()))) {
                pending.add(() -> follow(owner, target.name(), method));
            }
        });
    }

    private void follow(String owner, String signature, ClassFile.Method method) {
        if (signature.startsWith("<init>")) {
            create(owner);
        }
        method.calls().forEach(this::call);
        // What an initializer reads shows in the fields that it sets, but it may take a lambda from there.
        method.reads()
                .forEach(
                        signature.equals(INITIALIZER)
                                ? field -> call(new Member(field.owner(), INITIALIZER))
                                : this::read);
    }

    private void read(Member field) {
        visitHierarchy(field.owner(), (owner, file) -> {
            if (file.fields().contains(field.name())) {
                reads.add(new Member(owner, field.name()));
                call(new Member(owner, INITIALIZER));
            }
        });
    }
}
