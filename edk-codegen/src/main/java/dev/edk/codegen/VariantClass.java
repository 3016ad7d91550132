package dev.edk.codegen;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import com.palantir.javapoet.TypeVariableName;
import dev.edk.dsl.Expr;
import dev.edk.dsl.Schema;
import dev.edk.dsl.VariantExpr;
import dev.edk.dsl.VariantType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;

/** Generates the expression class of a sealed interface, whose {@code match} takes one lambda for each case. */
final class VariantClass {
    private VariantClass() {}

    static TypeSpec generate(TypeElement type, ColumnType.Nested nested) {
        ClassName name = SchemaNames.generated(type);
        TypeVariableName self = TypeVariableName.get(
                "S", ParameterizedTypeName.get(ClassName.get(Expr.class), TypeVariableName.get("S")));
        TypeVariableName result = TypeVariableName.get("V", ParameterizedTypeName.get(ClassName.get(Expr.class), self));
        TypeSpec.Builder variant = TypeSpec.classBuilder(name)
                .addModifiers(SchemaNames.visibility(type))
                .addModifiers(Modifier.FINAL)
                .superclass(VariantExpr.class)
                .addOriginatingElement(type)
                .addJavadoc("An expression of {@code $T}.\n", type)
                .addMethod(MethodSpec.constructorBuilder()
                        .addModifiers(Modifier.PRIVATE)
                        .build());
        MethodSpec.Builder match = MethodSpec.methodBuilder("match")
                .addModifiers(Modifier.PUBLIC)
                .addTypeVariable(self)
                .addTypeVariable(result)
                .returns(result)
                .addJavadoc("The result of the lambda for this value's case; null if the value is.\n");
        List<CodeBlock> cases = new ArrayList<>();
        List<CodeBlock> branches = new ArrayList<>();
        for (TypeMirror permitted : type.getPermittedSubclasses()) {
            TypeElement each = (TypeElement) ((DeclaredType) permitted).asElement();
            if (each.getKind() != ElementKind.RECORD || each.getAnnotation(Schema.class) == null) {
                throw new SchemaException(
                        each, "Each case of " + type.getSimpleName() + " must be a record with @Schema.");
            }
            String tag = each.getSimpleName().toString();
            ClassName row = nested.generated(each).orElseThrow();
            cases.add(CodeBlock.of("new $T<>($S, $T.class, $T.TYPE)", VariantType.Case.class, tag, each, row));
            branches.add(CodeBlock.of("TYPE.branch(this, $S, $T.TYPE, $N)", tag, row, "if" + tag));
            match.addParameter(ParameterizedTypeName.get(ClassName.get(Function.class), row, result), "if" + tag);
            variant.addMethod(MethodSpec.methodBuilder("of")
                    .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
                    .returns(name)
                    .addParameter(row, "value")
                    .addStatement("return TYPE.make($S, value)", tag)
                    .build());
        }
        TypeName variantType = ParameterizedTypeName.get(ClassName.get(VariantType.class), name, ClassName.get(type));
        FieldSpec field = FieldSpec.builder(variantType, "TYPE", Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
                .initializer(
                        "$T.<$T, $T>of(new $T(), $T.of(\n$>$L))$<",
                        VariantType.class,
                        name,
                        type,
                        name,
                        List.class,
                        CodeBlock.join(cases, ",\n"))
                .build();
        match.addStatement("return TYPE.match(this, $T.of($L))", List.class, CodeBlock.join(branches, ", "));
        return variant.addField(field).addMethod(match.build()).build();
    }
}
