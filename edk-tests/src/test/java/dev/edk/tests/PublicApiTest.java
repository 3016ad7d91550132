package dev.edk.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The public API, as edk-tests/public-api.txt lists it. After a deliberate change, run with -Dedk.rewrite to write that anew. */
class PublicApiTest {
    private static final Pattern API = Pattern.compile(
            "dev\\.edk\\.((dsl|deploy|diagnostic|type|testkit|engine|graph|format)\\.[^.]+|codegen\\.TemplateLoader(\\$.*)?)");

    private final List<String> lines = ArchitectureTest.PRODUCT.stream()
            .filter(type -> API.matcher(type.getName()).matches())
            .<Class<?>>map(JavaClass::reflect)
            .filter(PublicApiTest::visible)
            .sorted(Comparator.comparing(Class::getName))
            .flatMap(type -> Stream.concat(
                    Stream.of(heading(type)),
                    members(type).map(member -> "  " + member).distinct().sorted()))
            .toList();

    private static boolean visible(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && (type.getEnclosingClass() == null || visible(type.getEnclosingClass()));
    }

    private static String names(Stream<? extends Type> types, String separator) {
        return types.map(Type::getTypeName).collect(Collectors.joining(separator));
    }

    private static String variables(TypeVariable<?>[] variables) {
        return variables.length == 0
                ? ""
                : Stream.of(variables)
                        .map(each -> (each + " extends " + names(Stream.of(each.getBounds()), " & "))
                                .replace(" extends java.lang.Object", ""))
                        .collect(Collectors.joining(", ", "<", ">"));
    }

    private static String heading(Class<?> type) {
        String parents = names(
                Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                        .filter(parent -> !parent.getTypeName().matches("java\\.lang\\.(Object|Record|Enum<.*)")),
                ", ");
        return type.getName() + variables(type.getTypeParameters()) + (parents.isEmpty() ? "" : " : " + parents);
    }

    /** With those that it inherits from a class that is not listed itself. */
    private static Stream<String> members(Class<?> type) {
        return Stream.<Class<?>>iterate(
                        type, each -> each == type || (each != null && !visible(each)), Class::getSuperclass)
                .flatMap(each -> Stream.<Member[]>of(
                        each.getDeclaredFields(), each.getDeclaredConstructors(), each.getDeclaredMethods()))
                .flatMap(Stream::of)
                .filter(member ->
                        (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0 && !member.isSynthetic())
                .filter(member -> !member.getName().matches("equals|hashCode|toString")
                        && !(type.isEnum() && member.getName().matches("values|valueOf")))
                .map(member -> signature(member)
                        + (Modifier.isStatic(member.getModifiers())
                                ? " static"
                                : Modifier.isAbstract(member.getModifiers()) ? " abstract" : ""));
    }

    private static String signature(Member member) {
        if (member instanceof Field field) {
            return field.getName() + ": " + field.getGenericType().getTypeName();
        }
        Executable code = (Executable) member;
        String parameters = names(Stream.of(code.getGenericParameterTypes()), ", ");
        return (code instanceof Constructor<?> ? "new" : code.getName()) + variables(code.getTypeParameters())
                + "(" + (code.isVarArgs() ? parameters.replaceFirst("\\[]$", "...") : parameters) + ")"
                + (code instanceof Method method
                        ? ": " + method.getGenericReturnType().getTypeName()
                        : "");
    }

    @Test
    void showsNoStorageOrSqlType() {
        assertThat(lines)
                .filteredOn(line -> line.matches(".*(dev\\.edk\\.internal|java\\.sql|org\\.duckdb|com\\.fasterxml).*"))
                .isEmpty();
    }

    @Test
    void isAsListed() throws IOException {
        Path listing = Path.of("public-api.txt");
        List<String> shortened = lines.stream()
                .map(line -> line.replaceAll("(?<=[ <(])([a-z]+\\.)+(?=[A-Z])", ""))
                .toList();
        if (System.getProperty("edk.rewrite") != null) {
            Files.writeString(listing, String.join("\n", shortened) + "\n");
        }
        assertThat(shortened)
                .as("the public API; if its change is meant, run this test with -Dedk.rewrite")
                .containsExactlyElementsOf(Files.readAllLines(listing));
    }
}
