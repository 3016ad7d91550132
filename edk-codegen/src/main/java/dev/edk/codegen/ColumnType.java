package dev.edk.codegen;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.ArrayExpr;
import dev.edk.dsl.BooleanExpr;
import dev.edk.dsl.DateExpr;
import dev.edk.dsl.DateTimeExpr;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.DecimalExpr;
import dev.edk.dsl.DictExpr;
import dev.edk.dsl.FloatExpr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SetExpr;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Types;
import dev.edk.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** A component's type as generated code needs it: its expression class, its boxed Java type, and the code of its {@code DataType}. */
record ColumnType(TypeName expression, TypeName java, CodeBlock dataType) {
    private static final Map<String, Map.Entry<Class<?>, String>> SCALARS = Map.of(
            "java.lang.Boolean",
            Map.entry(BooleanExpr.class, "BOOLEAN"),
            "java.lang.Long",
            Map.entry(IntegerExpr.class, "INTEGER"),
            "java.lang.Integer",
            Map.entry(IntegerExpr.class, "INT"),
            "java.lang.Double",
            Map.entry(FloatExpr.class, "FLOAT"),
            "java.lang.String",
            Map.entry(StringExpr.class, "STRING"),
            "java.time.LocalDate",
            Map.entry(DateExpr.class, "DATE"),
            "java.time.Instant",
            Map.entry(DateTimeExpr.class, "DATE_TIME"));

    /** A component is nullable if it is boxed or marked; within a collection, where all are boxed, only if it is marked. */
    static ColumnType of(Element component, TypeMirror type, Consumer<TypeElement> nested) {
        boolean marked = markedNullable(component, type);
        ColumnType plain = plain(component, type, nested);
        return marked || (!type.getKind().isPrimitive() && plain.java().isBoxedPrimitive()) ? plain.orNull() : plain;
    }

    static boolean markedNullable(Element component, TypeMirror type) {
        return nullable(type.getAnnotationMirrors()) || nullable(component.getAnnotationMirrors());
    }

    private static boolean nullable(List<? extends AnnotationMirror> annotations) {
        return annotations.stream()
                .map(annotation -> annotation.getAnnotationType().asElement())
                .anyMatch(type -> type.getSimpleName().contentEquals("Nullable"));
    }

    private ColumnType orNull() {
        return new ColumnType(expression, java, CodeBlock.of("$L.nullable()", dataType));
    }

    private static ColumnType plain(Element component, TypeMirror type, Consumer<TypeElement> nested) {
        if (type.getKind() == TypeKind.ERROR) {
            throw new SchemaException.Unresolved();
        }
        if (!type.getKind().isPrimitive() && type.getKind() != TypeKind.DECLARED) {
            throw unsupported(component, type);
        }
        TypeName java = TypeName.get(type).box();
        String name = (java instanceof ParameterizedTypeName generic ? generic.rawType() : java).toString();
        if (SCALARS.containsKey(name)) {
            var scalar = SCALARS.get(name);
            return new ColumnType(
                    ClassName.get(scalar.getKey()), java, CodeBlock.of("$T.$L", Types.class, scalar.getValue()));
        }
        if (name.equals("java.math.BigDecimal")) {
            return decimal(component, java);
        }
        if (!(type instanceof DeclaredType declared)) {
            throw unsupported(component, type);
        }
        TypeElement element = (TypeElement) declared.asElement();
        if (element.getKind() == ElementKind.ENUM) {
            return new ColumnType(
                    ClassName.get(StringExpr.class), java, CodeBlock.of("$T.enumeration($T.class)", Types.class, java));
        }
        if (element.getAnnotation(Schema.class) != null) {
            nested.accept(element);
            return new ColumnType(
                    SchemaNames.generated(element), java, CodeBlock.of("$T.TYPE", SchemaNames.generated(element)));
        }
        Class<?> container = Map.of(
                        "java.util.List",
                        ArrayExpr.class,
                        "java.util.Set",
                        SetExpr.class,
                        "java.util.Map",
                        DictExpr.class)
                .get(name);
        if (container == null || declared.getTypeArguments().isEmpty()) {
            throw unsupported(component, type);
        }
        List<ColumnType> parts = declared.getTypeArguments().stream()
                .map(part -> nullable(part.getAnnotationMirrors())
                        ? plain(component, part, nested).orNull()
                        : plain(component, part, nested))
                .toList();
        TypeName[] expressions = parts.stream().map(ColumnType::expression).toArray(TypeName[]::new);
        String factory = container.getSimpleName().replace("Expr", "").toLowerCase(Locale.ROOT);
        CodeBlock arguments = parts.stream().map(ColumnType::dataType).collect(CodeBlock.joining(", "));
        return new ColumnType(
                ParameterizedTypeName.get(ClassName.get(container), expressions),
                java,
                CodeBlock.of("$T.$L($L)", Types.class, factory, arguments));
    }

    private static ColumnType decimal(Element component, TypeName java) {
        Decimal digits = component.getAnnotation(Decimal.class);
        if (digits == null) {
            throw new SchemaException(
                    component,
                    "BigDecimal " + component.getSimpleName()
                            + " needs its digits, as in @Decimal(precision = 18, scale = 2).");
        }
        try {
            Type.decimal(digits.precision(), digits.scale());
        } catch (EdkException e) {
            throw new SchemaException(
                    component, "In @Decimal, precision runs from 1 to 38, and scale from 0 to the precision.");
        }
        return new ColumnType(
                ClassName.get(DecimalExpr.class),
                java,
                CodeBlock.of("$T.decimal($L, $L)", Types.class, digits.precision(), digits.scale()));
    }

    private static SchemaException unsupported(Element component, TypeMirror type) {
        boolean record = type instanceof DeclaredType declared
                && declared.asElement() instanceof TypeElement element
                && (element.getKind() == ElementKind.RECORD || SchemaNames.variant(element));
        return new SchemaException(
                component,
                component.getSimpleName() + " cannot be a column of type " + type + ". "
                        + (record
                                ? "Add @Schema to that type."
                                : "Use boolean, long, int, double, BigDecimal, String, an enum, LocalDate, Instant, List, Set, Map or another @Schema type."));
    }
}
