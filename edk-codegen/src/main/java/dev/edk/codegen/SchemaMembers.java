package dev.edk.codegen;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** The components of a record, or the attributes of an Immutables interface. */
final class SchemaMembers {
    private SchemaMembers() {}

    static String name(Element member) {
        String accessor = member.getSimpleName().toString();
        return member instanceof ExecutableElement && accessor.matches("get\\p{Lu}.*")
                ? Character.toLowerCase(accessor.charAt(3)) + accessor.substring(4)
                : accessor;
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
        if (!annotated(type, "org.immutables.value.Value.Immutable")) {
            throw new SchemaException(
                    type, "@Schema goes on a record, a @Value.Immutable interface, or a sealed interface of records.");
        }
        Map<String, ExecutableElement> attributes = new LinkedHashMap<>();
        attributes(type, attributes);
        return attributes.values().stream()
                .filter(method -> method.getModifiers().contains(Modifier.ABSTRACT)
                        || annotated(method, "org.immutables.value.Value.Default"))
                .toList();
    }

    private static void attributes(TypeElement owner, Map<String, ExecutableElement> found) {
        Stream.concat(Stream.of(owner.getSuperclass()), owner.getInterfaces().stream())
                .filter(DeclaredType.class::isInstance)
                .forEach(parent -> attributes((TypeElement) ((DeclaredType) parent).asElement(), found));
        ElementFilter.methodsIn(owner.getEnclosedElements()).stream()
                .filter(method -> method.getParameters().isEmpty()
                        && !method.getModifiers().contains(Modifier.STATIC))
                .forEach(method -> found.put(method.getSimpleName().toString(), method));
    }

    static boolean annotated(Element element, String annotation) {
        return element.getAnnotationMirrors().stream()
                .anyMatch(each -> each.getAnnotationType().toString().equals(annotation));
    }
}
