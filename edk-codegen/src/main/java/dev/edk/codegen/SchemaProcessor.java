package dev.edk.codegen;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.TypeSpec;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import dev.edk.dsl.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;

/** Generates the classes of {@code @Schema} types. It asks for all sources, so that {@link RowChecks} also sees those without one. */
@SupportedAnnotationTypes("*")
public final class SchemaProcessor extends AbstractProcessor {
    private final Map<ClassName, String> generated = new HashMap<>();
    private final Map<String, Set<String>> holds = new HashMap<>();
    private final Set<String> deferred = new LinkedHashSet<>();

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public synchronized void init(ProcessingEnvironment environment) {
        super.init(environment);
        try {
            JavacTask.instance(environment)
                    .addTaskListener(new RowChecks(
                            Trees.instance(environment), environment.getElementUtils(), environment.getTypeUtils()));
        } catch (IllegalArgumentException notJavac) {
            environment
                    .getMessager()
                    .printMessage(
                            Diagnostic.Kind.NOTE,
                            "This compiler cannot check for variables that a row's column hides. `edk` and Maven do.");
        }
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        List<TypeElement> types = new ArrayList<>(deferred.stream()
                .map(processingEnv.getElementUtils()::getTypeElement)
                .toList());
        deferred.clear();
        round.getElementsAnnotatedWith(Schema.class).forEach(element -> types.add((TypeElement) element));
        for (TypeElement type : types) {
            try {
                generate(type);
            } catch (SchemaException e) {
                report(e);
            }
            // If it stays unresolved, the compiler says so itself.
            catch (SchemaException.Unresolved e) {
                deferred.add(type.getQualifiedName().toString());
            }
        }
        return false;
    }

    private void generate(TypeElement type) {
        String qualified = type.getQualifiedName().toString();
        if (SchemaNames.nesting(type).anyMatch(each -> each.getModifiers().contains(Modifier.PRIVATE))) {
            throw new SchemaException(
                    type,
                    "@Schema " + type.getSimpleName()
                            + " cannot be private or lie within a private class, because the generated class must reach it.");
        }
        if (!type.getTypeParameters().isEmpty()) {
            throw new SchemaException(type, "@Schema " + type.getSimpleName() + " cannot have type parameters.");
        }
        ClassName name = SchemaNames.generated(type);
        String first = generated.computeIfAbsent(name, each -> qualified);
        if (!first.equals(qualified)) {
            throw new SchemaException(
                    type,
                    qualified + " and " + first + " would both generate " + name.simpleName()
                            + ". Settle it with @Schema(name = \"...\") on one of them.");
        }
        Consumer<TypeElement> nested = inner -> holds.computeIfAbsent(qualified, each -> new HashSet<>())
                .add(inner.getQualifiedName().toString());
        List<SchemaException> mistakes = new ArrayList<>();
        TypeSpec spec = SchemaNames.variant(type)
                ? VariantClass.generate(type, nested)
                : new RowClass(type, nested, mistakes::add).generate();
        mistakes.forEach(this::report);
        if (reaches(qualified, qualified, new HashSet<>())) {
            throw new SchemaException(
                    type, "@Schema " + type.getSimpleName() + " holds itself, and a column's type cannot be endless.");
        }
        try {
            JavaFile.builder(name.packageName(), spec)
                    .addFileComment("Generated from @Schema $L. Do not edit.", qualified)
                    .indent("    ")
                    .build()
                    .writeTo(processingEnv.getFiler());
        } catch (IOException e) {
            throw new SchemaException(
                    type,
                    "Cannot write " + name.simpleName() + ": " + e.getMessage()
                            + ". If another class has that name, use @Schema(name = \"...\").");
        }
    }

    private boolean reaches(String from, String to, Set<String> visited) {
        return holds.getOrDefault(from, Set.of()).stream()
                .anyMatch(inner -> inner.equals(to) || (visited.add(inner) && reaches(inner, to, visited)));
    }

    private void report(SchemaException mistake) {
        processingEnv.getMessager().printMessage(Diagnostic.Kind.ERROR, mistake.getMessage(), mistake.element());
    }
}
