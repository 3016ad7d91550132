package dev.edk.codegen;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.ClassName;
import dev.edk.dsl.Schema;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;

/** The names of generated classes. */
final class SchemaNames {
    private SchemaNames() {}

    static boolean variant(TypeElement type) {
        return type.getKind() == ElementKind.INTERFACE && type.getModifiers().contains(Modifier.SEALED);
    }

    static ClassName generated(TypeElement type) {
        return generated(
                type,
                requireNonNull(type.getAnnotation(Schema.class)).name(),
                ClassName.get(type).packageName());
    }

    /** {@code given} stands for the type's own name, unless it is empty. */
    static ClassName generated(TypeElement type, String given, String packageName) {
        String name = (given.isEmpty() ? type.getSimpleName().toString() : given) + (variant(type) ? "Expr" : "Fields");
        if (!SourceVersion.isIdentifier(name)) {
            throw new SchemaException(type, "@Schema(name = \"" + given + "\") is not a Java name.");
        }
        return ClassName.get(packageName, name);
    }

    /** The type and those around it. */
    static Stream<Element> nesting(TypeElement type) {
        return Stream.<Element>iterate(type, each -> each instanceof TypeElement, Element::getEnclosingElement);
    }

    /** A generated class is as visible as its type. */
    static Modifier[] visibility(TypeElement type) {
        return nesting(type).allMatch(each -> each.getModifiers().contains(Modifier.PUBLIC))
                ? new Modifier[] {Modifier.PUBLIC}
                : new Modifier[0];
    }
}
