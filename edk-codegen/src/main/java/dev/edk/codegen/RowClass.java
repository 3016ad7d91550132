package dev.edk.codegen;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import com.palantir.javapoet.TypeVariableName;
import dev.edk.dsl.Column;
import dev.edk.dsl.Description;
import dev.edk.dsl.Include;
import dev.edk.dsl.Row;
import dev.edk.dsl.RowType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/** Generates the row class of a record, a bean or an Immutables interface. */
final class RowClass {
    /** Java allows a constructor no more parameters. */
    private static final int MOST_PARAMETERS = 254;

    private final DeclaredSchema schema;
    private final TypeElement type;
    private final List<Component> components = new ArrayList<>();

    /** What the first component stands for, if it is no column itself. */
    private @Nullable IncludedRow included;

    private record Component(String name, String accessor, List<AnnotationSpec> annotations, ColumnType type) {}

    /** Reports each bad component, and goes on to the next. */
    RowClass(DeclaredSchema schema, ColumnType.Nested nested, Consumer<SchemaException> report) {
        this.schema = schema;
        type = schema.type();
        Map<String, String> seen = new HashMap<>();
        List<? extends Element> members = SchemaMembers.of(type);
        for (Element member : members) {
            String name = SchemaMembers.name(member);
            try {
                if (member.getAnnotation(Include.class) != null) {
                    included = IncludedRow.of(type, member, members.get(0));
                } else {
                    refuseName(member, seen);
                }
                ColumnType column = ColumnType.of(member, SchemaMembers.type(member), schema, nested);
                components.add(new Component(name, member.getSimpleName().toString(), annotations(member), column));
            } catch (SchemaException e) {
                report.accept(e);
            }
        }
    }

    /** The annotations that the generated field repeats. */
    private static List<AnnotationSpec> annotations(Element member) {
        return Stream.of(member.getAnnotation(Column.class), member.getAnnotation(Description.class))
                .filter(Objects::nonNull)
                .map(AnnotationSpec::get)
                .toList();
    }

    private void refuseName(Element member, Map<String, String> seen) {
        String name = SchemaMembers.name(member);
        if (included != null) {
            included.refuseClash(member);
        }
        String twin = seen.put(name.toLowerCase(Locale.ROOT), name);
        if (twin != null) {
            throw new SchemaException(
                    member, "Columns " + twin + " and " + name + " differ only in case. Rename one of them.");
        }
        if (name.equals("TYPE")) {
            throw new SchemaException(member, "A column cannot be named TYPE. Rename it, and add @Column(\"TYPE\").");
        }
    }

    TypeSpec generate() {
        ClassName name = schema.generated();
        ClassName java = ClassName.get(type);
        CodeBlock members = IntStream.range(0, components.size())
                .mapToObj(i -> CodeBlock.of(
                        "new $T<$T, $T>($S, $L, $$getter($L))",
                        RowType.Member.class,
                        java,
                        components.get(i).type().java(),
                        components.get(i).name(),
                        components.get(i).type().dataType(),
                        i))
                .collect(CodeBlock.joining(",\n"));
        ClassName parent = included == null ? ClassName.get(Row.class) : SchemaNames.generated(included.type());
        MethodSpec.Builder blank =
                MethodSpec.constructorBuilder().addModifiers(components.isEmpty() ? Modifier.PUBLIC : Modifier.PRIVATE);
        MethodSpec.Builder whole = MethodSpec.constructorBuilder().addModifiers(Modifier.PUBLIC);
        if (included != null) {
            String first = components.get(0).name();
            blank.addStatement("super($T.blank($T.TYPE))", RowType.class, parent);
            whole.addParameter(parent, first)
                    .addStatement("super($T.narrowed($T.TYPE, $N))", RowType.class, parent, first);
        }
        TypeName rowType = ParameterizedTypeName.get(ClassName.get(RowType.class), name, java);
        TypeSpec.Builder row = TypeSpec.classBuilder(name)
                .addModifiers(SchemaNames.visibility(type))
                .superclass(parent)
                .addOriginatingElement(schema.origin())
                .addJavadoc("The columns of {@code $T}.\n", java)
                .addField(FieldSpec.builder(rowType, "TYPE", Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
                        .initializer(
                                "$T.<$T, $T>$L(new $T(), $T.of(\n$>$L),\n$$values -> $L)$<",
                                RowType.class,
                                name,
                                java,
                                included == null ? "of" : "including",
                                name,
                                List.class,
                                members,
                                construction(java))
                        .build())
                .addMethod(blank.build())
                .addMethod(MethodSpec.constructorBuilder()
                        .addModifiers(Modifier.PUBLIC)
                        .addJavadoc("Keeps every column of the source.\n")
                        .addParameter(name, "source")
                        .addStatement("super(source)")
                        .build());
        for (Component each : components.subList(included == null ? 0 : 1, components.size())) {
            row.addField(FieldSpec.builder(each.type().expression(), each.name(), Modifier.PUBLIC)
                    .addAnnotations(each.annotations())
                    .build());
            whole.addParameter(each.type().expression(), each.name())
                    .addStatement("this.$N = $N", each.name(), each.name());
        }
        if (!components.isEmpty()) {
            row.addMethod(getter(java));
        }
        return (components.isEmpty() || components.size() > MOST_PARAMETERS ? row : row.addMethod(whole.build()))
                .build();
    }

    /** One lambda serves all components: the JVM makes a class for each lambda at every start. */
    private MethodSpec getter(ClassName java) {
        TypeVariableName value = TypeVariableName.get("$V");
        CodeBlock.Builder code =
                CodeBlock.builder().add("return $$row -> {\n$>$T $$value = switch ($$index) {\n$>", Object.class);
        for (int i = 0; i < components.size(); i++) {
            code.add(
                    "$L -> $$row.$N();\n",
                    i < components.size() - 1 ? "case " + i : "default",
                    components.get(i).accessor());
        }
        return MethodSpec.methodBuilder("$getter")
                .addAnnotation(AnnotationSpec.builder(SuppressWarnings.class)
                        .addMember("value", "$S", "unchecked")
                        .build())
                .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
                .addTypeVariable(value)
                .returns(ParameterizedTypeName.get(ClassName.get(Function.class), java, value))
                .addParameter(int.class, "$index")
                .addCode(code.add("$<};\nreturn ($T) $$value;\n$<};\n", value).build())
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
        if (SchemaMembers.isBean(type)) {
            CodeBlock.Builder bean = CodeBlock.builder().add("{\n$T $$bean = new $T();\n", java, java);
            IntStream.range(0, values.size())
                    .forEach(i -> bean.add(
                            "$$bean.$N($L);\n",
                            components.get(i).accessor().replaceFirst("^(get|is)", "set"),
                            values.get(i)));
            return bean.add("return $$bean;\n}").build();
        }
        Element outer = Objects.requireNonNull(type.getEnclosingElement());
        ClassName immutable = SchemaMembers.annotated(outer, "org.immutables.value.Value.Enclosing")
                ? ClassName.get(java.packageName(), "Immutable" + outer.getSimpleName(), java.simpleName())
                : ClassName.get(java.packageName(), "Immutable" + java.simpleName());
        CodeBlock.Builder chain = CodeBlock.builder().add("$T.builder()", immutable);
        IntStream.range(0, values.size())
                .forEach(i -> chain.add("\n.$N($L)", components.get(i).name(), values.get(i)));
        return chain.add(".build()").build();
    }
}
