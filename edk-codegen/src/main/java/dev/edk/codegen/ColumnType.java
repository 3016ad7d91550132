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
import dev.edk.dsl.SchemaOf;
import dev.edk.dsl.SetExpr;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Types;
import dev.edk.type.Type;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** A component's type as generated code needs it: its expression class, its boxed Java type, and the code of its {@code DataType}. */
record ColumnType(TypeName expression, TypeName java, CodeBlock dataType) {
    private static final Map<String, Map.Entry<Class<?>, String>> SCALARS = Map.ofEntries(
            scalar(Boolean.class, BooleanExpr.class, "BOOLEAN"),
            scalar(Long.class, IntegerExpr.class, "INTEGER"),
            scalar(Integer.class, IntegerExpr.class, "INT"),
            scalar(Short.class, IntegerExpr.class, "SHORT"),
            scalar(Double.class, FloatExpr.class, "FLOAT"),
            scalar(Float.class, FloatExpr.class, "SINGLE"),
            scalar(String.class, StringExpr.class, "STRING"),
            scalar(UUID.class, StringExpr.class, "UUID"),
            scalar(LocalTime.class, StringExpr.class, "LOCAL_TIME"),
            scalar(LocalDate.class, DateExpr.class, "DATE"),
            scalar(YearMonth.class, DateExpr.class, "YEAR_MONTH"),
            scalar(Instant.class, DateTimeExpr.class, "DATE_TIME"),
            scalar(OffsetDateTime.class, DateTimeExpr.class, "OFFSET_DATE_TIME"),
            scalar(LocalDateTime.class, DateTimeExpr.class, "LOCAL_DATE_TIME"),
            scalar(Duration.class, DecimalExpr.class, "DURATION"));

    /** Gives the generated class of a type within a schema. Empty if it can have none. */
    interface Nested {
        Optional<ClassName> generated(TypeElement type);
    }

    private static Map.Entry<String, Map.Entry<Class<?>, String>> scalar(
            Class<?> java, Class<?> expression, String constant) {
        return Map.entry(java.getName(), Map.entry(expression, constant));
    }

    /** A component is nullable if it is boxed or marked; within a collection, where all are boxed, only if it is marked. */
    static ColumnType of(Element component, TypeMirror type, DeclaredSchema owner, Nested nested) {
        boolean marked = markedNullable(component, type) || owner.nullable().contains(SchemaMembers.name(component));
        ColumnType plain = plain(component, type, owner, nested);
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

    private static ColumnType plain(Element component, TypeMirror type, DeclaredSchema owner, Nested nested) {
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
            return decimal(component, owner, java);
        }
        if (!(type instanceof DeclaredType declared)) {
            throw unsupported(component, type);
        }
        TypeElement element = (TypeElement) declared.asElement();
        if (element.getKind() == ElementKind.ENUM) {
            return new ColumnType(
                    ClassName.get(StringExpr.class), java, CodeBlock.of("$T.enumeration($T.class)", Types.class, java));
        }
        Optional<ClassName> generated = nested.generated(element);
        if (generated.isPresent()) {
            return new ColumnType(generated.get(), java, CodeBlock.of("$T.TYPE", generated.get()));
        }
        if (name.equals("java.util.Optional") && !declared.getTypeArguments().isEmpty()) {
            ColumnType value = plain(component, declared.getTypeArguments().get(0), owner, nested);
            return new ColumnType(
                    value.expression(), java, CodeBlock.of("$T.optional($L)", Types.class, value.dataType()));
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
                        ? plain(component, part, owner, nested).orNull()
                        : plain(component, part, owner, nested))
                .toList();
        TypeName[] expressions = parts.stream().map(ColumnType::expression).toArray(TypeName[]::new);
        String factory = container.getSimpleName().replace("Expr", "").toLowerCase(Locale.ROOT);
        CodeBlock arguments = parts.stream().map(ColumnType::dataType).collect(CodeBlock.joining(", "));
        return new ColumnType(
                ParameterizedTypeName.get(ClassName.get(container), expressions),
                java,
                CodeBlock.of("$T.$L($L)", Types.class, factory, arguments));
    }

    private static ColumnType decimal(Element component, DeclaredSchema owner, TypeName java) {
        Decimal digits = Optional.ofNullable(component.getAnnotation(Decimal.class))
                .or(owner::decimal)
                .orElse(null);
        if (digits == null) {
            throw new SchemaException(
                    component,
                    "BigDecimal " + component.getSimpleName() + " needs its digits, as in "
                            + (owner.origin().getAnnotationsByType(SchemaOf.class).length > 0
                                            && !owner.origin().equals(owner.type())
                                    ? "@SchemaOf(..., decimal = @Decimal(precision = 18, scale = 2))."
                                    : "@Decimal(precision = 18, scale = 2)."));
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
        Optional<TypeElement> element = type instanceof DeclaredType declared
                ? Optional.of((TypeElement) declared.asElement())
                : Optional.empty();
        return new SchemaException(
                component,
                component.getSimpleName() + " cannot be a column of type " + type + ". "
                        + (element.filter(SchemaNames::variant).isPresent()
                                ? "Add @Schema to that type."
                                : element.filter(SchemaMembers::isBean).isPresent()
                                                && !type.toString().startsWith("java.")
                                        ? "Give that bean a schema, with @Schema or @SchemaOf."
                                        : "Use boolean, a number, String, an enum, UUID, a date or a time of java.time, Duration, Optional, List, Set, Map or a record."));
    }
}
