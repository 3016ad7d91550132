package dev.edk.codegen;

import com.palantir.javapoet.ClassName;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SchemaOf;
import java.lang.annotation.AnnotationTypeMismatchException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.MirroredTypeException;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/**
 * A type that gets a generated class: by {@link Schema}, by {@link SchemaOf}, or as a record within another. {@code origin} is what the author
 * has annotated. The rest says what the type's own components cannot.
 */
record DeclaredSchema(
        TypeElement type, ClassName generated, Element origin, List<String> nullable, Optional<Decimal> decimal) {
    static DeclaredSchema of(TypeElement annotated) {
        return new DeclaredSchema(annotated, SchemaNames.generated(annotated), annotated, List.of(), Optional.empty());
    }

    static DeclaredSchema of(SchemaOf given, Element origin, String packageName) {
        TypeMirror named = namedBy(given);
        if (named.getKind() == TypeKind.ERROR) {
            throw new SchemaException.Unresolved();
        }
        if (!(named instanceof DeclaredType declared && declared.asElement() instanceof TypeElement type)
                || (type.getKind() != ElementKind.RECORD && !SchemaMembers.isBean(type))) {
            throw new SchemaException(
                    origin,
                    "@SchemaOf takes a record, or a bean with a public constructor without parameters, getters and setters. "
                            + named + " is neither.");
        }
        List<String> names =
                SchemaMembers.of(type).stream().map(SchemaMembers::name).toList();
        for (String name : given.nullable()) {
            if (!names.contains(name)) {
                throw new SchemaException(
                        origin,
                        type.getSimpleName() + " has no component " + name + " to be nullable. It has "
                                + String.join(", ", names) + ".");
            }
        }
        if (given.decimal().length > 1) {
            throw new SchemaException(
                    origin,
                    "@SchemaOf takes one @Decimal, which holds for every BigDecimal of " + type.getSimpleName() + ".");
        }
        return new DeclaredSchema(
                type,
                SchemaNames.generated(type, given.name(), packageName),
                origin,
                List.of(given.nullable()),
                Stream.of(given.decimal()).findFirst());
    }

    /** The compiler gives a class that an annotation names only in this way. */
    private static TypeMirror namedBy(SchemaOf given) {
        try {
            throw new IllegalStateException(given.value().getName());
        } catch (MirroredTypeException e) {
            return e.getTypeMirror();
        } catch (AnnotationTypeMismatchException e) {
            throw new SchemaException.Unresolved();
        }
    }

    /** Of a record within this type, which has no schema of its own. */
    DeclaredSchema within(TypeElement record) {
        return new DeclaredSchema(
                record, SchemaNames.generated(record, "", generated.packageName()), origin, List.of(), decimal);
    }

    String qualified() {
        return type.getQualifiedName().toString();
    }
}
