package dev.edk.codegen;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** The components of a record, the properties of a bean, or the attributes of an Immutables interface. */
final class SchemaMembers {
    private SchemaMembers() {}

    static String name(Element member) {
        String accessor = member.getSimpleName().toString();
        String property = member instanceof ExecutableElement getter ? property(getter) : accessor;
        return property.equals(accessor) ? accessor : Character.toLowerCase(property.charAt(0)) + property.substring(1);
    }

    /** What follows "get", or in a bean "is". */
    static String property(ExecutableElement getter) {
        boolean bean = requireNonNull(getter.getEnclosingElement()).getKind() == ElementKind.CLASS
                && !getter.getModifiers().contains(Modifier.ABSTRACT)
                && !annotated(getter, "org.immutables.value.Value.Default");
        return getter.getSimpleName().toString().replaceFirst((bean ? "^(get|is)" : "^get") + "(?=\\p{Lu})", "");
    }

    static boolean isBean(TypeElement type) {
        return type.getKind() == ElementKind.CLASS
                && !type.getModifiers().contains(Modifier.ABSTRACT)
                && !properties(type).isEmpty()
                && ElementFilter.constructorsIn(type.getEnclosedElements()).stream()
                        .anyMatch(constructor -> constructor.getParameters().isEmpty()
                                && constructor.getModifiers().contains(Modifier.PUBLIC));
    }

    /** The getters that have a setter, those of a superclass first. */
    private static List<ExecutableElement> properties(TypeElement bean) {
        Map<String, ExecutableElement> methods = new LinkedHashMap<>();
        methods(
                bean,
                method -> method.getModifiers().contains(Modifier.PUBLIC)
                        && method.getParameters().size()
                                == (method.getSimpleName().toString().startsWith("set") ? 1 : 0),
                methods);
        return methods.values().stream()
                .filter(getter -> !getter.getSimpleName().contentEquals(property(getter))
                        && methods.containsKey("set" + property(getter)))
                .toList();
    }

    static TypeMirror type(Element member) {
        return member instanceof ExecutableElement method ? method.getReturnType() : member.asType();
    }

    static List<? extends Element> of(TypeElement type) {
        // A record's fields have the places in the source that its components lack.
        if (type.getKind() == ElementKind.RECORD) {
            return type.getEnclosedElements().stream()
                    .filter(each -> each.getKind() == ElementKind.FIELD
                            && !each.getModifiers().contains(Modifier.STATIC))
                    .toList();
        }
        if (isBean(type)) {
            return properties(type);
        }
        if (!annotated(type, "org.immutables.value.Value.Immutable")) {
            throw new SchemaException(
                    type,
                    "@Schema goes on a record, a bean, a @Value.Immutable interface, or a sealed interface of records.");
        }
        Map<String, ExecutableElement> attributes = new LinkedHashMap<>();
        methods(type, method -> method.getParameters().isEmpty(), attributes);
        return attributes.values().stream()
                .filter(method -> method.getModifiers().contains(Modifier.ABSTRACT)
                        || annotated(method, "org.immutables.value.Value.Default"))
                .toList();
    }

    private static void methods(
            TypeElement owner, Predicate<ExecutableElement> wanted, Map<String, ExecutableElement> found) {
        Stream.concat(Stream.of(owner.getSuperclass()), owner.getInterfaces().stream())
                .filter(DeclaredType.class::isInstance)
                .forEach(parent -> methods((TypeElement) ((DeclaredType) parent).asElement(), wanted, found));
        ElementFilter.methodsIn(owner.getEnclosedElements()).stream()
                .filter(method -> wanted.test(method) && !method.getModifiers().contains(Modifier.STATIC))
                .forEach(method -> found.put(method.getSimpleName().toString(), method));
    }

    static boolean annotated(Element element, String annotation) {
        return element.getAnnotationMirrors().stream()
                .anyMatch(each -> each.getAnnotationType().toString().equals(annotation));
    }
}
