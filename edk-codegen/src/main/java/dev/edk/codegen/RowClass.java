package dev.edk.codegen;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.edk.dsl.Column;
import dev.edk.dsl.Row;
import dev.edk.dsl.RowType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Generates the row class of a record or an Immutables interface. */
final class RowClass {
    /** Java allows a constructor no more parameters. */
    private static final int MOST_PARAMETERS = 254;

    private final TypeElement type;
    private final List<Component> components = new ArrayList<>();

    private record Component(String name, String accessor, Optional<String> header, ColumnType type) {}

    /** Reports each bad component, and goes on to the next. */
    RowClass(TypeElement type, Consumer<TypeElement> nested, Consumer<Mistake> report) {
        this.type = type;
        Map<String, String> seen = new HashMap<>();
        for (Element member : members()) {
            String accessor = member.getSimpleName().toString();
            String name = type.getKind() != ElementKind.RECORD && accessor.matches("get\\p{Lu}.*")
                    ? Character.toLowerCase(accessor.charAt(3)) + accessor.substring(4)
                    : accessor;
            try {
                String twin = seen.put(name.toLowerCase(Locale.ROOT), name);
                if (twin != null) {
                    throw new Mistake(
                            member, "Columns " + twin + " and " + name + " differ only in case. Rename one of them.");
                }
                if (name.equals("TYPE")) {
                    throw new Mistake(member, "A column cannot be named TYPE. Rename it, and add @Column(\"TYPE\").");
                }
                TypeMirror java = member instanceof ExecutableElement method ? method.getReturnType() : member.asType();
                components.add(new Component(
                        name,
                        accessor,
                        Optional.ofNullable(member.getAnnotation(Column.class)).map(Column::value),
                        ColumnType.of(member, java, nested)));
            } catch (Mistake e) {
                report.accept(e);
            }
        }
    }

    private List<? extends Element> members() {
        // A record's fields have the places in the source that its components lack.
        if (type.getKind() == ElementKind.RECORD) {
            return type.getEnclosedElements().stream()
                    .filter(each -> each.getKind() == ElementKind.FIELD
                            && !each.getModifiers().contains(Modifier.STATIC))
                    .toList();
        }
        if (!annotated(type, "org.immutables.value.Value.Immutable")) {
            throw new Mistake(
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

    private static boolean annotated(Element element, String annotation) {
        return element.getAnnotationMirrors().stream()
                .anyMatch(each -> each.getAnnotationType().toString().equals(annotation));
    }

    TypeSpec generate() {
        ClassName name = SchemaNames.generated(type);
        ClassName java = ClassName.get(type);
        CodeBlock members = components.stream()
                .map(each -> CodeBlock.of(
                        "new $T<$T, $T>($S, $L, $T::$N)",
                        RowType.Member.class,
                        java,
                        each.type().java(),
                        each.name(),
                        each.type().dataType(),
                        java,
                        each.accessor()))
                .collect(CodeBlock.joining(",\n"));
        TypeName rowType = ParameterizedTypeName.get(ClassName.get(RowType.class), name, java);
        TypeSpec.Builder row = TypeSpec.classBuilder(name)
                .addModifiers(SchemaNames.visibility(type))
                .superclass(Row.class)
                .addOriginatingElement(type)
                .addJavadoc("The columns of {@code $T}.\n", java)
                .addField(FieldSpec.builder(rowType, "TYPE", Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
                        .initializer(
                                "$T.<$T, $T>of(new $T(), $T.of(\n$>$L),\n$$values -> $L)$<",
                                RowType.class,
                                name,
                                java,
                                name,
                                List.class,
                                members,
                                construction(java))
                        .build())
                .addMethod(MethodSpec.constructorBuilder()
                        .addModifiers(components.isEmpty() ? Modifier.PUBLIC : Modifier.PRIVATE)
                        .build())
                .addMethod(MethodSpec.constructorBuilder()
                        .addModifiers(Modifier.PUBLIC)
                        .addJavadoc("Keeps every column of the source.\n")
                        .addParameter(name, "source")
                        .addStatement("super(source)")
                        .build());
        MethodSpec.Builder whole = MethodSpec.constructorBuilder().addModifiers(Modifier.PUBLIC);
        for (Component each : components) {
            FieldSpec.Builder field = FieldSpec.builder(each.type().expression(), each.name(), Modifier.PUBLIC);
            each.header()
                    .ifPresent(header -> field.addAnnotation(AnnotationSpec.builder(Column.class)
                            .addMember("value", "$S", header)
                            .build()));
            row.addField(field.build());
            whole.addParameter(each.type().expression(), each.name())
                    .addStatement("this.$N = $N", each.name(), each.name());
        }
        return (components.isEmpty() || components.size() > MOST_PARAMETERS ? row : row.addMethod(whole.build()))
                .build();
    }

    private CodeBlock construction(ClassName java) {
        List<CodeBlock> values = IntStream.range(0, components.size())
                .mapToObj(i -> CodeBlock.of(
                        "$$values.<$T>get($L)", components.get(i).type().java(), i))
                .toList();
        if (type.getKind() == ElementKind.RECORD) {
            return CodeBlock.of("new $T($L)", java, CodeBlock.join(values, ", "));
        }
        Element outer = Objects.requireNonNull(type.getEnclosingElement());
        ClassName immutable = annotated(outer, "org.immutables.value.Value.Enclosing")
                ? ClassName.get(java.packageName(), "Immutable" + outer.getSimpleName(), java.simpleName())
                : ClassName.get(java.packageName(), "Immutable" + java.simpleName());
        CodeBlock.Builder chain = CodeBlock.builder().add("$T.builder()", immutable);
        IntStream.range(0, values.size())
                .forEach(i -> chain.add("\n.$N($L)", components.get(i).name(), values.get(i)));
        return chain.add(".build()").build();
    }
}
