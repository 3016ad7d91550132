package dev.edk.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.dsl.Row;
import dev.edk.internal.connector.Jars;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.value.Lists;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.disk.Disk;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.processing.Processor;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.immutables.processor.ProxyProcessor;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** Compiles a project in this process into a jar, which is cached by the content of its sources and libraries. */
public record TemplateCompiler(Path cache) {
    private static final int CACHED_JARS = 200;

    /** Reports every compile error together. */
    public Path compile(Project project) {
        try {
            List<Path> classPath = Lists.concat(ownClassPath(), project.libraries());
            List<String> key = new ArrayList<>(List.of(Runtime.version().toString()));
            for (Path library : classPath) {
                // A library may be a folder of classes, whose constants javac copies.
                try (Stream<Path> files =
                        project.libraries().contains(library) ? Files.walk(library) : Stream.of(library)) {
                    files.sorted().forEachOrdered(file -> key.add(Project.stamp(file)));
                }
            }
            Map<Path, String> hashes = hashes(project);
            hashes.forEach((source, hash) -> key.add(project.base().relativize(source) + " " + hash));
            Path jar = cache.resolve(Sha256.of(key) + ".jar");
            if (Files.exists(jar)) {
                return jar;
            }
            Path work = Files.createTempDirectory(Files.createDirectories(cache), "compiling-");
            try {
                javac(project, classPath, work);
                Jars.pack(work.resolve("classes"), work.resolve("classes.jar"));
                Disk.REAL.sync(work.resolve("classes.jar"));
                // A source that was saved meanwhile must not be cached under its old content.
                if (!hashes.equals(hashes(project))) {
                    return compile(project);
                }
                Disk.REAL.rename(work.resolve("classes.jar"), jar);
            } finally {
                Disk.REAL.delete(work);
            }
            evict();
            return jar;
        } catch (IOException e) {
            throw EdkException.io("compile the template", e);
        }
    }

    private static Map<Path, String> hashes(Project project) throws IOException {
        Map<Path, String> hashes = new LinkedHashMap<>();
        for (Path source : project.sources()) {
            hashes.put(source, Sha256.of(source));
        }
        return hashes;
    }

    /** The jars whose types a template and its generated classes name. */
    private static List<Path> ownClassPath() {
        return Stream.of(
                        Row.class,
                        SchemaProcessor.class,
                        Nullable.class,
                        Value.class,
                        JsonNode.class,
                        JsonParser.class,
                        JsonValue.class)
                .map(Jars::of)
                .distinct()
                .toList();
    }

    private static void javac(Project project, List<Path> classPath, Path work) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw Code.ENGINE_FAILURE.error(
                    "This Java has no compiler.", "Run edk on a JDK, or deploy a template.json.");
        }
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(found, Locale.ROOT, UTF_8)) {
            files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
            files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
            files.setLocationFromPaths(
                    StandardLocation.CLASS_OUTPUT, List.of(Files.createDirectories(work.resolve("classes"))));
            files.setLocationFromPaths(
                    StandardLocation.SOURCE_OUTPUT, List.of(Files.createDirectories(work.resolve("generated"))));
            List<JavaFileObject> sources = new ArrayList<>();
            files.getJavaFileObjectsFromPaths(project.sources())
                    .forEach(file -> sources.add(new WithoutByteOrderMark(file)));
            JavaCompiler.CompilationTask task =
                    compiler.getTask(Writer.nullWriter(), files, found, List.of("-g", "-nowarn"), null, sources);
            List<Processor> processors = new ArrayList<>(List.of(new SchemaProcessor()));
            for (JavaFileObject source : sources) {
                if (processors.size() == 1
                        && source.getCharContent(true).toString().contains("org.immutables")) {
                    processors.add(new ProxyProcessor());
                }
            }
            task.setProcessors(processors);
            task.call();
            List<Diagnostic<? extends JavaFileObject>> errors = found.getDiagnostics().stream()
                    .filter(each -> each.getKind() == Diagnostic.Kind.ERROR)
                    .toList();
            if (!errors.isEmpty()) {
                refuse(errors, project, DeclaredColumns.in(compiler, sources));
            }
        }
    }

    /** Some editors start a file with a byte-order mark, which javac takes for a stray character. */
    private static final class WithoutByteOrderMark extends ForwardingJavaFileObject<JavaFileObject> {
        WithoutByteOrderMark(JavaFileObject file) {
            super(file);
        }

        @Override
        public CharSequence getCharContent(boolean lenient) throws IOException {
            return super.getCharContent(lenient).toString().replaceFirst("^\uFEFF", "");
        }
    }

    private static void refuse(List<Diagnostic<? extends JavaFileObject>> errors, Project project, Set<String> columns)
            throws IOException {
        boolean schemaFailed = errors.stream().anyMatch(error -> error.getCode().endsWith("proc.messager"));
        Problems problems = new Problems();
        for (var error : errors) {
            String message = error.getMessage(Locale.ROOT)
                    .replaceAll("\\b(dev\\.edk\\.dsl|java\\.lang|java\\.util(\\.function)?)\\.(?=[A-Z])", "");
            // A class that was not generated is missing wherever it is used, which is no further mistake.
            if (schemaFailed
                    && error.getCode().matches(".*(cant\\.resolve|doesnt\\.exist).*")
                    && message.matches("(?s).*\\w(Fields|Expr)\\b.*")) {
                continue;
            }
            JavaFileObject source = error.getSource();
            if (source == null || error.getLineNumber() < 1) {
                problems.add(Code.COMPILE_ERROR.because(message));
                continue;
            }
            String line = source.getCharContent(true)
                    .toString()
                    .lines()
                    .skip(error.getLineNumber() - 1)
                    .findFirst()
                    .orElse("")
                    .replace("\t", "        ");
            int indent = line.length() - line.stripLeading().length();
            String shown = "\n| " + line.strip() + "\n| "
                    + " ".repeat((int) Math.max(0, error.getColumnNumber() - 1 - indent)) + "^";
            String hint = CompileHints.of(message, columns);
            problems.add(Code.COMPILE_ERROR
                    .because(CompileHints.shortened(message, hint) + shown)
                    .withHelp(hint)
                    .at(new Location(
                            project.base().relativize(Path.of(source.toUri())).toString(), error.getLineNumber())));
        }
        problems.throwIfAny();
    }

    private void evict() throws IOException {
        try (Stream<Path> files = Files.list(cache)) {
            for (File old : files.map(Path::toFile)
                    .filter(file -> file.getName().matches("[0-9a-f-]{36,64}\\.(jar|classpath)|compiling-[0-9]+"))
                    .sorted(Comparator.comparingLong(File::lastModified).reversed())
                    .skip(CACHED_JARS)
                    .toList()) {
                Disk.REAL.delete(old.toPath());
            }
        }
    }
}
