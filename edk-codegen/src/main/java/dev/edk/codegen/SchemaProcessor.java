package dev.edk.codegen;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.TypeSpec;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SchemaOf;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.QualifiedNameable;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.tools.Diagnostic;

/** Generates the classes of {@code @Schema} types. It asks for all sources, so that {@link RowChecks} also sees those without one. */
@SupportedAnnotationTypes("*")
public final class SchemaProcessor extends AbstractProcessor {
    private final Map<ClassName, String> generated = new HashMap<>();
    private final Map<String, Set<String>> holds = new HashMap<>();
    private final Map<String, ClassName> foreign = new HashMap<>();
    private final Set<ClassName> done = new HashSet<>();
    private Optional<Trees> trees = Optional.empty();
    private final Set<String> deferred = new LinkedHashSet<>();

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public synchronized void init(ProcessingEnvironment environment) {
        super.init(environment);
        try {
            trees = Optional.of(Trees.instance(environment));
            JavacTask.instance(environment)
                    .addTaskListener(
                            new RowChecks(trees.get(), environment.getElementUtils(), environment.getTypeUtils()));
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
        Elements elements = processingEnv.getElementUtils();
        Set<Element> origins = new LinkedHashSet<>();
        deferred.forEach(name -> origins.add(Optional.<Element>ofNullable(elements.getTypeElement(name))
                .orElseGet(() -> elements.getPackageElement(name))));
        deferred.clear();
        origins.addAll(round.getElementsAnnotatedWithAny(Set.of(Schema.class, SchemaOf.class, SchemaOf.Several.class)));
        Queue<DeclaredSchema> waiting = new ArrayDeque<>();
        for (Element origin : origins) {
            if (origin.getAnnotation(Schema.class) != null) {
                attempt(origin, () -> waiting.add(DeclaredSchema.of((TypeElement) origin)));
            }
            attempt(
                    origin,
                    () -> Stream.of(origin.getAnnotationsByType(SchemaOf.class)).forEach(given -> {
                        DeclaredSchema schema = DeclaredSchema.of(
                                given,
                                origin,
                                elements.getPackageOf(origin).getQualifiedName().toString());
                        foreign.putIfAbsent(schema.qualified(), schema.generated());
                        waiting.add(schema);
                    }));
        }
        while (!waiting.isEmpty()) {
            DeclaredSchema schema = waiting.remove();
            attempt(schema.origin(), () -> generate(schema, waiting));
        }
        return false;
    }

    private void attempt(Element origin, Runnable work) {
        try {
            work.run();
        } catch (SchemaException e) {
            report(e, origin);
        } catch (SchemaException.Unresolved e) {
            // If it stays unresolved, the compiler says so itself.
            deferred.add(((QualifiedNameable) origin).getQualifiedName().toString());
        }
    }

    /** The records within it that have no schema join those that are {@code waiting}. */
    private void generate(DeclaredSchema schema, Queue<DeclaredSchema> waiting) {
        TypeElement type = schema.type();
        String qualified = schema.qualified();
        if (SchemaNames.nesting(type).anyMatch(each -> each.getModifiers().contains(Modifier.PRIVATE))) {
            throw new SchemaException(
                    type,
                    "@Schema " + type.getSimpleName()
                            + " cannot be private or lie within a private class, because the generated class must reach it.");
        }
        if (!type.getTypeParameters().isEmpty()) {
            throw new SchemaException(type, "@Schema " + type.getSimpleName() + " cannot have type parameters.");
        }
        ClassName name = schema.generated();
        String first = generated.computeIfAbsent(name, each -> qualified);
        if (!first.equals(qualified)) {
            throw new SchemaException(
                    type,
                    qualified + " and " + first + " would both generate " + name.simpleName()
                            + ". Settle it with @Schema(name = \"...\") on one of them.");
        }
        ColumnType.Nested nested = inner -> {
            Optional<ClassName> known = inner.getAnnotation(Schema.class) != null
                    ? Optional.of(SchemaNames.generated(inner))
                    : Optional.ofNullable(foreign.get(inner.getQualifiedName().toString()));
            if (known.isEmpty() && inner.getKind() == ElementKind.RECORD) {
                DeclaredSchema implied = schema.within(inner);
                known = Optional.of(implied.generated());
                if (!done.contains(implied.generated())
                        || !implied.qualified().equals(generated.get(implied.generated()))) {
                    waiting.add(implied);
                }
            }
            known.ifPresent(any -> holds.computeIfAbsent(qualified, each -> new HashSet<>())
                    .add(inner.getQualifiedName().toString()));
            return known;
        };
        List<SchemaException> mistakes = new ArrayList<>();
        TypeSpec spec = SchemaNames.variant(type)
                ? VariantClass.generate(type, nested)
                : new RowClass(schema, nested, mistakes::add).generate();
        if (!done.add(name)) {
            return;
        }
        mistakes.forEach(mistake -> report(mistake, schema.origin()));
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

    /** A mistake in a type that has no source here is shown at the annotation that asked for it. */
    private void report(SchemaException mistake, Element origin) {
        boolean placed =
                trees.map(known -> known.getPath(mistake.element()) != null).orElse(true);
        processingEnv
                .getMessager()
                .printMessage(Diagnostic.Kind.ERROR, mistake.getMessage(), placed ? mistake.element() : origin);
    }
}
