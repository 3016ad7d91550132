package dev.edk.internal.bundle;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.bundle.ClassFile.Member;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.value.Values;
import dev.edk.type.Kind;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The static fields that custom code reads, in the author's program and in a fresh copy of its stored classes. Stored classes start
 * afresh, so whatever the program has put in such a field would be lost in silence.
 */
public record StaticState(String name, Location at, List<Member> fields, ClassLoader live, ClassLoader stored) {
    private static final Map<String, StaticState> BY_BUNDLE = Collections.synchronizedMap(new WeakHashMap<>());

    /** Checks now, and lets {@link #confirm(Graph)} check again for what the program does later. */
    void watch(String bundle) {
        check();
        BY_BUNDLE.put(bundle, this);
    }

    public static void confirm(Graph graph) {
        graph.streams().stream()
                .filter(stream -> !BY_BUNDLE.isEmpty())
                .flatMap(StreamDefinition::allSteps)
                .flatMap(Step::nodes)
                .filter(node -> node instanceof Node.Literal && node.type().kind() == Kind.STRUCT)
                .map(node -> ((Node.Literal) node).constant().value())
                .filter(Objects::nonNull)
                .flatMap(struct -> Values.parts(struct).stream())
                .map(BY_BUNDLE::get)
                .filter(Objects::nonNull)
                .distinct()
                .forEach(StaticState::check);
    }

    private void check() {
        for (Member field : fields) {
            try {
                Object value = value(field, live);
                // A final field is null while its class is still starting.
                if (value != null && !Objects.equals(content(value), content(value(field, stored)))) {
                    throw refusal(
                            field,
                            "whose content is not what its initializer gives. The stored code would not see it.");
                }
            } catch (ReflectiveOperationException | LinkageError e) {
                throw refusal(field, "whose initializer fails: " + Objects.requireNonNullElse(e.getCause(), e));
            }
        }
    }

    private EdkException refusal(Member field, String problem) {
        return Code.INVALID_CUSTOM_CODE
                .because(name + " reads the static field " + field.owner() + "." + field.name() + ", " + problem)
                .withHelp("Pass the finished value to its constructor and keep it in a field, as in `record " + name
                        + "(Map<String, String> table)`.")
                .at(at)
                .error();
    }

    private static @Nullable Object value(Member member, ClassLoader loader) throws ReflectiveOperationException {
        Field field = Class.forName(member.owner(), false, loader).getDeclaredField(member.name());
        return field.trySetAccessible() ? field.get(null) : null;
    }

    private @Nullable Object content(@Nullable Object value) throws IllegalAccessException {
        return content(value, Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    /** What a value holds, in a form that is equal for objects of the two copies of a class. */
    private @Nullable Object content(@Nullable Object value, Set<Object> enclosing) throws IllegalAccessException {
        if (value == null || value instanceof String) {
            return value;
        }
        if (!enclosing.add(value)) {
            return "itself";
        }
        // The order of hashed objects differs from one copy to the next.
        Collection<@Nullable Object> contents =
                value instanceof Set || value instanceof Map ? new HashSet<>() : new ArrayList<>();
        for (Object part : parts(value)) {
            contents.add(content(part, enclosing));
        }
        enclosing.remove(value);
        return contents;
    }

    private List<?> parts(Object value) throws IllegalAccessException {
        List<@Nullable Object> parts = new ArrayList<>();
        Class<?> type = value.getClass();
        if (type.isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                parts.add(Array.get(value, i));
            }
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((key, each) -> parts.add(Values.tuple(key, each)));
        } else if (value instanceof Collection<?> collection) {
            parts.addAll(collection);
        } else if (value instanceof Optional<?> optional) {
            optional.ifPresent(parts::add);
        } else if (value instanceof AtomicReference<?> reference) {
            parts.add(reference.get());
        } else if (value instanceof ThreadLocal<?> local) {
            parts.add(local.get());
        } else if (type.getModule().isNamed() || type.getPackageName().matches(ClassClosure.OWN_PACKAGES)) {
            // Java's own objects show their content only as text, in which an address means nothing.
            parts.add(type.isHidden() ? "" : value.toString().replaceAll("\\S+@[0-9a-f]{1,8}\\b(?![.@-])", ""));
        } else {
            parts.add(type.isHidden() ? "" : value instanceof Enum<?> constant ? constant.name() : type.getName());
            for (; type != null && !type.getModule().isNamed(); type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                        parts.add(field.get(value));
                    }
                }
            }
        }
        return parts;
    }
}
